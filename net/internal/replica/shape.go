// Package replica keeps a client's world in step with a server's.
//
// On the server a Source turns the world into immutable states once per send,
// and each client's Feed chooses among them and codes them against what that
// client has acked. On the client a Mirror decodes them, and keeps a short track
// of each entity for baselines, interpolation and reconciliation.
package replica

import (
	"math/bits"
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/schema"
	"github.com/foretick/foretick/internal/store"
)

// A catalog holds the shapes of one world.
type catalog struct {
	loop       *engine.Loop
	components []*engine.ComponentDef // the replicated ones
	firstField []int                  // by component: the number of its first field among all
	fields     int
	shapes     map[shapeKey]*shape
	byTable    map[*store.Table]*[2]*shape
}

type shapeKey struct {
	components [store.MaxComponents / 64]uint64 // by position in the catalog
	// private is the form for whoever predicts the entity: exact, and with the
	// owner-only fields.
	private bool
}

func (k *shapeKey) has(i int) bool { return k.components[i>>6]>>(i&63)&1 != 0 }
func (k *shapeKey) add(i int)      { k.components[i>>6] |= 1 << (i & 63) }

// A shape lays out the sent fields of a set of components as one row of lanes.
type shape struct {
	shapeKey
	parts []part
	lanes []lane
	zeros []int64
	free  []*state
	made  int
	bits  int // spent on records of this shape, when profiling
}

// A part is one component's run of lanes.
type part struct {
	def        *engine.ComponentDef
	first, end int
}

type lane struct {
	*schema.Field
	scale  int   // where the coder keeps its estimates for the lane
	wrap   uint8 // the bits above an angle's own
	raw    uint8 // for an exact float, its width
	coarse bool
	smooth bool
}

// fit wraps an angle, and leaves any other value alone.
func (l *lane) fit(v int64) int64 { return v << (l.wrap & 63) >> (l.wrap & 63) }

func newCatalog(l *engine.Loop) *catalog {
	c := &catalog{loop: l, shapes: map[shapeKey]*shape{}, byTable: map[*store.Table]*[2]*shape{}}
	for _, def := range l.Def.Components {
		if def.Replicated {
			c.components, c.firstField = append(c.components, def), append(c.firstField, c.fields)
			c.fields += len(def.Fields)
		}
	}
	return c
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
			if f := &def.Fields[k]; !f.Unsent && (key.private || !f.Owner) {
				s.lanes = append(s.lanes, newLane(f, c.firstField[i]+k, key.private))
			}
		}
		s.parts = append(s.parts, part{def, first, len(s.lanes)})
	}
	s.zeros = make([]int64, len(s.lanes))
	c.shapes[key] = s
	return s
}

func newLane(f *schema.Field, number int, private bool) lane {
	l := lane{Field: f, scale: number * 2 * uses, coarse: !private && f.Coarse > 1, smooth: f.Smooth()}
	if private {
		l.scale += uses
	}
	if f.AngleBits != 0 {
		if l.wrap = uint8(64 - f.AngleBits); l.coarse {
			l.wrap += uint8(bits.Len64(uint64(f.Coarse)) - 1)
		}
	}
	if f.Float() && !f.Stepped() {
		if l.raw = 64; f.Kind == reflect.Float32 {
			l.raw = 32
		}
	}
	return l
}

// shapesOf returns the public and the private shape of a table's rows.
func (c *catalog) shapesOf(t *store.Table) *[2]*shape {
	pair := c.byTable[t]
	if pair == nil {
		var key shapeKey
		for i, def := range c.components {
			if t.Column(def.Store) != nil {
				key.add(i)
			}
		}
		pair = &[2]*shape{c.shape(key), c.shape(shapeKey{key.components, true})}
		c.byTable[t] = pair
	}
	return pair
}

func (s *shape) part(def *engine.ComponentDef) *part {
	for i := range s.parts {
		if s.parts[i].def == def {
			return &s.parts[i]
		}
	}
	return nil
}

// name lists the components without their packages.
func (s *shape) name() string {
	var names []string
	for _, p := range s.parts {
		names = append(names, p.def.Name[strings.IndexByte(p.def.Name, '.')+1:])
	}
	return strings.Join(names, " ")
}

// A state is one entity's lanes. It does not change once it is shared, and goes
// back to its shape's pool when the last holder releases it.
type state struct {
	shape   *shape
	entity  store.Entity
	lanes   []int64
	holders int32
	// until is, once a newer state has replaced it on the server, the last send
	// at which it was current.
	until engine.Tick
}

// take returns a state with one holder and lanes of no particular value.
func (s *shape) take(e store.Entity) *state {
	n := len(s.free) - 1
	if n < 0 {
		n = s.grow()
	}
	st := s.free[n]
	s.free, st.entity, st.holders, st.until = s.free[:n], e, 1, 0
	return st
}

// grow adds a block of states, which then lie together, and returns the last one's position.
func (s *shape) grow() int {
	width := len(s.lanes)
	n := max(1, min(s.made/4, 2048/(width+8)))
	states, lanes := make([]state, n), make([]int64, n*width)
	for i := range states {
		states[i] = state{shape: s, lanes: lanes[i*width : (i+1)*width : (i+1)*width]}
		s.free = append(s.free, &states[i])
	}
	s.made += n
	return n - 1
}

func (st *state) hold() *state {
	if st != nil {
		st.holders++
	}
	return st
}

func (st *state) release() {
	if st == nil {
		return
	}
	if st.holders--; st.holders == 0 {
		st.shape.free = append(st.shape.free, st)
	}
}

func (st *state) private() bool { return st != nil && st.shape.private }

// alike reports whether one state can be coded against the other. A nil state
// stands for absence.
func alike(a, b *state) bool {
	return a == b || a != nil && b != nil && a.shape == b.shape && a.entity == b.entity
}

func equal(a, b *state) bool { return a == b || alike(a, b) && slices.Equal(a.lanes, b.lanes) }

// capture reads one row of a table.
func (s *shape) capture(t *store.Table, row int) *state {
	st := s.take(t.Entities[row])
	for _, p := range s.parts {
		value := t.Column(p.def.Store).At(row)
		for i := p.first; i < p.end; i++ {
			l := &s.lanes[i]
			v := l.Lane(value)
			if l.coarse {
				v = l.Coarsen(v)
			}
			st.lanes[i] = l.fit(v)
		}
	}
	return st
}

// write sets the fields of one component that the state has.
func (st *state) write(p *part, value unsafe.Pointer) {
	for i := p.first; i < p.end; i++ {
		st.shape.lanes[i].set(value, st.lanes[i])
	}
}

func (l *lane) set(value unsafe.Pointer, v int64) {
	if l.coarse {
		v *= l.Coarse
	}
	l.SetLane(value, v)
}
