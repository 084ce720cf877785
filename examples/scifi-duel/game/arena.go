package game

import (
	"math"
	"slices"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/rng"
)

// A Rock is an asteroid. It stops ships and shots.
type Rock struct {
	Pos    geom.Vec2
	Radius float64
}

// gap is how far pos is outside the rock.
func (r Rock) gap(pos geom.Vec2) float64 { return pos.Dist(r.Pos) - r.Radius }

// An Arena is a disc of space around the origin. Every machine derives it from
// the match's seed, so it is never sent or saved.
type Arena struct {
	Radius float64
	Rocks  []Rock
	// berths are where a melee's ships start. The other modes use a ring.
	berths []geom.Vec2
	grid   *rockGrid
}

// berthInset is how many metres inside the rim duellists and raiders start.
const berthInset = 45

// A melee's arena is meleeRadius metres to its rim, and ships start at least meleeInset inside that.
const meleeRadius, meleeInset = 210, 20

// ArenaOf returns the world's arena.
func ArenaOf(w *ecs.World) Arena {
	a, _ := ecs.Static[Arena](w)
	return a
}

// scatterRocks places rocks in opposite pairs, so that neither end is the better one.
func scatterRocks(c *foretick.Context) error {
	const lane = 11 // m, the least gap between two
	a, inner, count := Arena{Radius: 100}, 14.0, 16
	switch c.Mode() {
	case Raid:
		a.Radius, inner, count = 160, 68, 26
	case Melee:
		a.Radius, count = meleeRadius, 56
		a.berths = spiralBerths(meleeRadius - meleeInset)
	}
	random := rng.Keyed(c.Seed(), "rocks", 0, 0)
	for try := 0; try < 1000 && len(a.Rocks) < count; try++ {
		out := random.Range(inner, a.Radius-lane)
		rock := Rock{Heading(random.Range(-math.Pi, math.Pi)).Scale(out), random.Range(3.5, 8.5)}
		opposite := Rock{rock.Pos.Scale(-1), rock.Radius}
		crowded := slices.ContainsFunc(a.Rocks, func(r Rock) bool { return r.Pos.Dist(rock.Pos) < r.Radius+rock.Radius+lane })
		if !crowded && !a.blocksBerth(rock, out) && !a.blocksBerth(opposite, out) {
			a.Rocks = append(a.Rocks, rock, opposite)
		}
	}
	// Shots that miss fly on past the rim.
	a.grid = newRockGrid(a.Rocks, a.Radius+60)
	ecs.SetStatic(c.World(), a)
	return nil
}

// blocksBerth reports whether a rock, out metres from the middle, lies where a ship may start.
func (a Arena) blocksBerth(r Rock, out float64) bool {
	reach := r.Radius + ShipRadius + 1
	if a.berths == nil {
		return math.Abs(out-(a.Radius-berthInset)) < reach
	}
	return slices.ContainsFunc(a.berths, func(berth geom.Vec2) bool { return berth.Dist(r.Pos) < reach+ShipRadius })
}

// Heading is the unit vector at a yaw.
func Heading(yaw float64) geom.Vec2 {
	sin, cos := geom.SinCos(yaw)
	return geom.Vec2{X: cos, Y: sin}
}

// Solids is what stops ships and shots on one tick.
type Solids struct {
	Arena
	// keel runs from the capital ship's middle to its bow, and is zero but in a raid.
	keel geom.Vec2
}

// SolidsOf returns the solids of the present tick.
func SolidsOf(c *foretick.Context) Solids {
	s := Solids{Arena: ArenaOf(c.World())}
	if c.Mode() == Raid {
		s.keel = Heading(CapitalYaw(Seconds(c, Flight.Now(c)))).Scale(keelLength)
	}
	return s
}

// Nearest returns how far pos is outside the nearest solid, and the way out from it.
func (s Solids) Nearest(pos geom.Vec2) (gap float64, out geom.Vec2) {
	gap = math.Inf(1)
	if s.keel != (geom.Vec2{}) {
		out = pos.Sub(s.keel.Scale(geom.Clamp(pos.Dot(s.keel)/s.keel.LenSq(), -1, 1)))
		gap = out.Len() - hullRadius
	}
	for _, r := range s.grid.near(pos) {
		d := r.gap(pos)
		if d < gap {
			gap, out = d, pos.Sub(r.Pos)
		}
	}
	return gap, out.Normalize()
}

// Open reports whether nothing solid lies between two points.
func (s Solids) Open(from, to geom.Vec2) bool {
	const graze = 0.4 // m
	way, length := to.Sub(from).Normalize(), to.Dist(from)
	for gone := 0.0; gone < length; {
		gap, _ := s.Nearest(from.Add(way.Scale(gone)))
		if gap < graze {
			return false
		}
		gone += gap
	}
	return true
}

// Seconds converts a count of ticks.
func Seconds(c *foretick.Context, ticks foretick.Tick) float64 {
	return float64(float64(ticks) * c.Dt())
}
