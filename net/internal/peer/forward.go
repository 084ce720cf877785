package peer

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/foretick/foretick/internal/bitio"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/admit"
	"github.com/foretick/foretick/net/internal/link"
	"github.com/foretick/foretick/net/internal/match"
	"github.com/foretick/foretick/net/internal/stats"
	"github.com/foretick/foretick/net/internal/wire"
)

// A peer's packet:
//
//	roster       the version that it has
//	confirmed    its tick, the chained hash there, and whether the rules admit players
//	position     its clock, in 16ths of a tick past that
//	acks         for each other stream, the id and the newest tick up to which it has all
//	run          its own records that the hub has not acked
//
// The hub's:
//
//	started      if not, only the counts of players and of seats to fill follow
//	sealed       no join will be put on this tick or before
//	delay, lead  the input delay, and how far the peer runs ahead of the others
//	ack          of the peer's own stream
//	roster       the version, and until that is acked the list, after the version that it adds to
//	checksum   now and then, another peer's
//	runs         of other streams, each after its id
const (
	// spacing is the least time between packets to one peer, so that records that
	// arrive together leave together.
	spacing = 4 * time.Millisecond
	// checksumEvery is in packets.
	checksumEvery = 4
)

// Receive implements admit.World.
func (h *Hub) Receive(now time.Time, p *admit.Party, msg *wire.Message) {
	switch m := h.member(p); {
	case msg.Kind == wire.KindRecords && h.takeRecords(m, msg.Body, h.uptime.At(now), msg.At):
	case h.takeMessage(now, m, msg.Kind, msg.Body):
	default:
		stats.Add(&h.counts.Drops, "malformed", 1)
		h.expel(m, "a message cannot be read")
	}
}

// expel needs no further strikes: a stream cannot go on past a bad record.
func (h *Hub) expel(m *member, breach string) {
	h.acceptor.Kick(m.party, "a breach of the protocol: "+breach)
}

func (m *member) cursor(s *stream) *cursor {
	c := m.cursors[s.id]
	if c == nil {
		c = &cursor{}
		m.cursors[s.id] = c
	}
	c.acked = max(c.acked, s.first-1, m.from, m.confirmed)
	return c
}

func (h *Hub) takeRecords(m *member, body []byte, uptime, at time.Time) bool {
	r := bitio.NewReader(body)
	version, confirmed := uint32(r.Uint(2)), wire.ReadTick(&r, h.sealed)
	chain, admitting, position := r.Bits(64), r.Bool(), float64(confirmed)+float64(r.Int(6))/fractions
	if !r.OK() || confirmed > h.sealed {
		return false
	}
	if m.packets++; confirmed >= m.confirmed && !at.Before(m.heardAt) {
		m.confirmed, m.chain, m.admitting, m.position, m.heardAt = confirmed, chain, admitting, position, at
	}
	if m.version = max(m.version, min(version, h.version)); m.version == h.version {
		m.welcome = nil
	}
	for range r.Count(1, maxStreams) {
		id, have := engine.ConnID(r.Uint(3)), int64(confirmed)+r.Int(3)
		if i := slices.IndexFunc(h.streams, func(s *stream) bool { return s.id == id }); i >= 0 && r.OK() && have > 0 {
			c := m.cursor(h.streams[i])
			c.acked = max(c.acked, engine.Tick(min(have, int64(h.streams[i].have))))
		}
	}
	if r.Bool() {
		readRun(&r, h.sealed, &h.buffer, func(tick engine.Tick, record []byte) {
			if s := m.stream; s != nil && m.party.Ending() == nil && tick == s.have+1 && tick <= h.complete()+maxAhead && h.check(m, tick, record) {
				s.add(record)
				h.sealed, m.advancedAt = max(h.sealed, tick), uptime
			}
		})
	}
	return r.Done()
}

// check holds a record to the limits that a server would.
func (h *Hub) check(m *member, tick engine.Tick, record []byte) bool {
	foreign := false
	commands, breach := m.stream.decode(h.def, tick, record, h.commands[:0], func(p engine.PlayerID) { foreign = foreign || !slices.Contains(m.speaksFor, p) })
	for i := range commands {
		cmd := &commands[i]
		foreign = foreign || !slices.Contains(m.speaksFor, cmd.Player)
		if def, err := h.def.CheckCommand(cmd); err != nil {
			breach = err
		} else if !foreign && !m.limiter.Allow(def, cmd.Player, tick, h.plan.Profile.TickRate, 1) {
			breach = fmt.Errorf("%s was sent too often", def.Name)
		}
	}
	if h.commands = commands; foreign {
		breach = errors.New("it names a player who is not on this connection")
	}
	if breach != nil {
		h.expel(m, breach.Error())
	}
	return breach == nil
}

// fresh reports whether the member lacks a record that it has not been sent.
func (h *Hub) fresh(m *member) bool {
	return !m.needsState && slices.ContainsFunc(h.streams, func(s *stream) bool {
		c := m.cursor(s)
		return s != m.stream && s.have > max(c.sent, c.acked)
	})
}

func (h *Hub) due(m *member) time.Time {
	if m.stream != nil && h.fresh(m) {
		return m.sentAt.Add(spacing)
	}
	// Just over a tick, so that records which come every tick set the beat.
	return m.sentAt.Add(h.plan.Duration(1) + spacing/2)
}

// Next is when Step should next be called, unless a packet comes before.
func (h *Hub) Next(now time.Time) time.Time {
	next := now.Add(10 * time.Millisecond)
	for _, m := range h.members {
		if due := h.due(m); due.Before(next) {
			next = due
		}
	}
	return next
}

// lead is how many ticks ahead of the other players a member's clock is.
func (h *Hub) lead(m *member, now time.Time) float64 {
	position := func(m *member) (float64, bool) {
		way := m.conn.Stats().RTT / 2
		return m.position + h.plan.Ticks(way+min(now.Sub(m.heardAt), 100*time.Millisecond)), m.stream != nil && m.position > 0
	}
	own, running := position(m)
	if !running {
		return h.plan.Ticks(h.startAt.Sub(now) - m.conn.Stats().RTT/2)
	}
	sum, n := 0.0, 0
	for _, other := range h.members {
		if at, ok := position(other); ok && other != m && at >= float64(other.stream.first) {
			sum, n = sum+at, n+1
		}
	}
	if n == 0 {
		return 0
	}
	return own - sum/float64(n)
}

func (h *Hub) sendTo(m *member, now time.Time) {
	if now.Before(h.due(m)) {
		return
	}
	if m.sentAt = now; m.welcome != nil {
		_ = m.conn.Send(now, m.welcome)
	}
	w := &h.writer
	if !h.writeHead(m, now) {
		_ = m.conn.Send(now, w.Bytes()) // Poll reports a connection that has ended
		return
	}
	// A roster this long would leave no room, so the packet goes by the reliable channel.
	long, limit := w.Len() > link.MaxPayload*4, link.MaxPayload*8
	if long {
		limit += w.Len()
	}
	wanted := func(s *stream) bool {
		c := m.cursor(s)
		return s != m.stream && s.have > c.acked && (s.have > c.sent || now.Sub(c.sentAt) >= h.plan.Duration(1))
	}
	left := 0
	for _, s := range h.streams {
		if wanted(s) {
			left++
		}
	}
	var bulk *stream
	for _, s := range h.streams {
		if !wanted(s) || w.Len()+128 > limit {
			continue
		}
		c := m.cursor(s)
		w.Bool(true)
		w.Uint(uint64(s.id), 3)
		// Each has a fair share of the room, but enough for one record if there is that.
		room := limit - 8 - w.Len()
		s.writeRun(w, c.acked, w.Len()+min(room, max(room/left, len(s.record(c.acked+1))*8+64)), false)
		if c.sent, c.sentAt, left = s.have, now, left-1; s.bulk(c.acked) && c.bulk <= c.acked {
			bulk = s
		}
	}
	if w.Bool(false); long {
		m.party.Tell(w.Bytes())
		m.version = h.version
	} else {
		_ = m.conn.Send(now, w.Bytes())
	}
	if bulk != nil && m.version == h.version {
		c := m.cursor(bulk)
		h.writeHead(m, now)
		w.Bool(true)
		w.Uint(uint64(bulk.id), 3)
		c.bulk = bulk.writeRun(w, c.acked, 0, true)
		w.Bool(false)
		m.party.Tell(w.Bytes())
	}
}

// writeHead writes all of a packet but its runs, and reports whether any may follow.
func (h *Hub) writeHead(m *member, now time.Time) bool {
	w := &h.writer
	wire.Begin(w, wire.KindRecords)
	if !w.Bool(h.state.Stage != match.Waiting && !m.needsState) {
		w.Uint(uint64(h.seated()), 2)
		w.Uint(uint64(h.quorum()), 2)
		return false
	}
	wire.WriteTick(w, h.sealed)
	w.Uint(uint64(h.delay), 2)
	w.Int(int64(math.Round(h.lead(m, now)*fractions)), 4)
	if w.Bool(m.stream != nil) {
		w.Int(int64(m.stream.have)-int64(h.sealed), 2)
	}
	if w.Uint(uint64(h.version), 2); w.Bool(m.version != h.version) {
		w.Uint(uint64(m.version), 2)
		h.beyond(m.version).write(w)
	}
	m.turn++
	other := h.members[m.turn/checksumEvery%len(h.members)]
	if w.Bool(m.turn%checksumEvery == 0 && other != m && other.stream != nil && other.confirmed > other.from) {
		w.Uint(uint64(other.id), 3)
		wire.WriteTick(w, other.confirmed)
		w.Bits(other.chain, 64)
	}
	return true
}
