package play

import (
	"cmp"
	"errors"
	"sync/atomic"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/net/internal/match"
)

const (
	// These are the longest that Close waits: for peers to confirm their host's last inputs, to be
	// heard, for the disk and the handlers, and for the log.
	windDownPatience = time.Second
	goodbyePatience  = 4 * time.Second
	queuePatience    = 30 * time.Second
	logPatience      = time.Second
	// successorPatience is the longest that HandOver waits for a successor to get the world.
	successorPatience = 30 * time.Second
	// closingStep is the time between two steps while a session waits to close.
	closingStep = 5 * time.Millisecond
)

// A way is how a session ends. As a set, it is what the game's own code has asked for.
type way int32

const (
	byClosing way = 1 << iota
	byHandingOver
)

// ending is a session's part in closing.
type ending struct {
	// closing is held by whoever is in Close.
	closing chan struct{}
	closed  atomic.Bool
	// stopped is closed once no core will be stepped again.
	stopped chan struct{}
	// asked has the ways that the game's own code has asked for, askedAt when a hand-over was
	// first tried for it, and unheard the error of carrying those out.
	asked   atomic.Int32
	askedAt time.Time
	unheard error
}

// Close leaves the match, or ends it if this is the host, and finishes the replay. It waits for the
// others to hear, usually one round trip and at most 5 s, and up to 30 s each for the store, the handlers and
// the disk. Its error is one that has not ended the session, such as a full disk. It may be called
// again. From a system, a control or a handler it returns at once, and the session closes after the update.
func (s *Session) Close() error { return s.end(byClosing) }

func (s *Session) end(how way) error {
	if s.calledByOwnCode() {
		s.asked.Or(int32(how))
		return nil
	}
	s.closing <- struct{}{}
	defer func() { <-s.closing }()
	err := s.unheard
	s.unheard = nil
	if s.closed.Load() {
		return err
	}
	return cmp.Or(s.shutDown(how, successorPatience), err)
}

// endIfAsked is called between updates, and by the back's own goroutine if there is no front.
func (s *Session) endIfAsked() {
	switch asked := way(s.asked.Swap(0)); {
	case asked == 0:
	case s.core == nil && !s.manual():
		go s.endAsAsked(asked) // it has to wait for this goroutine
	default:
		s.endAsAsked(asked)
	}
}

// endAsAsked holds up no update for a successor, but tries again after the next.
func (s *Session) endAsAsked(asked way) {
	s.closing <- struct{}{}
	defer func() { <-s.closing }()
	if s.closed.Load() {
		return
	}
	if s.askedAt.IsZero() {
		s.askedAt = s.now()
	}
	err := s.shutDown(asked, 0)
	switch {
	case !errors.Is(err, ErrNoSuccessor):
		s.unheard = err
	case s.now().Sub(s.askedAt) < successorPatience:
		s.asked.Or(int32(asked))
	default:
		s.log.Warn(err.Error())
		s.askedAt = time.Time{}
		s.asked.Or(int32(asked &^ byHandingOver))
	}
}

func (s *Session) shutDown(how way, patience time.Duration) error {
	handing := how&byHandingOver != 0
	if handing && !s.stepUntil(patience, s.successorSettled) {
		return ErrNoSuccessor
	}
	s.runSubmitted()
	handed := false
	if handing || s.outvoted() {
		var err error
		handed, err = s.handOver()
		if err != nil && handing {
			return err
		}
	}
	before := s.Status().Err
	s.closed.Store(true)
	s.front.run(func() {}) // an update that is under way may yet start the back
	close(s.stop)
	s.running.Wait()
	s.leave(handed)
	s.stepUntil(goodbyePatience, s.idle)
	close(s.stopped)
	err := s.release()
	if before == nil {
		return cmp.Or(s.Status().Err, err)
	}
	return err
}

// runSubmitted gives the commands that Submit has accepted their tick.
func (s *Session) runSubmitted() {
	if s.offline != nil && s.submitted.Len() > 0 {
		s.front.run(func() { s.offline.Tick(s.now()) })
	}
	s.stepUntil(windDownPatience, func() (done bool) {
		s.back.run(func() { done = s.host == nil || s.host.State().Stage != match.Playing || !s.host.World().Owes() })
		return done
	})
}

// leave ends the cores.
func (s *Session) leave(handed bool) {
	var own match.State
	if s.core != nil {
		s.stepUntil(queuePatience, s.restored)
		s.windDown()
		s.front.run(func() {
			s.front.deliver()
			s.core.Leave(s.now(), handed)
			own = s.core.View().State
			s.trail.note(s, true)
		})
	}
	if s.hostView().plan == nil {
		return
	}
	if !s.hostView().plan.Model.Peers() {
		own = match.State{}
	} else if own.Err != nil {
		// What the host's own peer has still to say must get out before the hub goes.
		s.stepUntil(goodbyePatience/2, s.frontIdle)
	}
	s.back.run(func() {
		s.back.deliver()
		end := own
		if end.Err == nil {
			end = match.Finished(cmp.Or(own.Reason, s.host.Acceptor().Draining, s.farewell()))
		}
		s.host.End(s.now(), end)
		s.dismissBots(handed)
		s.host.Step(s.now())
	})
}

// farewell is why the match is over for the others, when its host closes it.
func (s *Session) farewell() string {
	if s.core == nil {
		return "the server was stopped"
	}
	return "the host has left"
}

func (s *Session) dismissBots(handed bool) {
	for _, b := range s.bots {
		if err := s.host.State().Err; err != nil {
			b.Fail(s.now(), err)
		} else {
			b.Leave(s.now(), handed)
		}
	}
}

// windDown lets peers confirm the last inputs that their host has taken, so that all end on one tick.
func (s *Session) windDown() {
	if s.player == nil || s.manual() || s.hostView().state.Stage != match.Playing {
		return
	}
	var last foretick.Tick
	s.back.run(func() { last = s.host.WindDown() })
	s.stepUntil(windDownPatience, func() (reached bool) {
		s.back.run(func() { reached = !s.host.Hosting() || s.host.World().Reached(last) })
		return reached
	})
}

// stepUntil goes on stepping the cores, and draws nothing, until done. A manual session waits for nobody.
func (s *Session) stepUntil(patience time.Duration, done func() bool) bool {
	if s.manual() {
		return done()
	}
	for end := time.Now().Add(patience); !done(); time.Sleep(closingStep) {
		if !time.Now().Before(end) {
			return false
		}
		if s.player != nil {
			s.front.run(func() { s.stepFront(time.Now(), false) })
		}
		if s.closed.Load() {
			s.stepHost(time.Now())
		}
	}
	return true
}

// restored is false while the handlers of a new host would not hear its world end.
func (s *Session) restored() (done bool) {
	s.back.run(func() { done = s.host == nil || !s.host.Restoring() })
	return done
}

func (s *Session) frontIdle() (idle bool) {
	s.front.run(func() { idle = s.core == nil || s.core.Idle() })
	return idle
}

func (s *Session) idle() (idle bool) {
	s.back.run(func() { idle = s.host == nil || s.host.Endpoint().Idle() })
	return idle && s.frontIdle()
}

// release frees the sockets, and waits for what is being done off the tick.
func (s *Session) release() error {
	s.config.Tuner.forget(s)
	if s.watch != nil {
		s.watch.Close()
	}
	close(s.stopPump)
	s.pumping.Wait()
	if !s.tested() {
		for _, e := range s.endpoints {
			e.LastWords(s.now())
		}
		for _, t := range append(s.transports, s.config.Transport) {
			if t != nil {
				_ = t.Close() // nothing more is to be sent
			}
		}
	}
	if n := s.submitted.Len(); n > 0 {
		s.log.Warn("the match ended before all submitted commands had run", "commands", n)
	}
	err := errors.Join(s.accounts.Close(), s.courier.wait(queuePatience), s.archive.Wait(queuePatience), s.trail.wait(queuePatience))
	s.logQueue.Wait(logPatience)
	return err
}
