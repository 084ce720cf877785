package play_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/net/internal/fixture"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/net/transport"
)

// roleVariable has the test's own program play one machine of a match.
const roleVariable = "FORETICK_TEST_ROLE"

type role struct {
	Model foretick.Model
	Host  string // empty for the host itself
	Kbps  int
	RTT   time.Duration
}

// A bulletin is how a machine is doing.
type bulletin struct {
	Address    string
	Hosting    bool
	Successors []play.Successor
	foretick.PlayerReport
}

// act plays until its input closes, and prints a bulletin every few frames.
func act(spec string) error {
	var r role
	if err := json.Unmarshal([]byte(spec), &r); err != nil {
		return err
	}
	c := play.Config{Model: r.Model, Seed: 1, Seats: 4, Players: bot, UploadKbps: r.Kbps, Link: transport.Link{RTT: r.RTT}}
	open := func() (*play.Session, error) { return play.Join(fixture.New, r.Host, c) }
	if r.Host == "" {
		open = func() (*play.Session, error) { return play.Host(fixture.New, c) }
	}
	s, err := open()
	if err != nil {
		return err
	}
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin)
		os.Exit(0)
	}()
	frames := time.NewTicker(8 * ms)
	for n := 0; s.Status().State != play.Ended && err == nil; n++ {
		if s.Update(<-frames.C); n%16 == 0 {
			err = json.NewEncoder(os.Stdout).Encode(bulletin{s.Status().Address, s.Listing().Seats > 0, s.Successors(), s.Report().Players[0]})
		}
	}
	return fmt.Errorf("%+v, %w", s.Status(), err)
}

type process struct {
	*exec.Cmd
	bulletins *bufio.Scanner
}

func spawn(t *testing.T, r role) process {
	spec, _ := json.Marshal(r)
	cmd := exec.CommandContext(t.Context(), os.Args[0])
	cmd.Env, cmd.Stderr = append(os.Environ(), roleVariable+"="+string(spec)), os.Stderr
	_, _ = cmd.StdinPipe() // it is open for as long as this process lives
	out, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Wait() })
	return process{cmd, bufio.NewScanner(out)}
}

func (p process) await(t *testing.T, done func(bulletin) bool) (b bulletin) {
	t.Helper()
	for n := 0; n < 400 && p.bulletins.Scan(); n++ {
		if err := json.Unmarshal(p.bulletins.Bytes(), &b); err == nil && done(b) {
			return b
		}
	}
	t.Fatalf("it never happened; the last bulletin was %+v", b)
	return b
}

// How long it takes is for the tests in virtual time, which a busy machine cannot upset.
func TestRealProcessesOutliveAKilledHost(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs in real time")
	}
	for _, model := range []foretick.Model{foretick.Server, foretick.Rollback} {
		t.Run(string(model), func(t *testing.T) {
			t.Parallel()
			host := spawn(t, role{Model: model})
			address := host.await(t, func(bulletin) bool { return true }).Address
			guests := []process{spawn(t, role{model, address, 1000, 10 * ms}), spawn(t, role{model, address, 5000, 38 * ms}), spawn(t, role{model, address, 500, 20 * ms})}
			for _, g := range guests {
				g.await(t, func(b bulletin) bool { return len(b.Successors) == 3 && b.Ticks > 120 })
			}
			if err := host.Process.Kill(); err != nil {
				t.Fatal(err)
			}
			for i, g := range guests {
				moved := g.await(t, func(b bulletin) bool { return b.Migrations == 1 })
				b := g.await(t, func(b bulletin) bool { return b.MetresMoved > moved.MetresMoved+2 && b.Ticks > moved.Ticks+60 })
				if t.Logf("%d ms of silence", b.LongestSilenceMillis); b.Hosting != (i == 1) || b.ID != moved.ID || b.Desyncs > 0 {
					t.Errorf("guest %d: got %+v; want the second to host", i, b)
				}
			}
		})
	}
}
