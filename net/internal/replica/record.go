package replica

import (
	"math/bits"

	"github.com/foretick/foretick/internal/bitio"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/store"
)

// A snapshot is one or more parts, each of which decodes alone:
//
//	sequence   16 bits
//	part        5 bits
//	flags       3 bits: predicted set complete, no spawn outstanding, unused
//	records    until only padding is left
//
// A record is a code, the gap from the previous record's entity index, and then:
//
//	gone     nothing
//	full     generation, private bit, a bit per component, pace, lanes against zero
//	delta    lanes against the baselines that its basis names
//
// The code of a delta either picks one of the packet's last few bases or is
// followed by a new one. A restart code sets the index back to the beginning.
//
// A lane that was moving between the two baselines is always coded, as its
// distance from where that trend leads. The others are listed only if they differ.
const (
	headerBytes  = 3
	maxParts     = 32
	flagOwnDone  = 1 << 5
	flagCaughtUp = 1 << 6

	codeNewBasis = 2
	codeFull     = 6
	codeGone     = 7
	codeRestart  = 8
	recentBases  = 5

	// maxIndex bounds the memory that a server can make a client take.
	maxIndex = 1 << 22
	// maxExtra bounds a pace, in ticks.
	maxExtra = 1023
)

// A pace says how a sample is to be drawn: extra ticks later than a Critical one.
type pace struct {
	tier  engine.Tier
	extra engine.Tick
}

// A basis names a record's baselines, in sends.
type basis struct {
	age  uint32 // since the newer one
	span uint32 // between the two, or zero if there is no trend
	rest uint32 // if not zero, how long ago the newer one was last current
	pace
}

// ratio is age over span, with 16 bits of fraction.
func (b basis) ratio() int64 { return int64(b.age) << 16 / int64(b.span) }

// The uses of a lane, each with its own running estimate of size.
const (
	useMoving = iota
	useChanged
	useFirst
	uses
)

// A coder is what both ends learn while they go through one part.
type coder struct {
	*catalog
	rates  *Rates
	next   uint32 // the index that a gap of zero means
	gap    scale
	scales []scale
	recent [recentBases]basis
	// fieldBits and tierBits are kept when profiling.
	fieldBits []int
	tierBits  [engine.TierCount]int
}

// A scale is eight times the recent mean of some numbers, or zero before the first.
type scale uint32

func (s scale) order(guess uint) uint {
	if s == 0 {
		return guess
	}
	return uint(bits.Len32(uint32(s) >> 4))
}

func (s *scale) learn(v uint64, order uint) {
	n := scale(min(v, 1<<22))
	if *s == 0 {
		*s = (n+1<<order)*4 | 1
	} else {
		*s += min(n, *s+8) - *s>>3
	}
}

func newCoder(c *catalog, rates *Rates, profile bool) *coder {
	k := &coder{catalog: c, rates: rates, scales: make([]scale, c.fields*2*uses)}
	if profile {
		k.fieldBits = make([]int, c.fields)
	}
	return k
}

func (k *coder) reset() {
	k.next, k.gap, k.recent = 0, 0, [recentBases]basis{}
	clear(k.scales)
}

func (k *coder) scale(s *shape, l *lane, use int) *scale {
	i := l.number*2*uses + use
	if s.private {
		i += uses
	}
	return &k.scales[i]
}

// promote moves a basis to the front of the recent ones, from position i.
func (k *coder) promote(b basis, i int) {
	for ; i > 0; i-- {
		k.recent[i] = k.recent[i-1]
	}
	k.recent[0] = b
}

func put(w *bitio.Writer, s *scale, guess uint, v uint64) {
	order := s.order(guess)
	w.Uint(v, order)
	s.learn(v, order)
}

func get(r *bitio.Reader, s *scale, guess uint) uint64 {
	order := s.order(guess)
	v := r.Uint(order)
	s.learn(v, order)
	return v
}

func zigzag(v int64) uint64   { return uint64(v<<1 ^ v>>63) }
func unzigzag(v uint64) int64 { return int64(v>>1) ^ -int64(v&1) }

// trend is how far a lane should have gone since the newer baseline, and the
// code order to start from.
func (l *lane) trend(newer, older, ratio int64) (int64, uint) {
	d := (l.fit(newer-older)*ratio + 1<<15) >> 16
	return d, uint(min(max(bits.Len64(zigzag(d))-3, 0), 20))
}

const (
	gapOrder     = 2
	changedOrder = 3
)

func (k *coder) writeIndex(w *bitio.Writer, code uint64, index uint32) {
	w.Uint(code, 0)
	put(w, &k.gap, gapOrder, uint64(index-k.next))
	k.next = index + 1
}

func (k *coder) writePace(w *bitio.Writer, p pace) {
	w.Uint(uint64(p.tier), 0)
	if w.Bool(p.extra != k.rates.extra(p.tier)) {
		w.Uint(uint64(p.extra), 4)
	}
}

func (k *coder) readPace(r *bitio.Reader) pace {
	p := pace{tier: engine.Tier(r.Count(0, int(engine.TierCount)-1))}
	if p.extra = k.rates.extra(p.tier); r.Bool() {
		p.extra = engine.Tick(r.Count(4, maxExtra))
	}
	return p
}

func (k *coder) writeFull(w *bitio.Writer, st *state, p pace) {
	k.writeIndex(w, codeFull, store.Index(st.entity))
	w.Uint(uint64(store.Generation(st.entity)), 1)
	w.Bool(st.shape.private)
	for i := range k.components {
		w.Bool(st.shape.has(i))
	}
	k.writePace(w, p)
	k.writeLanes(w, st, st.shape.zeros, st.shape.zeros, 0, useFirst)
}

// writeDelta codes st against newer and, if the basis has a span, older.
func (k *coder) writeDelta(w *bitio.Writer, st, newer, older *state, b basis) {
	at := 0
	for at < recentBases && k.recent[at] != b {
		at++
	}
	switch index := store.Index(st.entity); {
	case at < codeNewBasis:
		k.writeIndex(w, uint64(at), index)
	case at < recentBases:
		k.writeIndex(w, uint64(at+1), index)
	default:
		at--
		k.writeIndex(w, codeNewBasis, index)
		w.Uint(uint64(b.age-1), 2)
		if w.Uint(uint64(b.span), 1); b.span == 0 {
			w.Uint(uint64(b.rest), 1)
		}
		k.writePace(w, b.pace)
	}
	if k.promote(b, at); b.span == 0 {
		k.writeLanes(w, st, newer.lanes, newer.lanes, 0, useChanged)
	} else {
		k.writeLanes(w, st, newer.lanes, older.lanes, b.ratio(), useChanged)
	}
}

func (k *coder) readBasis(r *bitio.Reader, code int) (b basis) {
	const maxAge = 1 << 30
	at := code
	if code > codeNewBasis {
		at--
	}
	if b = k.recent[at]; code == codeNewBasis {
		at, b = recentBases-1, basis{age: uint32(r.Count(2, maxAge)) + 1}
		if b.span = uint32(r.Count(1, maxAge)); b.span == 0 {
			b.rest = uint32(r.Count(1, int(b.age)-1))
		}
		b.pace = k.readPace(r)
	}
	k.promote(b, at)
	return b
}

func (k *coder) writeLanes(w *bitio.Writer, st *state, newer, older []int64, ratio int64, use int) {
	s, changed := st.shape, false
	for i, v := range st.lanes {
		if newer[i] == older[i] || !s.lanes[i].smooth {
			changed = changed || v != newer[i]
			continue
		}
		l, start := &s.lanes[i], w.Len()
		d, guess := l.trend(newer[i], older[i], ratio)
		put(w, k.scale(s, l, useMoving), guess, zigzag(l.fit(v-newer[i]-d)))
		k.spent(l, w.Len()-start)
	}
	for i, next := 0, 0; changed && i < len(st.lanes); i++ {
		l, v := &s.lanes[i], st.lanes[i]
		if v == newer[i] || l.smooth && newer[i] != older[i] {
			continue
		}
		start := w.Len()
		w.Bool(true)
		w.Uint(uint64(i-next), 1)
		if next = i + 1; l.raw != 0 {
			w.Bits(uint64(v), uint(l.raw))
		} else {
			put(w, k.scale(s, l, use), changedOrder, zigzag(l.fit(v-newer[i]))-1)
		}
		k.spent(l, w.Len()-start)
	}
	w.Bool(false)
}

func (k *coder) readLanes(r *bitio.Reader, st *state, newer, older []int64, ratio int64, use int) {
	s := st.shape
	for i, v := range newer {
		if v != older[i] && s.lanes[i].smooth {
			l, start := &s.lanes[i], r.Left()
			d, guess := l.trend(v, older[i], ratio)
			v = l.fit(v + d + unzigzag(get(r, k.scale(s, l, useMoving), guess)))
			k.spent(l, start-r.Left())
		}
		st.lanes[i] = v
	}
	for i, start := 0, r.Left(); r.Bool(); i, start = i+1, r.Left() {
		if i += r.Count(1, len(newer)); i >= len(newer) || !r.OK() {
			r.Fail()
			return
		}
		l := &s.lanes[i]
		if l.raw != 0 {
			st.lanes[i] = int64(r.Bits(uint(l.raw)))
		} else {
			st.lanes[i] = l.fit(newer[i] + unzigzag(get(r, k.scale(s, l, use), changedOrder)+1))
		}
		k.spent(l, start-r.Left())
	}
}

func (k *coder) spent(l *lane, n int) {
	if k.fieldBits != nil {
		k.fieldBits[l.number] += n
	}
}
