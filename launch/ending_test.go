package launch

import (
	"context"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/net/transport"
)

// withDoomedServer gives a program whose server, at "host", falls silent after two seconds of virtual time.
func withDoomedServer(t *testing.T, body func(t *testing.T, p Program)) {
	synctest.Test(t, func(t *testing.T) {
		network := transport.NewMemory()
		socket, _ := network.Listen("host")
		server, err := play.Serve(stroll(9), play.Config{Transport: socket})
		if err != nil {
			t.Fatal(err)
		}
		defer func() { _ = server.Close() }()
		time.AfterFunc(2*time.Second, func() { _ = socket.Close() })
		body(t, Program{NewGame: stroll(9), Adjust: func(_ Opening, c *play.Config) (err error) {
			c.Transport, err = network.Listen("")
			return err
		}})
	})
}

func TestAServerThatDiesShowsInTheErrorAndTheReport(t *testing.T) {
	withDoomedServer(t, func(t *testing.T, p Program) {
		finish(t, p, "join host -lan=false -for 10s").requireRefusal(t, "nothing heard from host for 5s")
	})
	withDoomedServer(t, func(t *testing.T, p Program) {
		r := finish(t, p, "join host -lan=false -for 5s")
		if r.requireWalkers(t, 1); r.Players[0].LongestSilenceMillis < 2900 || r.Players[0].LongestSilenceMillis > 3100 {
			t.Errorf("3 s of silence were reported as %d ms", r.Players[0].LongestSilenceMillis)
		}
	})
}

func TestTimeThatRunsOutDuringATravelEndsCleanly(t *testing.T) {
	roving := func() *foretick.Game {
		g := stroll(9)()
		g.AddSystem(foretick.Rules, "rove", func(c *foretick.Context) {
			if c.Tick() == 180 {
				c.Travel(foretick.Destination{})
			}
		})
		return g
	}
	synctest.Test(t, func(t *testing.T) {
		p := Program{NewGame: roving, Adjust: func(_ Opening, c *play.Config) (err error) {
			c.Transport, err = transport.NewMemory().Listen("host")
			return err
		}}
		finish(t, p, "host -lan=false -link rtt=200ms -for 3400ms").requireWalkers(t, 1)
	})
}

func TestAnInterruptWhileADirectoryIsAskedEndsCleanly(t *testing.T) {
	t.Parallel()
	ctx, interrupt := context.WithCancel(t.Context())
	slow := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		interrupt()
		<-t.Context().Done()
	}))
	t.Cleanup(slow.Close)
	_, wait := start(ctx, t, Program{NewGame: stroll(1)}, "join -directory "+slow.URL)
	if r := wait(); r.status != exitOK || r.Error != "" {
		t.Errorf("it ended with %d and %q", r.status, r.Error)
	}
}

func TestNoFileIsWrittenOverAnotherOfTheRun(t *testing.T) {
	dir := t.TempDir()
	kept, fresh := filepath.Join(dir, "kept"), filepath.Join(dir, "fresh")
	if err := os.WriteFile(kept, []byte("precious"), 0o600); err != nil {
		t.Fatal(err)
	}
	for line, want := range map[string]int{
		"replay KEPT -report KEPT": exitUsage, "-map KEPT -record KEPT": exitUsage, "-key KEPT -report KEPT": exitUsage,
		"-identity KEPT -report KEPT": exitUsage, "-identity FRESH -key FRESH": exitUsage, "-identity KEPT": exitFailure,
		"-record FRESH -report FRESH": exitUsage, "-record NULL -report NULL": exitOK, "replay KEPT -record KEPT": exitFailure,
	} {
		var log strings.Builder
		args := strings.Fields(line + " -model offline -for 1ms")
		for i := range args {
			args[i] = strings.NewReplacer("KEPT", kept, "FRESH", fresh, "NULL", os.DevNull).Replace(args[i])
		}
		got := Program{NewGame: stroll(1), Stderr: &log}.Run(t.Context(), args)
		if left, _ := os.ReadFile(kept); got != want || string(left) != "precious" {
			t.Fatalf("%s: exit status %d, leaving %q; want %d\n%s", line, got, left, want, &log)
		}
	}
}

func TestAFailuresLineHoldsNothingThatATerminalObeys(t *testing.T) {
	var log strings.Builder
	Program{NewGame: stroll(1), Stderr: &log}.Run(t.Context(), []string{"replay", "a\x1b[2J\rb"})
	if line := log.String(); strings.ContainsAny(line, "\x1b\r") || !strings.Contains(line, "[2J") {
		t.Errorf("got %q", line)
	}
}
