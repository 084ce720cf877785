package ecs_test

import (
	"flag"
	"maps"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/foretick/foretick/ecs"
)

type (
	pos    struct{ X, Y float64 }
	padded struct {
		Small uint8
		Big   uint64
	}
	tag struct{}
)

// thing is the naive model of one entity.
type thing struct {
	pos               pos
	padded            padded
	hasPos, hasPadded bool
	hasTag            bool
	parent            ecs.Entity
	posAtClose        pos
	posAdded, changed bool
}

type machine struct {
	w     *ecs.World
	model map[ecs.Entity]thing
	seen  []ecs.Entity // every id handed out, dead or alive

	snapshot   ecs.Snapshot
	savedModel map[ecs.Entity]thing
	savedSeen  int
	savedHash  uint64
	savedOrder []ecs.Entity
}

func (m *machine) pick(t *rapid.T) ecs.Entity {
	if len(m.seen) == 0 {
		t.Skip()
	}
	return rapid.SampledFrom(m.seen).Draw(t, "entity")
}

func (m *machine) edit(e ecs.Entity, f func(*thing)) {
	if th, ok := m.model[e]; ok {
		f(&th)
		m.model[e] = th
	}
}

func (m *machine) kill(e ecs.Entity) {
	if _, ok := m.model[e]; !ok {
		return
	}
	delete(m.model, e)
	for child, th := range m.model {
		if th.parent == e {
			m.kill(child)
		}
	}
}

func (m *machine) order() (list []ecs.Entity) {
	for q := ecs.NewFilter1[pos](m.w).Query(); q.Next(); {
		list = append(list, q.Entity())
	}
	return list
}

func (m *machine) advance() {
	m.w.Advance()
	for e := range m.model {
		m.edit(e, func(th *thing) {
			th.changed = th.hasPos && (th.posAdded || th.pos != th.posAtClose)
			th.posAtClose, th.posAdded = th.pos, false
		})
	}
}

func (m *machine) actions() map[string]func(*rapid.T) {
	return map[string]func(*rapid.T){
		"spawn": func(t *rapid.T) {
			e := m.w.Spawn()
			if slices.Contains(m.seen, e) {
				t.Fatalf("id %v was given out twice", e)
			}
			m.seen, m.model[e] = append(m.seen, e), thing{}
		},
		"despawn": func(t *rapid.T) { e := m.pick(t); m.w.Despawn(e); m.kill(e) },
		"set pos": func(t *rapid.T) {
			e, p := m.pick(t), pos{X: float64(rapid.IntRange(0, 3).Draw(t, "x"))}
			ecs.Set(m.w, e, p)
			m.edit(e, func(th *thing) { th.pos, th.posAdded, th.hasPos = p, th.posAdded || !th.hasPos, true })
		},
		"set padded": func(t *rapid.T) {
			e, p := m.pick(t), padded{1, rapid.Uint64().Draw(t, "big")}
			ecs.Set(m.w, e, p)
			m.edit(e, func(th *thing) { th.padded, th.hasPadded = p, true })
		},
		"remove pos": func(t *rapid.T) {
			e := m.pick(t)
			ecs.Remove[pos](m.w, e)
			m.edit(e, func(th *thing) { th.pos, th.hasPos, th.changed = pos{}, false, false })
		},
		"adopt": func(t *rapid.T) {
			child, parent := m.pick(t), m.pick(t)
			if m.w.Alive(parent) {
				ecs.Set(m.w, child, ecs.ChildOf{Parent: parent})
				m.edit(child, func(th *thing) { th.parent = parent })
			}
		},
		"restructure in a query": func(t *rapid.T) {
			var doomed []ecs.Entity
			visits, want := 0, len(m.order())
			for q := ecs.NewFilter1[pos](m.w).Query(); q.Next(); visits++ {
				switch e := q.Entity(); int(q.Get().X) {
				case 0:
					m.w.Despawn(e)
					doomed = append(doomed, e)
				case 1:
					ecs.Remove[tag](m.w, e)
					ecs.Set(m.w, e, tag{})
					m.edit(e, func(th *thing) { th.hasTag = true })
				default:
					ecs.Set(m.w, e, tag{})
					ecs.Remove[tag](m.w, e)
					q.Get().Y++
					m.edit(e, func(th *thing) { th.hasTag = false; th.pos.Y++ })
				}
			}
			if visits != want {
				t.Fatalf("the query visited %d entities of %d", visits, want)
			}
			for _, e := range doomed {
				m.kill(e)
			}
		},
		"advance": func(*rapid.T) { m.advance() },
		"save": func(*rapid.T) {
			m.advance()
			m.w.Save(&m.snapshot)
			m.savedModel, m.savedSeen, m.savedHash, m.savedOrder = maps.Clone(m.model), len(m.seen), m.w.Hash(), m.order()
		},
		"restore": func(t *rapid.T) {
			if m.savedModel == nil {
				t.Skip()
			}
			m.w.Restore(&m.snapshot)
			m.model, m.seen = maps.Clone(m.savedModel), m.seen[:m.savedSeen]
			if m.w.Hash() != m.savedHash || !slices.Equal(m.order(), m.savedOrder) {
				t.Fatal("the hash or the iteration order did not survive the restore")
			}
		},
		"": m.check,
	}
}

func (m *machine) check(t *rapid.T) {
	if m.w.Len() != len(m.model) {
		t.Fatalf("the world has %d entities; want %d", m.w.Len(), len(m.model))
	}
	var wantChanged, gotChanged []ecs.Entity
	wantPairs := 0
	for _, e := range m.seen {
		th, alive := m.model[e]
		p, pad := ecs.Get[pos](m.w, e), ecs.Get[padded](m.w, e)
		if m.w.Alive(e) != alive || ecs.Has[tag](m.w, e) != th.hasTag ||
			(p != nil) != th.hasPos || p != nil && *p != th.pos ||
			(pad != nil) != th.hasPadded || pad != nil && *pad != th.padded {
			t.Fatalf("entity %v has %v and %v; want %+v", e, p, pad, th)
		}
		if th.changed {
			wantChanged = append(wantChanged, e)
		}
		if th.hasPos && th.hasPadded && !th.hasTag {
			wantPairs++
		}
	}
	if got := ecs.NewFilter2[pos, padded](m.w).Without(ecs.Type[tag]()).Count(); got != wantPairs {
		t.Fatalf("the filter counts %d; want %d", got, wantPairs)
	}
	for q := ecs.NewFilter1[pos](m.w).Changed(ecs.Type[pos]()).Query(); q.NextRun(); {
		gotChanged = append(gotChanged, q.Entities()...)
	}
	slices.Sort(gotChanged)
	slices.Sort(wantChanged)
	if !slices.Equal(gotChanged, wantChanged) {
		t.Fatalf("changed: %v; want %v", gotChanged, wantChanged)
	}
}

func TestWorldMatchesNaiveModel(t *testing.T) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.steps": "150", "rapid.checks": "300"} {
		if f := flag.Lookup(name); f.Value.String() == f.DefValue {
			if err := f.Value.Set(value); err != nil {
				t.Fatal(err)
			}
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		m := &machine{w: ecs.NewWorld(), model: map[ecs.Entity]thing{}}
		t.Repeat(m.actions())
	})
}
