package store

import (
	"slices"
	"testing"
)

func childOf(w *World, parent Entity) Entity {
	child := w.Spawn()
	set(w, child, ChildOf{parent})
	return child
}

func localChildOf(w *World, parent Entity) Entity {
	child := w.SpawnLocal()
	set(w, child, ChildOf{parent})
	return child
}

func TestDespawnReadsOnlyItsChildren(t *testing.T) {
	const n = 3000
	w, parents := New(), make([]Entity, n)
	for i := range parents {
		parents[i] = w.Spawn()
		childOf(w, parents[i])
	}
	for _, e := range parents {
		w.Despawn(e)
	}
	if w.Len() != 0 || w.children.reads > 3*n {
		t.Errorf("%d entities are left, and %d rows were read for %d children", w.Len(), w.children.reads, n)
	}
}

func TestChildFollowsAWriteThroughAPointer(t *testing.T) {
	w := New()
	first, second := w.Spawn(), w.Spawn()
	child := childOf(w, first)
	w.Advance()
	of := get[ChildOf](w, child)
	before := w.Children(first, nil)
	of.Parent = second
	w.Despawn(first)
	if len(before) != 1 || !w.Alive(child) {
		t.Fatal("the child went with its former parent")
	}
	w.Despawn(second)
	if w.Alive(child) {
		t.Error("the child outlived its new parent")
	}
}

func TestOrphansGoWhenTheVersionCloses(t *testing.T) {
	ways := map[string]func(w *World, dead Entity) Entity{
		"set":        childOf,
		"local":      localChildOf,
		"grandchild": func(w *World, dead Entity) Entity { return localChildOf(w, childOf(w, childOf(w, dead))) },
		"pointer": func(w *World, dead Entity) Entity {
			child := childOf(w, w.Spawn())
			w.Advance()
			get[ChildOf](w, child).Parent = dead
			return child
		},
		"in a query": func(w *World, dead Entity) (child Entity) {
			set(w, w.Spawn(), tag{})
			each(w, func(Entity, *tag) { child = childOf(w, dead) })
			return w.Resolve(child)
		},
		"restored": func(w *World, _ Entity) Entity {
			var before, after Snapshot
			parent := w.Spawn()
			child := childOf(w, parent)
			w.Save(&before)
			w.Remove(child, w.childOf)
			w.Despawn(parent)
			set(w, child, ChildOf{parent})
			w.Save(&after)
			w.Restore(&before)
			w.Advance()
			w.Restore(&after)
			return child
		},
	}
	for name, orphan := range ways {
		for _, spare := range []bool{false, true} {
			w := New()
			if spare {
				w.SpareOrphans()
			}
			dead := w.Spawn()
			w.Despawn(dead)
			root, child := childOf(w, 0), orphan(w, dead)
			existed := w.Alive(child)
			w.Advance()
			if want := spare && name != "local"; !existed || w.Alive(child) != want || !w.Alive(root) {
				t.Errorf("%s, sparing %v: the child existed %v and exists %v; one with no parent exists %v", name, spare, existed, w.Alive(child), w.Alive(root))
			}
		}
	}
}

func TestChildGoesWithAParentOfTheSameQuery(t *testing.T) {
	w := New()
	set(w, w.Spawn(), tag{})
	each(w, func(e Entity, _ *tag) {
		w.Despawn(e)
		childOf(w, childOf(w, e))
		parent := w.Spawn()
		w.Despawn(parent)
		childOf(w, parent)
	})
	if w.Len() != 0 {
		t.Errorf("%d entities are left", w.Len())
	}
}

func TestMirrorKeepsTheChildOfAParentThatItLacks(t *testing.T) {
	w := New()
	w.Mirror()
	child := MakeEntity(5, 1)
	w.Insert(child)
	set(w, child, ChildOf{MakeEntity(9, 1)})
	w.Advance()
	if !w.Alive(child) {
		t.Error("the mirror removed what the authority sent")
	}
}

func TestLocalChildWaitsForARewindToEnd(t *testing.T) {
	w := New()
	var s Snapshot
	w.Save(&s)
	returns, lost := localChildOf(w, w.Spawn()), localChildOf(w, w.Spawn())
	w.Rewind(&s, func() {
		w.Advance()
		w.Spawn()
		w.Advance()
	})
	if !w.Alive(returns) || w.Alive(lost) {
		t.Errorf("alive: %v and %v; want only the child whose parent returned", w.Alive(returns), w.Alive(lost))
	}
}

func TestRenameCarriesChildrenAndReferences(t *testing.T) {
	type target struct{ Of Entity }
	w := New()
	w.Mirror()
	key, e, hunter := MakeKey(1, 10, 0), MakeEntity(7, 2), MakeEntity(3, 1)
	outer := w.SetScope(Scope{Only: ComponentOf[tag](w)})
	w.Insert(key)
	w.Insert(hunter)
	set(w, hunter, target{key})
	w.SetScope(outer)
	child := localChildOf(w, key)
	set(w, child, target{key})
	w.Advance()

	w.Rename(key, e)
	if !slices.Equal(w.Children(e, nil), []Entity{child}) || get[target](w, hunter).Of != e || get[target](w, child).Of != e || w.Len() != 2 {
		t.Errorf("children %v, targets %v and %v, %d entities", w.Children(e, nil), get[target](w, hunter), get[target](w, child), w.Len())
	}
	w.Despawn(e)
	if w.Alive(child) {
		t.Error("the child outlived its renamed parent")
	}
}
