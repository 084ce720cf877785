package server

import (
	"slices"
	"time"

	"github.com/foretick/foretick/internal/bitio"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/stats"
	"github.com/foretick/foretick/net/internal/wire"
)

const (
	// maxForeseen bounds the events that wait for one client's ack.
	maxForeseen = 1024
	// maxEventHead is the most bytes that an event takes besides its value.
	maxEventHead = 28
)

// sendNotes sends the events and results since the last send, and leaves those that go with the
// state in the job.
func (s *Server) sendNotes(j *job, now time.Time) {
	c := j.client
	j.notes.Reset()
	s.resendEvents(j, now)
	for _, n := range c.notes {
		if n.event != nil {
			s.sendEvent(j, now, n)
		} else {
			s.sendResult(j, now, n.result)
		}
	}
	for i := range c.rejections {
		s.sendResult(j, now, &c.rejections[i])
	}
	c.notes, c.rejections = c.notes[:0], c.rejections[:0]
	c.status.AllEvents = s.repeatForeseen(j, now)
}

// shownEvent is a note's event, until the next call.
func (s *Server) shownEvent(n note) *engine.Event {
	s.event = *n.event
	s.event.Data = n.data
	return &s.event
}

func (s *Server) sendEvent(j *job, now time.Time, n note) {
	c, ev := j.client, s.shownEvent(n)
	def, kind := s.loop.Def.Events[ev.Kind], wire.NoteEvent
	if n.foreseen {
		kind = wire.NoteOwnEvent
	}
	// A client cancels a guess that a snapshot does not confirm, so what it could have guessed rides
	// in each one until acked. That would not fit for all that it predicts as a viewer, which goes twice.
	repeated := n.foreseen && len(ev.Data) <= engine.MaxFleeting
	switch {
	case repeated && n.asViewer && !def.Reliable:
		c.resends = append(c.resends, detached(ev))
	case repeated && len(c.foreseen) < maxForeseen:
		c.foreseen, c.provedAt = append(c.foreseen, detached(ev)), append(c.provedAt, s.loop.Tick)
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
		s.tellEvent(c, kind, ev)
		return
	}
	s.writeEvent(kind, ev, c.seated(ev.Owner))
	s.post(j, now, len(ev.Data) > engine.MaxFleeting)
}

// detached is a copy of an event that outlasts the send.
func detached(ev *engine.Event) engine.Event {
	kept := *ev
	kept.Data, kept.Players = slices.Clone(ev.Data), nil
	return kept
}

// resendEvents sends the last send's events for the second time.
func (s *Server) resendEvents(j *job, now time.Time) {
	c := j.client
	for i := range c.resends {
		s.writeEvent(wire.NoteOwnEvent, &c.resends[i], false)
		s.post(j, now, false)
	}
	c.resends = c.resends[:0]
}

func (s *Server) writeEvent(kind wire.Note, ev *engine.Event, owner bool) {
	s.note.Reset()
	wire.WriteNote(&s.note, kind)
	wire.WriteEvent(&s.note, s.loop.Def.Events[ev.Kind], ev, s.sending, owner || kind == wire.NoteOwnEvent)
	if s.options.Profiling() {
		stats.Add(&s.events, s.loop.Def.Events[ev.Kind].Name, (s.note.Len()+4)/8)
	}
}

func (s *Server) sendResult(j *job, now time.Time, r *engine.Result) {
	if !j.client.roomFor(r.Data) {
		s.refuseResult(r, errBacklog)
	}
	s.note.Reset()
	wire.WriteNote(&s.note, wire.NoteResult)
	wire.WriteResult(&s.note, r)
	if s.options.Profiling() {
		stats.Add(&s.commands, "result of "+s.loop.Def.Commands[r.Kind].Name, (s.note.Len()+4)/8)
	}
	s.post(j, now, engine.Reliable(r.Seq) || len(r.Data) > engine.MaxFleeting)
}

// post sends the note just written, or adds it to those of the snapshot.
func (s *Server) post(j *job, now time.Time, reliable bool) {
	if reliable {
		j.client.party.Tell(s.alone(&s.note))
		return
	}
	if j.notes.Len()+s.note.Len() > j.notesRoom()*8 {
		s.flushNotes(j, now)
	}
	j.notes.Append(&s.note)
}

// notesRoom is the most bytes of notes that share a datagram with state, unless one alone is more.
func (j *job) notesRoom() int { return j.payload * 3 / 5 }

func (s *Server) flushNotes(j *job, now time.Time) {
	if j.notes.Len() > 0 {
		_ = j.client.conn.Send(now, s.alone(&j.notes))
		j.notes.Reset()
	}
}

// repeatForeseen adds the events that the client has not acked, and reports
// whether they all fit.
func (s *Server) repeatForeseen(j *job, now time.Time) bool {
	c := j.client
	if len(c.foreseen) == 0 {
		return true
	}
	acked := 0
	for acked < len(c.foreseen) && c.provedAt[acked] <= c.feed.Confirmed() {
		acked++
	}
	c.foreseen, c.provedAt = slices.Delete(c.foreseen, 0, acked), slices.Delete(c.provedAt, 0, acked)
	size := 0
	for i := range c.foreseen {
		size += len(c.foreseen[i].Data) + maxEventHead
	}
	if j.notes.Len()/8+size > j.notesRoom() {
		s.flushNotes(j, now)
	}
	for i := range c.foreseen {
		ev := &c.foreseen[i]
		s.writeEvent(wire.NoteOwnEvent, ev, c.seated(ev.Owner))
		if j.notes.Len() > 0 && j.notes.Len()+s.note.Len() > j.notesRoom()*8 {
			for k := i; k < len(c.foreseen); k++ {
				c.provedAt[k] = s.loop.Tick + 1
			}
			return false
		}
		j.notes.Append(&s.note)
	}
	return true
}

// alone makes a message of notes with no state.
func (s *Server) alone(notes *bitio.Writer) []byte {
	w := &s.writer
	wire.Begin(w, wire.KindNotes)
	wire.WriteSentTick(w, s.sending, false)
	w.Append(notes)
	wire.WriteNote(w, wire.NoteEnd)
	return w.Bytes()
}
