package ecs_test

import (
	"testing"

	"github.com/foretick/foretick/ecs"
)

type (
	gold  struct{ N int }
	shiny struct{}
)

func TestTheLastWriteSurvivesADeferredRemoval(t *testing.T) {
	w := ecs.NewWorld()
	kept, gone := w.Spawn(), w.Spawn()
	ecs.Set(w, kept, gold{})
	ecs.Set(w, gone, gold{})
	for q := ecs.NewFilter1[gold](w).Query(); q.Next(); {
		e := q.Entity()
		ecs.Remove[gold](w, e)
		ecs.Set(w, e, gold{1})
		ecs.Set(w, e, gold{2})
		if q.Get().N += 10; e == gone {
			ecs.Remove[gold](w, e)
		}
	}
	if got := ecs.Get[gold](w, kept); got == nil || got.N != 12 || ecs.Has[gold](w, gone) {
		t.Errorf("got %v, and %t for the one removed last; want 12 and false", got, ecs.Has[gold](w, gone))
	}
}

func TestAStandInIsRewrittenWhereverItsHolderMoves(t *testing.T) {
	w := ecs.NewWorld()
	ecs.Set(w, w.Spawn(), gold{})
	var child ecs.Entity
	for q := ecs.NewFilter1[gold](w).Query(); q.Next(); {
		parent := w.Spawn()
		child = w.SpawnLocal()
		ecs.Set(w, child, ecs.ChildOf{Parent: parent})
		ecs.Set(w, child, shiny{})
	}
	w.Advance()
	if parent := ecs.Get[ecs.ChildOf](w, child).Parent; !w.Alive(parent) {
		t.Errorf("the parent is %v, which is not alive", parent)
	}
}

func TestANewResourceDoesNotRestartAQuery(t *testing.T) {
	w, visits := ecs.NewWorld(), 0
	ecs.Set(w, w.SpawnLocal(), shiny{})
	for q := ecs.NewFilter1[shiny](w).Query(); q.Next(); visits++ {
		ecs.Resource[gold](w).N++
	}
	if visits != 1 {
		t.Errorf("one entity was visited %d times", visits)
	}
}
