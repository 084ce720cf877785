package netlab

import (
	"encoding/json"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/foretick/foretick"
)

// patience is long because a browser may have to start, on whatever cores are left.
const patience = 90 * time.Second

// A Process is a game, or a browser with one, whose output a test waits on.
type Process struct {
	t   *testing.T
	cmd *exec.Cmd
	// ended is closed once it has ended, and all its output has come.
	ended chan struct{}

	mu     sync.Mutex
	output strings.Builder
}

// Start runs a command until the test ends, and shows its output if that has failed.
func Start(t *testing.T, cmd *exec.Cmd) *Process {
	p := &Process{t: t, cmd: cmd, ended: make(chan struct{})}
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = p, p, 5*time.Second
	// The group has a browser's helpers too.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	go func() {
		_ = cmd.Wait() // the tests judge by what it wrote
		close(p.ended)
	}()
	t.Cleanup(func() {
		p.stop()
		if t.Failed() {
			t.Logf("%v:\n%.20000s", cmd.Args, p.Output())
		}
	})
	return p
}

// Write takes the process's output.
func (p *Process) Write(b []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.output.Write(b)
}

// Output is all that it has written.
func (p *Process) Output() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.output.String()
}

// Await waits until the output has matched a pattern n times, and returns the nth match's last group.
func (p *Process) Await(pattern string, n int) string {
	p.t.Helper()
	re := regexp.MustCompile(pattern)
	for end := time.Now().Add(patience); time.Now().Before(end); time.Sleep(50 * time.Millisecond) {
		ended := p.hasEnded()
		if matches := re.FindAllStringSubmatch(p.Output(), n); len(matches) == n {
			return matches[n-1][re.NumSubexp()]
		}
		if ended {
			p.t.Fatalf("it ended before %d of %q", n, pattern)
		}
	}
	p.t.Fatalf("waited %v for %d of %q", patience, n, pattern)
	return ""
}

// Interrupt asks a game to end.
func (p *Process) Interrupt() {
	_ = p.cmd.Process.Signal(os.Interrupt) // it may have ended already
}

// stop gives it a moment in which to remove its files.
func (p *Process) stop() {
	p.signalGroup(syscall.SIGTERM)
	select {
	case <-p.ended:
	case <-time.After(3 * time.Second):
	}
	p.Kill()
}

// Kill ends it at once.
func (p *Process) Kill() {
	p.signalGroup(syscall.SIGKILL)
	<-p.ended
}

func (p *Process) signalGroup(signal syscall.Signal) {
	if !p.hasEnded() {
		_ = syscall.Kill(-p.cmd.Process.Pid, signal) // it may have ended since
	}
}

func (p *Process) hasEnded() bool {
	select {
	case <-p.ended:
		return true
	default:
		return false
	}
}

// Player waits for the game's report, and returns its first player's part.
func (p *Process) Player() foretick.PlayerReport {
	p.t.Helper()
	var r foretick.Report
	if err := json.Unmarshal([]byte(p.Await(`(?ms)\{\n  "model".*?^\}`, 1)), &r); err != nil || len(r.Players) == 0 {
		p.t.Fatalf("got %+v and %v; want a report with a player", r, err)
	}
	return r.Players[0]
}
