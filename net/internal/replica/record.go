package replica

import (
	"math/bits"

	"github.com/foretick/foretick/internal/bitio"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/store"
	"github.com/foretick/foretick/net/internal/interest"
)

// A snapshot is one or more parts, each of which decodes alone:
//
//	head      see head.go: it names the newest send that is acked, and an acked one as the roll
//	control   which slots have a record, and of what mode
//	data      the records, in the same order
//	chunks    if the head says so, pieces of records that are too large for a part: see parcel.go
//
// Control lists first the slots that the client predicts, each as a one, its gap from the last
// and its mode, and then a zero. The others follow, from slot zero again.
//
// What moved in an acked send usually still does, so its slots serve as a roll. While any are
// left on it, each step starts with a count. That many next on the roll have a usual record: it
// has the mode trend and no list. If the head says that runs are exact, it is also on trend, and
// has no data at all. Then comes one of
//
//	1     the next on the roll has a record: its mode follows
//	01    another slot has one: its gap and mode follow
//	001   the next on the roll has none
//	000   the end
//
// Past the roll, a one starts a gap and a mode, and a zero ends.
//
// A record's baselines are its slot's two newest samples from sends that are acked. A smooth lane
// that differs between them is moving, as a Transform's X, Y and yaw always are. It is coded as its
// distance from where that trend leads. The other lanes are listed if they differ from the newer baseline. By mode:
//
//	trend    moving lanes, list
//	plain    for how long the entity has been awake, if it rested after the baseline; then as trend,
//	         with the newer baseline as both
//	full     entity, form, components, pace, whether it appears late; list, against zeros
//	gone     for how long it is still drawn; if at all, when it went, and perhaps a last record
//	amended  a new pace, or other components, or both; then the mode trend or plain, and its data
//	raw      as full, but with every lane at its whole width
type mode uint8

const (
	modeTrend mode = iota
	modePlain
	modeFull
	modeGone
	modeAmended
	modeRaw
	// modeUsual is trend with no list, which only a run can say.
	modeUsual
	// modeListed is trend for the next on the roll, unless runs are exact. It must have a list, or it would be usual.
	modeListed
)

const (
	// MaxEntities is the most that a server's world holds.
	MaxEntities = 1 << 20
	// maxSlots leaves room for as many again that are gone, and not yet known to be.
	maxSlots = 2 * MaxEntities
	// maxExtra bounds a pace, in ticks.
	maxExtra = 1023

	// The code orders to start from.
	gapOrder     = 2
	runOrder     = 1
	changedOrder = 4
	indexOrder   = 6
)

// A pace says how a sample is to be drawn: extra ticks later than a Critical one.
type pace struct {
	extra uint16
	tier  engine.Tier
}

// rolled reports whether a record at this pace puts its slot on the roll of its send. The
// slower tiers are spread out, so theirs would not be there again.
func (p pace) rolled() bool { return p.tier <= engine.Important }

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
	rates           *rates
	tick            int64
	gap, run, index scale
	scales          []scale
	started         []uint32 // the scales that are not zero
	// fromTables is the greatest scale that is coded from tables. It is zero while bits are counted.
	fromTables scale
	// lastIndex and lastSet are those of the last full record.
	lastIndex uint32
	lastSet   componentSet

	ratio               int64
	ratioAge, ratioSpan send
	zeros               []int64
	blank               basis
	newer, older        []int64 // baselines in another shape
	residuals
	traffic
}

// A scale is eight times the recent mean of some numbers, or zero before the first.
type scale uint32

// order is the code order for the next number, unless that is the first.
func (s scale) order() uint { return uint(bits.Len32(uint32(s) >> 4)) }

// learn lets no single outlier more than double the scale.
func (s *scale) learn(v uint64) { *s = min(*s+scale(min(v, uint64(*s)+8))-*s>>3, 1<<26) }

// tableOrder is order, and learnSmall is learn, for a scale and a value that the tables have.
func (s scale) tableOrder() uint8 { return tables.orders[s%tableScales>>4] % tableOrders }

func (s *scale) learnSmall(v scale) { *s += min(v, *s+8) - *s>>3 }

func (s *scale) start(v uint64, guess uint) { *s = (scale(min(v, 1<<22))+1<<guess)*4 | 1 }

func newCoder(c *catalog, rates *rates, profile bool) coder {
	k := coder{catalog: c, rates: rates, scales: make([]scale, c.groupCount*2*uses), traffic: newTraffic(c, profile)}
	if !profile {
		k.fromTables = tableScales - 1
	}
	return k
}

func (k *coder) reset(now send) {
	k.tick = int64(k.rates.tickOf(now))
	k.gap, k.run, k.index, k.count = 0, 0, 0, 0
	k.lastIndex, k.lastSet = 0, componentSet{}
	for _, i := range k.started {
		k.scales[i] = 0
	}
	k.started = k.started[:0]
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

// scaleOf is one of the lanes' scales, about to be used.
func (k *coder) scaleOf(i uint32) *scale {
	s := &k.scales[i]
	if *s == 0 {
		k.started = append(k.started, i)
	}
	return s
}

func zigzag(v int64) uint64   { return uint64(v<<1 ^ v>>63) }
func unzigzag(v uint64) int64 { return int64(v>>1) ^ -int64(v&1) }

// ratioOf is a baseline's age over the span between the two, with 16 bits of fraction.
func (k *coder) ratioOf(now, newer, older send) int64 {
	if age, span := now-newer, newer-older; age != k.ratioAge || span != k.ratioSpan {
		k.ratioAge, k.ratioSpan = age, span
		k.ratio = int64(age) << 16 / int64(span)
	}
	return k.ratio
}

// conform gives baselines the shape of their record. A component that the newer one lacks is
// zero, and one that the older lacks has no trend. older may be none.
func (k *coder) conform(to *shape, newer, older row) (newerLanes, olderLanes []int64) {
	newerLanes = newer.lanes
	if !newer.shape.alike(to) {
		k.newer = sized(k.newer, len(to.lanes))
		clear(k.newer)
		newer.copyTo(row{to, k.newer})
		newerLanes = k.newer
	}
	switch {
	case older.shape == nil:
		return newerLanes, newerLanes
	case older.shape.alike(to) && newer.shape.alike(to):
		return newerLanes, older.lanes
	}
	k.older = append(k.older[:0], newerLanes...)
	for _, p := range to.segments {
		if from := older.shape.segment(p.def); from != nil && newer.shape.segment(p.def) != nil {
			copy(k.older[p.first:p.end], older.lanes[from.first:from.end])
		}
	}
	return newerLanes, k.older
}

// nothing is the basis of a full record.
func (k *coder) nothing(s *shape) *basis {
	k.zeros = lengthened(k.zeros, len(s.lanes))
	k.blank = basis{newer: k.zeros[:len(s.lanes)], older: k.zeros[:len(s.lanes)]}
	return &k.blank
}

func writeMode(w *bitio.Writer, m mode) { w.Bits(1<<m, uint(m)+1) }

func readMode(r *bitio.Reader) (m mode) {
	for ; !r.Bool(); m++ {
		if m == modeRaw {
			r.Fail()
			break
		}
	}
	return m
}

func (k *coder) writePace(w *bitio.Writer, p pace) {
	w.Uint(uint64(p.tier), 0)
	if w.Bool(p.extra != k.rates.extras[p.tier]) {
		w.Uint(uint64(p.extra), 4)
	}
}

func (k *coder) readPace(r *bitio.Reader) pace {
	p := pace{tier: engine.Tier(r.Count(0, int(engine.TierCount)-1))}
	p.extra = k.rates.extras[p.tier]
	if r.Bool() {
		p.extra = uint16(r.Count(4, maxExtra))
	}
	return p
}

// writeToggles lists the components that are in just one of two sets, each as its gap plus one.
func writeToggles(w *bitio.Writer, from, to *componentSet) {
	next := 0
	for i := range from {
		for differ := from[i] ^ to[i]; differ != 0; differ &= differ - 1 {
			at := i*64 + bits.TrailingZeros64(differ)
			w.Uint(uint64(at-next)+1, 1)
			next = at + 1
		}
	}
	w.Uint(0, 1)
}

func (k *coder) readToggles(r *bitio.Reader, set *componentSet) {
	for next := 0; ; {
		step := r.Count(1, len(k.components)-next)
		if step == 0 {
			return
		}
		next += step
		set.toggle(next - 1)
	}
}

// An identity is what a full record says besides lanes.
type identity struct {
	entity store.Entity
	shapeKey
	pace pace
	// late has the entity appear only once the view has reached the record, at its pace.
	late bool
}

func (k *coder) writeIdentity(w *bitio.Writer, id *identity) {
	index := store.Index(id.entity)
	put(w, &k.index, indexOrder, zigzag(int64(index)-int64(k.lastIndex)))
	w.Uint(uint64(store.Generation(id.entity)-1), 1)
	w.Uint(uint64(id.form-interest.Onlooker), 0)
	writeToggles(w, &k.lastSet, &id.componentSet)
	k.writePace(w, id.pace)
	if id.pace.extra > 0 {
		w.Bool(id.late)
	}
	k.lastIndex, k.lastSet = index, id.componentSet
}

func (k *coder) readIdentity(r *bitio.Reader) (id identity) {
	index := int64(k.lastIndex) + unzigzag(get(r, &k.index, indexOrder))
	generation := uint32(r.Uint(1)) + 1
	id.form = interest.Onlooker + interest.Form(r.Count(0, int(interest.Forms-1-interest.Onlooker)))
	k.readToggles(r, &k.lastSet)
	id.componentSet, id.pace = k.lastSet, k.readPace(r)
	id.late = id.pace.extra > 0 && r.Bool()
	if index < 0 || index > MaxEntities || generation == 0 {
		r.Fail()
	}
	k.lastIndex = uint32(index)
	id.entity = store.MakeEntity(uint32(index), generation)
	return id
}
