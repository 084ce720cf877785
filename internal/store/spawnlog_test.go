package store

import (
	"slices"
	"testing"
)

func TestSpawnsAreLoggedOnceWithTheirCause(t *testing.T) {
	w := New()
	visited := w.Spawn()
	w.LogSpawns(true)
	c := w.Open(&Filter{})
	c.NextRun(c.Serial)
	inRow := w.Spawn()
	c.Sliced = true
	inRun := w.Spawn()
	c.Close()
	outside := w.Spawn()
	want := []Spawned{{w.Resolve(inRow), Cause{visited, visited}}, {Entity: w.Resolve(inRun)}, {Entity: outside}}
	if got := w.TakeSpawns(); !slices.Equal(got, want) || w.HasSpawns() {
		t.Errorf("got %v; want %v, and then none", got, want)
	}
}
