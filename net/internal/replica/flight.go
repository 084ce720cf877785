package replica

import (
	"slices"

	"github.com/foretick/foretick/internal/bitio"
	"github.com/foretick/foretick/internal/engine"
)

// windowSeconds is how long records may go unacked before no more are sent. That bounds what
// both ends keep, and spares a link that has stopped.
const windowSeconds = 4

// flights are what a feed has sent, until it is acked or lost.
type flights struct {
	// newest is the last send that was made, and acked the one up to which all fates are known.
	newest, acked send
	// marks are in order of sending. Those before settled are kept for their rolls.
	marks   []mark
	settled int
	rests   []rest
	// ack is the furthest that has come, which is taken in when the slots are next at hand.
	ack, reading Ack
	confirmed    send
}

// A mark is which of 64 slots had a record in one part, and which of those are on its roll.
type mark struct {
	send          send
	part          uint8
	word          uint16
	coded, rolled uint64
}

// A rest is the send until which a record said that its slot's baseline held.
type rest struct {
	at    position
	slot  uint32
	until send
}

// ReadAck takes what the client says that it has. One that says it falsely spoils only its own view.
func (f *Feed) ReadAck(r *bitio.Reader) {
	f.reading.read(r, f.acked)
	if !r.OK() || f.idle || f.reading.through <= max(f.ack.through, f.acked) || f.reading.through > f.newest {
		return
	}
	f.ack, f.reading = f.reading, f.ack
	first := f.ack.through
	for i := len(f.ack.gaps) - 1; i >= 0; i-- {
		if g := f.ack.gaps[i]; g.from <= positionOf(first, 0) && g.to >= positionOf(first, 0) {
			first = (max(g.from, 1) - 1).send()
		}
	}
	if first > f.acked {
		f.confirmed = max(f.confirmed, first)
	}
}

// Confirmed is the newest tick whose first part the client has acked.
func (f *Feed) Confirmed() engine.Tick { return f.source.rates.tickOf(f.confirmed) }

// Acked is the tick up to which the client has told of every part.
func (f *Feed) Acked() engine.Tick { return f.source.rates.tickOf(f.acked) }

// stalled reports whether the window is shut.
func (f *Feed) stalled() bool {
	s := f.source
	return f.settled < len(f.marks) && f.marks[f.settled].send+windowSeconds*s.rates.perSecond < s.now
}

func (f *Feed) takeAck() {
	if f.ack.through <= f.acked {
		return
	}
	f.acked = f.ack.through
	rests := f.rests
	for ; f.settled < len(f.marks) && f.marks[f.settled].send <= f.acked; f.settled++ {
		m := &f.marks[f.settled]
		at := positionOf(m.send, int(m.part))
		lost := f.ack.lost(at)
		if lost {
			f.missed(m)
		} else {
			f.arrived(m)
		}
		for ; len(rests) > 0 && rests[0].at == at && rests[0].slot>>6 == uint32(m.word) && m.coded>>(rests[0].slot&63)&1 != 0; rests = rests[1:] {
			// The trend starts where the rest ended.
			if sl := &f.slots[rests[0].slot]; !lost && sl.newer == m.send && sl.older != 0 {
				sl.older = max(sl.older, rests[0].until)
			}
		}
	}
	f.rests = f.rests[:copy(f.rests, rests)]
	f.settleParcels()
	f.freeBuried()
	stale := 0
	for stale < f.settled && f.marks[stale].send+rollReach <= f.acked {
		stale++
	}
	if 2*stale >= len(f.marks) {
		f.marks, f.settled = slices.Delete(f.marks, 0, stale), f.settled-stale
	}
}

func (f *Feed) arrived(m *mark) {
	w := &f.words[m.word]
	w.unloaded &^= m.coded &^ w.parcel
	for n := range slotsIn(int(m.word), m.coded) {
		if sl := &f.slots[n]; m.send >= sl.since {
			sl.older, sl.newer = sl.newer, m.send
		}
	}
	for n := range slotsIn(int(m.word), m.coded&(w.dying|w.own&^w.predicted)) {
		bit := uint64(1) << (n & 63)
		a := &f.annexes[n]
		switch {
		case w.dying&bit != 0 && a.goneAt != 0 && m.send >= a.goneAt:
			w.buried |= bit
			w.dirty &^= bit
		case (w.predicted|w.dying)&bit == 0 && m.send >= f.slots[n].since:
			w.own &^= bit
		}
	}
}

func (f *Feed) missed(m *mark) {
	w := &f.words[m.word]
	m.rolled = 0
	for n := range slotsIn(int(m.word), m.coded&^w.buried) {
		bit := uint64(1) << (n & 63)
		sl, a := &f.slots[n], &f.annexes[n]
		if w.pinned&bit != 0 {
			a.pins.forget(m.send)
		}
		superseded := (w.paced|w.dying)&bit != 0 && a.last > m.send
		if superseded || m.send < sl.since {
			continue
		}
		if sl.newer == 0 && (w.dirty|w.dying|w.parcel)&bit == 0 {
			f.queue(n)
		}
		w.dirty |= bit
		w.owed |= bit
	}
}

// freeBuried frees a slot once nothing that was said of it is still on its way.
func (f *Feed) freeBuried() {
	for i := range f.words {
		for n := range slotsIn(i, f.words[i].buried) {
			if f.annexes[n].last <= f.acked {
				f.free(n)
			}
		}
	}
}
