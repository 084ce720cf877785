package ecs_test

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/internal/store"
)

func Example() {
	type Position struct{ X float64 }
	type Velocity struct{ X float64 }

	w := ecs.NewWorld()
	e := w.Spawn()
	ecs.Set(w, e, Position{})
	ecs.Set(w, e, Velocity{X: 2})

	var before ecs.Snapshot
	w.Save(&before)
	for q := ecs.NewFilter2[Position, Velocity](w).Query(); q.Next(); {
		p, v := q.Get()
		p.X += v.X
	}
	fmt.Println(ecs.Get[Position](w, e).X)
	w.Restore(&before)
	fmt.Println(ecs.Get[Position](w, e).X)
	// Output:
	// 2
	// 0
}

type link struct{ To ecs.Entity }

func populated(n int) *ecs.World {
	w := ecs.NewWorld()
	for i := range n {
		e := w.Spawn()
		ecs.Set(w, e, pos{X: float64(i)})
		ecs.Set(w, e, link{})
		if i%2 == 0 {
			ecs.Set(w, e, tag{})
		}
	}
	return w
}

func TestDeferredChangesIgnoreQueryOrder(t *testing.T) {
	run := func(reversed bool) *ecs.World {
		w := populated(20)
		(*store.World)(w).SetReversed(reversed)
		for q := ecs.NewFilter2[pos, link](w).Query(); q.Next(); {
			p, l := q.Get()
			if int(p.X)%3 == 0 {
				w.Despawn(q.Entity())
				continue
			}
			l.To = w.Spawn()
			ecs.Set(w, l.To, padded{Big: uint64(p.X)})
		}
		return w
	}
	forward := run(false)
	if forward.Hash() != run(true).Hash() {
		t.Error("a reversed query gave a different world")
	}
	for q := ecs.NewFilter2[pos, link](forward).Query(); q.Next(); {
		p, l := q.Get()
		if got := ecs.Get[padded](forward, l.To); got == nil || got.Big != uint64(p.X) || strings.Contains(l.To.String(), "pending") {
			t.Errorf("entity %v refers to %v, which has %v", p.X, l.To, got)
		}
	}
}

func TestOrderIgnoresTablesThatAMispredictionMade(t *testing.T) {
	run := func(mispredict bool) (order []ecs.Entity, hash uint64) {
		w := ecs.NewWorld()
		if mispredict {
			var s ecs.Snapshot
			w.Save(&s)
			e := w.Spawn()
			ecs.Set(w, e, padded{})
			ecs.Set(w, e, pos{})
			w.Restore(&s)
		}
		a, b := w.Spawn(), w.Spawn()
		ecs.Set(w, a, pos{})
		ecs.Set(w, b, pos{})
		ecs.Set(w, a, tag{})
		ecs.Set(w, b, padded{})
		for q := ecs.NewFilter1[pos](w).Query(); q.Next(); {
			order = append(order, q.Entity())
		}
		return order, w.Hash()
	}
	order, hash := run(false)
	if otherOrder, otherHash := run(true); len(order) != 2 || !slices.Equal(order, otherOrder) || hash != otherHash {
		t.Errorf("got %v %x after a misprediction; want %v %x", otherOrder, otherHash, order, hash)
	}
}

func TestHashSeesStateAndNothingElse(t *testing.T) {
	w := populated(3)
	e := w.Spawn()
	ecs.Set(w, e, padded{1, 2})
	ecs.Resource[pos](w).X = 1
	want := w.Hash()

	(*[16]byte)(unsafe.Pointer(ecs.Get[padded](w, e)))[3] = 0xff
	ecs.Set(w, w.SpawnLocal(), pos{})
	*ecs.Scratch[[]int](w) = []int{1}
	if w.Hash() != want {
		t.Error("padding, a local entity or scratch data changed the hash")
	}
	if ecs.Resource[pos](w).X = 2; w.Hash() == want {
		t.Error("a resource did not change the hash")
	}
}

func TestRestoreAndTheFourKindsOfData(t *testing.T) {
	type label struct{ Text *string }
	w := populated(1)
	ecs.SetStatic(w, "level")
	*ecs.Resource[int32](w) = 1
	var s ecs.Snapshot
	w.Save(&s)

	*ecs.Resource[int32](w), *ecs.Scratch[int](w), *ecs.Local[int](w) = 2, 2, 2
	particle, orphan := w.SpawnLocal(), w.SpawnLocal()
	ecs.Set(w, particle, label{new(strings.Repeat("a", 3))})
	ecs.Set(w, particle, pos{})
	ecs.Set(w, orphan, ecs.ChildOf{Parent: w.Spawn()})
	w.Restore(&s)
	runtime.GC()

	static, _ := ecs.Static[string](w)
	got := fmt.Sprint(*ecs.Resource[int32](w), *ecs.Scratch[int](w), *ecs.Local[int](w), w.Alive(orphan), " ", static, *ecs.Get[label](w, particle).Text)
	if want := "1 0 2 false levelaaa"; got != want {
		t.Errorf("got %q; want %q", got, want)
	}
}

func TestSimulationRefusesPointers(t *testing.T) {
	type bag struct{ Items []int }
	defer func() {
		if got := fmt.Sprint(recover()); !strings.Contains(got, "ecs_test.bag") || !strings.Contains(got, "Items is a slice") {
			t.Errorf("got %q; want the type and the field named", got)
		}
	}()
	w := ecs.NewWorld()
	ecs.Set(w, w.Spawn(), bag{})
}

func TestSteadyUseDoesNotAllocate(t *testing.T) {
	w := populated(100)
	var s ecs.Snapshot
	allocs := testing.AllocsPerRun(10, func() {
		w.Save(&s)
		for q := ecs.NewFilter2[pos, link](w).With(ecs.Type[tag]()).Query(); q.Next(); {
			ecs.Set(w, w.Spawn(), pos{})
			w.Despawn(q.Entity())
		}
		w.Advance()
		w.Hash()
		w.Restore(&s)
	})
	if allocs != 0 {
		t.Errorf("%v allocations a tick; want none", allocs)
	}
}
