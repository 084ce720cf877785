package level

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/foretick/foretick/geom"
)

func TestAnOutlineListsEachPieceInABoxOnceAndInOrder(t *testing.T) {
	l, r := mustLoad(t, scatter(60, 100)), rand.New(rand.NewPCG(3, 3))
	same := func(a, b geom.Convex) bool {
		return slices.Equal(a.Points, b.Points) && a.Radius == b.Radius && a.Top == b.Top
	}
	listed := 0
	for range 300 {
		corner := randomPlace(r, 40).Add(geom.Vec3{X: 1, Y: 1})
		box := geom.Box{Min: corner, Max: corner.Add(randomPlace(r, 15))}
		var got, want geom.Pieces
		l.Outline(box, &got)
		for i := range l.solids {
			if touches(&l.solids[i].bounds, &box) {
				l.solids[i].shape.Outline(box, &want)
			}
		}
		if !slices.EqualFunc(got.All, want.All, same) {
			t.Fatalf("in %v got %d pieces; want %d", box, len(got.All), len(want.All))
		}
		listed += len(got.All)
	}
	if listed < 500 {
		t.Errorf("only %d pieces were listed", listed)
	}
}
