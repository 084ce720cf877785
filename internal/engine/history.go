package engine

import (
	"encoding/binary"
	"errors"
	"reflect"
	"slices"
	"unsafe"

	"github.com/foretick/foretick/internal/byteio"

	"github.com/foretick/foretick/internal/schema"
)

// history keeps, for each of the last few ticks, lists of plain values. It is
// not part of a rollback snapshot: a resimulated tick simply records again.
type history struct {
	ticks []Tick
	lists [][]pastList // by history, then like ticks
}

type pastList struct {
	words []uint64 // as words, so that the values are aligned
	count int
}

// AddHistory registers t as something to remember.
func (d *Definition) AddHistory(t reflect.Type) {
	m := d.Compile(t, "keep a history of", schema.Plain)
	d.claim(t, &m)
	d.Histories = append(d.Histories, &m)
}

// Depth is how many ticks back the greatest view lag reaches.
func (l *Loop) Depth() Tick { return (Tick(l.Setup.MaxLag) + LagUnits - 1) / LagUnits }

// ReserveHistory sizes the rings, with room for a test that rewinds extra ticks.
func (l *Loop) ReserveHistory(extra int) {
	n := int(l.Depth()) + 1 + extra
	l.history = history{ticks: make([]Tick, n)}
	for range l.Def.Histories {
		l.lists = append(l.lists, make([]pastList, n))
	}
}

func (h *history) beginHistory(tick Tick) {
	i := int(tick) % len(h.ticks)
	h.ticks[i] = tick
	for _, ring := range h.lists {
		ring[i].count = 0
	}
}

func (l *Loop) past(t reflect.Type, tick Tick) *pastList {
	i := int(tick) % len(l.ticks)
	ring := l.lists[slices.Index(l.Def.Histories, lookup[Message](l.Def, t, "KeepHistory"))]
	if l.ticks[i] != tick || tick == 0 || tick > l.Now || l.Now-tick > l.Depth() {
		return nil
	}
	return &ring[i]
}

// Invariant: the words are at least count×size bytes, and hold plain data alone.
func (p *pastList) resize(count int, size uintptr) []byte {
	words := count*int(size)/8 + 1
	p.words, p.count = slices.Grow(p.words, max(0, words-len(p.words)))[:words], count
	return unsafe.Slice((*byte)(unsafe.Pointer(&p.words[0])), count*int(size))
}

// Record adds values to this tick's list of T.
func Record[T any](l *Loop, values ...T) {
	l.Need(l.Stepping() && l.Phase != Start, "Remember", "in a tick")
	p := l.past(reflect.TypeFor[T](), l.Now)
	if len(values) == 0 {
		return
	}
	start := p.count
	p.resize(start+len(values), reflect.TypeFor[T]().Size())
	copy(unsafe.Slice((*T)(unsafe.Pointer(&p.words[0])), p.count)[start:], values)
}

// Recall returns a tick's list of T, and whether that tick is still kept.
func Recall[T any](l *Loop, tick Tick) ([]T, bool) {
	p := l.past(reflect.TypeFor[T](), tick)
	if p != nil && tick < l.Now && l.rewound != l.Now {
		l.Rewinds, l.rewound = l.Rewinds+1, l.Now
	}
	if p == nil || p.count == 0 {
		return nil, p != nil
	}
	return unsafe.Slice((*T)(unsafe.Pointer(&p.words[0])), p.count), true
}

// AppendHistory encodes what is remembered: a count of ticks, and for each its
// number and, per history, a count and the values as they lie in memory.
func (l *Loop) AppendHistory(b []byte) []byte {
	first := l.Tick - min(l.Tick, l.Depth()) + 1
	b = binary.AppendUvarint(b, uint64(l.Tick+1-first))
	for tick := first; tick <= l.Tick; tick++ {
		b = binary.AppendUvarint(b, uint64(tick))
		for _, m := range l.Def.Histories {
			if m.Unrecorded {
				continue
			}
			p := l.past(m.Go, tick)
			if p == nil {
				p = &pastList{}
			}
			b = binary.AppendUvarint(b, uint64(p.count))
			b = append(b, p.resize(p.count, m.Go.Size())...)
		}
	}
	return b
}

// LoadHistory reads what AppendHistory wrote.
func (l *Loop) LoadHistory(b []byte) error {
	r := byteio.Reader{Rest: b}
	clear(l.ticks)
	for range r.Count(len(l.ticks)) {
		tick := Tick(r.Count(1<<31 - 1))
		l.beginHistory(tick)
		for k, m := range l.Def.Histories {
			if m.Unrecorded {
				continue
			}
			size := m.Go.Size()
			count := r.Count(len(r.Rest) / int(max(size, 1)))
			copy(l.lists[k][int(tick)%len(l.ticks)].resize(count, size), r.Take(count, int(size)))
		}
	}
	if r.Bad {
		return errors.New("the history is cut short or garbled")
	}
	return nil
}
