package launch

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/net/lobby"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/net/relay"
)

// guard settles a host's key and whom it admits, and returns what puts those in the config of
// each of its matches. adjusted is the key that the program has given it, if any.
func (r *run) guard(adjusted play.Key) (_ func(*play.Config), err error) {
	var policies map[string]foretick.Crossplay
	if r.policyFile != "" {
		if policies, err = readCrossplay(r.policyFile); err != nil {
			return nil, err
		}
	}
	key := cmp.Or(adjusted, r.roomKey, play.NewKey())
	if r.keyFile != "" && !inBrowser {
		if key, err = lobby.KeyFile(r.keyFile); err != nil {
			return nil, err
		}
	}
	r.key = key.Public()
	verifier := r.Verifier
	if !r.issuer.IsZero() {
		if verifier, err = tokenVerifier(r.issuer, r.key, r.advertise); err != nil {
			return nil, err
		}
	}
	verifyFirst := verifying(verifier)
	return func(c *play.Config) {
		if r.policyFile != "" {
			c.Crossplay = policies
		}
		c.Key = key
		verifyFirst(c)
	}, nil
}

// verifying returns what puts a verifier, if there is one, ahead of the game's own Admit. The
// configs that it is used on bind a connect token once among them all.
func verifying(v lobby.Verifier) func(*play.Config) {
	if v == nil {
		return func(*play.Config) {}
	}
	verify := lobby.Admit(v)
	return func(c *play.Config) {
		admit := c.Admit
		c.Admit = func(a *play.Applicant) error {
			if err := verify(a); err != nil || admit == nil {
				return err
			}
			return admit(a)
		}
	}
}

// openRoom has a host play through the relay.
func (r *run) openRoom(ctx context.Context, c *play.Config) error {
	own := c.Transport
	native, err := r.reachRelay(ctx, c)
	if err != nil {
		return err
	}
	code, err := relay.Host(ctx, r.relay, c)
	if errors.Is(err, relay.ErrTaken) && c.Key == r.roomKey {
		// The room's last match goes on under another host, so this one gets a new code.
		c.Key, c.Transport, r.roomKey = play.NewKey(), own, play.Key{}
		r.key = c.Key.Public()
		return r.openRoom(ctx, c)
	}
	if err != nil {
		return err
	}
	r.log.Info("others can come in with: join -relay " + native + " " + code)
	err = r.allowDirect(c, native)
	r.code, r.relayed, r.roomKey = code, c.Transport, c.Key
	return err
}

// joinRoom starts to join through the relay.
func (r *run) joinRoom(ctx context.Context, c play.Config) error {
	native, err := r.reachRelay(ctx, &c)
	if err != nil {
		return err
	}
	address, err := relay.Join(ctx, r.relay, r.target.Address, &c)
	if errors.Is(err, relay.ErrNoRoom) {
		return fmt.Errorf("%w; its host may have left, so ask for a new one", relay.ErrNoRoom)
	} else if err != nil {
		return err
	}
	if err := r.allowDirect(&c, native); err != nil {
		return err
	}
	r.code, r.relayed = relay.Code(r.target.Address), c.Transport
	return r.keep(play.Join(r.NewGame, address, c))
}

// login is where this guest gets its tickets. It also returns what would check such tickets here, if anything can.
func (r *run) login() (lobby.Identity, lobby.Verifier) {
	switch d := r.directory; {
	case r.token != "":
		return lobby.Token(r.token), nil
	case d.URL != "" && (r.seeks() || r.target.NeedsToken || r.target.Key.IsZero() && r.Identity == nil):
		d.Login = r.Identity
		return d, nil
	case r.Identity != nil:
		return r.Identity, r.Verifier
	}
	return lobby.Guests{}, nil
}

// join gets a ticket for the target, and starts to join with it.
func (r *run) join(ctx context.Context, c play.Config) error {
	r.asked = r.target
	r.target.Game, r.target.Match = r.title, cmp.Or(r.target.Match, c.Match)
	if r.queues() {
		return r.joinFromQueue(ctx, c)
	}
	if r.relay != "" {
		return r.joinRoom(ctx, c)
	}
	if r.seeks() {
		if r.target.Region, r.target.Device = r.region, r.device; r.given["mode"] {
			r.target.Mode = r.mode.Name
		}
	}
	login, verifier := r.login()
	ticket, err := login.Ticket(ctx, r.target)
	if err != nil {
		return err
	}
	return r.joinWith(ctx, ticket, verifier, c)
}

// joinWith starts to join with a ticket. verifier, unless nil, would check such tickets here.
func (r *run) joinWith(ctx context.Context, ticket lobby.Ticket, verifier lobby.Verifier, c play.Config) error {
	verifying(verifier)(&c) // for when this guest takes over
	switch {
	case ticket.Key.IsZero():
		ticket.Key = r.pin
	case !r.pin.IsZero() && r.pin != ticket.Key:
		return errors.New("the token or the directory gives the server another key than -pin does")
	}
	r.vouched = len(ticket.Credential) > 0 && verifier == nil
	r.joined = ticket
	r.joined.Web = cmp.Or(ticket.Web, r.target.Web)
	if err := r.dial(ctx, &ticket, &c); err != nil {
		return err
	}
	return r.keep(ticket.Join(r.NewGame, c))
}
