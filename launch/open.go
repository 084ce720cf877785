package launch

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"strings"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/net/transport"
)

// stretchSpacing keeps bots from all stretching a password at once, in 19 MiB each.
const stretchSpacing = 50 * time.Millisecond

// open opens the command's sessions, if it has any to begin with.
func (r *run) open(ctx context.Context) error {
	if r.command.open == nil {
		return nil
	}
	c := r.config(r.controls)
	c.Log = r.log
	c.Identity = r.identity
	return r.command.open(r, ctx, c)
}

func (r *run) adjust(c *play.Config) error { return r.adjustFor("", c) }

// adjustFor has the features and then the program change a config.
func (r *run) adjustFor(match string, c *play.Config) error {
	opening := Opening{Command: r.command.Name, Hosting: r.does(Hosts), Match: match}
	for _, adjust := range r.registry.adjusts {
		if err := adjust(opening, c); err != nil {
			return err
		}
	}
	if r.Adjust == nil {
		return nil
	}
	return r.Adjust(opening, c)
}

func (r *run) keep(s *play.Session, err error) error {
	if err != nil {
		return err
	}
	r.sessions = append(r.sessions, s)
	if r.OnOpen != nil {
		r.OnOpen(s)
	}
	return nil
}

func (r *run) openReplay(_ context.Context, c play.Config) error {
	if inBrowser { // which then links no reader of them
		return errors.New("a browser cannot open a replay")
	}
	if err := r.adjust(&c); err != nil {
		return err
	}
	if r.whatIf {
		return r.keep(play.WhatIf(r.NewGame, r.argument, c))
	}
	return r.keep(play.Replay(r.NewGame, r.argument, c))
}

func (r *run) openGuest(ctx context.Context, c play.Config) error {
	if err := r.adjust(&c); err != nil {
		return err
	}
	if err := r.join(ctx, c); err != nil {
		return err
	}
	// Were a vouched guest to take over, it could admit nobody.
	if !r.vouched && r.relay == "" {
		r.list(place{r.region, r.advertise, r.gateway})
	}
	return nil
}

func (r *run) openBots(ctx context.Context, common play.Config) (err error) {
	if r.queues() {
		return r.queueBots(ctx, common)
	}
	for i := 0; i < r.n && err == nil; i++ {
		if i > 0 && common.Password != "" {
			select {
			case <-ctx.Done():
				return ctx.Err()
			case <-time.After(stretchSpacing):
			}
		}
		c := r.botConfig(common, i)
		if err = r.adjust(&c); err == nil {
			err = r.join(ctx, c)
		}
	}
	return err
}

func (r *run) botConfig(c play.Config, i int) play.Config {
	c.Seed, c.Players = r.seed+uint64(i), []play.Player{{Name: r.playerName(i, r.n), Bot: true}}
	return c
}

// host opens the match that the command line describes, as its host or server, or a server of many.
func (r *run) host(ctx context.Context, plain play.Config) error {
	c := plain
	if err := r.adjust(&c); err != nil {
		return err
	}
	guard, err := r.guard(c.Key)
	if err != nil {
		return err
	}
	guard(&c)
	online := c.Model != foretick.Offline
	if r.relay != "" && online {
		if err := r.openRoom(ctx, &c); err != nil {
			return err
		}
	}
	try := func(c play.Config) error {
		switch err := r.admitBrowsers(&c); {
		case err != nil:
			return err
		case !r.does(Serves):
			return r.keep(play.Host(r.NewGame, c))
		case r.matches > 0 && !inBrowser: // which then links no such server
			return r.serveMatches(plain, c, guard)
		}
		return r.keep(play.Serve(r.NewGame, c))
	}
	err = try(c)
	if errors.Is(err, transport.ErrPortTaken) && r.anyPort {
		c.Listen = c.Listen[:strings.LastIndex(c.Listen, ":")] + ":0"
		err = try(c)
	}
	if err != nil {
		return err
	}
	r.announce(c)
	if r.relay == "" && online && !r.enlisted() {
		r.list(place{r.region, r.advertise, r.gateway})
	}
	return nil
}

func (r *run) announce(c play.Config) {
	what := "playing offline"
	if c.Model != foretick.Offline {
		address := r.address()
		what = "listening on " + address
		if a, err := netip.ParseAddrPort(address); err == nil && a.Addr().IsLoopback() {
			what += fmt.Sprintf(", for this machine only; add -listen :%d to let others in", a.Port())
		}
	}
	facts := []any{"model", c.Model, "mode", c.Mode, "seed", c.Seed}
	if r.service != nil {
		facts = append(facts, "matches", r.matches)
	}
	if r.keyFile != "" || !r.issuer.IsZero() {
		facts = append(facts, "key", r.key)
	}
	r.log.Info(what, facts...)
}

func (r *run) address() string {
	if r.service != nil {
		return r.service.Address()
	}
	return r.sessions[0].Status().Address
}
