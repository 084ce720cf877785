package replica

import (
	"math"
	"math/bits"

	"github.com/foretick/foretick/internal/engine"
)

// An entry is one entity slot as one client knows it. It holds its states.
type entry struct {
	want, sent           *state
	newer, older         *state // the baselines
	newerTick, olderTick engine.Tick
	drawn                *track // what the client has of it, while that is drawn late

	index   uint32
	judged  engine.Tick
	waiting engine.Tick // since when it has had something to send
	last    engine.Tick // when it was last sent, or zero
	due     engine.Tick
	since   engine.Tick // when sent was first sent
	floor   engine.Tick // when its entity and shape were; earlier acks are no baseline

	extra, newerExtra uint16
	bits              uint16 // of the last record
	tier              engine.Tier
	open, active      bool
	lost              bool // the newest record went missing
	// reshaped is set while want cannot be coded against sent.
	reshaped bool
	// private is set while the client should predict it, and wasPrivate while it may believe so.
	private, wasPrivate bool
}

// settled reports whether the client is known to have what it should.
func (e *entry) settled() bool { return e.want == e.sent && e.newerTick >= e.since }

// known reports whether the client has a baseline for what it should have.
func (e *entry) known() bool { return e.newerTick != 0 && !e.reshaped }

// forget drops the baselines.
func (e *entry) forget() {
	e.newer.release()
	e.older.release()
	e.newer, e.older, e.newerTick, e.olderTick = nil, nil, 0, 0
	e.forgetDrawn()
}

func (e *entry) forgetDrawn() {
	if e.drawn != nil {
		for _, s := range *e.drawn {
			s.state.release()
		}
		*e.drawn = (*e.drawn)[:0]
	}
}

// entries are one client's, side by side in memory: with a thousand clients, a
// server spends its time waiting for what is not.
type entries struct {
	all   []entry // pointers into it last until the next call to add
	free  []int32
	table []place // open addressing, at most half full
	shift uint8
}

// A place says where in all the entry of an entity index is, counting from 1.
type place struct {
	index uint32
	slot  int32
}

func (t *entries) home(index uint32) int { return int(index * 0x9e3779b1 >> (t.shift & 31)) }

// probe is the position in the table of index, or else of where it would go.
func (t *entries) probe(index uint32) int {
	i := t.home(index)
	for t.table[i].slot != 0 && t.table[i].index != index {
		i = (i + 1) & (len(t.table) - 1)
	}
	return i
}

// find is -1 if there is no entry.
func (t *entries) find(index uint32) int32 { return t.table[t.probe(index)].slot - 1 }

func (t *entries) entry(index uint32) *entry {
	if slot := t.find(index); slot >= 0 {
		return &t.all[slot]
	}
	return nil
}

func (t *entries) resize(n int) {
	old := t.table
	t.table, t.shift = make([]place, n), uint8(33-bits.Len(uint(n)))
	for _, p := range old {
		if p.slot != 0 {
			t.table[t.probe(p.index)] = p
		}
	}
}

func (t *entries) add(index uint32) int32 {
	slot := int32(len(t.all))
	if n := len(t.free) - 1; n >= 0 {
		slot, t.free = t.free[n], t.free[:n]
	} else if t.all = append(t.all, entry{}); 2*len(t.all) > len(t.table) {
		t.resize(2 * len(t.table))
	}
	t.all[slot] = entry{index: index, open: true, floor: math.MaxUint32, drawn: t.all[slot].drawn}
	t.table[t.probe(index)] = place{index, slot + 1}
	return slot
}

func (t *entries) remove(slot int32) {
	e := &t.all[slot]
	e.want.release()
	e.sent.release()
	e.forget()
	e.open, e.want, e.sent, t.free = false, nil, nil, append(t.free, slot)
	// Those that were displaced past the hole move back into it.
	mask, hole := len(t.table)-1, t.probe(e.index)
	for i := (hole + 1) & mask; t.table[i].slot != 0; i = (i + 1) & mask {
		if (i-t.home(t.table[i].index))&mask >= (i-hole)&mask {
			t.table[hole], hole = t.table[i], i
		}
	}
	t.table[hole] = place{}
}

// warm reads through a small set in order, so that the processor fetches it all at
// once and not an entry at a time.
func (t *entries) warm() (sum uint32) {
	if len(t.all) <= 256 {
		for i := range t.all {
			if sum += t.all[i].index; t.all[i].want != nil {
				sum++
			}
		}
		for i := 0; i < len(t.table); i += 8 {
			sum += t.table[i].index
		}
	}
	return sum
}
