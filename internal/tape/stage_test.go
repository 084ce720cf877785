package tape

import (
	"reflect"
	"testing"
	"unsafe"

	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/store"
)

// A rig encodes samples, and shows each at once.
type rig struct {
	t       *testing.T
	stage   *Stage
	encoder Encoder
	tick    engine.Tick
}

func newRig(t *testing.T) *rig {
	l, err := engine.NewLoop(engine.NewGame("rig"), engine.Setup{TickRate: 60}, true)
	if err != nil {
		t.Fatal(err)
	}
	var layouts []Layout
	var places []Place
	for _, c := range l.Def.Components {
		layouts, places = append(layouts, LayoutOf(c.Type)), append(places, Place{c, SetLanes(c.Type)})
	}
	return &rig{t: t, stage: NewStage(l, layouts, places)}
}

func valueOf[T any](r *rig, value T) []Value {
	def := r.stage.Loop.Def.Component(reflect.TypeFor[T]())
	return []Value{{def, def.Bytes(unsafe.Pointer(&value))}}
}

// show returns the bytes that the sample took.
func (r *rig) show(entities map[store.Entity][]Value) int {
	r.tick++
	s := &Sample{Tick: r.tick, Phase: Phases, Key: r.tick == 1}
	r.encoder.Begin(s)
	for e, values := range entities {
		r.encoder.Entity(e, values)
	}
	r.encoder.End()
	if err := r.stage.Read(s); err != nil {
		r.t.Fatal(err)
	}
	if err := r.stage.Show(s); err != nil {
		r.t.Fatal(err)
	}
	return len(s.Changes)
}

func TestAChildOutlastsAParentThatGoesOutOfSight(t *testing.T) {
	r, parent, child := newRig(t), store.MakeEntity(1, 1), store.MakeEntity(2, 1)
	hanging := valueOf(r, store.ChildOf{Parent: parent})
	r.show(map[store.Entity][]Value{parent: nil, child: hanging})
	r.show(map[store.Entity][]Value{child: hanging})
	if l := r.stage.Loop; l.World.Alive(parent) || l.ParentOf(child) != parent {
		t.Errorf("the parent is alive: %v; the child hangs from %v", l.World.Alive(parent), l.ParentOf(child))
	}
}

func TestRestCostsNothingAndSteadyMotionThreeBytes(t *testing.T) {
	r, e := newRig(t), store.MakeEntity(1, 1)
	var at engine.Transform
	for i, c := range []struct {
		x    float64
		most int
	}{{100, 20}, {100, 0}, {101, 6}, {102, 3}, {103, 3}, {103, 0}} {
		at.Pos.X = c.x
		size := r.show(map[store.Entity][]Value{e: valueOf(r, at)})
		if got := *(*engine.Transform)(r.stage.Loop.World.Peek(e, r.stage.Loop.Transform)); got != at || size > c.most {
			t.Errorf("sample %d took %d bytes, and shows %v; want at most %d, and %v", i, size, got, c.most, at)
		}
	}
}
