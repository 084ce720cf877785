package ecs_test

import (
	"testing"
	"unsafe"

	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/internal/store"
)

func TestReadingLeavesNothingToCompare(t *testing.T) {
	w := ecs.NewWorld()
	raw := (*store.World)(w)
	component := store.ComponentOf[pos](raw)
	raw.Track(component)
	e := ecs.NewBundle[whole](w).Spawn(whole{pos: pos{X: 1}, padded: padded{Big: 2}})
	ecs.Resource[pos](w).X = 1
	w.Advance()

	// A write behind the world's back is found only if something marks its column.
	compared := 0
	component.Settle = func(_, _ unsafe.Pointer) { compared++ }
	(*pos)(raw.Peek(store.Entity(e), component)).Y++
	(*pos)(raw.Peek(store.Globals, component)).Y++
	p, ok := ecs.Read[pos](w, e)
	sum := p.X + ecs.ReadResource[pos](w).X + float64(ecs.NewFilter1[pos](w).Count())
	for q := ecs.NewFilter1[pos](w).Read(); q.Next(); {
		sum += q.Get().X
	}
	for q := ecs.NewFilter3[tag, padded, pos](w).Read(); q.Next(); {
		_, pad, p := q.Get()
		sum += p.X * float64(pad.Big)
	}
	for q := ecs.NewFilter4[tag, ecs.ChildOf, pos, padded](w).Read(); q.Next(); {
		_, _, p, pad := q.Get()
		sum += p.X * float64(pad.Big)
	}
	w.Advance()
	if !ok || sum != 8 || compared != 0 {
		t.Errorf("the reads came to %v, and %d values were compared; want 8 and none", sum, compared)
	}

	ecs.Get[pos](w, e)
	ecs.Resource[pos](w)
	w.Advance()
	if _, ok := ecs.Read[link](w, e); ok || compared != 2 {
		t.Errorf("Read finds a missing component %v, and %d values were compared after a Get; want 2", ok, compared)
	}
}
