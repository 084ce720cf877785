//go:build js

package launch

import (
	"cmp"
	"context"
	"errors"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/net/lobby"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/net/transport/browser"
)

const inBrowser = true

func (*options) developerFlags(*Registry) {}

func heedTerminal(func()) {}

// dial connects to the server's -web address: the one that it lists, or else the one given.
func (r *run) dial(ctx context.Context, t *lobby.Ticket, c *play.Config) (err error) {
	switch gateway := cmp.Or(t.Web, r.target.Web); {
	case gateway.Port != 0:
		t.Address = gateway.URL(t.Address)
	case !r.target.Key.IsZero():
		return errors.New("that room takes no browsers; its host would need -web")
	}
	c.Transport, err = browser.Dial(ctx, t.Address)
	return err
}

// reachRelay connects to the relay's -web address, and returns where native players reach it.
func (r *run) reachRelay(ctx context.Context, c *play.Config) (native string, err error) {
	c.Transport, err = browser.Dial(ctx, r.relay)
	return cmp.Or(browser.NativeAddress(c.Transport), r.relay), err
}

func (*run) admitBrowsers(*play.Config) error { return nil }

// Fleet has no use in a browser.
type Fleet interface{}

func (*run) enlisted() bool { return false }

func (*run) operate(context.CancelCauseFunc) (stop func(), err error) { return func() {}, nil }

func lanSources() []lobby.Source { return nil }

func lanBoards() []lobby.Board { return nil }

func keptToItself(error) bool { return false }

func readCrossplay(string) (map[string]foretick.Crossplay, error) {
	return nil, errors.New("a browser cannot read a crossplay policy from a file")
}

func tokenVerifier(_, _ play.PublicKey, _ string) (lobby.Verifier, error) {
	return nil, errors.New("a browser cannot check connect tokens")
}
