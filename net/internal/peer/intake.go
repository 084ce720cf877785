package peer

// A peer's packet:
//
//	has a world   and if so its confirmed tick, and whether the rules then admit players
//	pipe          see pipe.go
//
// Each page in that pipe is one entry, after two bits for its sort:
//
//	record    how many ticks it skips, and the record against the one before
//	command   its tick, against the next record's; whether its sender has left it out of that tick; the command
//	bulk      the lane of a command that comes by the reliable channel
//	vote      a confirmed tick, and its digest

import (
	"errors"
	"slices"
	"time"

	"github.com/foretick/foretick/internal/bitio"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/admit"
	"github.com/foretick/foretick/net/internal/match"
	"github.com/foretick/foretick/net/internal/stats"
	"github.com/foretick/foretick/net/internal/wire"
)

const (
	recordEntry = iota
	commandEntry
	bulkEntry
	voteEntry

	entryBits = 2
	// maxEntry bounds one entry's bytes.
	maxEntry = 1 << 20
)

var (
	errGarbled = errors.New("a message cannot be read")
	errForeign = errors.New("it names a player who is not on this connection")
	errOutside = errors.New("it is for a tick that is out of reach")
)

// Receive implements admit.World.
func (h *Hub) Receive(now time.Time, p *admit.Party, msg *wire.Message) {
	m := h.member(p)
	var breach error
	switch {
	case msg.Kind == wire.KindRecords:
		breach = h.takePacket(now, m, msg.Body)
	case msg.Kind == wire.KindCommand && msg.Reliable():
		breach = h.takeBulk(now, m, msg.Body)
	case !h.takeMessage(now, m, msg.Kind, msg.Body):
		breach = errGarbled
	}
	if errors.Is(breach, errGarbled) {
		stats.Add(&h.counts.Drops, "malformed", 1)
	}
	if breach != nil {
		// It needs no further strikes: a pipe cannot go on past a bad entry.
		h.acceptor.Kick(p, "a breach of the protocol: "+breach.Error())
	}
}

func (h *Hub) takePacket(now time.Time, m *member, body []byte) error {
	r := bitio.NewReader(body)
	hasWorld := r.Bool()
	if hasWorld {
		confirmed, admitting := wire.ReadTick(&r, h.sealed), r.Bool()
		if !r.OK() || confirmed > h.sealed {
			return errGarbled
		}
		h.noteConfirmed(now, m, confirmed, admitting)
	}
	readable := m.read(now, &r, body)
	if !readable {
		return errGarbled
	}
	m.packets++
	m.welcome = nil
	for page, size := m.in.page(); size > 0; page, size = m.in.page() {
		m.in.skip(size)
		if err := h.takeEntry(now, m, page); err != nil {
			return err
		}
	}
	if len(m.in.unread) > maxEntry {
		return errGarbled
	}
	return nil
}

func (h *Hub) noteConfirmed(now time.Time, m *member, confirmed engine.Tick, admitting bool) {
	if m.needsState && m.supplied != nil {
		h.noteLoaded(m)
	}
	if m.needsState || confirmed < m.confirmed {
		return
	}
	if confirmed > m.confirmed {
		m.advancedAt = h.uptime.At(now)
	}
	m.confirmed, m.admitting = confirmed, admitting
}

func (h *Hub) takeEntry(now time.Time, m *member, page []byte) error {
	r := bitio.NewReader(page)
	sort := r.Bits(entryBits)
	switch {
	case sort == voteEntry:
		tick, d := wire.ReadTick(&r, h.sealed), digest{r.Bits(64), r.Bits(64)}
		if !r.Done() {
			return errGarbled
		}
		return h.takeVote(now, m, tick, d)
	case m.stream == nil:
		return nil // it has yet to hear that it is outvoted
	case sort == recordEntry:
		return h.takeRecord(now, m, &r)
	case sort == commandEntry:
		return h.takeCommand(now, m, &r)
	}
	lane := r.Bits(1)
	if !r.Done() {
		return errGarbled
	}
	return h.expectBulk(now, m, lane)
}

// takeRecord adds a record to its stream. One that is late still says what to fill the next tick with.
func (h *Hub) takeRecord(now time.Time, m *member, r *bitio.Reader) error {
	s, tick := m.stream, m.recordTick+1+engine.Tick(r.Count(0, engine.LastTick))
	rec, err := h.coder.read(r, m.lastRecord)
	switch {
	case err != nil:
		return err
	case !r.Done():
		return errGarbled
	case !m.speaksOnceFor(rec):
		return errForeign
	case tick > h.lastTick:
	case tick > s.have+1 || tick > h.reach():
		return errOutside
	case tick == s.have+1:
		h.addRecord(s, rec)
	}
	m.lastRecord, m.recordTick = rec, tick
	if tick > m.latestTick {
		m.latest, m.latestTick = rec, tick
		m.advancedAt = h.uptime.At(now)
	}
	return nil
}

// speaksOnceFor reports whether a record has only the member's players, and none of them twice.
func (m *member) speaksOnceFor(rec record) bool {
	for i, in := range rec {
		if !slices.Contains(m.speaksFor, in.Player) || rec[:i].of(in.Player) != nil {
			return false
		}
	}
	return true
}

// reach is the furthest tick that an honest peer can have sampled.
func (h *Hub) reach() engine.Tick {
	return h.closed() + max(h.window, maxUnacked) + 1 + grace + match.MaxInputDelay
}

// takeMessage hears the rest of what a member sends reliably, and is false for nonsense.
func (h *Hub) takeMessage(now time.Time, m *member, kind wire.Kind, body []byte) bool {
	switch kind {
	case wire.KindWantState:
		h.wantsState(now, m)
		return true
	case wire.KindPiece:
		return m.takePiece(now, body)
	case wire.KindState:
		return handle(body, func(s stateHead) bool { return h.passState(now, m, s) })
	case wire.KindDispute:
		return handle(body, func(d dispute) bool { return h.passDispute(m, d) })
	case wire.KindEvidence:
		return handle(body, func(e evidenceHead) bool { return h.passEvidence(now, m, e) })
	case wire.KindOutcome:
		return handle(body, func(o outcome) bool {
			h.second(m, o)
			return true
		})
	}
	return false
}

// handle gives a JSON message to take, and reports whether it made sense to both.
func handle[T any](body []byte, take func(T) bool) bool {
	message, ok := wire.Parse[T](body)
	return ok && take(message)
}
