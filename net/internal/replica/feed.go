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

	eyes, scannedFrom []geom.Vec3
	looked, scanned   engine.Tick
	wasOwn            []uint32

	entries []*entry // by entity index
	all     []*entry
	active  []*entry // those that may have something to send
	spare   []*entry

	flights      [flightParts]flight
	oldest, next uint32 // the parts in flight
	lists        [][]record
	confirmed    engine.Tick

	Budget Budget
}

// An entry is one entity slot as one client knows it. It holds its states.
type entry struct {
	index    uint32
	position int32 // in Feed.all
	tier     engine.Tier
	active   bool
	lost     bool // the newest record went missing
	// wasPrivate is set while the client may believe that it predicts the entity.
	wasPrivate bool

	want, sent   *state
	newer, older sample // the baselines
	extra        engine.Tick
	bits         int32 // of the last record

	judged  engine.Tick
	waiting engine.Tick // since when it has had something to send
	last    engine.Tick // when it was last sent, or zero
	due     engine.Tick
	since   engine.Tick // when sent was first sent
	floor   engine.Tick // when its entity and shape were; earlier acks are no baseline

	drawn track // what the client has of it, while that is drawn late
}

// settled reports whether the client is known to have what it should.
func (e *entry) settled() bool { return e.want == e.sent && e.newer.tick >= e.since }

type flight struct {
	tick         engine.Tick
	first, acked bool
	missed       bool
	records      []record
}

type record struct {
	index uint32
	rest  engine.Tick // if not zero, the tick until which the baseline held
	pace
	state *state
}

// NewFeed starts a client that seats these players, and has nothing yet.
func (s *Source) NewFeed(players []engine.PlayerID) *Feed {
	return &Feed{source: s, players: players, oldest: 1, next: 1, Budget: newBudget(s.profile)}
}

// Confirmed is the newest tick whose first part the client has acked.
func (f *Feed) Confirmed() engine.Tick { return f.confirmed }

func (f *Feed) entry(index uint32) *entry {
	if uint(index) < uint(len(f.entries)) {
		return f.entries[index]
	}
	return nil
}

func (f *Feed) open(index uint32) *entry {
	if missing := int(index) + 1 - len(f.entries); missing > 0 {
		f.entries = append(f.entries, make([]*entry, missing)...)
	}
	var e *entry
	if n := len(f.spare) - 1; n >= 0 {
		e, f.spare = f.spare[n], f.spare[:n]
	} else {
		e = &entry{}
	}
	*e = entry{index: index, position: int32(len(f.all)), floor: math.MaxUint32, drawn: e.drawn}
	f.entries[index], f.all = e, append(f.all, e)
	return e
}

func (f *Feed) close(e *entry) {
	last := f.all[len(f.all)-1]
	f.all[e.position], last.position = last, e.position
	f.all, f.entries[e.index], f.spare = f.all[:len(f.all)-1], nil, append(f.spare, e)
	e.want.release()
	e.sent.release()
	e.forget()
}

// forget drops the baselines.
func (e *entry) forget() {
	e.newer.state.release()
	e.older.state.release()
	e.newer, e.older = sample{}, sample{}
	e.forgetDrawn()
}

func (e *entry) forgetDrawn() {
	for i := range e.drawn {
		e.drawn[i].state.release()
	}
	e.drawn = e.drawn[:0]
}

func (f *Feed) wake(e *entry) {
	if !e.active {
		e.active, e.waiting, f.active = true, f.source.tick, append(f.active, e)
	}
}

// Close gives back the feed's states.
func (f *Feed) Close() {
	for f.oldest != f.next {
		f.retire()
	}
	for len(f.all) > 0 {
		f.close(f.all[0])
	}
}

// Ack takes in what the client says that it has. Parts never sent are ignored.
func (f *Feed) Ack(a Ack) {
	newest := f.next - 1 - uint32(uint16(f.next-1)-a.Newest)
	if newest < f.oldest || newest >= f.next {
		return
	}
	for seq := f.oldest; seq <= newest; seq++ {
		p, behind := &f.flights[seq%flightParts], newest-seq
		switch {
		case p.acked:
		case behind == 0 || behind <= ackWindow && a.Before>>(behind-1)&1 != 0:
			f.arrived(p)
		case behind >= reorderParts && !p.missed:
			f.missed(p)
		}
	}
	for f.oldest <= newest && (f.flights[f.oldest%flightParts].acked || newest-f.oldest > ackWindow) {
		f.retire()
	}
}

func (f *Feed) arrived(p *flight) {
	if p.acked = true; p.first {
		f.confirmed = max(f.confirmed, p.tick)
	}
	for _, r := range p.records {
		e := f.entry(r.index)
		if e == nil || p.tick < e.floor {
			continue
		}
		got := sample{p.tick, r.pace, r.state}
		if r.state != nil && (r.extra > 0 || len(e.drawn) > 0) {
			f.noteDrawn(e, got, r.rest)
		}
		if p.tick > e.newer.tick {
			e.older.state.release()
			e.older, e.newer = e.newer, got
			r.state.hold()
			e.wasPrivate = r.state.private()
		}
	}
	f.empty(p)
}

func (f *Feed) noteDrawn(e *entry, got sample, rest engine.Tick) {
	if len(e.drawn) == 0 && e.newer.state != nil {
		e.drawn.add(sample{e.newer.tick, e.newer.pace, e.newer.state.hold()})
	}
	if before := e.drawn.at(rest); before != nil {
		e.drawn.add(sample{rest, got.pace, before.hold()})
	}
	got.state.hold()
	e.drawn.add(got)
	s := f.source
	e.drawn.prune(math.MaxUint32, s.tick-min(s.tick, s.loop.Depth()+1))
	if got.extra == 0 && e.drawn[0].extra == 0 {
		e.forgetDrawn()
	}
}

func (f *Feed) missed(p *flight) {
	p.missed = true
	for _, r := range p.records {
		if e := f.entry(r.index); e != nil && e.last == p.tick {
			e.lost = true
		}
	}
}

func (f *Feed) empty(p *flight) {
	for _, r := range p.records {
		r.state.release()
	}
	if p.records != nil {
		f.lists, p.records = append(f.lists, p.records[:0]), nil
	}
}

func (f *Feed) retire() {
	p := &f.flights[f.oldest%flightParts]
	if !p.acked && !p.missed {
		f.missed(p)
	}
	f.empty(p)
	f.oldest++
}

// launch starts the next part.
func (f *Feed) launch(first bool) *flight {
	if f.next-f.oldest == flightParts {
		f.retire()
	}
	p := &f.flights[f.next%flightParts]
	*p = flight{tick: f.source.tick, first: first}
	if n := len(f.lists) - 1; n >= 0 {
		p.records, f.lists = f.lists[n], f.lists[:n]
	}
	f.next++
	return p
}
