package netlab

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

// Internet is the address at which every home reaches the test's own process.
const Internet = "198.51.100.1"

// insideVariable is set for the test binary that runs in the lab.
const insideVariable = "FORETICK_NETLAB"

// A NAT is how a home's router gives out its ports. Both kinds let in only replies.
type NAT string

const (
	// Ordinary keeps a socket's port, whomever it sends to.
	Ordinary NAT = "masquerade"
	// Symmetric draws another port for each destination, so what STUN says is of no use.
	Symmetric NAT = "masquerade fully-random"
)

// A Lab is a bridge in the test's own namespace, to which each home's router is plugged.
type Lab struct {
	t     *testing.T
	homes int
}

// Inside reports whether this process runs in a lab.
func Inside() bool { return os.Getenv(insideVariable) != "" }

// Enter returns the lab, in one. Anywhere else it runs the test binary again in a new one, with
// just this test and these arguments, and returns nil when that has ended.
func Enter(t *testing.T, args ...string) *Lab {
	if !Inside() {
		rerun(t, args)
		return nil
	}
	if addresses, err := net.InterfaceAddrs(); err != nil || len(addresses) > 0 {
		t.Fatal("this is not a new network namespace")
	}
	l := &Lab{t: t}
	l.ip(os.Getpid(), "link set lo up", "link add internet type bridge", "addr add "+Internet+"/24 dev internet", "link set internet up")
	return l
}

func rerun(t *testing.T, args []string) {
	var levels []string
	for level := range strings.SplitSeq(t.Name(), "/") {
		levels = append(levels, "^"+regexp.QuoteMeta(level)+"$")
	}
	c := exec.Command(os.Args[0], append(args, "-test.run="+strings.Join(levels, "/"), "-test.v", "-test.timeout=4m")...)
	c.Env = append(os.Environ(), insideVariable+"=1", "PATH="+os.Getenv("PATH")+":/usr/sbin:/sbin")
	c.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWNET, Pdeathsig: syscall.SIGKILL}
	if os.Getuid() != 0 {
		c.SysProcAttr.Cloneflags |= syscall.CLONE_NEWUSER
		c.SysProcAttr.UidMappings = []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}}
		c.SysProcAttr.GidMappings = []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}}
	}
	switch out, err := c.CombinedOutput(); {
	case c.Process == nil:
		t.Skipf("cannot make a network namespace: %v", err)
	case err != nil || !strings.Contains(string(out), "--- PASS: "+t.Name()+" "):
		t.Fatalf("%v\n%s", err, out)
	default:
		t.Logf("\n%s", strings.Join(regexp.MustCompile(`(?m)^ +\w+\.go:\d+: .*`).FindAllString(string(out), -1), "\n"))
	}
}

// A Home is a machine behind a router. Each is a namespace, named by the id of a process that holds it open.
type Home struct {
	lab             *Lab
	router, machine int
}

// Home adds one. Its router is 198.51.100.n to the internet, and its machine 192.168.n.2.
func (l *Lab) Home(nat NAT) *Home {
	l.homes++
	n := 10 + l.homes
	h := &Home{lab: l, router: l.namespace(), machine: l.namespace()}
	l.ip(os.Getpid(),
		fmt.Sprintf("link add home%d type veth peer name wan netns %d", n, h.router),
		fmt.Sprintf("link set home%d master internet up", n))
	l.ip(h.router,
		fmt.Sprintf("link add lan type veth peer name eth0 netns %d", h.machine),
		fmt.Sprintf("addr add 198.51.100.%d/24 dev wan", n), "link set wan up",
		fmt.Sprintf("addr add 192.168.%d.1/24 dev lan", n), "link set lan up")
	l.ip(h.machine,
		"link set lo up", fmt.Sprintf("addr add 192.168.%d.2/24 dev eth0", n), "link set eth0 up",
		fmt.Sprintf("route add default via 192.168.%d.1", n))
	l.run(h.router, "1", "tee", "/proc/sys/net/ipv4/ip_forward")
	// Without the rule for input, a check that came early would take the port that this end is about to use.
	l.run(h.router, `table ip home {
		chain out { type nat hook postrouting priority srcnat; oifname "wan" `+string(nat)+`; }
		chain in { type filter hook input priority filter; iifname "wan" drop; }
		chain through { type filter hook forward priority filter; iifname "wan" ct state new drop; }
		chain cut { type filter hook forward priority filter; }
	}`, "nft", "-f", "-")
	return h
}

// Cut has the router lose what comes in from other homes, or what goes out to them. Cut(false, false) heals it.
func (h *Home) Cut(in, out bool) {
	rules := "flush chain ip home cut\n"
	if in {
		rules += `add rule ip home cut iifname "wan" ip saddr != ` + Internet + " drop\n"
	}
	if out {
		rules += `add rule ip home cut oifname "wan" ip daddr != ` + Internet + " drop\n"
	}
	h.lab.run(h.router, rules, "nft", "-f", "-")
}

// Command prepares a program to run on the home's machine.
func (h *Home) Command(program string, args ...string) *exec.Cmd {
	return within(h.machine, program, args...)
}

func within(namespace int, program string, args ...string) *exec.Cmd {
	c := exec.Command("nsenter", append([]string{"--target", strconv.Itoa(namespace), "--net", "--", program}, args...)...)
	c.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	return c
}

// namespace makes one, which lasts until the test ends.
func (l *Lab) namespace() int {
	holder := exec.Command("cat")
	holder.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWNET}
	input, err := holder.StdinPipe()
	if err == nil {
		err = holder.Start()
	}
	if err != nil {
		l.t.Fatal(err)
	}
	l.t.Cleanup(func() {
		_ = input.Close() // which ends it
		_ = holder.Wait()
	})
	return holder.Process.Pid
}

func (l *Lab) ip(namespace int, commands ...string) {
	l.run(namespace, strings.Join(commands, "\n"), "ip", "-batch", "-")
}

func (l *Lab) run(namespace int, input, program string, args ...string) {
	c := within(namespace, program, args...)
	c.Stdin = strings.NewReader(input + "\n")
	if out, err := c.CombinedOutput(); err != nil {
		l.t.Fatalf("%s: %v: %s\n%s", program, err, out, input)
	}
}
