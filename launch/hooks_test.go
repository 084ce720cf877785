package launch

import (
	"context"
	"errors"
	"flag"
	"strings"
	"testing"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/net/lobby"
	"github.com/foretick/foretick/net/play"
)

type (
	gift    struct{ Coins int32 }
	receipt struct{ Coins int32 }
)

func generous() *foretick.Game {
	g := stroll(1)()
	foretick.DeclareEvent[receipt](g, foretick.EventOptions{})
	foretick.HandleCommand(g, foretick.CommandOptions{FromHost: true}, func(c *foretick.Context, _ foretick.Caller, g gift) (foretick.None, error) {
		foretick.Emit(c, 0, foretick.ToHost(), receipt(g))
		return foretick.None{}, nil
	})
	return g
}

// renamer calls whoever asks by the next of its names.
type renamer chan string

func (r renamer) Verify(context.Context, []byte) (lobby.Account, error) {
	return lobby.Account{ID: "id-7", Name: <-r}, nil
}

func TestAProgramsHooksReachItsSession(t *testing.T) {
	t.Parallel()
	names, coins, paid := make(renamer, 2), 0, int32(0)
	names <- "Barred"
	names <- "Welcome"
	address, wait := start(t.Context(), t, Program{
		NewGame: generous, Verifier: names,
		Flags: func(f *flag.FlagSet) { f.IntVar(&coins, "coins", 0, "") },
		Adjust: func(o Opening, c *play.Config) error {
			if o != (Opening{Command: "serve", Hosting: true}) {
				t.Errorf("got %+v", o)
			}
			c.Handlers = []play.Handler{play.On(func(_ foretick.Tick, r receipt) { paid += r.Coins })}
			c.Admit = func(a *play.Applicant) error {
				if a.Names[0] != "Welcome" || a.Account != "id-7" {
					return foretick.Rejection("no entry for " + a.Names[0])
				}
				return nil
			}
			return nil
		},
		OnOpen: func(s *play.Session) {
			if err := play.Submit(s, gift{int32(coins)}); err != nil {
				t.Error(err)
			}
		},
	}, "serve -listen 127.0.0.1:0 -for 20s -coins 7")
	guest, at := Program{NewGame: generous}, <-address
	if r := finish(t, guest, "join "+at); r.status != exitFailure || !strings.Contains(r.stderr, "no entry for Barred") {
		t.Errorf("the first guest ended with %d:\n%s", r.status, r.stderr)
	}
	finish(t, guest, "join "+at).requireWalkers(t, 1)
	if server := wait(); server.status != exitOK || paid != 7 {
		t.Errorf("the server ended with %d, having paid %d; want 0 and 7", server.status, paid)
	}
}

func TestAnErrorFromAdjustEndsTheRun(t *testing.T) {
	p := Program{NewGame: generous, Adjust: func(o Opening, _ *play.Config) error { return errors.New("no save for " + o.Command) }}
	if r := finish(t, p, "bots -n 2 127.0.0.1:1"); r.status != exitFailure || !strings.Contains(r.stderr, "no save for bots") {
		t.Errorf("it ended with %d:\n%s", r.status, r.stderr)
	}
}
