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

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/net/transport"
)

// A run is one command being carried out.
type run struct {
	Program
	*options
	title    string
	log      *slog.Logger
	sessions []*play.Session // several only for the bots command
}

func (r *run) execute(ctx context.Context) error {
	out, err := r.openReport()
	if err != nil {
		return err
	}
	if len(r.ignored) > 0 {
		r.log.Warn("this command has no use for " + strings.Join(r.ignored, ", "))
	}
	if err = r.open(); err == nil {
		err = r.play(ctx)
	}
	err = cmp.Or(err, r.each((*play.Session).Close))
	var reports []foretick.Report
	for _, s := range r.sessions {
		reports = append(reports, s.Report())
	}
	report := merge(reports)
	if r.profile && len(reports) > 0 {
		printProfile(r.Stderr, report)
	}
	return errors.Join(err, writeReport(out, report, err))
}

func (r *run) open() (err error) {
	var controls []foretick.Controls
	if !r.headless {
		o := WindowOptions{Title: r.title, Overlay: r.overlay, Page: r.page, Screenshot: r.screenshot, Unattended: r.duration > 0}
		if !r.autoplay {
			o.Players = r.seated()
		}
		if controls, err = r.Window.Prepare(o); err != nil {
			return err
		}
	}
	c := r.config(controls)
	c.Log = r.log
	switch r.command {
	case "join":
		return r.keep(play.Join(r.NewGame, r.argument, c))
	case "replay":
		return r.keep(play.Replay(r.NewGame, r.argument, c))
	case "bots":
		for i := 0; i < r.n && err == nil; i++ {
			c.Seed, c.Players = r.seed+uint64(i), []play.Player{{Name: r.playerName(i, r.n), Bot: true}}
			err = r.keep(play.Join(r.NewGame, r.argument, c))
		}
		return err
	case "serve":
		err = r.keep(play.Serve(r.NewGame, c))
	default:
		err = r.keep(play.Host(r.NewGame, c))
		if errors.Is(err, transport.ErrPortTaken) && r.command == "" && r.listen == "" {
			c.Listen = ""
			err = r.keep(play.Host(r.NewGame, c))
		}
	}
	if err == nil {
		r.announce(c)
	}
	return err
}

func (r *run) keep(s *play.Session, err error) error {
	if err == nil {
		r.sessions = append(r.sessions, s)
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
	r.log.Info(what, "model", c.Model, "mode", c.Mode, "seed", c.Seed)
}

// play drives the sessions until all have ended or the time is up.
func (r *run) play(ctx context.Context) error {
	if r.duration > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, r.duration)
		defer cancel()
	}
	if !r.headless {
		s := r.sessions[0]
		return cmp.Or(r.Window.Show(ctx, s), r.outcome(ctx, s))
	}
	return r.each(func(s *play.Session) error { return cmp.Or(s.Run(ctx), r.outcome(ctx, s)) })
}

// outcome says whether a session that is no longer driven had failed.
func (r *run) outcome(ctx context.Context, s *play.Session) error {
	if p := s.Playback(); p != nil && p.Cut() {
		r.log.Warn("the replay was cut short, and plays up to the cut", "last_tick", p.Last())
	}
	status := s.Status()
	if status.State == play.Connecting && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return fmt.Errorf("timed out: no answer from the server at %s in %v", cmp.Or(r.argument, status.Address), r.duration)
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
