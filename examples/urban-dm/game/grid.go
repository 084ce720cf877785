package game

import (
	"errors"
	"math"
	"slices"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/level"
	"github.com/foretick/foretick/rng"
)

// A grid is the streets of the city. Each runs clear from edge to edge, 5 m to
// either side of its middle, so whoever keeps to them needs no path-finding.
type grid struct{ xs, ys roads }

// roads are the middles of parallel streets, in order.
type roads []float64

func loadGrid(c *foretick.Context) error {
	if !roaming(c) {
		return nil
	}
	var g grid
	for _, o := range level.Of(c.World()).Objects("crossing") {
		g.xs, g.ys = append(g.xs, snap(o.Center.X)), append(g.ys, snap(o.Center.Y))
	}
	slices.Sort(g.xs)
	slices.Sort(g.ys)
	if g.xs, g.ys = slices.Compact(g.xs), slices.Compact(g.ys); min(len(g.xs), len(g.ys)) < 2 {
		return errors.New(`a map to roam needs two streets each way; add a point of class "crossing" wherever two meet`)
	}
	ecs.SetStatic(c.World(), &g)
	return nil
}

func gridOf(w *ecs.World) *grid {
	g, _ := ecs.Static[*grid](w)
	return g
}

// snap rounds to the step of a position on the wire.
func snap(metres float64) float64 { return float64(math.Round(metres*64) / 64) }

func (r roads) last() float64 { return r[len(r)-1] }

func (r roads) nearest(v float64) float64 {
	i, _ := slices.BinarySearch(r, v)
	if i == len(r) || i > 0 && v-r[i-1] < r[i]-v {
		i--
	}
	return r[i]
}

// beside returns the nearest line that runs at an offset from the middle of a street.
func (r roads) beside(v, offset float64) float64 {
	middle := r.nearest(v)
	return middle + math.Copysign(offset, v-middle)
}

func (g *grid) middle() geom.Vec2 {
	return geom.Vec2{X: g.xs[len(g.xs)/2], Y: g.ys[len(g.ys)/2]}
}

// around picks a point of the city that is within reach of another along each axis.
func (g *grid) around(p geom.Vec2, reach float64, random *rng.Source) geom.Vec2 {
	pick := func(r roads, v float64) float64 {
		v = geom.Clamp(v, r[0], r.last())
		return snap(random.Range(max(v-reach, r[0]), min(v+reach, r.last())))
	}
	return geom.Vec2{X: pick(g.xs, p.X), Y: pick(g.ys, p.Y)}
}

func (g *grid) anywhere(random *rng.Source) geom.Vec2 {
	return g.around(g.middle(), math.Inf(1), random)
}

// kerbside picks a place half-way along a block, at an offset from the middle of
// its street, and facing as the traffic on that side does.
func (g *grid) kerbside(offset float64, random *rng.Source) foretick.Transform {
	const slack = 3 // m
	along, across, turned := g.xs, g.ys, random.Chance(0.5)
	if turned {
		along, across = across, along
	}
	i, side := random.IntN(len(along)-1), float64(2*random.IntN(2)-1)
	u, road := snap(geom.Lerp(along[i], along[i+1], 0.5)+random.Range(-slack, slack)), across[random.IntN(len(across))]
	if offset = float64(side * offset); turned {
		return foretick.Transform{Pos: geom.Vec3{X: road - offset, Y: u}, Yaw: float64(side * (math.Pi / 2))}
	}
	return foretick.Transform{Pos: geom.Vec3{X: u, Y: road + offset}, Yaw: float64((1 - side) * (math.Pi / 2))}
}
