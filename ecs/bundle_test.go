package ecs_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/internal/store"
)

type whole struct {
	padded
	pos
	ecs.ChildOf
	tag
}

func TestBundleMakesInOneMoveWhatSetDoes(t *testing.T) {
	stepwise, w := populated(1), populated(1)
	parent := stepwise.Spawn()
	e := stepwise.Spawn()
	ecs.Set(stepwise, e, padded{1, 2})
	ecs.Set(stepwise, e, pos{3, 4})
	ecs.Set(stepwise, e, ecs.ChildOf{Parent: parent})
	ecs.Set(stepwise, e, tag{})

	value := whole{padded: padded{1, 2}, pos: pos{3, 4}, tag: tag{}, ChildOf: ecs.ChildOf{Parent: w.Spawn()}}
	before := (*store.World)(w).Structure()
	ecs.NewBundle[whole](w).Spawn(value)
	if moves := (*store.World)(w).Structure() - before; moves != 1 || w.Hash() != stepwise.Hash() {
		t.Errorf("it took %d moves, and the hashes are %x and %x", moves, w.Hash(), stepwise.Hash())
	}
	if w.Despawn(parent); w.Alive(e) {
		t.Error("the child outlived its parent")
	}
}

func TestBundleInAQueryIgnoresItsOrder(t *testing.T) {
	run := func(reversed bool) *ecs.World {
		w := populated(10)
		(*store.World)(w).SetReversed(reversed)
		bundle := ecs.NewBundle[whole](w)
		for q := ecs.NewFilter2[pos, link](w).Query(); q.Next(); {
			p, l := q.Get()
			l.To = bundle.Spawn(whole{pos: *p, ChildOf: ecs.ChildOf{Parent: w.Spawn()}})
			ecs.Set(w, l.To, padded{Big: 7})
		}
		return w
	}
	w := run(false)
	if w.Len() != 30 || w.Hash() != run(true).Hash() {
		t.Errorf("%d entities, or a reversed query gave a different world", w.Len())
	}
	for q := ecs.NewFilter2[pos, link](w).Read(); q.Next(); {
		p, l := q.Get()
		if *ecs.Get[pos](w, l.To) != p || ecs.Get[padded](w, l.To).Big != 7 || strings.Contains(ecs.Get[ecs.ChildOf](w, l.To).Parent.String(), "pending") {
			t.Errorf("entity %v is not as it was spawned", l.To)
		}
	}
}

func TestBundleDoesNotAllocate(t *testing.T) {
	w := populated(1)
	allocs := testing.AllocsPerRun(10, func() {
		w.Despawn(ecs.NewBundle[whole](w).Spawn(whole{}))
		var e ecs.Entity
		for q := ecs.NewFilter1[link](w).Read(); q.Next(); {
			e = ecs.NewBundle[whole](w).Spawn(whole{})
		}
		w.Despawn(e)
		w.Advance()
	})
	if allocs != 0 {
		t.Errorf("%v allocations; want none", allocs)
	}
}

func TestBundleRefusals(t *testing.T) {
	for want, misuse := range map[string]func(*ecs.World){
		"use a struct":     func(w *ecs.World) { ecs.NewBundle[int32](w) },
		"two of float64":   func(w *ecs.World) { ecs.NewBundle[pos](w) },
		"is a slice":       func(w *ecs.World) { ecs.NewBundle[struct{ Bag struct{ Items []int } }](w) },
		"child of a local": func(w *ecs.World) { ecs.NewBundle[whole](w).Spawn(whole{ChildOf: ecs.ChildOf{Parent: w.SpawnLocal()}}) },
	} {
		func() {
			defer func() {
				if got := fmt.Sprint(recover()); !strings.Contains(got, want) {
					t.Errorf("got %q; want %q", got, want)
				}
			}()
			misuse(ecs.NewWorld())
		}()
	}
}
