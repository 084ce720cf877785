package game

import (
	"math"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
)

// place starts a player just out of the others' sight. The furthest spot would
// be safer, but in a match of a few it makes for more walking than fighting.
func place(c *foretick.Context, p foretick.PlayerID) (best foretick.Transform) {
	if roaming(c) {
		return placeInCity(c, p)
	}
	const (
		ideal, variety = 19, 4 // m
		// A metre too near is this many times as bad as a metre too far.
		danger = 8
	)
	w, random, least := c.World(), c.Random("spawn", p), math.Inf(1)
	points, _ := ecs.Static[components.SpawnPoints](w)
	for _, point := range points {
		nearest := math.Inf(1)
		for q := living(w).Query(); q.Next(); {
			nearest = min(nearest, q.Get().Pos.Dist(point.Pos))
		}
		cost := random.Range(0, variety)
		if !math.IsInf(nearest, 1) {
			cost += max(nearest-ideal, float64(danger*(ideal-nearest)))
		}
		if cost < least {
			best, least = point.Transform, cost
		}
	}
	return best
}
