package match

import (
	"math"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/internal/revision"
)

// ChooseSpawn returns where a player should start: the spawn point, of those
// open to their team, that is furthest from the nearest living pawn. Equals are
// chosen between at random. A game with no components.SpawnPoints gets a row
// along Y, 2 m apart, which is only as long as there are players. It belongs to Rules.
func ChooseSpawn(c *foretick.Context, p foretick.PlayerID) foretick.Transform {
	w := c.World()
	points, _ := ecs.Static[components.SpawnPoints](w)
	if len(points) == 0 {
		return foretick.Transform{Pos: geom.Vec3{Y: float64(2*placeInRow(c, p)) * c.Game().Scale()}}
	}
	// Past this, in metres, one point is as safe as another, which keeps the
	// choice from always being the map's far corner.
	const safe = 30
	team, first := components.TeamOf(w, p), c.Random("spawn", p).IntN(len(points))
	best, bestRoom := points[first], -1.0
	for i := range points {
		point := points[(first+i)%len(points)]
		if point.Team != 0 && team != 0 && point.Team != team {
			continue
		}
		if room := min(roomAround(w, point.Pos), safe*c.Game().Scale()); room > bestRoom {
			best, bestRoom = point, room
		}
	}
	return best.Transform
}

func roomAround(w *ecs.World, pos geom.Vec3) float64 {
	room := math.Inf(1)
	for q := livingPawns(w).Read(); q.Next(); {
		room = min(room, q.Get().Pos.Dist(pos))
	}
	return room
}

func livingPawns(w *ecs.World) ecs.Filter1[foretick.Transform] {
	return ecs.NewFilter1[foretick.Transform](w).With(ecs.Type[components.Pawn]()).Without(ecs.Type[components.Dead]())
}

// placeInRow is the player's rank among those in the match or, if another stands there, the
// first free place.
func placeInRow(c *foretick.Context, p foretick.PlayerID) int {
	if revision.Of(c.World()) < revision.CompactSpawnRow {
		return int(p) - 1
	}
	w, rank := c.World(), 0
	for q := ecs.NewFilter1[components.PlayerState](w).Read(); q.Next(); {
		if q.Get().Player < p {
			rank++
		}
	}
	taken := map[float64]bool{}
	for q := livingPawns(w).Read(); q.Next(); {
		at := q.Get().Pos.XY().Scale(1 / c.Game().Scale())
		place := math.Round(at.Y / 2)
		if c.OwnerOf(q.Entity()) != p && at.Dist(geom.Vec2{Y: 2 * place}) < 1 {
			taken[place] = true
		}
	}
	place := rank
	for next := 0; taken[float64(place)]; next++ {
		place = next
	}
	return place
}
