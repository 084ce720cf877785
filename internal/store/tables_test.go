package store

import (
	"reflect"
	"slices"
	"testing"
)

// A mixer spawns entities that each have a mix of components of their own.
type mixer struct {
	*World
	tags  []*Component
	alive []Entity
}

func newMixer() *mixer {
	m := &mixer{World: New()}
	for i := range 12 {
		m.tags = append(m.tags, m.Component(reflect.ArrayOf(i+1, reflect.TypeFor[byte]())))
	}
	m.Track(m.tags[0])
	return m
}

func (m *mixer) spawn(mix int) {
	e := childOf(m.World, 0)
	for i, c := range m.tags {
		if mix>>i&1 != 0 {
			*(*byte)(m.Add(e, c)) = byte(mix)
		}
	}
	m.alive = append(m.alive, e)
	if len(m.alive) > 20 {
		m.Despawn(m.alive[0])
		m.alive = m.alive[1:]
	}
}

func (m *mixer) order() (list []Entity) {
	each(m.World, func(e Entity, _ *ChildOf) { list = append(list, e) })
	return list
}

func TestMixesThatComeAndGoGrowNothing(t *testing.T) {
	for _, advance := range []bool{true, false} {
		m := newMixer()
		for mix := range 4096 {
			m.spawn(mix)
			m.order()
			if advance {
				m.Advance()
			}
		}
		x := m.children
		sizes := []int{len(m.tables), len(m.ordered), len(m.byKey), len(m.tags[0].shortcuts), x.tables, len(x.lentTables), len(x.pendingTables)}
		if slices.Max(sizes) > 300 {
			t.Errorf("after 4,096 mixes, of which 20 are left, the sizes are %v", sizes)
		}
		for _, table := range m.ordered {
			if slices.ContainsFunc(table.edges[:], func(next *Table) bool { return next != nil && next.Dropped() }) {
				t.Fatal("an edge leads to a dropped table")
			}
		}
	}
}

func TestIdleTablesGoWithTime(t *testing.T) {
	m := newMixer()
	for mix := range 60 {
		m.spawn(mix)
	}
	before := len(m.ordered)
	for range 3 * sweepVersions {
		m.Advance()
	}
	if len(m.ordered) > 20+len(m.bare) {
		t.Errorf("%d tables of %d are left for 20 entities", len(m.ordered), before)
	}
}

func TestSnapshotOutlivesItsTables(t *testing.T) {
	m := newMixer()
	for mix := range 20 {
		m.spawn(mix * 199)
	}
	var s Snapshot
	m.Save(&s)
	hash, order, alive := m.Hash(), m.order(), slices.Clone(m.alive)
	first, _ := m.Locate(alive[19])
	for mix := range 1000 {
		m.spawn(mix)
	}
	m.Restore(&s)
	if !first.Dropped() || m.Hash() != hash || !slices.Equal(m.order(), order) || m.Len() != 20 {
		t.Fatalf("dropped %v; got order %v of %d; want %v", first.Dropped(), m.order(), m.Len(), order)
	}
	for i, e := range alive {
		if p := (*byte)(m.Get(e, m.tags[0])); (p != nil) != (i%2 == 1) || p != nil && *p != byte(i*199) {
			t.Errorf("entity %d is not where its slot says", i)
		}
	}
}
