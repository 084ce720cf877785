package lan_test

import (
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
)

// The tests that send multicast run the test binary again in network namespaces
// of their own, which are joined to each other and to nothing else.

const roleVariable = "FORETICK_LAN_TEST_ROLE"

func inNamespace(role string, args ...string) *exec.Cmd {
	c := exec.Command(os.Args[0], args...)
	c.Env = append(os.Environ(), roleVariable+"="+role, "PATH="+os.Getenv("PATH")+":/usr/sbin:/sbin")
	c.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWNET, Pdeathsig: syscall.SIGKILL}
	if os.Getuid() != 0 {
		c.SysProcAttr.Cloneflags |= syscall.CLONE_NEWUSER
		c.SysProcAttr.UidMappings = []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}}
		c.SysProcAttr.GidMappings = []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}}
	}
	return c
}

// cutOff reports whether this process is on no network at all, as in a new namespace.
func cutOff() bool {
	addresses, err := net.InterfaceAddrs()
	return err == nil && len(addresses) == 0
}

// isolated reports true in a namespace. Anywhere else it runs the test in one, and reports false.
func isolated(t *testing.T) bool {
	if os.Getenv(roleVariable) == "test" {
		if !cutOff() {
			t.Fatal("this is not a new network namespace")
		}
		if err := ip("link set lo up", "link add probe type veth peer name probe2", "link del probe"); err != nil {
			t.Skip(err)
		}
		return true
	}
	t.Parallel()
	c := inNamespace("test", "-test.run=^"+t.Name()+"$", "-test.v", "-test.timeout=1m")
	switch out, err := c.CombinedOutput(); {
	case c.Process == nil:
		t.Skipf("cannot make a network namespace, and multicast is sent from no other: %v", err)
	case err != nil:
		t.Fatalf("%v\n%s", err, out)
	case !strings.Contains(string(out), "--- PASS"):
		t.Skipf("cannot make a network in a namespace:\n%s", out)
	}
	return false
}

func ip(commands ...string) error {
	c := exec.Command("ip", "-batch", "-")
	c.Stdin = strings.NewReader(strings.Join(commands, "\n") + "\n")
	if out, err := c.CombinedOutput(); err != nil {
		return fmt.Errorf("ip %q: %w: %s", commands, err, out)
	}
	return nil
}

// A machine is another namespace, on a cable of its own to this one. Neither has a default route.
type machine struct {
	*exec.Cmd
	input io.WriteCloser
	log   strings.Builder
}

// startMachine runs a game's command line at 10.77.n.2. This namespace is 10.77.n.1.
func startMachine(t *testing.T, n int, line string) *machine {
	m := &machine{Cmd: inNamespace("machine", strings.Fields(line)...)}
	m.Stderr = &m.log
	var err error
	if m.input, err = m.StdinPipe(); err == nil {
		err = m.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if m.stop(); t.Failed() {
			t.Logf("%s:\n%s", line, &m.log)
		}
	})
	if err := ip(fmt.Sprintf("link add to%d type veth peer name cable netns %d", n, m.Process.Pid),
		fmt.Sprintf("addr add 10.77.%d.1/24 dev to%[1]d", n), fmt.Sprintf("link set to%d up", n)); err != nil {
		t.Fatal(err)
	}
	fmt.Fprintf(m.input, "10.77.%d.2/24\n", n)
	return m
}

func (m *machine) stop() {
	_ = m.input.Close() // the second time it is closed already
	_ = m.Wait()        // the tests judge by what it did
}

// beyondRouter is on no machine's subnet, though each has a route to it by its cable.
const beyondRouter = "10.78.0.1"

// plugIn is the machine's half of startMachine.
func plugIn() error {
	if !cutOff() {
		return fmt.Errorf("%s is set outside a new network namespace", roleVariable)
	}
	var address string
	if _, err := fmt.Scanln(&address); err != nil {
		return err
	}
	return ip("link set lo up", "addr add "+address+" dev cable", "link set cable up", "route add "+beyondRouter+" dev cable")
}
