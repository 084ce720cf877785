package motion

import (
	"math"
	"slices"

	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/systems/internal/spatial"
)

const (
	// fewObstacles is how many are quicker to try in turn than to index.
	fewObstacles = 32
	// indexCell is the side of the index's cells, in metres.
	indexCell = 4
)

// room holds the answer to most calls of around.
type room [fewObstacles]int32

func (s *solids) indexObstacles() {
	if len(s.obstacles) <= fewObstacles {
		return
	}
	s.index.Reset()
	for i := range s.obstacles {
		o := &s.obstacles[i]
		s.index.Add(spatial.Around(o.Pos.XY(), o.Pos.XY(), o.reach))
	}
	s.index.Build(indexCell * s.scale)
}

// around lists, in order, the positions of the obstacles that a move may touch.
func (s *solids) around(from, delta geom.Vec3, radius float64, r *room) []int32 {
	found := r[:0]
	if len(s.obstacles) <= fewObstacles {
		for i := range s.obstacles {
			if s.obstacles[i].near(from, delta, radius) {
				found = append(found, int32(i))
			}
		}
		return found
	}
	const slack = 1e-6 // so that rounding loses none that only touches
	found = s.index.Query(spatial.Around(from.XY(), from.Add(delta).XY(), math.Abs(radius)+slack), found)
	slices.Sort(found)
	return slices.DeleteFunc(found, func(i int32) bool { return !s.obstacles[i].near(from, delta, radius) })
}
