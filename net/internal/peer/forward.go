package peer

// The hub's packet:
//
//	started   if not, the counts of players and of seats to fill follow
//	time      its clock, in 16ths of a tick: whole until the peer has answered, and then the low bits
//	pipe      see pipe.go and page.go

import (
	"math"
	"time"

	"github.com/foretick/foretick/internal/bitio"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/link"
	"github.com/foretick/foretick/net/internal/match"
	"github.com/foretick/foretick/net/internal/wire"
)

const (
	// eagerStreams is the most streams whose records are forwarded as they come. With more, they
	// leave together once a tick, since each packet's headers outweigh several records.
	eagerStreams = 2
	// spacing is the least time between two pages, so that records that arrive together leave together.
	spacing = 4 * time.Millisecond
	// timeSteps is how many steps of the hub's time make a tick.
	timeSteps = 16
	// maxBacklog bounds the bytes of the log that wait in a pipe, at either end.
	maxBacklog = 32 << 20
)

// paging is what the log has gained since its last page.
type paging struct {
	pagedSealed, pagedClosed engine.Tick
	pagedAt                  time.Time
	unpagedNews              news
	unpagedCommands          []placed
	unpagedRecords           bool

	beatAt time.Time
	beats  float64 // how many common deadlines the clock had passed by then
}

func (h *Hub) addRecord(s *stream, rec record) {
	s.add(rec)
	h.unpagedRecords = true
	h.sealed = max(h.sealed, s.have)
	h.paused = false
	for _, m := range h.members {
		m.hasNews = m.hasNews || m.stream != s
	}
}

func (h *Hub) unpaged() bool {
	return h.unpagedRecords || h.sealed != h.pagedSealed || len(h.unpagedCommands) > 0 || !h.unpagedNews.empty()
}

// beat reports whether a tick has passed. It keeps step with the deadlines, so that a replaced record leaves at once.
func (h *Hub) beat(now time.Time) bool {
	beats := math.Floor(h.time - commonDeadline(h.window))
	if beats <= h.beats && now.Before(h.overdue(h.beatAt)) {
		return false
	}
	h.beats, h.beatAt = beats, now
	return true
}

// overdue is just over a tick later, so that what comes every tick sets the pace.
func (h *Hub) overdue(after time.Time) time.Time { return after.Add(h.plan.Duration(1) + spacing/2) }

func (h *Hub) eager() bool { return h.streaming() <= eagerStreams }

// Next is when Step should next be called, unless a packet comes before.
func (h *Hub) Next(now time.Time) time.Time {
	next := h.overdue(h.beatAt)
	sooner := func(t time.Time) {
		if t.Before(next) {
			next = t
		}
	}
	if h.state.Stage != match.Playing {
		return next
	}
	if !h.paused {
		wait := h.beats + 1 + commonDeadline(h.window) - h.time
		for _, m := range h.members {
			wait = min(wait, h.untilDeadline(m))
		}
		sooner(h.readAt.Add(max(h.plan.Duration(wait), time.Millisecond)))
	}
	if !h.eager() {
		return next
	}
	if h.unpaged() {
		sooner(h.pagedAt.Add(spacing))
	}
	for _, m := range h.members {
		if m.stream != nil {
			sooner(h.overdue(m.sentAt))
		}
	}
	return next
}

func (h *Hub) forward(now time.Time, beat bool) {
	playing, eager := h.state.Stage == match.Playing, h.eager()
	turned := playing && (beat && !eager || eager && !now.Before(h.pagedAt.Add(spacing)))
	if turned {
		h.placeWaiting(now)
		h.releaseDeparting()
		h.turnPage(now)
	}
	for _, m := range h.members {
		m.deliver(false)
		due := beat
		if eager && m.stream != nil {
			due = turned && m.hasNews || !now.Before(h.overdue(m.sentAt))
		}
		if due {
			h.sendTo(m, now)
		}
	}
}

// turnPage gives every member what the log has gained, and a newcomer its preface.
func (h *Hub) turnPage(now time.Time) {
	if h.unpaged() {
		h.writePage()
		h.pagedAt = now
	}
	w := &h.writer
	for _, m := range h.members {
		if !m.prefaced {
			h.tellNote(m)
			beginPage(w, prefacePage)
			h.writePreface(w, m.from)
			m.out.add(w.Bytes())
			m.prefaced, m.hasNews = true, true
		}
	}
}

func (h *Hub) writePage() {
	w := &h.writer
	beginPage(w, additionPage)
	has := func(s *stream) (engine.Tick, record) { return s.paged, s.at(s.paged) }
	h.write(w, addition{h.pagedSealed, h.unpagedCommands, &h.unpagedNews, has})
	for _, m := range h.members {
		if m.prefaced {
			m.out.add(w.Bytes())
		}
	}
	h.pages++
	h.notePaged()
}

func (h *Hub) notePaged() {
	for _, s := range h.streams {
		s.paged = s.have
	}
	h.pagedSealed, h.pagedClosed = h.sealed, h.closed()
	h.unpagedNews, h.unpagedCommands = news{}, h.unpagedCommands[:0]
	h.unpagedRecords = false
}

func (h *Hub) tellNote(m *member) {
	n := note{m.terms, m.agreed, m.late}
	if n == (note{terms: m.told}) {
		return
	}
	beginPage(&h.writer, notePage)
	n.write(&h.writer, m.told)
	m.out.add(h.writer.Bytes())
	m.told = m.terms
	m.agreed, m.late = 0, 0
}

func (h *Hub) sendTo(m *member, now time.Time) {
	m.sentAt = now
	if !h.unpaged() {
		m.hasNews = false
	}
	if m.welcome != nil {
		_ = m.conn.Send(now, m.welcome) // Poll reports a connection that has ended
	}
	if len(m.out.unacked) > maxBacklog {
		m.party.Drop(link.Overloaded, "it fell too far behind the match")
		return
	}
	h.tellNote(m)
	m.send(now, m.conn, h.plan.Duration(1), &h.writer, func() { h.writeHead(m) })
}

// sendRest gives a member that has not seen the world's last tick the means to, reliably.
func (h *Hub) sendRest(m *member, last engine.Tick) {
	h.writeHead(m)
	m.party.Tell(m.rest(&h.writer))
	m.party.Tell(wire.JSON(wire.KindOutcome, outcome{Tick: last}))
}

func (h *Hub) writeHead(m *member) {
	w := &h.writer
	wire.Begin(w, wire.KindRecords)
	started := h.state.Stage != match.Waiting
	w.Bool(started)
	if !started {
		w.Uint(uint64(h.seated()), 2)
		w.Uint(uint64(h.wantedPlayers), 2)
		return
	}
	writeTime(w, h.time, m.out.acked == 0)
}

func writeTime(w *bitio.Writer, ticks float64, whole bool) {
	steps := int64(math.Round(ticks * timeSteps))
	w.Bool(whole)
	if whole {
		w.Int(steps, 8)
	} else {
		w.Bits(uint64(steps), offsetBits)
	}
}

func readTime(r *bitio.Reader, near float64) float64 {
	whole := r.Bool()
	if whole {
		return float64(r.Int(8)) / timeSteps
	}
	return float64(widen(r.Bits(offsetBits), int64(near*timeSteps))) / timeSteps
}
