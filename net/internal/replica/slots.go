package replica

import (
	"iter"
	"math/bits"

	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/interest"
)

// A slot is what every record of an entity needs, for one client. With a thousand clients a server
// spends its time waiting for memory, so the rest is in bits, or in the slot's annex.
type slot struct {
	history *history // nil once the entity has left the client's view
	// newer and older are the sends of its baselines, and since the first that can be one.
	newer, older, since send
	bits                uint32 // that its next record should take
}

// An annex is the rest of a slot, which a Critical entity in view does not use.
type annex struct {
	pins *pins
	// last and pace are those of its last record, unless that was a Critical one.
	last send
	pace pace
	// queued is when it last joined a queue.
	queued send
	// left is the send on which it left the view, and goneAt the first that said so.
	left, goneAt send
	linger       uint16 // ticks for which the client still draws it
}

// A word has one bit for each of 64 slots, in each field.
type word struct {
	// dirty may differ from what the client has. owed has been due, and has not been sent.
	dirty, owed uint64
	// fresh is queued for its first record. parcel is being sent in pieces.
	fresh, parcel uint64
	// predicted is predicted by the client, and own may be, for all that the server knows.
	predicted, own uint64
	urgent         uint64
	// slow and slower are the two bits of its tier.
	slow, slower uint64
	// paced has had a record that was not Critical, and pinned has pins. ramping is not yet drawn as
	// late as its tier is.
	paced, pinned, ramping uint64
	// dying has left the view, and buried is known to have.
	dying, buried uint64
	// unloaded was in the client's first view, and is not known to have arrived.
	unloaded   uint64
	used, sent uint64
}

func (w *word) tier(bit uint64) engine.Tier {
	return engine.Tier(min(w.slow&bit, 1) | min(w.slower&bit, 1)<<1)
}

func (w *word) rank(bit uint64, v interest.Verdict) {
	w.slow = w.slow&^bit | bit*uint64(v.Tier&1)
	w.slower = w.slower&^bit | bit*uint64(v.Tier>>1)
	w.urgent &^= bit
	if v.Urgent {
		w.urgent |= bit
	}
}

func (w *word) clear(bit uint64) {
	for _, field := range [...]*uint64{
		&w.dirty, &w.owed, &w.fresh, &w.parcel, &w.predicted, &w.own, &w.urgent, &w.slow, &w.slower,
		&w.paced, &w.pinned, &w.ramping, &w.dying, &w.buried, &w.unloaded, &w.used, &w.sent,
	} {
		*field &^= bit
	}
}

// slotsIn yields the slots of a word's set bits.
func slotsIn(word int, set uint64) iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		for ; set != 0; set &= set - 1 {
			if !yield(uint32(word*64 + bits.TrailingZeros64(set))) {
				return
			}
		}
	}
}

// A slotTable is one client's slots, and finds them by entity index.
type slotTable struct {
	words   []word
	slots   []slot
	indexes []uint32 // by slot; interest.NotHeld where it has no history
	// buckets has slots, counted from 1. It is open addressed, and at most half full.
	buckets []uint32
	shift   uint8
	held    int
	full    int // words before this have no free slot
	annexes []annex
}

func (t *slotTable) word(n uint32) (*word, uint64) { return &t.words[n>>6], 1 << (n & 63) }

func (t *slotTable) home(index uint32) int { return int(index * 0x9e3779b1 >> (t.shift & 31)) }

// probe is the position among the buckets of an index, or else of where it would go.
func (t *slotTable) probe(index uint32) int {
	i := t.home(index)
	for t.buckets[i] != 0 && t.indexes[t.buckets[i]-1] != index {
		i = (i + 1) & (len(t.buckets) - 1)
	}
	return i
}

func (t *slotTable) find(index uint32) (n uint32, ok bool) {
	n = t.buckets[t.probe(index)]
	return n - 1, n != 0
}

// spread writes each slot into a list by entity index, which may have any others in it.
func (t *slotTable) spread(slotOf []uint32) []uint32 {
	for n, index := range t.indexes {
		if index != interest.NotHeld {
			slotOf[index] = uint32(n)
		}
	}
	return slotOf
}

// findSpread is find by such a list.
func (t *slotTable) findSpread(slotOf []uint32, index uint32) (n uint32, ok bool) {
	if int(index) < len(slotOf) {
		n = slotOf[index]
	}
	return n, int(n) < len(t.indexes) && t.indexes[n] == index
}

func (t *slotTable) rehash(size int) {
	t.buckets, t.shift = make([]uint32, size), uint8(33-bits.Len(uint(size)))
	for n, index := range t.indexes {
		if index != interest.NotHeld {
			t.buckets[t.probe(index)] = uint32(n) + 1
		}
	}
}

// open gives an index the lowest free slot.
func (t *slotTable) open(index uint32) uint32 {
	for t.full < len(t.words) && t.words[t.full].used == ^uint64(0) {
		t.full++
	}
	t.words = lengthened(t.words, t.full+1)
	n := uint32(t.full*64 + bits.TrailingZeros64(^t.words[t.full].used))
	t.words[t.full].used |= 1 << (n & 63)
	if int(n) == len(t.slots) {
		t.slots, t.annexes, t.indexes = append(t.slots, slot{}), append(t.annexes, annex{}), append(t.indexes, interest.NotHeld)
	}
	t.held++
	if 2*t.held > len(t.buckets) {
		t.rehash(2 * len(t.buckets))
	}
	t.indexes[n] = index
	t.buckets[t.probe(index)] = n + 1
	return n
}

// unindex parts a slot from its entity index, which may then be given another.
func (t *slotTable) unindex(n uint32) {
	// Those that were displaced past the hole move back into it.
	mask, hole := len(t.buckets)-1, t.probe(t.indexes[n])
	for i := (hole + 1) & mask; t.buckets[i] != 0; i = (i + 1) & mask {
		if (i-t.home(t.indexes[t.buckets[i]-1]))&mask >= (i-hole)&mask {
			t.buckets[hole], hole = t.buckets[i], i
		}
	}
	t.buckets[hole], t.indexes[n] = 0, interest.NotHeld
	t.held--
}

// close frees a slot that has no index.
func (t *slotTable) close(n uint32) {
	w, bit := t.word(n)
	w.clear(bit)
	t.slots[n], t.annexes[n] = slot{}, annex{}
	t.full = min(t.full, int(n>>6))
}
