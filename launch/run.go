package launch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"sync"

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
	service  *service        // in their place, under -matches

	// release frees the default identity for another window. It is nil with any other.
	release func()

	key     play.PublicKey // a host's
	gateway lobby.Gateway
	// asked is a guest's target as it was given, and joined the ticket that it got for that.
	asked  lobby.Room
	joined lobby.Ticket
	// code is that of its room at the relay, and relayed its way there. roomKey is a host's, of which the code is made.
	code    string
	relayed transport.Transport
	roomKey play.Key
	// resumed is the bookmark that a page's first run follows, if any.
	resumed string
	// vouched is a guest that showed a kind of credential which it could not check.
	vouched bool
	unlist  context.CancelFunc
	listing sync.WaitGroup
	// listMu guards unlist and unlisted, since a fleet lists the room from another goroutine.
	listMu   sync.Mutex
	unlisted bool
}

// execute carries out the command, between the start of the features and their stop.
func (r *run) execute(ctx context.Context) error {
	if len(r.ignored) > 0 {
		r.log.Warn("this command has no use for " + strings.Join(r.ignored, ", "))
	}
	if r.command.run != nil {
		return r.withFeatures(ctx, func() error { return r.command.run(r, ctx) })
	}
	out, err := r.openReport()
	if err != nil {
		return err
	}
	menu := &Menu{first: r, last: r}
	err = r.withFeatures(ctx, func() error { return r.runSessions(ctx, menu) })
	report, ran := menu.last.report()
	if r.profile && ran && !inBrowser {
		printProfile(r.Stderr, report)
	}
	return errors.Join(err, writeReport(out, report, err))
}

func (r *run) call() Call {
	return Call{Command: r.command.Name, Argument: r.argument, Duties: r.duties(), Log: r.log, Stdout: r.Stdout}
}

func (r *run) withFeatures(ctx context.Context, do func() error) (err error) {
	for _, start := range r.registry.starts {
		stop, failure := start(ctx, r.call())
		if failure != nil {
			return unlessInterrupted(ctx, failure)
		}
		if stop != nil {
			defer func() { err = cmp.Or(err, stop()) }()
		}
	}
	return do()
}

// unlessInterrupted is nil for the error of a call that an interrupt cut short, as one to a directory.
func unlessInterrupted(ctx context.Context, err error) error {
	if ctx.Err() != nil && (errors.Is(err, ctx.Err()) || errors.Is(err, context.Cause(ctx))) {
		return nil
	}
	return err
}

// runSessions opens the command's sessions, plays them and closes the last.
func (r *run) runSessions(ctx context.Context, menu *Menu) error {
	leaveTab := menu.enterTab()
	defer leaveTab()
	err := r.prepare(menu)
	if err == nil {
		err = r.openIdentity()
		defer r.releaseIdentity()
	}
	if err == nil {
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
	} else {
		err = unlessInterrupted(ctx, err)
	}
	return cmp.Or(err, menu.last.close((*play.Session).Close), menu.err)
}

// report is that of all the run's sessions. ran is false if it had none.
func (r *run) report() (report foretick.Report, ran bool) {
	if r.service != nil {
		return r.service.report(), true
	}
	var reports []foretick.Report
	for _, s := range r.sessions {
		reports = append(reports, s.Report())
	}
	return merge(reports), len(reports) > 0
}

// prepare readies the window, if there is to be one.
func (r *run) prepare(menu *Menu) (err error) {
	if r.headless {
		return nil
	}
	o := WindowOptions{Title: r.title, Overlay: r.overlay, Page: r.page, Screenshot: r.screenshot, Unattended: r.duration > 0, Menu: menu}
	switch r.command.Name {
	case "replay":
		o.Menu = nil
	case "menu":
		o.MenuPage = cmp.Or(r.argument, menuPages()[0])
	}
	if !r.autoplay {
		o.Players = r.seated()
	}
	r.controls, err = r.Window.Prepare(o)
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
	if r.service != nil {
		return r.service.Close()
	}
	return r.each(end)
}

// play drives the sessions until all have ended or the time is up.
func (r *run) play(ctx context.Context, menu *Menu) error {
	ctx, cancel := r.drained(ctx)
	defer cancel()
	if r.duration > 0 {
		ctx, cancel = context.WithTimeout(ctx, r.duration)
		defer cancel()
	}
	if r.service != nil {
		<-ctx.Done()
		return nil
	}
	if !r.headless {
		uncover()
		if err := r.Window.Show(ctx, menu.Session()); err != nil || menu.Session() == nil {
			return err
		}
		return r.outcome(ctx, menu.Session())
	}
	err := r.each(func(s *play.Session) error { return cmp.Or(s.Run(ctx), r.outcome(ctx, s)) })
	r.awaitInspection(ctx, err)
	return err
}

// awaitInspection keeps a replay open for its inspector, since with no window it is over in a moment.
func (r *run) awaitInspection(ctx context.Context, failure error) {
	if r.inspect == "" || r.command.Name != "replay" || ctx.Err() != nil {
		return
	}
	if failure != nil {
		r.log.Warn(failure.Error())
	}
	r.log.Info("the replay has been played; the inspector stays open until an interrupt, or for -for")
	<-ctx.Done()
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
