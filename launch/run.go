package launch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/netip"
	"strings"
	"sync"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/net/lobby"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/net/transport"
)

// A run is one command being carried out. The menu makes another for each match that it opens.
type run struct {
	Program
	*options
	title    string
	log      *slog.Logger
	controls []foretick.Controls
	identity *play.Identity  // nil gives each session one of its own
	sessions []*play.Session // several only for the bots command

	// release frees the default identity for another window. It is nil with any other.
	release func()

	key     play.PublicKey // a host's
	gateway lobby.Gateway
	// vouched is a guest that showed a kind of credential which it could not check.
	vouched bool
	unlist  context.CancelFunc
	listing sync.WaitGroup
	// listMu guards unlist and unlisted, since a fleet lists the room from another goroutine.
	listMu   sync.Mutex
	unlisted bool
}

func (r *run) execute(ctx context.Context) error {
	if len(r.ignored) > 0 {
		r.log.Warn("this command has no use for " + strings.Join(r.ignored, ", "))
	}
	if r.command == "rooms" {
		return r.rooms(ctx)
	}
	out, err := r.openReport()
	if err != nil {
		return err
	}
	menu := &Menu{first: r, last: r}
	err = r.prepare(menu)
	if err == nil {
		err = r.openIdentity()
		defer r.releaseIdentity()
	}
	if err == nil && r.command != "menu" {
		err = r.open(ctx)
	}
	ctx, dismiss := context.WithCancelCause(ctx)
	defer dismiss(nil)
	if err == nil {
		var stop func()
		stop, err = r.operate(dismiss)
		defer stop()
		if err == nil {
			err = r.play(ctx, menu)
		}
	} else if ctx.Err() != nil && (errors.Is(err, ctx.Err()) || errors.Is(err, context.Cause(ctx))) {
		err = nil // it was interrupted while it asked a directory or a relay
	}
	err = cmp.Or(err, menu.last.close((*play.Session).Close), menu.err)
	var reports []foretick.Report
	for _, s := range menu.last.sessions {
		reports = append(reports, s.Report())
	}
	report := merge(reports)
	if r.profile && len(reports) > 0 {
		printProfile(r.Stderr, report)
	}
	return errors.Join(err, writeReport(out, report, err))
}

// prepare readies the window, if there is to be one.
func (r *run) prepare(menu *Menu) (err error) {
	if r.headless {
		return nil
	}
	o := WindowOptions{Title: r.title, Overlay: r.overlay, Page: r.page, Screenshot: r.screenshot, Unattended: r.duration > 0, Menu: menu}
	switch r.command {
	case "replay":
		o.Menu = nil
	case "menu":
		o.MenuPage = r.argument
	}
	if !r.autoplay {
		o.Players = r.seated()
	}
	r.controls, err = r.Window.Prepare(o)
	return err
}

func (r *run) open(ctx context.Context) (err error) {
	c := r.config(r.controls)
	c.Log = r.log
	c.Identity = r.identity
	if r.command == "bots" {
		return r.openBots(ctx, c)
	}
	if err := r.adjust(&c); err != nil {
		return err
	}
	switch r.command {
	case "replay":
		return r.keep(play.Replay(r.NewGame, r.argument, c))
	case "join":
		err = r.join(ctx, c)
	default:
		err = r.listenFor(ctx, c)
	}
	// Were a vouched guest to take over, it could admit nobody.
	if err == nil && !r.vouched && r.relay == "" && c.Model != foretick.Offline && !r.enlisted() {
		r.list(r.sessions[0], place{r.region, r.advertise, r.gateway})
	}
	return err
}

// stretchSpacing keeps bots from all stretching a password at once, in 19 MiB each.
const stretchSpacing = 50 * time.Millisecond

func (r *run) openBots(ctx context.Context, common play.Config) (err error) {
	for i := 0; i < r.n && err == nil; i++ {
		if i > 0 && common.Password != "" {
			select {
			case <-ctx.Done():
				return ctx.Err()
			case <-time.After(stretchSpacing):
			}
		}
		c := common
		c.Seed, c.Players = r.seed+uint64(i), []play.Player{{Name: r.playerName(i, r.n), Bot: true}}
		if err = r.adjust(&c); err == nil {
			err = r.join(ctx, c)
		}
	}
	return err
}

func (r *run) adjust(c *play.Config) error {
	if r.Adjust == nil {
		return nil
	}
	return r.Adjust(Opening{Command: r.command, Hosting: r.hosts()}, c)
}

// listenFor opens the match that c describes, as its host or server.
func (r *run) listenFor(ctx context.Context, c play.Config) error {
	if err := r.guard(&c); err != nil {
		return err
	}
	if r.relay != "" && c.Model != foretick.Offline {
		if err := r.openRoom(ctx, &c); err != nil {
			return err
		}
	}
	open := play.Host
	if r.command == "serve" {
		open = play.Serve
	}
	try := func(c play.Config) error {
		if err := r.admitBrowsers(&c); err != nil {
			return err
		}
		return r.keep(open(r.NewGame, c))
	}
	err := try(c)
	if errors.Is(err, transport.ErrPortTaken) && r.anyPort {
		c.Listen = c.Listen[:strings.LastIndex(c.Listen, ":")] + ":0"
		err = try(c)
	}
	if err == nil {
		r.announce(c)
	}
	return err
}

// close takes the room off the lists, and ends the sessions.
func (r *run) close(end func(*play.Session) error) error {
	r.listMu.Lock()
	if r.unlisted = true; r.unlist != nil {
		r.unlist()
	}
	r.listMu.Unlock()
	defer r.listing.Wait()
	return r.each(end)
}

func (r *run) keep(s *play.Session, err error) error {
	if err == nil {
		if r.sessions = append(r.sessions, s); r.OnOpen != nil {
			r.OnOpen(s)
		}
	}
	return err
}

func (r *run) announce(c play.Config) {
	what := "playing offline"
	if c.Model != foretick.Offline {
		address := r.sessions[0].Status().Address
		what = "listening on " + address
		if a, err := netip.ParseAddrPort(address); err == nil && a.Addr().IsLoopback() {
			what += fmt.Sprintf(", for this machine only; add -listen :%d to let others in", a.Port())
		}
	}
	facts := []any{"model", c.Model, "mode", c.Mode, "seed", c.Seed}
	if r.keyFile != "" || !r.issuer.IsZero() {
		facts = append(facts, "key", r.key)
	}
	r.log.Info(what, facts...)
}

// play drives the sessions until all have ended or the time is up.
func (r *run) play(ctx context.Context, menu *Menu) error {
	ctx, cancel := r.drained(ctx)
	defer cancel()
	if r.duration > 0 {
		ctx, cancel = context.WithTimeout(ctx, r.duration)
		defer cancel()
	}
	if !r.headless {
		uncover()
		if err := r.Window.Show(ctx, menu.Session()); err != nil || menu.Session() == nil {
			return err
		}
		return r.outcome(ctx, menu.Session())
	}
	return r.each(func(s *play.Session) error { return cmp.Or(s.Run(ctx), r.outcome(ctx, s)) })
}

// outcome says whether a session that is no longer driven had failed.
func (r *run) outcome(ctx context.Context, s *play.Session) error {
	if p := s.Playback(); p != nil && p.Cut() {
		r.log.Warn("the replay was cut short, and plays up to the cut", "last_tick", p.Last())
	}
	status := s.Status()
	// One that has had a world is travelling, or else reconnecting, for which Close gives the cause.
	if status.State == play.Connecting && s.Context() == nil && !status.Reconnecting && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return fmt.Errorf("timed out: no answer from the server at %s in %v", status.Address, r.duration)
	}
	if status.Cause == play.Finished && status.Reason != string(play.Finished) && s.Playback() == nil {
		r.log.Info("the match is over", "reason", status.Reason)
	}
	return status.Err
}

// each calls do on all the sessions at once. It gives the first failure, and counts the others.
func (r *run) each(do func(*play.Session) error) error {
	errs := make([]error, len(r.sessions))
	var group sync.WaitGroup
	for i, s := range r.sessions {
		group.Go(func() { errs[i] = do(s) })
	}
	group.Wait()
	failed := 0
	for _, err := range errs {
		if err != nil {
			failed++
		}
	}
	if failed == 0 || len(errs) == 1 {
		return cmp.Or(errs...)
	}
	return fmt.Errorf("%d of %d bots failed: %w", failed, len(errs), cmp.Or(errs...))
}
