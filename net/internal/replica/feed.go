package replica

import (
	"math"

	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/internal/engine"
)

const (
	// flightParts is how many unacked parts are remembered.
	flightParts = 256
	// reorderParts is how many later parts must be acked before one counts as lost.
	reorderParts = 2
	ackWindow    = 32
)

// An Ack says which parts a client has decoded: Newest, and by bit the 32 before it.
type Ack struct {
	Newest uint16
	Before uint32
}

// A Feed is what one client has been sent, and has acked.
type Feed struct {
	source  *Source
	players []engine.PlayerID
	// maySpectate lets it see everything while it has no players.
	maySpectate bool

	eyes, scannedFrom []geom.Vec3
	looked, scanned   engine.Tick
	wasOwn            []uint32

	entries
	active []pick // those that may have something to send
	sorted int    // how many of them are in order
	warmth uint32

	acks         [4]Ack // taken in at the next send, when the entries are at hand
	waitingAcks  int
	oldest, next uint32 // the parts in flight
	lists        [][]record
	rolls        [maxRollBack + 1]roll // by sequence number
	exact        bool                  // most of the last send's runs could have been
	confirmed    engine.Tick

	Budget  Budget
	flights [flightParts]flight
}

type flight struct {
	tick          engine.Tick
	number        uint8
	acked, missed bool
	own           int32 // how many of the records are of the predicted set
	records       []record
}

// A roll is the entities of an acked part, but for predicted ones.
type roll struct {
	seq     uint32
	number  uint8
	indexes []uint32
}

type record struct {
	state *state
	index uint32
	slot  int32
	rest  engine.Tick // if not zero, the tick until which the baseline held
	pace
}

// Seat says which players the client has from now on.
func (f *Feed) Seat(players []engine.PlayerID) { f.players, f.scanned = players, 0 }

// NewFeed starts a client that has nothing yet. While it has no players it sees
// everything if it may spectate, and otherwise looks on from where they last were.
func (s *Source) NewFeed(maySpectate bool) *Feed {
	f := &Feed{source: s, maySpectate: maySpectate, oldest: 1, next: 1, Budget: newBudget(s.profile)}
	f.resize(16)
	return f
}

// Confirmed is the newest tick whose first part the client had acked by the last Prepare.
func (f *Feed) Confirmed() engine.Tick { return f.confirmed }

// Prepare takes in the client's acks, and decides what it sees after the source's update.
func (f *Feed) Prepare() {
	f.warmth = f.warm()
	f.takeAcks()
	f.look()
}

// Close gives back the feed's states.
func (f *Feed) Close() {
	for f.waitingAcks = 0; f.oldest != f.next; {
		f.retire()
	}
	for slot := range f.all {
		if f.all[slot].open {
			f.remove(int32(slot))
		}
	}
}

// Ack notes what the client says that it has. Parts never sent are ignored.
func (f *Feed) Ack(a Ack) {
	if n := f.waitingAcks; n > 0 && f.acks[n-1] == a {
		return
	} else if n == len(f.acks) {
		f.takeAcks()
	}
	f.acks[f.waitingAcks] = a
	f.waitingAcks++
}

func (f *Feed) takeAcks() {
	for _, a := range f.acks[:f.waitingAcks] {
		f.takeAck(a)
	}
	f.waitingAcks = 0
}

func (f *Feed) takeAck(a Ack) {
	newest := f.next - 1 - uint32(uint16(f.next-1)-a.Newest)
	if newest < f.oldest || newest >= f.next {
		return
	}
	for seq := f.oldest; seq <= newest; seq++ {
		p, behind := &f.flights[seq%flightParts], newest-seq
		switch {
		case p.acked:
		case behind == 0 || behind <= ackWindow && a.Before>>(behind-1)&1 != 0:
			f.arrived(p, seq)
		case behind >= reorderParts && !p.missed:
			f.missed(p)
		}
	}
	for f.oldest <= newest && (f.flights[f.oldest%flightParts].acked || newest-f.oldest > ackWindow) {
		f.retire()
	}
}

func (f *Feed) arrived(p *flight, seq uint32) {
	if p.acked = true; p.number == 0 {
		f.confirmed = max(f.confirmed, p.tick)
	}
	for i := range p.records {
		// A slot that has been reused has a floor later than this part.
		r := &p.records[i]
		e := &f.all[r.slot]
		if !e.open || p.tick < e.floor {
			r.state.release()
			continue
		}
		if r.state != nil && (r.extra > 0 || e.drawn != nil && len(*e.drawn) > 0) {
			f.noteDrawn(e, sample{r.state, p.tick, r.pace}, r.rest)
		}
		if p.tick <= e.newerTick {
			r.state.release()
			continue
		}
		if r.rest != 0 && e.newer != nil && e.newer.until == r.rest {
			e.newerTick = r.rest // the trend starts where the rest ended
		}
		e.older.release()
		e.older, e.olderTick, e.newer, e.newerTick, e.newerExtra = e.newer, e.newerTick, r.state, p.tick, r.extra
		e.wasPrivate = e.wasPrivate && r.state.private()
	}
	if kept := &f.rolls[int(seq)%len(f.rolls)]; seq > kept.seq {
		kept.seq, kept.number, kept.indexes = seq, p.number, kept.indexes[:0]
		for i := range p.records[p.own:] {
			kept.indexes = append(kept.indexes, p.records[int(p.own)+i].index)
		}
	}
	f.recycle(p)
}

func (f *Feed) noteDrawn(e *entry, got sample, rest engine.Tick) {
	if e.drawn == nil {
		e.drawn = new(track)
	}
	t, s := e.drawn, f.source
	if len(*t) == 0 && e.newer != nil {
		t.add(sample{e.newer.hold(), e.newerTick, pace{extra: e.newerExtra}})
	}
	if before := t.at(rest); before != nil {
		t.add(sample{before.hold(), rest, got.pace})
	}
	got.state.hold()
	t.add(got)
	t.prune(math.MaxUint32, s.tick-min(s.tick, s.loop.Depth()+1))
	if got.extra == 0 && (*t)[0].extra == 0 {
		e.forgetDrawn()
	}
}

func (f *Feed) missed(p *flight) {
	p.missed = true
	for _, r := range p.records {
		if e := &f.all[r.slot]; e.last == p.tick {
			e.lost = true
		}
	}
}

func (f *Feed) recycle(p *flight) {
	if p.records != nil {
		f.lists, p.records = append(f.lists, p.records[:0]), nil
	}
}

func (f *Feed) retire() {
	p := &f.flights[f.oldest%flightParts]
	if !p.acked && !p.missed {
		f.missed(p)
	}
	for _, r := range p.records {
		r.state.release()
	}
	f.recycle(p)
	f.oldest++
}

// launch starts the next part.
func (f *Feed) launch(number int) *flight {
	if f.next-f.oldest == flightParts {
		f.retire()
	}
	p := &f.flights[f.next%flightParts]
	*p = flight{tick: f.source.tick, number: uint8(number)}
	if n := len(f.lists) - 1; n >= 0 {
		p.records, f.lists = f.lists[n], f.lists[:n]
	}
	f.next++
	return p
}
