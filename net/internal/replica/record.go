package replica

import (
	"math"
	"math/bits"

	"github.com/foretick/foretick/internal/bitio"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/store"
)

// A snapshot is one or more parts, each of which decodes alone:
//
//	sequence   16 bits
//	part        5 bits
//	flags       3 bits: predicted set complete, no spawn outstanding, runs are exact
//	own        the records of what the client predicts, each after a one, then a zero
//	roll       how many parts back an acked one lies, or zero
//	others     records and runs by turns, until only padding is left
//
// A record is a code, its entity's index as the first or second left on the roll or
// else as the gap from the one before, and then:
//
//	gone     nothing
//	full     generation, private bit, a bit per component, pace, lanes against zero
//	delta    lanes against the baselines that its basis names
//
// The code of a delta either picks one of the part's last few bases or is followed
// by a new one. A lane that was moving between the two baselines is always coded,
// as its distance from where that trend leads. The others are listed if they differ.
//
// What moved in the acked part usually still does, so that part's entities serve as
// a roll. While any are left on it, a count follows each of the others: that many
// next on the roll have the last basis that had a trend, and differ only in their moving
// lanes. Those lanes follow, unless runs are exact, in which case all are on trend.
const (
	headerBytes  = 3
	maxParts     = 32
	flagOwnDone  = 1 << 5
	flagCaughtUp = 1 << 6
	flagExact    = 1 << 7

	codeNewBasis = 2
	codeFull     = 6
	codeGone     = 7
	recentBases  = 5

	// maxRollBack is in parts.
	maxRollBack = 31
	// MaxEntities bounds the memory that a server can make a client take.
	MaxEntities = 1 << 20
	// maxExtra bounds a pace, in ticks.
	maxExtra = 1023

	// The code orders to start from.
	gapOrder     = 2
	runOrder     = 1
	changedOrder = 3
)

// A pace says how a sample is to be drawn: extra ticks later than a Critical one.
type pace struct {
	extra uint16
	tier  engine.Tier
}

// A basis names a record's baselines, in ticks. The wire has them in sends.
type basis struct {
	age  engine.Tick // since the newer one
	span engine.Tick // between the two, or zero if there is no trend
	// rested says that age counts from when the newer one was last current, however long
	// before that it was sent. What wakes together then shares a basis.
	rested bool
	pace
}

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
	rates    *Rates
	next     uint32   // the index that a gap of zero means
	roll     []uint32 // what is left of it
	gap, run scale
	scales   []scale
	recent   [recentBases]basis
	ratios   [recentBases]int64 // age over span, with 16 bits of fraction
	moving   []residual
	// fieldBits is nil unless profiling.
	fieldBits []int
	tierBits  [engine.TierCount]int
}

// A residual is a moving lane's distance from its trend, zigzagged.
type residual struct {
	lane         *lane
	value, trend uint64
}

// A scale is eight times the recent mean of some numbers, or zero before the first.
type scale uint32

// order is the code order for the next number, unless that is the first.
func (s scale) order() uint { return uint(bits.Len32(uint32(s) >> 4)) }

// learn lets no single outlier more than double the scale.
func (s *scale) learn(v uint64) { *s = min(*s+scale(min(v, uint64(*s)+8))-*s>>3, 1<<26) }

func (s *scale) start(v uint64, guess uint) { *s = (scale(min(v, 1<<22))+1<<guess)*4 | 1 }

func newCoder(c *catalog, rates *Rates, profile bool) *coder {
	k := &coder{catalog: c, rates: rates, scales: make([]scale, c.fields*2*uses)}
	if profile {
		k.fieldBits = make([]int, c.fields)
	}
	return k
}

func (k *coder) reset() {
	k.next, k.gap, k.run, k.recent = 0, 0, 0, [recentBases]basis{}
	k.roll = nil
	clear(k.scales)
}

// promote moves a basis from position i towards the front of the recent ones, and
// returns where it now is. The front is for runs, so it takes only one with a trend.
func (k *coder) promote(b basis, i int) int {
	ratio := k.ratios[i]
	if k.recent[i] != b {
		ratio = b.ratio()
	}
	for ; i > 1 || i > 0 && b.span != 0; i-- {
		k.recent[i], k.ratios[i] = k.recent[i-1], k.ratios[i-1]
	}
	k.recent[i], k.ratios[i] = b, ratio
	return i
}

func (b basis) ratio() int64 {
	if b.span == 0 {
		return 0
	}
	return int64(b.age) << 16 / int64(b.span)
}

// put writes v by a scale, or if that has seen nothing yet in the order guessed.
func put(w *bitio.Writer, s *scale, guess uint, v uint64) {
	if *s == 0 {
		w.Uint(v, guess)
		s.start(v, guess)
	} else {
		w.Uint(v, s.order())
		s.learn(v)
	}
}

func get(r *bitio.Reader, s *scale, guess uint) (v uint64) {
	if *s == 0 {
		v = r.Uint(guess)
		s.start(v, guess)
	} else {
		v = r.Uint(s.order())
		s.learn(v)
	}
	return v
}

func zigzag(v int64) uint64   { return uint64(v<<1 ^ v>>63) }
func unzigzag(v uint64) int64 { return int64(v>>1) ^ -int64(v&1) }

// trend is how far a lane should have gone since the newer baseline.
func (l *lane) trend(newer, older, ratio int64) int64 {
	return (l.fit(newer-older)*ratio + 1<<15) >> 16
}

func trendOrder(trend uint64) uint { return uint(min(max(bits.Len64(trend)-4, 0), 20)) }

func (k *coder) writeIndex(w *bitio.Writer, code uint64, index uint32) {
	w.Uint(code, 0)
	switch {
	case len(k.roll) == 0:
	case w.Bool(k.roll[0] == index), len(k.roll) > 1 && w.Bool(k.roll[1] == index):
		k.pass(index)
		return
	}
	put(w, &k.gap, gapOrder, uint64(index-k.next))
	k.pass(index)
}

func (k *coder) readIndex(r *bitio.Reader) (index uint32) {
	switch {
	case len(k.roll) > 0 && r.Bool():
		index = k.roll[0]
	case len(k.roll) > 1 && r.Bool():
		index = k.roll[1]
	default:
		if index = k.next + uint32(min(get(r, &k.gap, gapOrder), MaxEntities)); index >= MaxEntities {
			r.Fail()
		}
	}
	k.pass(index)
	return index
}

// pass moves on from an index.
func (k *coder) pass(index uint32) {
	for k.next = index + 1; len(k.roll) > 0 && k.roll[0] <= index; {
		k.roll = k.roll[1:]
	}
}

func (k *coder) writePace(w *bitio.Writer, p pace) {
	w.Uint(uint64(p.tier), 0)
	if w.Bool(p.extra != k.rates.extras[p.tier]) {
		w.Uint(uint64(p.extra), 4)
	}
}

func (k *coder) readPace(r *bitio.Reader) pace {
	p := pace{tier: engine.Tier(r.Count(0, int(engine.TierCount)-1))}
	if p.extra = k.rates.extras[p.tier]; r.Bool() {
		p.extra = uint16(r.Count(4, maxExtra))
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
	k.writeChanged(w, st, st.shape.zeros, st.shape.zeros, useFirst)
}

// writeBasis writes the head of a delta.
func (k *coder) writeBasis(w *bitio.Writer, index uint32, b basis) {
	at := 0
	for at < recentBases && k.recent[at] != b {
		at++
	}
	switch every := k.rates.every; {
	case at < codeNewBasis:
		k.writeIndex(w, uint64(at), index)
	case at < recentBases:
		k.writeIndex(w, uint64(at+1), index)
	default:
		at--
		k.writeIndex(w, codeNewBasis, index)
		w.Uint(uint64(b.age/every-1), 2)
		if w.Uint(uint64(b.span/every), 1); b.span == 0 {
			w.Bool(b.rested)
		}
		k.writePace(w, b.pace)
	}
	k.promote(b, at)
}

// readBasis returns the position of a delta's basis among the recent ones.
func (k *coder) readBasis(r *bitio.Reader, code int) int {
	at, every := code, k.rates.every
	maxAge := int(min(math.MaxUint32/every, math.MaxInt32) - 1)
	if code > codeNewBasis {
		at--
	}
	b := k.recent[at]
	if code == codeNewBasis {
		at, b = recentBases-1, basis{age: engine.Tick(r.Count(2, maxAge)+1) * every, span: engine.Tick(r.Count(1, maxAge)) * every}
		b.rested = b.span == 0 && r.Bool()
		b.pace = k.readPace(r)
	}
	return k.promote(b, at)
}

// measure works out the residuals of st's moving lanes. It reports whether any
// other lane changed, and whether any residual is not zero.
func (k *coder) measure(st *state, newer, older []int64, ratio int64) (changed, strayed bool) {
	lanes, moving := st.shape.lanes[:len(st.lanes)], k.moving[:0]
	newer, older = newer[:len(st.lanes)], older[:len(st.lanes)]
	var differences int64
	var residuals uint64
	for i, v := range st.lanes {
		if l, was := &lanes[i], newer[i]; was == older[i] || !l.smooth {
			differences |= v ^ was
		} else {
			d := l.trend(was, older[i], ratio)
			value := zigzag(l.fit(v - was - d))
			moving, residuals = append(moving, residual{l, value, zigzag(d)}), residuals|value
		}
	}
	k.moving = moving
	return differences != 0, residuals != 0
}

// writeMoving writes the residuals last measured.
func (k *coder) writeMoving(w *bitio.Writer) {
	for i := range k.moving {
		m, start := &k.moving[i], w.Len()
		if s := &k.scales[m.lane.scale+useMoving]; *s == 0 {
			put(w, s, trendOrder(m.trend), m.value)
		} else {
			w.Uint(m.value, s.order())
			s.learn(m.value)
		}
		k.spent(m.lane, w.Len()-start)
	}
}

// readMoving fills st from its baselines, and unless r is nil from the residuals there.
func (k *coder) readMoving(r *bitio.Reader, st *state, newer, older []int64, ratio int64) {
	lanes, values := st.shape.lanes[:len(newer)], st.lanes[:len(newer)]
	older = older[:len(newer)]
	for i, v := range newer {
		if l := &lanes[i]; v != older[i] && l.smooth {
			d := l.trend(v, older[i], ratio)
			if r != nil {
				var value uint64
				start := r.Left()
				if s := &k.scales[l.scale+useMoving]; *s == 0 {
					value = get(r, s, trendOrder(zigzag(d)))
				} else {
					value = r.Uint(s.order())
					s.learn(value)
				}
				d += unzigzag(value)
				k.spent(l, start-r.Left())
			}
			v = l.fit(v + d)
		}
		values[i] = v
	}
}

// writeChanged lists the lanes that were not moving and now differ.
func (k *coder) writeChanged(w *bitio.Writer, st *state, newer, older []int64, use int) {
	next := 0
	for i, v := range st.lanes {
		l := &st.shape.lanes[i]
		if v == newer[i] || l.smooth && newer[i] != older[i] {
			continue
		}
		start := w.Len()
		w.Bool(true)
		w.Uint(uint64(i-next), 1)
		if next = i + 1; l.raw != 0 {
			w.Bits(uint64(v), uint(l.raw))
		} else {
			put(w, &k.scales[l.scale+use], changedOrder, zigzag(l.fit(v-newer[i]))-1)
		}
		k.spent(l, w.Len()-start)
	}
	w.Bool(false)
}

// readChanged applies that list to st, which holds the baseline's values there.
func (k *coder) readChanged(r *bitio.Reader, st *state, use int) {
	for i, start := 0, r.Left(); r.Bool(); i, start = i+1, r.Left() {
		if i += r.Count(1, len(st.lanes)); i >= len(st.lanes) || !r.OK() {
			r.Fail()
			return
		}
		l := &st.shape.lanes[i]
		if l.raw != 0 {
			st.lanes[i] = int64(r.Bits(uint(l.raw)))
		} else {
			st.lanes[i] = l.fit(st.lanes[i] + unzigzag(get(r, &k.scales[l.scale+use], changedOrder)+1))
		}
		k.spent(l, start-r.Left())
	}
}

func (k *coder) spent(l *lane, n int) {
	if k.fieldBits != nil {
		k.fieldBits[l.scale/(2*uses)] += n
	}
}
