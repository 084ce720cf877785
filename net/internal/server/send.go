package server

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/foretick/foretick/internal/bitio"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/link"
	"github.com/foretick/foretick/net/internal/stats"
	"github.com/foretick/foretick/net/internal/wire"
)

// A snapshot datagram is its kind, its tick, a status, a list of notes, and from
// the next whole byte the first part of the state. Further parts have only a kind
// and a tick before them. A part too large for a datagram goes in fragments, each
// with the part's sequence number, its own number and their count.
const (
	headBytes = 4
	// notesRoom is the most bytes of notes that share a datagram with state.
	notesRoom = 700
	// datagramCost is what the link, UDP and IP add, and statusBytes the usual status.
	datagramCost = 54
	statusBytes  = 3

	fragmentBytes = link.MaxPayload - headBytes - 4
	maxFragments  = 255
	// maxForeseen bounds the events that wait for one client's ack.
	maxForeseen = 1024
	// reportQueue is the most reliable bytes that a large event or result may bring a client's
	// queue to. It leaves room for all else, so that those are refused and the connection lasts.
	reportQueue = 4 << 20
)

var errBacklog = fmt.Errorf("with what a client has waiting, it is over the limit of %d bytes", reportQueue)

func (c *client) roomFor(report []byte) bool {
	return len(report) <= engine.MaxFleeting || c.conn.Queued()+len(report) <= reportQueue
}

// send ends a wake. The world's last send is whole and reliable, so that everyone ends with
// the state of the last tick. It goes under the tick on which the next was due.
func (s *Server) send(now time.Time) {
	s.sending = s.loop.Tick
	if s.last {
		s.sending = max(s.sending, s.sent+s.every)
	}
	s.sent = s.sending
	s.source.UpdateAs(s.sending)
	if int(s.loop.Tick)%s.plan.Profile.TickRate == 0 {
		slices.SortStableFunc(s.clients, func(a, b *client) int { return cmp.Compare(a.feed.Place(), b.feed.Place()) })
	}
	for _, c := range s.clients {
		s.sendTo(c, now)
	}
	for _, c := range s.away {
		s.keepFor(c)
	}
	s.unsent = 0
	s.options.Seam.Sent()
}

func (s *Server) sendTo(c *client, now time.Time) {
	c.feed.Prepare()
	c.forgetHeard()
	if c.welcome != nil {
		_ = c.conn.Send(now, c.welcome)
	}
	s.sendNotes(c, now)
	c.status.AllEvents = s.repeatForeseen(c, now)
	if s.last {
		c.feed.ChooseAll()
	} else {
		stats := c.conn.Stats()
		c.feed.Budget.Observe(stats.BytesSent-c.party.Unbudgeted, stats.RTT, stats.Loss)
		c.status.Unsent = c.feed.Choose(datagramCost + headBytes + statusBytes + s.notes.Len()/8)
	}
	c.status.Totals = c.late != c.reported || c.delivered != c.told || s.last || int(s.sending)%s.plan.Profile.TickRate == 0
	if c.status.Totals {
		c.reported, c.told = c.late, c.delivered
		c.status.Late, c.status.MeanLead, c.status.Delivered = c.late, max(c.waited/float64(max(c.waits, 1)), 0), c.delivered
	}
	w := &s.writer
	wire.Begin(w, wire.KindSnapshot)
	wire.WriteTick(w, s.sending)
	c.status.Write(w, s.sending)
	w.Append(&s.notes)
	wire.WriteNote(w, wire.NoteEnd)
	c.status = wire.Status{}
	s.packet = append(s.packet[:0], w.Bytes()...)
	c.feed.Send(link.MaxPayload-len(s.packet), link.MaxPayload-headBytes, func(part []byte) { s.sendPart(c, now, part) })
}

// sendNotes sends the events and results since the last send, and leaves those that go with the state in s.notes.
func (s *Server) sendNotes(c *client, now time.Time) {
	s.notes.Reset()
	for _, out := range s.outputs[:s.unsent] {
		for i := range out.Events {
			s.sendEvent(c, now, &out.Events[i])
		}
		for i := range out.Results {
			if out.Results[i].Conn == c.id {
				s.sendResult(c, now, &out.Results[i])
			}
		}
	}
	for i := range c.rejections {
		s.sendResult(c, now, &c.rejections[i])
	}
	c.rejections = c.rejections[:0]
}

func (s *Server) head(kind wire.Kind) []byte {
	wire.Begin(&s.writer, kind)
	wire.WriteTick(&s.writer, s.sending)
	return append(s.packet[:0], s.writer.Bytes()...)
}

// sendPart sends a part behind the head that is waiting in s.packet.
func (s *Server) sendPart(c *client, now time.Time, part []byte) {
	if s.last {
		c.party.Tell(append(s.packet, part...))
		s.packet = s.head(wire.KindPart)
		return
	}
	// A send fails only on a connection that has ended, which Poll reports.
	if len(s.packet)+len(part) <= link.MaxPayload {
		s.packet = append(s.packet, part...)
		_ = c.conn.Send(now, s.packet)
		s.packet = s.head(wire.KindPart)
		return
	}
	count := (len(part) + fragmentBytes - 1) / fragmentBytes
	if count > maxFragments {
		c.party.Drop(link.Overloaded, "one entity, or all that the client predicts, takes over 290 KB")
		return
	}
	if wire.Kind(s.packet[0]) == wire.KindSnapshot {
		_ = c.conn.Send(now, s.packet)
	}
	for i := range count {
		s.packet = append(s.head(wire.KindFragment), part[0], part[1], byte(i), byte(count))
		s.packet = append(s.packet, part[i*fragmentBytes:min(len(part), (i+1)*fragmentBytes)]...)
		_ = c.conn.Send(now, s.packet)
	}
	s.packet = s.head(wire.KindPart)
}

func (s *Server) sendEvent(c *client, now time.Time, ev *engine.Event) {
	ev, hears := s.shown(c, ev)
	if !hears {
		return
	}
	def, owner := s.loop.Def.Events[ev.Kind], c.seated(ev.Owner)
	note := wire.NoteEvent
	if ev.Predictable && (owner || ev.Owner == 0 && c.feed.Predicts(ev.Source)) {
		note = wire.NoteOwnEvent
	}
	// A client cancels a guess that a snapshot does not confirm, so what it could
	// have guessed rides in each one until acked.
	if note == wire.NoteOwnEvent && len(ev.Data) <= engine.MaxFleeting && len(c.foreseen) < maxForeseen {
		kept := *ev
		kept.Data, kept.Players = slices.Clone(ev.Data), nil
		c.foreseen, c.provedAt = append(c.foreseen, kept), append(c.provedAt, s.loop.Tick)
		if !def.Reliable {
			return
		}
	}
	if !c.roomFor(ev.Data) {
		s.loop.ReportProblems(&engine.Undelivered{What: "event " + def.Name, Cause: errBacklog})
		return
	}
	if def.Reliable {
		c.unheard.Add(ev)
		s.tellEvent(c, note, ev)
		return
	}
	s.writeEvent(note, ev, owner)
	s.post(c, now, len(ev.Data) > engine.MaxFleeting)
}

func (s *Server) writeEvent(note wire.Note, ev *engine.Event, owner bool) {
	s.note.Reset()
	wire.WriteNote(&s.note, note)
	wire.WriteEvent(&s.note, s.loop.Def.Events[ev.Kind], ev, s.sending, owner)
	if s.options.Profiling() {
		stats.Add(&s.events, s.loop.Def.Events[ev.Kind].Name, (s.note.Len()+4)/8)
	}
}

func (s *Server) sendResult(c *client, now time.Time, r *engine.Result) {
	if r.About != 0 && !(viewer{c}).Sees(r.About) {
		r.Rejection = engine.ErrNoEntity.Error() // or they could ask what is alive out of their sight
	}
	if !c.roomFor(r.Data) {
		s.refuseResult(r, errBacklog)
	}
	s.note.Reset()
	wire.WriteNote(&s.note, wire.NoteResult)
	wire.WriteResult(&s.note, r)
	if s.options.Profiling() {
		stats.Add(&s.commands, "result of "+s.loop.Def.Commands[r.Kind].Name, (s.note.Len()+4)/8)
	}
	s.post(c, now, engine.Reliable(r.Seq) || len(r.Data) > engine.MaxFleeting)
}

// post sends the note just written, or adds it to those of the snapshot.
func (s *Server) post(c *client, now time.Time, reliable bool) {
	if reliable {
		c.party.Tell(s.alone(&s.note))
		return
	}
	if s.notes.Len()+s.note.Len() > notesRoom*8 {
		s.flushNotes(c, now)
	}
	s.notes.Append(&s.note)
}

func (s *Server) flushNotes(c *client, now time.Time) {
	if s.notes.Len() > 0 {
		_ = c.conn.Send(now, s.alone(&s.notes))
		s.notes.Reset()
	}
}

// repeatForeseen adds the events that the client has not acked, and reports
// whether they all fit.
func (s *Server) repeatForeseen(c *client, now time.Time) bool {
	acked := 0
	for acked < len(c.foreseen) && c.provedAt[acked] <= c.feed.Confirmed() {
		acked++
	}
	c.foreseen, c.provedAt = slices.Delete(c.foreseen, 0, acked), slices.Delete(c.provedAt, 0, acked)
	size := 0
	for i := range c.foreseen {
		size += len(c.foreseen[i].Data) + maxEventHead
	}
	if s.notes.Len()/8+size > notesRoom {
		s.flushNotes(c, now)
	}
	for i := range c.foreseen {
		ev := &c.foreseen[i]
		s.writeEvent(wire.NoteOwnEvent, ev, c.seated(ev.Owner))
		if s.notes.Len()+s.note.Len() > notesRoom*8 {
			for k := i; k < len(c.foreseen); k++ {
				c.provedAt[k] = s.loop.Tick + 1
			}
			return false
		}
		s.notes.Append(&s.note)
	}
	return true
}

// maxEventHead is the most bytes that an event takes besides its value.
const maxEventHead = 28

// alone makes a message of notes with no state.
func (s *Server) alone(notes *bitio.Writer) []byte {
	w := &s.writer
	wire.Begin(w, wire.KindNotes)
	wire.WriteTick(w, s.sending)
	w.Append(notes)
	wire.WriteNote(w, wire.NoteEnd)
	return w.Bytes()
}
