package client

import (
	"math"
	"slices"
	"time"

	"github.com/foretick/foretick/internal/bitio"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/schema"
	"github.com/foretick/foretick/internal/sim"
	"github.com/foretick/foretick/internal/store"
	"github.com/foretick/foretick/net/internal/seam"
	"github.com/foretick/foretick/net/internal/stats"
	"github.com/foretick/foretick/net/internal/wire"
)

const (
	// eventPatience is the longest that an event waits for the entities it names.
	eventPatience = 2 * time.Second
	// Past either of these, all that is held plays at once.
	maxHeld      = 4096
	maxHeldBytes = 16 << 20
)

func (c *Client) takeNotes(r *bitio.Reader, tick engine.Tick) {
	for note := wire.ReadNote(r); note != wire.NoteEnd && r.OK(); note = wire.ReadNote(r) {
		if note == wire.NoteResult {
			c.takeResult(r)
		} else {
			c.takeEvent(r, tick, note == wire.NoteOwnEvent)
		}
	}
}

func (c *Client) takeResult(r *bitio.Reader) {
	res := wire.ReadResult(r)
	if !r.OK() {
		return
	}
	if gate := c.options.Seam.Intercept(0, seam.Results, res.Kind); gate != nil {
		gate(func(twice bool) {
			if c.loop.Answer(res); twice {
				c.loop.AnswerAgain(res.Seq)
			}
		})
	} else {
		c.loop.Answer(res)
	}
}

func (c *Client) takeReliableEvent(r *bitio.Reader, tick engine.Tick) {
	index := r.Count(0, math.MaxInt32)
	ev := c.takeEvent(r, tick, wire.ReadNote(r) == wire.NoteOwnEvent)
	ev.Index = index
	if r.OK() {
		c.cursor = sim.CursorOf(&ev)
	}
}

func (c *Client) takeEvent(r *bitio.Reader, tick engine.Tick, own bool) engine.Event {
	start := r.Left()
	ev := wire.ReadEvent(r, tick, c.loop.Def.Events)
	if !r.OK() {
		return ev
	}
	ev.Predictable = own
	if c.options.Profiling() {
		stats.Add(&c.events, c.loop.Def.Events[ev.Kind].Name, (start-r.Left()+5)/8)
	}
	if gate := c.options.Seam.Intercept(0, seam.Events, ev.Kind); gate != nil {
		gate(func(twice bool) {
			c.hold(ev)
			if twice {
				c.hold(ev)
			}
		})
	} else {
		c.hold(ev)
	}
	return ev
}

func (c *Client) hold(ev engine.Event) {
	c.held = append(c.held, ev)
	c.heldBytes += len(ev.Data)
	if len(c.held) > maxHeld || c.heldBytes > maxHeldBytes {
		c.releaseEvents(true)
	}
}

// release hands presentation the events whose time has come, keeping the reliable
// ones in order, and then cancels the guesses that the server did not confirm.
func (c *Client) release(all bool) {
	c.releaseEvents(all)
	c.loop.CancelThrough(min(c.eventsDone, c.reconciled))
	c.settle()
}

func (c *Client) releaseEvents(all bool) {
	blocked := false
	c.held = slices.DeleteFunc(c.held, func(ev engine.Event) bool {
		reliable := c.loop.Def.Events[ev.Kind].Reliable
		if !all && !ev.Predictable && (reliable && blocked || !c.ripe(&ev)) {
			blocked = blocked || reliable
			return false
		}
		c.confirm(&ev)
		c.heldBytes -= len(ev.Data)
		return true
	})
}

// ripe reports whether the event's entities are here, and its source is drawn
// where it happened.
func (c *Client) ripe(ev *engine.Event) bool {
	l, def := c.loop, c.loop.Def.Events[ev.Kind]
	// A reliable event does not wait for a slow tier, since all that follow it would wait too.
	drawn := ev.Tick
	if !def.Reliable {
		drawn += c.mirror.Delay(ev.Source, ev.Tick)
	}
	if c.heard > drawn+l.Ticks(eventPatience) {
		return true
	}
	if c.mirror.View < float64(drawn) && l.World.Peek(ev.Source, l.Transform) != nil && l.World.Peek(ev.Source, l.Predicted) == nil {
		return false
	}
	waits := false
	await := func(_ *schema.Field, e *store.Entity) {
		if def.Reliable {
			c.mirror.Hasten(*e)
		}
		waits = waits || c.mirror.Awaits(*e, ev.Tick)
	}
	await(nil, &ev.Source)
	if def.Decode(ev.Data, def.Scratch) == nil {
		def.Entities(def.Scratch, await)
	}
	return !waits
}

func (c *Client) confirm(ev *engine.Event) {
	c.loop.Confirm(ev)
	if c.probe != nil {
		c.probe.Heard(*ev)
	}
}
