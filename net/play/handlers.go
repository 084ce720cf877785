package play

import (
	"fmt"
	"log/slog"
	"reflect"
	"slices"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/sim"
	"github.com/foretick/foretick/net/internal/background"
	"github.com/foretick/foretick/net/internal/match"
)

const (
	// maxUnhandled is the most bytes of events that may wait for the handlers. Each counts
	// eventOverhead more than its own.
	maxUnhandled  = 64 << 20
	eventOverhead = 256
)

// Submit sends a command from the host's process, on any goroutine. It runs on a coming
// tick with a zero Caller, in every world, and is recorded. It may name anyone's
// entities, take up to 1,000 bytes, and has no result. One that a travel overtakes runs in the new
// world, and the log counts any that the match ends too soon for.
func Submit[C any](s *Session, command C) error {
	def := s.schema().Command(reflect.TypeFor[C]())
	data, err := def.Outside(unsafe.Pointer(&command))
	if err != nil {
		return err
	}
	if !s.hosts() {
		return fmt.Errorf("cannot submit %s: this session is not hosting", def.Name)
	}
	return s.submitted.Add(def.Kind, data)
}

// hosts reports whether this session's commands enter a match's frames.
func (s *Session) hosts() bool {
	host := s.hostView()
	hosting := s.offline != nil || host.plan != nil && host.state.Stage != match.Ended
	return hosting && s.Status().State != Ended
}

// A Handler takes one type of event out of the match.
type Handler struct {
	event  reflect.Type
	handle func(tick foretick.Tick, value unsafe.Pointer)
}

// On has the host's process hear each E once, when its tick is confirmed, whoever its
// audience is. Handlers run in order on one goroutine of their own, so they may do I/O
// and never hold up a tick. When the match ends or travels, they also hear what the
// rules emit for the leaving of everyone still in it.
//
// Up to 64 MiB of events wait for them. Past that, events are dropped, with an error in the
// log at once and from Close.
func On[E any](handle func(tick foretick.Tick, event E)) Handler {
	return Handler{reflect.TypeFor[E](), func(tick foretick.Tick, value unsafe.Pointer) { handle(tick, *(*E)(value)) }}
}

// A courier takes events to the handlers. A nil one has none.
type courier struct {
	def      *engine.Definition
	handlers [][]Handler // by kind of event
	log      *slog.Logger
	queue    *background.Queue
	dropped  atomic.Int64
	count    *handlerCount
}

func newCourier(def *engine.Definition, handlers []Handler, log *slog.Logger, count *handlerCount) *courier {
	c := &courier{def: def, handlers: make([][]Handler, len(def.Events)), log: log, count: count, queue: background.NewQueue(background.Go, maxUnhandled)}
	for _, h := range handlers {
		kind := def.Event(h.event).Kind
		c.handlers[kind] = append(c.handlers[kind], h)
	}
	return c
}

func (c *courier) listener() *sim.Listener {
	if c == nil {
		return &sim.Listener{}
	}
	return &sim.Listener{Hear: c.post}
}

func (c *courier) post(ev engine.Event) {
	if len(c.handlers[ev.Kind]) == 0 {
		return
	}
	kind, tick, data := ev.Kind, ev.Tick, slices.Clone(ev.Data)
	queued := c.queue.Add(len(data)+eventOverhead, func() {
		for _, h := range c.handlers[kind] {
			c.deliver(h, c.def.Events[kind], tick, data)
		}
	})
	if queued {
		return
	}
	if n := c.dropped.Add(1); n&(n-1) == 0 {
		c.log.Error("the handlers have fallen 64 MiB behind, and events are being dropped", "event", c.def.Events[kind].Name, "dropped", n)
	}
}

func (c *courier) deliver(h Handler, def *engine.EventDef, tick foretick.Tick, data []byte) {
	defer func() {
		if cause := recover(); cause != nil {
			c.log.Error("a handler panicked", "event", def.Name, "cause", cause)
		}
	}()
	if value := def.New(); def.Decode(data, value) == nil {
		c.count.run(func() { h.handle(tick, value) })
	}
}

// wait gives the handlers some time to finish, and names what they have not heard.
func (c *courier) wait(patience time.Duration) error {
	switch {
	case c == nil:
	case !c.queue.Wait(patience):
		return fmt.Errorf("the handlers had not finished after %v, so events may be lost", patience)
	case c.dropped.Load() > 0:
		return fmt.Errorf("the handlers fell too far behind, and %d events were dropped", c.dropped.Load())
	}
	return nil
}
