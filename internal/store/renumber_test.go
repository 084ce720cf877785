package store

import (
	"slices"
	"testing"
)

func TestLocalChildrenFollowARenumbering(t *testing.T) {
	w := New()
	a, b, c := w.Spawn(), w.Spawn(), w.Spawn()
	ofA, ofB, ofC := localChildOf(w, a), localChildOf(w, b), localChildOf(w, c)
	grandchild, simulated := localChildOf(w, ofC), childOf(w, c)
	w.Advance()
	hash := w.Hash()
	w.Rewind(nil, func() { w.RenumberLocals(Renumbering{a: b, b: a, c: Gone}) })
	if !slices.Equal(w.Children(a, nil), []Entity{ofB}) || !slices.Equal(w.Children(b, nil), []Entity{ofA}) {
		t.Errorf("%v has %v, and %v has %v; want them swapped", a, w.Children(a, nil), b, w.Children(b, nil))
	}
	if w.Alive(ofC) || w.Alive(grandchild) {
		t.Error("the local children of what is gone outlived it")
	}
	if !w.Alive(simulated) || w.Hash() != hash {
		t.Error("the simulation changed")
	}
}
