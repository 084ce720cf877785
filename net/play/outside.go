package play

import (
	"errors"
	"fmt"
	"log/slog"
	"reflect"
	"sync"
	"unsafe"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/match"
	"github.com/foretick/foretick/net/internal/peer"
	"github.com/foretick/foretick/net/internal/solo"
)

// Submit sends a command from the host's process, on any goroutine. It runs on a coming
// tick with a zero Caller, in every world, and is recorded. It may name anyone's
// entities, take up to 1,000 bytes, and has no result.
func Submit[C any](s *Session, command C) error {
	b := &s.back
	def := b.schema().Command(reflect.TypeFor[C]())
	data, err := def.Outside(unsafe.Pointer(&command))
	if err != nil {
		return err
	}
	b.Lock()
	hosting := b.hosting() || b.node == nil && b.plan != nil && b.plan.Model == foretick.Offline && s.playback == nil
	b.Unlock()
	if !hosting || s.Status().State == Ended {
		return fmt.Errorf("cannot submit %s: this session is not hosting", def.Name)
	}
	return b.outside.Submit(def.Kind, data)
}

// Inspect calls f on the whole world as of its last confirmed tick, which is the one to
// export. The match waits, so do no I/O in f, and write nothing. It fails on a
// server's client, which has only part of the world, and on a relay.
func (s *Session) Inspect(f func(*foretick.Context)) error {
	visit := func(l *engine.Loop) { f((*foretick.Context)(l.Context())) }
	if s.front != nil {
		switch node := s.front.shown().(type) {
		case *peer.Peer:
			node.Inspect(func() { visit(node.Loop()) })
			return nil
		case *solo.Offline, *solo.Playback:
			visit(node.Loop())
			return nil
		}
	}
	s.back.Lock()
	defer s.back.Unlock()
	if s.back.node == nil || s.back.node.Loop() == nil {
		return errors.New("this session does not have the whole world")
	}
	visit(s.back.node.Loop())
	return nil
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
func On[E any](handle func(tick foretick.Tick, event E)) Handler {
	return Handler{reflect.TypeFor[E](), func(tick foretick.Tick, value unsafe.Pointer) { handle(tick, *(*E)(value)) }}
}

// A courier queues events for the handlers. It has a goroutine only while there are any.
type courier struct {
	def      *engine.Definition
	handlers []Handler
	log      *slog.Logger

	mu            sync.Mutex
	queue         []engine.Event
	busy, stopped bool
	running       sync.WaitGroup
}

func newCourier(def *engine.Definition, handlers []Handler, from *match.Outside, log *slog.Logger) *courier {
	c := &courier{def: def, handlers: handlers, log: log}
	from.Wanted, from.Deliver = make([]bool, len(def.Events)), c.post
	for _, h := range handlers {
		from.Wanted[def.Event(h.event).Kind] = true
	}
	return c
}

func (c *courier) post(ev engine.Event) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.stopped {
		return
	}
	if c.queue = append(c.queue, ev); !c.busy {
		c.busy = true
		c.running.Go(c.run)
	}
}

func (c *courier) run() {
	for {
		c.mu.Lock()
		batch := c.queue
		c.queue, c.busy = nil, len(batch) > 0
		c.mu.Unlock()
		if len(batch) == 0 {
			return
		}
		for _, ev := range batch {
			for _, h := range c.handlers {
				c.deliver(h, &ev)
			}
		}
	}
}

func (c *courier) deliver(h Handler, ev *engine.Event) {
	def := c.def.Events[ev.Kind]
	if def.Go != h.event {
		return
	}
	defer func() {
		if cause := recover(); cause != nil {
			c.log.Error("a handler panicked", "event", def.Name, "cause", cause)
		}
	}()
	if value := def.New(); def.Decode(ev.Data, value) == nil {
		h.handle(ev.Tick, value)
	}
}

func (c *courier) shut() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.stopped = true
}

// finish waits for what is queued.
func (c *courier) finish() {
	if c != nil {
		c.shut()
		c.running.Wait()
	}
}
