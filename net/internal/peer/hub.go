package peer

import (
	"maps"
	"math"
	"slices"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/bitio"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/sim"
	"github.com/foretick/foretick/net/internal/admit"
	"github.com/foretick/foretick/net/internal/clock"
	"github.com/foretick/foretick/net/internal/link"
	"github.com/foretick/foretick/net/internal/match"
	"github.com/foretick/foretick/net/internal/stats"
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
	// finalPatience is how long the slow are given to see the world's last tick.
	finalPatience = time.Second
	// disputeSpacing is the least time between two disputes of spectators, each of which
	// costs a player the upload of a world.
	disputeSpacing = time.Second
)

// A Hub is where peers meet: the host's process, or a dedicated one. It has no world.
type Hub struct {
	plan     *match.Plan
	def      *engine.Definition
	options  match.Options
	acceptor *admit.Acceptor
	counts   *stats.Host
	state    match.State
	uptime   clock.Uptime

	// left has the last confirmed tick of each party that is away, and may still have the world.
	left    map[*admit.Party]engine.Tick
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
	motions
	tookOver bool // it has merged the logs of those who elected it

	writer   bitio.Writer
	buffer   []byte
	commands []engine.Command
}

// A member is one admitted connection.
type member struct {
	party     *admit.Party
	conn      *link.Conn
	id        engine.ConnID
	speaksFor []engine.PlayerID // all who have been its players
	stream    *stream           // nil for a spectator, and until a latecomer has caught up
	limiter   engine.Limiter
	// from is the tick that its world started at. needsState is set until it has one.
	from       engine.Tick
	needsState bool
	// holds is the tick of a state that it has from an earlier connection, and since the first
	// tick whose events it has missed. Either may be zero.
	holds, since engine.Tick
	// welcome is sent with each packet until it is answered, when there is no time for a resend.
	welcome []byte

	// What it last reported.
	packets    int
	heardAt    time.Time
	advancedAt time.Time // by the hub's uptime: when its stream last grew, or did not have to
	position   float64
	confirmed  engine.Tick
	chain      uint64
	admitting  bool
	version    uint32
	cursors    map[engine.ConnID]*cursor
	proposed   int // motions of its that have not passed
	disputed   bool

	sentAt time.Time
	turn   int // whose checksum it gets next
}

// A cursor is how far one member has one stream.
type cursor struct {
	acked, sent, bulk engine.Tick
	sentAt            time.Time
}

// NewHub starts a hub for the plan that a is offering. It needs the game only for its schema.
func NewHub(def *engine.Definition, a *admit.Acceptor, o match.Options) *Hub {
	return &Hub{plan: a.Plan(), def: def, options: o, acceptor: a, counts: a.Counts, state: match.State{Stage: match.Waiting}, left: map[*admit.Party]engine.Tick{}}
}

// Admitting implements admit.World. It is a guess, which the peers check on the tick of the join.
func (h *Hub) Admitting() bool {
	i := slices.IndexFunc(h.members, func(m *member) bool { return m.stream != nil && m.confirmed > 0 })
	return !h.crowded() && (i < 0 || h.members[i].admitting)
}

func (h *Hub) seated() (n int) {
	for _, m := range h.members {
		n += len(m.party.Players)
	}
	return n
}

// Reached reports whether everyone has confirmed a tick.
func (h *Hub) Reached(tick engine.Tick) bool {
	return !slices.ContainsFunc(h.members, func(m *member) bool { return !m.needsState && m.confirmed < tick })
}

// Loop is nil.
func (h *Hub) Loop() *engine.Loop { return nil }

// RecordFatal does nothing, since a hub runs no system.
func (h *Hub) RecordFatal(time.Time) {}

// State ends if nobody can carry the match on.
func (h *Hub) State() match.State { return h.state }

// Step forwards what has come, and returns what most of the peers have asked for.
func (h *Hub) Step(now time.Time) sim.Outcome {
	h.watch(now)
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
	passed := h.judge(now)
	if h.final == nil {
		h.endIfDeserted(now)
	} else if h.Reached(h.finalTick) || now.After(h.finalBy) {
		passed = append(passed, *h.final)
	}
	for _, m := range h.members {
		h.sendTo(m, now)
	}
	return passed
}

// quorum is how many players the hub waits for. After a travel that is all who are loading the world.
func (h *Hub) quorum() (players int) {
	if h.plan.World == 0 {
		return min(h.options.Seam.Quorum(h.plan.Quorum), h.plan.Seats)
	}
	for _, p := range h.acceptor.Parties {
		if p.Conn != nil {
			players += len(p.Players)
		}
	}
	return players
}

func (h *Hub) tryStart(now time.Time) {
	if h.seated() < max(h.quorum(), 1) || h.acceptor.HomeLoading() {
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
	for _, j := range h.acceptor.Carried() {
		h.join(1, false, j)
		h.hold(1, j.Player)
	}
	h.chooseDelay(now, true)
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
	for _, confirmed := range h.left {
		tick = min(tick, confirmed)
	}
	return tick
}

func (h *Hub) trim() {
	if len(h.left) > 0 {
		stale := h.complete() - min(h.complete(), engine.Tick(h.plan.Ticks(2*silencePatience)))
		maps.DeleteFunc(h.left, func(p *admit.Party, confirmed engine.Tick) bool { return p.Gone || confirmed < stale })
	}
	oldest := h.oldestKept()
	if len(h.members) == 0 && h.Ending() {
		return // Close needs the orders that nobody confirmed
	}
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
	if h.commands = h.options.Submitted.Take(h.commands[:0], h.sealed+1, maxOrders-len(h.orders)); len(h.commands) > 0 {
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

// Owes reports whether a submitted command has yet to be confirmed by everyone.
func (h *Hub) Owes() bool {
	return h.options.Submitted.Len() > 0 || len(h.orders) > 0 && !h.Reached(h.orders[len(h.orders)-1].Tick)
}

// Close ends the hub, and puts back the submitted commands that came too late for its world.
func (h *Hub) Close(time.Time, match.State) {
	last := h.finalTick
	if h.final == nil {
		for _, m := range h.members {
			last = max(last, m.confirmed)
		}
	}
	for _, m := range h.members {
		if m.confirmed < last && h.final != nil {
			m.party.Tell(wire.JSON(wire.KindOutcome, outcome{Tick: last}))
		}
	}
	var late []engine.Command
	for _, o := range h.orders {
		if o.Tick > last {
			late = append(late, o.Command)
		}
	}
	h.options.Submitted.Return(late)
	h.members, h.orders = nil, nil
}

// Vitals are few, since a hub has no world.
func (h *Hub) Vitals() stats.Vitals { return stats.Vitals{Ticks: int(h.complete())} }

// Report counts the ticks, unless a peer in this process has.
func (h *Hub) Report(r *foretick.Report) {
	if r.StateHash == "" {
		r.Ticks = int(h.complete())
	}
}
