package play

import (
	"cmp"
	"sync"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/link"
	"github.com/foretick/foretick/net/internal/match"
	"github.com/foretick/foretick/net/internal/session"
	"github.com/foretick/foretick/net/internal/weather"
	"github.com/foretick/foretick/net/transport"
)

// maxCatchUpSteps bounds the wakes that one Update of a manual session makes up. It covers a
// second at the highest rate, which is all that a server makes up.
const maxCatchUpSteps = 128

// hosting is the back of a session: a host, and its bots. A guest's is empty until it takes over.
type hosting struct {
	back *flow
	host *session.Host
	bots []*bot
	// socket is what the host listens on, at listening. It may go through a conditioner.
	socket      transport.Transport
	listening   transport.Addr
	conditioner *weather.Conditioner

	stop    chan struct{}
	running sync.WaitGroup
}

// A bot is a player core that the back steps: bots, or the spectator who records and listens for a hub.
type bot struct {
	*session.Player
	records bool
	keeps   bool // the accounts
	due     time.Time
}

// A hostView is the back's part of the board.
type hostView struct {
	// plan is nil for a session that has never hosted.
	plan     *match.Plan
	state    match.State
	tookOver bool
	// endpoint is the host's, and stepped when that was last stepped.
	endpoint *link.Endpoint
	stepped  time.Time
}

// publishHost puts the back on the board. Its caller has the back's turn.
func (s *Session) publishHost() {
	h := s.host
	if h == nil {
		return
	}
	s.board.Lock()
	defer s.board.Unlock()
	s.board.host = hostView{h.Acceptor().Plan(), h.State(), h.Acceptor().Epoch > 0, h.Endpoint(), h.Woke()}
}

// onBack calls f with the back's turn, and reports whether it could.
func (s *Session) onBack(f func()) bool {
	if from, _ := s.caller(); from == inBack {
		return s.back.try(f)
	}
	s.back.run(f)
	return true
}

// readBack is onBack for an f that only reads, and so may run in the middle of a step.
func (s *Session) readBack(f func()) bool {
	if from, _ := s.caller(); s.back.surelyHas(from) {
		f()
		return true
	}
	return s.onBack(f)
}

// changeHost calls f with the back's turn, now or at the end of the host's step.
func (s *Session) changeHost(f func()) {
	if !s.onBack(f) && !s.back.post(f) {
		s.log.Warn("cannot change the host", "error", errMailbox)
	}
}

// stepHost steps the host and its bots once, and returns when they are next due.
func (s *Session) stepHost(now time.Time) (next time.Time) {
	s.back.run(func() { next = s.stepBack(now) })
	return next
}

func (s *Session) stepBack(now time.Time) time.Time {
	if s.host == nil {
		return now.Add(pumpEvery)
	}
	next := s.host.Step(now)
	s.tendHostPaths(now)
	for _, b := range s.bots {
		if s.host.Unwanted() {
			break
		}
		s.stepBot(now, b)
		if b.due.Before(next) {
			next = b.due
		}
	}
	if len(s.bots) > 0 && s.host.Forwards() {
		s.host.Step(now)
	}
	s.back.deliver()
	if c := s.conditioner; c != nil {
		c.Flush(now)
		if due, ok := c.Next(); ok && due.After(now) && due.Before(next) {
			next = due
		}
	}
	return next
}

func (s *Session) stepBot(now time.Time, b *bot) {
	if now.Before(b.due) {
		return
	}
	b.Step(now)
	b.Present(now)
	b.due = b.Next(now)
	if due, err := b.Crash(); err != nil {
		s.host.Crashed(err, due)
	}
	if err := b.View().State.Err; err != nil && b.keeps {
		s.host.Crashed(match.PublicError{Text: "the host can no longer keep the match's accounts", Cause: err}, now)
	}
	if b.View().State.Stage == match.Ended && b.Idle() {
		b.due = now.Add(time.Second)
	}
}

// catchUpHost steps the host until it is not due.
func (s *Session) catchUpHost(now time.Time) (next time.Time) {
	for range maxCatchUpSteps {
		next = s.stepHost(now)
		if next.After(now) {
			break
		}
	}
	return next
}

// driveHost is the back's goroutine.
func (s *Session) driveHost(socket transport.Transport, forwards bool) {
	var arrivals <-chan struct{}
	if forwards {
		arrivals = socket.Ready()
	}
	var wake alarm
	for next := time.Now(); ; {
		select {
		case <-s.stop:
			return
		case <-arrivals:
		case <-wake.at(next):
		}
		next = s.stepHost(time.Now())
		if s.core == nil {
			s.betweenUpdates()
		}
	}
}

func (s *Session) startHost() {
	if s.drivesItself() && !s.closed.Load() {
		socket, forwards := s.socket, s.host.Forwards()
		s.running.Go(func() { s.driveHost(socket, forwards) })
	}
}

func (s *Session) reportHost(r *foretick.Report) {
	if s.host == nil {
		return
	}
	s.host.Report(r)
	for _, b := range s.bots {
		r.Desync = cmp.Or(r.Desync, b.Desync())
		if b.records {
			var recorded foretick.Report
			b.Report(&recorded)
			r.Ticks, r.StateHash = recorded.Ticks, recorded.StateHash
		}
	}
}

// serverLoop is nil unless the host is a server.
func (s *Session) serverLoop() *engine.Loop {
	if s.host == nil || s.host.World() == nil {
		return nil
	}
	return s.host.World().Loop()
}

func (s *Session) inspectHost(visit func(*engine.Loop)) bool {
	l := s.serverLoop()
	if l != nil {
		visit(l)
	}
	return l != nil
}

// A driver is how package nettest steps a session's host, and reaches its cores.
type driver struct{ s *Session }

func (d driver) StepHost(now time.Time) time.Time { return d.s.catchUpHost(now) }
func (d driver) Host() *session.Host              { return d.s.host }
func (d driver) Player() *session.Player          { return d.s.player }
func (d driver) Offline() *session.Offline        { return d.s.offline }
