package server

// A reliable event is kept until the link has acked it, and for as long as its hearer's seat
// is held. It goes in a message of its own: a tick, the event's index in its tick, and one note.

import (
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/sim"
	"github.com/foretick/foretick/net/internal/wire"
)

// tellEvent sends the next of a client's unheard events.
func (s *Server) tellEvent(c *client, note wire.Note, ev *engine.Event) {
	s.writeEvent(note, ev, c.seated(ev.Owner))
	w := &s.writer
	wire.Begin(w, wire.KindEvent)
	wire.WriteSentTick(w, s.sending, false)
	w.Uint(uint64(ev.Index), 0)
	w.Append(&s.note)
	c.party.Tell(w.Bytes())
	c.marks = append(c.marks, c.conn.Enqueued())
}

// forgetHeard drops the events that the link has acked.
func (c *client) forgetHeard() {
	if len(c.marks) == 0 {
		return
	}
	n, acked := 0, c.conn.Acked()
	for n < len(c.marks) && c.marks[n] <= acked {
		n++
	}
	c.marks = c.marks[n:]
	c.unheard.Drop(n)
}

// retell sends a client that has returned the events after those that it says it has had.
func (s *Server) retell(c *client, heard sim.Cursor) {
	c.unheard.Drop(c.unheard.Before(heard))
	s.sending = s.loop.Tick
	for i := range c.unheard.Events {
		s.tellEvent(c, wire.NoteEvent, &c.unheard.Events[i])
	}
}

// keepFor keeps a tick's reliable events that a client who is away would have heard.
func (s *Server) keepFor(c *client, out *engine.Output) {
	for i := range out.Events {
		if !s.loop.Def.Events[out.Events[i].Kind].Reliable {
			continue
		}
		switch n, hears := s.shown(c, &out.Events[i]); {
		case !hears:
		case c.unheard.Size+len(n.data) > reportQueue:
			s.lose(c, 1)
			c.party.EventsLost++
		default:
			c.unheard.Add(s.shownEvent(n))
		}
	}
}

// lose reports reliable events that will never reach a client.
func (s *Server) lose(c *client, events int) {
	if events == 0 {
		return
	}
	s.counts.EventsLost += events
	if c.party.EventsLost == 0 {
		s.options.Log.Warn("reliable events could not be brought to a client who was away", "players", c.players, "events", events)
	}
}
