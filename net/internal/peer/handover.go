package peer

// When the host dies, peers keep their worlds, and each sends its successor what it has of the log:
// the id of its stream, its confirmed tick and its input delay, and then a preface. All of those are
// parts of the one that the old hub wrote, so the new one goes on from the longest. A tick that it
// leaves open stays open, and the peers send their records and commands for it again.

import (
	"cmp"
	"slices"
	"time"

	"github.com/foretick/foretick/internal/bitio"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/sim"
	"github.com/foretick/foretick/net/internal/admit"
	"github.com/foretick/foretick/net/internal/match"
	"github.com/foretick/foretick/net/internal/migrate"
)

// loggedTicks is how far before its confirmed tick a peer's log begins. Nobody who
// keeps up is further behind than that.
const loggedTicks = 60

// Log is what the peer would have a successor know. It is nil for one that has no state, or knows that to be wrong.
func (p *Peer) Log() []byte {
	p.readPages()
	if p.NeedsState() || p.finding != nil {
		return nil
	}
	p.logged = true
	// Large commands can make it too long for a ballot, and those that have run matter least.
	for _, origin := range [...]engine.Tick{p.log.origin, min(p.confirmed, p.log.closed())} {
		var w bitio.Writer
		w.Uint(uint64(p.id), 3)
		w.Uint(uint64(p.confirmed), 8)
		w.Uint(uint64(p.terms.delay), 2)
		w.Bool(p.started)
		p.log.writePreface(&w, origin)
		if log := w.Bytes(); len(log) <= migrate.MaxLog {
			return log
		}
	}
	return nil
}

// Follow goes on with the same world under a new host. It is false if the old one
// has said more since the peer's last log, which the new one then cannot know.
func (p *Peer) Follow() bool {
	if !p.logged || p.finding != nil {
		return false
	}
	p.logged = false
	p.exchange = exchange{}
	p.uploads = uploads{}
	p.forgetHub()
	return true
}

// Listen has the handlers of a machine that has taken over hear what follows a tick, whose
// events the old host's had heard. With zero they hear what is confirmed from now on.
func (p *Peer) Listen(handled engine.Tick) {
	p.handled = handled
	for tick := max(handled, p.oldest()) + 1; handled != 0 && tick <= p.confirmed; tick++ {
		p.options.Listener.HearAll(p.at(tick).output.Events)
	}
}

// A voterLog is one peer's log, as read.
type voterLog struct {
	party            *admit.Party
	confirmed, delay engine.Tick
	started          bool
	log              *inputLog
}

func (h *Hub) readLog(v admit.Voter) (voterLog, bool) {
	r := bitio.NewReader(v.Log)
	id := engine.ConnID(r.Uint(3))
	x := voterLog{party: v.Party, confirmed: engine.Tick(r.Count(8, engine.LastTick)), delay: engine.Tick(r.Count(2, match.MaxInputDelay)), started: r.Bool()}
	log, err := readPreface(&r, h.coder)
	x.log = log
	return x, err == nil && id == v.Party.ID
}

// Checkpoint implements migrate.Checkpointer. The peers have the world, so it only says whether that has begun.
func (h *Hub) Checkpoint() func() []byte {
	stage := h.state.Stage
	return func() []byte { return []byte{byte(stage)} }
}

// Restore takes what Checkpoint gave.
func (h *Hub) Restore(now time.Time, checkpoint []byte, _ [][]byte) (sim.Outcome, error) {
	if slices.Equal(checkpoint, []byte{byte(match.Playing)}) {
		h.start(now)
	}
	return nil, nil
}

// Resume has a new hub go on from the logs of those who elected it. Whoever votes later, or
// cannot be brought up to date from the longest log, builds the world afresh.
func (h *Hub) Resume(now time.Time, voters []admit.Voter) {
	first := !h.tookOver && len(h.members) == 0
	var logs []voterLog
	for _, v := range voters {
		if x, ok := h.readLog(v); ok && first {
			logs = append(logs, x)
		}
	}
	h.tookOver = true
	if len(logs) > 0 {
		h.takeOver(now, logs)
	}
	for _, v := range voters {
		if !v.Party.InWorld {
			h.acceptor.Reoffer(now, v.Party)
		}
	}
}

func (h *Hub) takeOver(now time.Time, logs []voterLog) {
	longest := slices.MaxFunc(logs, func(a, b voterLog) int {
		return cmp.Or(cmp.Compare(a.log.term, b.log.term), cmp.Compare(a.log.pages, b.log.pages))
	})
	playing := longest.started || h.state.Stage == match.Playing
	h.inputLog = longest.log
	h.delay.ticks = longest.delay
	h.polledFrom = h.closed()
	h.notePaged()
	for _, x := range logs {
		h.carryOn(now, x, playing)
	}
	h.term = h.acceptor.Term
	for _, s := range h.streams {
		if s.last == open && !slices.ContainsFunc(h.members, func(m *member) bool { return m.stream == s }) {
			h.listStream(listing{s.id, span{s.first, s.have}})
		}
	}
	for _, cmd := range h.commands {
		h.inherit(cmd)
	}
	h.reconcileSeats()
	if playing {
		h.start(now)
	}
}

// carryOn takes a voter in with the world that it has, if it can go on from there.
func (h *Hub) carryOn(now time.Time, x voterLog, playing bool) {
	// One that has missed a host may have confirmed ticks that this one's log has otherwise.
	fits := x.started && x.log.term == h.term && x.confirmed >= h.origin && x.confirmed <= h.closed()
	p, own := x.party, h.stream(x.party.ID)
	switch {
	case playing && !fits:
	case playing && (own == nil || own.last != open):
		h.left[p] = x.confirmed
	default:
		p.InWorld = true
		m := h.enter(now, p, 0)
		m.confirmed, m.from = x.confirmed, x.confirmed
		m.admitting = true
		m.packets = warmUp
		m.welcome = h.acceptor.Welcome(p, 0)
		if own != nil {
			h.play(now, m, own)
		}
	}
}

// inherit notes a command that the old host has placed, so that it is not taken again.
func (h *Hub) inherit(cmd placed) {
	for _, m := range h.members {
		if m.id == cmd.Conn {
			l := &m.lanes[laneOf(&cmd.Command)]
			l.seq, l.floor = cmd.Seq, cmd.tick
		}
	}
}

// reconcileSeats brings the roster in line with the register, which may be newer or older.
func (h *Hub) reconcileSeats() {
	for _, s := range h.seats {
		switch p := h.acceptor.Holder(s.Player); {
		case p == nil:
			h.leave(h.sealed, s.Player)
			for _, m := range h.members {
				m.speaksFor = append(m.speaksFor, s.Player)
			}
		case !p.InWorld:
			h.hold(h.sealed+1, s.Player)
		}
	}
	for _, m := range h.members {
		if m.stream != nil {
			h.join(max(h.sealed+1, m.stream.first), false, m.party.Players...)
		}
	}
}
