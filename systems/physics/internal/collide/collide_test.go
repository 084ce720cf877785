package collide

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/systems/internal/spatial"
)

// randomHull is a circle, a capsule or a polygon. Half are on a lattice, so that edges are parallel and corners meet.
func randomHull(r *rand.Rand) *Hull {
	count, lattice := 1+r.IntN(6), r.IntN(2) == 0
	centre, yaw := geom.Vec2{X: 4 * r.Float64(), Y: 4 * r.Float64()}, 7*r.Float64()
	if lattice {
		centre, yaw = geom.Vec2{X: float64(r.IntN(4)), Y: float64(r.IntN(3))}, float64(r.IntN(8))*math.Pi/4
	}
	h := &Hull{}
	if count < 3 || r.IntN(3) == 0 {
		h.Radius = 0.25
	}
	for i := range count {
		h.Points = append(h.Points, centre.Add(geom.Vec2{X: 1}.Rotate(yaw+2*math.Pi*float64(i)/float64(count))))
	}
	h.Normals = AppendNormals(nil, h.Points)
	return h
}

// gapAlong is how far apart two hulls are in one direction. The true gap is the most that it can be.
func gapAlong(a, b *Hull, n geom.Vec2) float64 { return -b.Reach(n.Scale(-1)) - a.Reach(n) }

func TestDistanceAndManifoldsAgreeWithTryingEveryDirection(t *testing.T) {
	const directions, tolerance = 360, 0.0005
	r := rand.New(rand.NewPCG(1, 1))
	var overlaps, lines int
	for i := range 4000 {
		a, b := randomHull(r), randomHull(r)
		best := math.Inf(-1)
		for k := range directions {
			best = max(best, gapAlong(a, b, geom.Vec2{X: 1}.Rotate(2*math.Pi*float64(k)/directions)))
		}
		nearest := Distance(a, b)
		if nearest.Gap < best-1e-6 || math.Abs(gapAlong(a, b, nearest.Normal)-nearest.Gap) > 1e-6 {
			t.Fatalf("pair %d: Distance gave %+v, and the best direction %v, for %v and %v", i, nearest, best, a, b)
		}
		m := Collide(a, b, tolerance, math.Inf(1))
		// Deep in each other, the deepest corner may lie beyond the end of the face.
		if gap := m.Deepest().Gap; gap < nearest.Gap-2*tolerance || nearest.Gap > -0.05 && gap > max(nearest.Gap, 0)+3*tolerance {
			t.Fatalf("pair %d: Collide gave %+v, and Distance %+v, for %v and %v", i, m, nearest, a, b)
		}
		if m.Count == 2 && m.Normal.Cross(m.Points[1].OnA.Sub(m.Points[0].OnA)) < -1e-9 {
			t.Fatalf("pair %d: the points of %+v run backward", i, m)
		}
		if nearest.Gap < 0 {
			overlaps++
		}
		lines += m.Count - 1
	}
	if overlaps < 500 || lines < 500 {
		t.Errorf("there were %d overlaps, and %d manifolds of two points", overlaps, lines)
	}
}

func TestTheTreeFindsWhatTryingEveryRectDoes(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	random := func() spatial.Rect {
		// Many share a cell, and some a place.
		at := geom.Vec2{X: float64(r.IntN(60) - 30), Y: float64(r.IntN(8))}.Scale(0.7)
		return spatial.Rect{Min: at, Max: at}.Grow(r.ExpFloat64())
	}
	key := func(r spatial.Rect) uint64 { return Key(r.Min, 2) }
	for _, count := range []int{0, 1, 2, 300} {
		var rects []spatial.Rect
		var keys []uint64
		for range count {
			rects = append(rects, random())
		}
		slices.SortFunc(rects, func(a, b spatial.Rect) int { return cmp.Compare(key(a), key(b)) })
		for _, r := range rects {
			keys = append(keys, key(r))
		}
		var tree Tree
		tree.Build(keys)
		tree.Fit(rects)
		for range 100 {
			query := random()
			var want []int32
			for i := range rects {
				if rects[i].Overlaps(query) {
					want = append(want, int32(i))
				}
			}
			if got := tree.Query(query, nil); !slices.Equal(got, want) {
				t.Fatalf("among %d, got %v; want %v", count, got, want)
			}
		}
	}
}
