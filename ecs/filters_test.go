package ecs_test

import (
	"testing"

	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/internal/store"
)

type (
	ones      struct{ N int32 }
	tens      struct{ N int32 }
	hundreds  struct{ N int32 }
	thousands struct{ N int32 }
	wanted    struct{}
	barred    struct{}
)

type narrowing[F any] interface {
	With(...ecs.Comp) F
	Without(...ecs.Comp) F
	Changed(ecs.Comp) F
	WithUnpredicted() F
	Count() int
}

// narrows wants five entities: four wanted, of which one is barred and two have just changed.
func narrows[F narrowing[F]](t *testing.T, w *ecs.World, f F) {
	t.Helper()
	got := [...]int{f.Count(), f.With(ecs.Type[wanted]()).Count(), f.Without(ecs.Type[barred]()).Count(), f.Changed(ecs.Type[ones]()).Count(), 0, 0}
	raw := (*store.World)(w)
	outer := raw.SetScope(store.Scope{Only: store.ComponentOf[barred](raw)})
	got[4], got[5] = f.Count(), f.WithUnpredicted().Count()
	if raw.SetScope(outer); got != [...]int{5, 4, 4, 2, 1, 5} {
		t.Errorf("%T counts %v", f, got)
	}
}

func TestFiltersOfEveryWidthAgree(t *testing.T) {
	w := ecs.NewWorld()
	var all [5]ecs.Entity
	for i := range all {
		all[i] = w.Spawn()
		ecs.Set(w, all[i], ones{})
		ecs.Set(w, all[i], tens{10})
		ecs.Set(w, all[i], hundreds{100})
		if ecs.Set(w, all[i], thousands{1000}); i > 0 {
			ecs.Set(w, all[i], wanted{})
		}
	}
	ecs.Set(w, all[4], barred{})
	ecs.NewFilter1[ones](w).Changed(ecs.Type[ones]()).Count() // starts the tracking
	w.Advance()
	ecs.Set(w, all[0], ones{1})
	ecs.Set(w, all[3], ones{1})
	w.Advance()

	f1, f3, f4 := ecs.NewFilter1[ones](w), ecs.NewFilter3[ones, tens, hundreds](w), ecs.NewFilter4[ones, tens, hundreds, thousands](w)
	narrows(t, w, f1)
	narrows(t, w, ecs.NewFilter2[ones, tens](w))
	narrows(t, w, f3)
	narrows(t, w, f4)

	var sums [3]int32
	for q := f1.Query(); q.NextRun(); {
		for _, a := range q.Columns() {
			sums[0] += a.N
		}
	}
	for q := f3.Query(); q.NextRun(); {
		a, b, c := q.Columns()
		for i := range a {
			sums[1] += a[i].N + b[i].N + c[i].N
		}
	}
	for q := f4.Query(); q.NextRun(); {
		a, b, c, d := q.Columns()
		for i := range a {
			sums[2] += a[i].N + b[i].N + c[i].N + d[i].N
		}
	}
	if sums != [...]int32{2, 552, 5552} {
		t.Errorf("the columns add up to %v", sums)
	}
}

func TestAQueryThatHasEndedMovesNoOther(t *testing.T) {
	type item struct{ N int32 }
	w := ecs.NewWorld()
	for range 4 {
		ecs.Set(w, w.Spawn(), item{})
	}
	closed := ecs.NewFilter1[item](w).Query()
	closed.Close()
	finished := ecs.NewFilter1[item](w).Query()
	for finished.Next() {
	}
	seen := 0
	for q := ecs.NewFilter1[item](w).Query(); q.Next(); seen++ {
		if closed.Next() || finished.Next() || closed.NextRun() {
			t.Fatal("a query that had ended went on")
		}
		closed.Close()
	}
	if seen != 4 {
		t.Errorf("the open query saw %d of 4", seen)
	}
}
