package peer

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/bitio"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/link"
	"github.com/foretick/foretick/net/internal/match"
	"github.com/foretick/foretick/net/internal/wire"
)

const (
	// warmUp is how many packets a peer sends before the match may start, so that
	// its round trip is known.
	warmUp = 12
	// silencePatience is how long the others wait for a peer whose game has stopped.
	silencePatience = 5 * time.Second
	// backlog is how far behind anyone may fall, and so how much the hub keeps.
	backlog = time.Minute
	// donorPatience is how long a peer has to supply a latecomer's state.
	donorPatience = 5 * time.Second
	// joinNotice is the time that a latecomer is given to take the lead's place.
	joinNotice = 500 * time.Millisecond
	// travelPatience is how long the slow are given to see the tick that travels.
	travelPatience = time.Second
	// disputeSpacing is the least time between two disputes of spectators, each of which
	// costs a player the upload of a world.
	disputeSpacing = time.Second
)

// A Hub is where peers meet: the host's process, or a relay.
type Hub struct {
	// Quorum is how many players it waits for.
	Quorum int

	plan    *match.Plan
	def     *engine.Definition
	options match.Options
	door    *match.Door
	state   match.State

	members []*member
	roster
	version uint32 // counts changes to the roster
	// sealed is the newest tick of any record. Nobody joins on it or before.
	sealed  engine.Tick
	filled  time.Time // since when it has had its quorum, while it waits
	startAt time.Time
	delay   int
	lowered time.Time // when the delay last was as high as it needed to be
	donor   *member
	askedAt time.Time
	quietTo time.Time // until when no spectator's dispute is passed on
	desync  *link.Error
	journey *journey // that most have asked for
	leaveAt time.Time

	writer   bitio.Writer
	buffer   []byte
	commands []engine.Command
	report   foretick.ServerReport
	timings  match.Timings
}

// A member is one admitted connection.
type member struct {
	party     *match.Party
	conn      *link.Conn
	id        engine.ConnID
	speaksFor []engine.PlayerID // all who have been its players
	stream    *stream           // nil for a spectator, and until a latecomer has caught up
	end       *link.Error
	limiter   engine.Limiter
	// from is the tick that its world started at. needsState is set until it has one.
	from       engine.Tick
	needsState bool
	// welcome is sent with each packet until it is answered, when there is no time for a resend.
	welcome []byte

	// What it last reported.
	packets    int
	heardAt    time.Time
	advancedAt time.Time // when its stream last grew, or did not have to
	position   float64
	confirmed  engine.Tick
	chain      uint64
	admitting  bool
	version    uint32
	cursors    map[engine.ConnID]*cursor
	verdicts   []engine.PlayerID
	journey    string
	disputed   bool

	sentAt time.Time
	turn   int // whose checkpoint it gets next
}

// A cursor is how far one member has one stream.
type cursor struct {
	acked, sent, bulk engine.Tick
	sentAt            time.Time
}

// NewHub starts a hub for the match that the door is planned for. It needs the game
// only for its schema.
func NewHub(def *engine.Definition, door *match.Door, o match.Options) *Hub {
	h := &Hub{Quorum: door.Plan.Quorum, plan: door.Plan, def: def, options: o, door: door, state: match.State{Stage: match.Waiting}}
	door.Open = func() bool {
		i := slices.IndexFunc(h.members, func(m *member) bool { return m.stream != nil && m.confirmed > 0 })
		return !h.crowded() && (i < 0 || h.members[i].admitting)
	}
	return h
}

func (h *Hub) seated() (n int) {
	for _, m := range h.members {
		n += len(m.party.Players)
	}
	return n
}

// Seats is the most players.
func (h *Hub) Seats() int { return h.plan.Seats }

// Reached reports whether everyone has confirmed a tick.
func (h *Hub) Reached(tick engine.Tick) bool {
	return !slices.ContainsFunc(h.members, func(m *member) bool { return !m.needsState && m.confirmed < tick })
}

// Loop implements match.Node.
func (h *Hub) Loop() *engine.Loop { return nil }

// State implements match.Node.
func (h *Hub) State() *match.State { return &h.state }

// Update implements match.Node. It should also be called when a packet arrives.
func (h *Hub) Update(now time.Time) {
	if h.state.Stage == match.Ended {
		h.door.Linger(now)
		return
	}
	began := time.Now()
	h.receive(now)
	h.watch(now)
	h.dismiss(now)
	if h.state.Stage == match.Waiting {
		h.tryStart(now)
	}
	if h.state.Stage == match.Playing {
		h.serveLatecomers(now)
		h.chooseDelay(now, false)
		h.bridge()
		h.trim()
		h.decree()
	}
	if h.embark(now); h.journey != nil && (h.Reached(h.journey.Tick) || now.After(h.leaveAt)) {
		h.state.Travel = &h.journey.To
	}
	if h.door.Deposed != nil {
		h.state.Fail(h.door.Deposed)
	}
	for _, m := range h.members {
		h.sendTo(m, now)
	}
	if h.state.Stage == match.Ended {
		h.Close(now)
	}
	h.door.Flush(now)
	h.timings.Add(time.Since(began))
}

func (h *Hub) tell(m *member, msg []byte) {
	if err := m.conn.SendReliable(msg); err != nil && m.end == nil {
		m.end = &link.Error{Cause: link.Overloaded, Detail: err.Error()}
	}
}

func (h *Hub) tryStart(now time.Time) {
	if h.door.World > 0 {
		h.Quorum = h.door.Seated() // those who travelled
	}
	if h.seated() < max(h.Quorum, 1) {
		h.filled = time.Time{}
		return
	}
	if h.filled.IsZero() {
		h.filled = now
	}
	furthest := time.Duration(0)
	for _, m := range h.members {
		// One that stays silent is started with the rest, and then dropped like any such.
		if len(m.party.Players) > 0 && m.packets < warmUp && now.Sub(h.filled) < silencePatience {
			return
		}
		furthest = max(furthest, m.conn.Stats().RTT/2)
	}
	h.state.Stage, h.startAt = match.Playing, now.Add(furthest+2*h.plan.Duration(1))
	for _, m := range h.members {
		h.schedule(m, 1, now)
	}
	h.chooseDelay(now, true)
}

// serveLatecomers fetches a state for those who lack one, and seats those who
// have caught up.
func (h *Hub) serveLatecomers(now time.Time) {
	waiting := false
	for _, m := range h.members {
		waiting = waiting || m.needsState
		trip := h.plan.Ticks(m.conn.Stats().RTT)
		if len(m.party.Players) > 0 && m.stream == nil && !m.needsState && m.packets >= warmUp && !h.crowded() && float64(m.confirmed)+trip+30 >= float64(h.complete()) {
			h.schedule(m, h.sealed+1+engine.Tick(trip+h.plan.Ticks(joinNotice)), now)
			h.chooseDelay(now, true)
		}
	}
	if !waiting || now.Before(h.askedAt.Add(donorPatience)) && slices.Contains(h.members, h.donor) {
		return
	}
	// The nearest is asked first, and then the others in turn.
	donors := slices.DeleteFunc(slices.Clone(h.members), func(m *member) bool { return m.needsState || m.stream == nil && h.peopled() })
	slices.SortStableFunc(donors, func(a, b *member) int { return cmp.Compare(a.conn.Stats().RTT, b.conn.Stats().RTT) })
	if len(donors) > 0 {
		h.donor, h.askedAt = donors[(slices.Index(donors, h.donor)+1)%len(donors)], now
		h.tell(h.donor, []byte{byte(wire.KindWantState)})
	}
}

// complete is the newest tick for which the hub has every record.
func (h *Hub) complete() engine.Tick {
	tick := h.sealed
	for _, s := range h.streams {
		if s.have < s.last {
			tick = min(tick, s.have)
		}
	}
	return tick
}

// bridge seals the ticks before the next stream begins, if no record is to come that would.
func (h *Hub) bridge() {
	tick := open
	for _, s := range h.streams {
		if s.last == open {
			tick = min(tick, s.have)
		}
	}
	if tick != open {
		h.sealed = max(h.sealed, tick)
	}
}

// oldestKept is the tick after which someone may still need records.
func (h *Hub) oldestKept() engine.Tick {
	tick := h.complete()
	for _, m := range h.members {
		tick = min(tick, max(m.confirmed, m.from))
	}
	return tick
}

func (h *Hub) trim() {
	oldest := h.oldestKept()
	for _, s := range h.streams {
		if s.trim(oldest); s.last < oldest {
			for _, m := range h.members {
				delete(m.cursors, s.id)
			}
		}
	}
	h.forget(oldest)
}

// decree puts the host's commands on the next tick that is not sealed.
func (h *Hub) decree() {
	if h.commands = h.options.Outside.Take(h.commands[:0], h.sealed+1, maxOrders-len(h.orders)); len(h.commands) > 0 {
		h.version++
	}
	for _, cmd := range h.commands {
		h.orders = append(h.orders, order{cmd, h.version})
	}
}

// chooseDelay sets the input delay from the longest way that an input must go.
// Under Delay it rises only when someone joins, and never falls.
func (h *Hub) chooseDelay(now time.Time, joined bool) {
	if h.delay = max(h.delay, h.plan.InputDelay); h.plan.InputDelay != 0 || h.plan.Model == foretick.Delay && !joined {
		return
	}
	var longest, second, spare float64
	playing := 0
	for _, m := range h.members {
		if m.stream == nil {
			continue
		}
		s := m.conn.Stats()
		way := h.plan.Ticks(s.RTT / 2)
		longest, second, playing = max(longest, way), max(second, min(longest, way)), playing+1
		spare = max(spare, h.plan.Ticks(s.Jitter)*2+min(s.Loss*30, 3))
	}
	if playing == 1 {
		second = longest // it waits for the hub's word that nobody joins
	}
	need := longest + second + spare + 2
	if h.plan.Model == foretick.Rollback {
		// Guessing covers the way, less three ticks for loss and uneven frames.
		need = longest + second - float64(max(h.plan.Profile.RollbackWindow-3, 0)) - 0.15
	}
	want := max(0, min(int(math.Ceil(need)), match.MaxInputDelay))
	if want >= h.delay {
		h.delay, h.lowered = want, now
	} else if h.plan.Model != foretick.Delay && now.Sub(h.lowered) > 2*time.Second {
		h.delay, h.lowered = h.delay-1, now.Add(-1500*time.Millisecond)
	}
}

// Close implements match.Node.
func (h *Hub) Close(now time.Time) {
	h.state.Finish("")
	cause, detail := h.state.Cause(link.Finished)
	h.door.Shut(now, cause, detail)
	h.members = nil
}

// Report implements match.Node.
func (h *Hub) Report(r *foretick.Report) {
	own := h.report
	own.PlayersJoined = h.door.Arrivals
	own.TickP50Micros, own.TickP99Micros, own.DroppedPackets = h.timings.Micros(0.5), h.timings.Micros(0.99), h.door.Drops()
	for reason, n := range h.report.DroppedPackets {
		own.DroppedPackets[reason] += n
	}
	if r.Server = &own; r.StateHash == "" {
		r.Ticks = int(h.complete())
	}
}
