// Package replica keeps a client's world in step with a server's.
//
// On the server a Source quantizes what changed, once for each send, into one short history
// for each entity. A client's Feed gives each entity that it sees a slot, and keeps bitsets
// over those slots. It codes a slot against the two newest sends in which the client is known
// to have got it. On the client a Mirror derives the same two from the same acks, so no record
// names its baselines. It keeps a short track of each entity, for those baselines, for
// interpolation and for reconciliation.
package replica

import (
	"cmp"
	"math/bits"
	"reflect"
	"regexp"
	"slices"
	"unsafe"

	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/schema"
	"github.com/foretick/foretick/internal/seldom"
	"github.com/foretick/foretick/internal/store"
	"github.com/foretick/foretick/net/internal/interest"
)

// cachedLanes bounds a catalog's cache, so that mixes of components may come and go for ever.
// A shape counts for its lanes and for shapeLanes more.
const (
	cachedLanes = 1 << 18
	shapeLanes  = 64
)

// A catalog makes the shapes of one world.
type catalog struct {
	loop       *engine.Loop
	components []*engine.ComponentDef // the replicated ones
	replicated store.Mask
	firstField []int // by component: the number of its first field among all
	// groups numbers each field, and the items of an array alike: they share their estimates of size.
	groups []uint32
	// groupCount is how many there are.
	groupCount int

	shapes map[shapeKey]*shape
	cached int
}

// A componentSet goes by position in the catalog.
type componentSet [store.MaxComponents / 64]uint64

func (s *componentSet) has(i int) bool { return s[i>>6]>>(i&63)&1 != 0 }
func (s *componentSet) toggle(i int)   { s[i>>6] ^= 1 << (i & 63) }

type shapeKey struct {
	componentSet
	form interest.Form
}

// A shape lays out the sent fields of a set of components as one row of lanes. Two of one
// key are alike, though they may not be the same.
type shape struct {
	lanes []lane
	shapeKey
	segments []segment
	mask     store.Mask
	bytes    int  // of its components in the world
	placed   bool // it has a Transform
}

// A segment is one component's run of lanes.
type segment struct {
	def        *engine.ComponentDef
	first, end int
	direct     bool // all its lanes are
}

type lane struct {
	*schema.Field
	tally
	offset uint32
	direct uint8 // its bytes, if it is an integer that takes any value of that size
	guess  uint8 // the order for the first change in a part
	raw    uint8 // for an exact float, its width
	coarse bool
	smooth bool
	// lively counts as moving even when it was still, since it seldom stays so in an entity that changes.
	lively bool
}

// A tally is what a residual needs of its lane, in one word.
type tally uint64

// wasStill is set in a residual's tally if its lane was the same in both baselines. It is then a
// bit for whether it has changed, and the change by the scale of changes.
const wasStill tally = 1 << 7

func newTally(number, scale uint32, wrap uint8) tally {
	return tally(number)<<32 | tally(scale)<<8 | tally(wrap)
}

// number is the lane's among all fields.
func (t tally) number() uint32 { return uint32(t >> 32) }

// scale is where a coder keeps its estimates for the lane.
func (t tally) scale() uint32 { return uint32(t) >> 8 }

// wrap is the bits above an angle's own.
func (t tally) wrap() uint8 { return uint8(t) & 63 }

// fit wraps an angle, and leaves any other value alone.
func (t tally) fit(v int64) int64 { return v << (t & 63) >> (t & 63) }

var subscript = regexp.MustCompile(`\[\d+\]`)

func newCatalog(l *engine.Loop) *catalog {
	c := &catalog{loop: l, shapes: map[shapeKey]*shape{}}
	for _, def := range inLaneOrder(l) {
		c.components, c.firstField = append(c.components, def), append(c.firstField, len(c.groups))
		c.replicated.Set(def.Store)
		groups := map[string]uint32{}
		for i := range def.Fields {
			name := subscript.ReplaceAllLiteralString(def.Fields[i].Name, "")
			if _, known := groups[name]; !known {
				groups[name] = uint32(c.groupCount + len(groups))
			}
			c.groups = append(c.groups, groups[name])
		}
		c.groupCount += len(groups)
	}
	return c
}

// inLaneOrder lists the replicated components. A lane is the cheaper to list the earlier it lies,
// so Transform, which changes most, goes first, and then the narrow ones. PredictedByViewers goes
// last, where it lengthens no gap between the components of a game that does not use it.
func inLaneOrder(l *engine.Loop) []*engine.ComponentDef {
	first, last := componentOf[engine.Transform](l), componentOf[engine.PredictedByViewers](l)
	rest := slices.DeleteFunc(slices.Clone(l.Def.Components), func(def *engine.ComponentDef) bool { return !def.Replicated || def == first || def == last })
	seldom.Sort(rest, func(a, b *engine.ComponentDef) int { return cmp.Compare(len(a.Fields), len(b.Fields)) })
	return append(slices.Insert(rest, 0, first), last)
}

// clearance is what a form is sent.
func clearance(form interest.Form) schema.Clearance {
	switch form {
	case interest.Onlooker:
		return schema.Anyone
	case interest.Teammate:
		return schema.Team
	case interest.Copredictor:
		return schema.Owner
	}
	return schema.Private
}

func (c *catalog) shape(key shapeKey) *shape {
	if s := c.shapes[key]; s != nil {
		return s
	}
	s := &shape{shapeKey: key}
	for i, def := range c.components {
		if !key.has(i) {
			continue
		}
		first := len(s.lanes)
		for k := range def.Fields {
			if f := &def.Fields[k]; f.Secrecy <= clearance(key.form) {
				s.lanes = append(s.lanes, c.newLane(f, c.firstField[i]+k, s.predicted()))
			}
		}
		s.segments = append(s.segments, segment{def, first, len(s.lanes), !slices.ContainsFunc(s.lanes[first:], func(l lane) bool { return l.direct == 0 })})
		s.mask.Set(def.Store)
		s.bytes += int(def.Store.Size)
	}
	s.placed = s.mask.Has(c.loop.Transform)
	if c.cached > cachedLanes {
		clear(c.shapes)
		c.cached = 0
	}
	c.shapes[key] = s
	c.cached += len(s.lanes) + shapeLanes
	return s
}

func (c *catalog) newLane(f *schema.Field, number int, exact bool) lane {
	l := lane{Field: f, offset: uint32(f.Offset), direct: uint8(f.Direct()), coarse: !exact && f.Coarse > 1, smooth: f.Smooth()}
	scale, wrap := c.groups[number]*2*uses, uint8(0)
	if exact {
		scale += uses
	}
	if f.AngleBits != 0 {
		wrap = uint8(64 - f.AngleBits)
	}
	if f.AngleBits != 0 && l.coarse {
		wrap += uint8(bits.Len64(uint64(f.Coarse)) - 1)
	}
	l.tally = newTally(uint32(number), scale, wrap)
	l.guess = l.likelyOrder()
	l.lively = number < len(c.components[0].Fields) && slices.Contains([]string{"Pos.X", "Pos.Y", "Yaw"}, f.Name)
	if f.Float() && !f.Stepped() {
		l.raw = 64
	}
	if f.Kind == reflect.Float32 && !f.Stepped() {
		l.raw = 32
	}
	return l
}

// likelyOrder guesses the size of a lane's changes: a third of a unit, or a hundredth of a turn, if
// it is a float, but within its range.
func (l *lane) likelyOrder() uint8 {
	_, width := l.span()
	order := changedOrder
	switch {
	case l.AngleBits != 0:
		order = int(width) - 5
	case l.Stepped() && l.coarse:
		order = bits.Len64(uint64(l.PerUnit())/uint64(l.Coarse)) - 2
	case l.Stepped():
		order = bits.Len64(uint64(l.PerUnit())) - 2
	}
	return uint8(max(0, min(max(order, changedOrder), int(width)-2, 20)))
}

// shapeOf is that of a table's rows in one form.
func (c *catalog) shapeOf(t *store.Table, form interest.Form) *shape {
	key := shapeKey{form: form}
	for i, def := range c.components {
		if t.Column(def.Store) != nil {
			key.toggle(i)
		}
	}
	return c.shape(key)
}

func (s *shape) predicted() bool { return s.form.Predicts() }

func (s *shape) alike(o *shape) bool { return s == o || s.shapeKey == o.shapeKey }

func (s *shape) segment(def *engine.ComponentDef) *segment {
	for i := range s.segments {
		if s.segments[i].def == def {
			return &s.segments[i]
		}
	}
	return nil
}

// capture reads some rows of a table into lanes, one after another.
func (s *shape) capture(t *store.Table, rows []int32, lanes []int64) {
	width := len(s.lanes)
	for _, p := range s.segments {
		column := schema.Column{First: t.Column(p.def.Store).Data, Size: p.def.Store.Size, Rows: rows}
		for i := p.first; i < p.end; i++ {
			l, values := &s.lanes[i], lanes[i:len(rows)*width]
			l.Gather(column, values, width)
			if l.coarse {
				l.CoarsenAll(values, width)
			}
			for at := 0; l.wrap() != 0 && at < len(values); at += width {
				values[at] = l.fit(values[at])
			}
		}
	}
}

// A row is one entity's lanes on one send. The zero value stands for none.
type row struct {
	shape *shape
	lanes []int64
}

// write sets the fields of one component that the row has.
func (r row) write(p *segment, value unsafe.Pointer) {
	values := r.lanes[p.first:p.end]
	lanes := r.shape.lanes[p.first:p.end][:len(values)]
	if p.direct {
		writeDirect(lanes, values, value)
		return
	}
	for i, v := range values {
		l := &lanes[i]
		if l.coarse {
			v *= l.Coarse
		}
		l.SetLane(value, v)
	}
}

func writeDirect(lanes []lane, values []int64, value unsafe.Pointer) {
	for i, v := range values[:len(lanes)] {
		switch at := unsafe.Add(value, lanes[i].offset); lanes[i].direct {
		case 2:
			*(*uint16)(at) = uint16(v)
		case 1:
			*(*uint8)(at) = uint8(v)
		default:
			*(*uint32)(at) = uint32(v)
		}
	}
}

// copyTo sets the components that another row of the same form has in common with it.
func (r row) copyTo(to row) {
	for _, p := range to.shape.segments {
		if from := r.shape.segment(p.def); from != nil {
			copy(to.lanes[p.first:p.end], r.lanes[from.first:from.end])
		}
	}
}

// sized returns n items in the memory of s if that holds them, with no particular values.
func sized[T any](s []T, n int) []T {
	if cap(s) < n {
		return make([]T, n)
	}
	return s[:n]
}

// lengthened pads s with zeros to at least n items.
func lengthened[T any](s []T, n int) []T {
	if missing := n - len(s); missing > 0 {
		return append(s, make([]T, missing)...)
	}
	return s
}

// take returns the last of a free list, or a new value.
func take[T any](free *[]*T) *T {
	last := len(*free) - 1
	if last < 0 {
		return new(T)
	}
	v := (*free)[last]
	*free = (*free)[:last]
	return v
}
