package play

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/link"
	"github.com/foretick/foretick/net/internal/match"
	"github.com/foretick/foretick/net/internal/peer"
	"github.com/foretick/foretick/net/internal/server"
	"github.com/foretick/foretick/net/internal/weather"
	"github.com/foretick/foretick/net/transport"
)

const (
	// quietAfter is how long a game may go without an Update before its link is
	// served for it.
	quietAfter = 100 * time.Millisecond
	// goodbyePatience is the longest that Close waits to be heard.
	goodbyePatience = 1500 * time.Millisecond
)

// backstage is the part of a session that runs by itself: a server or hub, and
// its bots. A guest's is empty until it takes over.
type backstage struct {
	newGame func() *foretick.Game
	config  *Config
	options match.Options
	wake    chan struct{}
	// schema is a game that runs no world, for use on any goroutine.
	schema  func() *engine.Definition
	outside *match.Outside
	courier *courier // nil without handlers
	crash   atomic.Pointer[crash]
	// admitting counts the calls of Config.Admit that have not returned.
	admitting atomic.Int32

	sync.Mutex
	name        string // the game's
	plan        *match.Plan
	door        *match.Door
	node        host
	address     transport.Addr
	transport   transport.Transport
	conditioner *weather.Conditioner
	visitors    []*visitor
	woke        time.Time
}

// A host is a server or a hub.
type host interface {
	match.Node
	TakeOver(now time.Time, t *match.Takeover) error
	Vitals() match.Vitals
}

func (b *backstage) hosting() bool { return b.node != nil && b.node.State().Stage != match.Ended }

// silence keeps any more events from the handlers, which are now another host's to hear.
func (b *backstage) silence() {
	if b.courier != nil {
		b.courier.shut()
	}
}

// rouse has the session's goroutine look for work now.
func (b *backstage) rouse() {
	select {
	case b.wake <- struct{}{}:
	default:
	}
}

// stage puts a new server or hub behind the door.
func (b *backstage) stage(g *foretick.Game, plan *match.Plan, m engine.Map) error {
	game, o := (*engine.Game)(g), b.options
	b.door.Replan(game.Def(), plan, m)
	o.Record = match.PartPath(o.Record, b.door.World+1)
	if plan.Model.Peers() {
		b.node = peer.NewHub(game.Def(), b.door, o)
	} else if node, err := server.New(game, b.door, o); err != nil {
		return err
	} else {
		b.node = node
	}
	b.name, b.plan, o.Probe.Back, o.Probe.Door = g.Name(), plan, b.node, b.door
	return nil
}

// travel moves the match to where its rules have asked. Everyone dials again.
func (b *backstage) travel(now time.Time) {
	g, from := b.newGame(), b.node
	plan, m, err := b.config.replan(g, b.plan, b.door.Map, from.State().Travel)
	if err != nil {
		b.options.Log.Error("the match ends", "error", err)
		from.State().Fail(err)
		from.Close(now)
		return
	}
	from.State().Fail(&link.Error{Cause: link.Travelled})
	from.Close(now)
	b.door.World++
	b.options.Probe.Travel(true)
	b.options.Log.Info("travelling", "mode", plan.Mode)
	if err := b.stage(g, plan, m); err != nil {
		b.options.Log.Error("the match ends, since it cannot travel", "error", err)
		*from.State() = match.State{}
		from.State().Fail(match.PublicError{Text: "cannot travel", Cause: err})
		from.Close(now)
	}
}

// pump runs what is due, and returns when more will be.
func (b *backstage) pump(now time.Time) time.Time {
	next := now.Add(quietAfter)
	if b.node == nil {
		return next
	}
	earliest := func(t time.Time) {
		if t.Before(next) {
			next = t
		}
	}
	if b.node.Update(now); b.node.State().Travel != nil {
		b.travel(now)
	}
	b.succumb(now)
	b.woke = now
	for _, v := range b.visitors {
		if v.updated.IsZero() || !now.Before(v.next(v.updated)) {
			v.update(now)
		}
		if !v.closed || !v.idle() {
			earliest(v.next(v.updated))
		}
	}
	if _, hub := b.node.(*peer.Hub); hub && len(b.visitors) > 0 {
		b.node.Update(now)
	}
	earliest(b.node.Next(now))
	if b.conditioner != nil {
		b.conditioner.Flush(now)
		if due, ok := b.conditioner.Next(); ok && due.After(now) {
			earliest(due)
		}
	}
	return next
}

// arrivals is signalled when a hub has a packet to forward.
func (b *backstage) arrivals() <-chan struct{} {
	b.Lock()
	defer b.Unlock()
	if _, hub := b.node.(*peer.Hub); hub {
		return b.transport.Ready()
	}
	return nil
}

// drive is the session's one goroutine.
func (s *Session) drive() {
	defer close(s.stopped)
	var wake alarm
	next := time.Now()
	for {
		select {
		case <-s.stop:
			return
		case <-s.back.arrivals():
		case <-s.back.wake:
		case <-wake.at(next):
		}
		now := time.Now()
		next = s.back.guarded(now)
		if due, ok := s.tend(now); ok && due.Before(next) {
			next = due
		}
	}
}

// tend serves the front's link where Update does not: it sends delayed packets on
// time, and keeps the connection alive for a game that has stopped updating.
func (s *Session) tend(now time.Time) (next time.Time, ok bool) {
	v := s.front
	if v == nil {
		return next, false
	}
	if s.mu.TryLock() {
		if now.Sub(s.updated) >= quietAfter {
			v.keepAlive(now)
		}
		s.mu.Unlock()
	}
	if v.conditioner == nil {
		return next, false
	}
	v.conditioner.Flush(now)
	if next, ok = v.conditioner.Next(); ok && !next.After(now) {
		// That one is for Update to receive, and hides any that are to be sent.
		next = now.Add(time.Millisecond)
	}
	return next, ok
}
