package game

import (
	"math"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/systems/match"
)

// place faces duellists across the arena, lines raiders up abreast, and finds room in a melee.
func place(c *foretick.Context, p foretick.PlayerID) foretick.Transform {
	w, seat := c.World(), 0
	controller := ecs.Get[players.Controller](w, players.ControllerOf(w, p))
	if controller != nil {
		seat = int(controller.Seat)
	}
	if c.Mode() == Melee {
		berth := chooseBerth(c, p, seat)
		return foretick.Transform{Pos: berth.WithZ(0), Yaw: berth.Scale(-1).Angle()}
	}
	turn := float64([...]float64{4, 0, 2, 6, 1, 5, 3, 7}[seat%8] * (math.Pi / 4))
	if c.Mode() == Raid {
		turn = math.Pi + float64(float64((seat+1)/2*(seat%2*2-1))*0.12)
	}
	return foretick.Transform{Pos: Heading(turn).Scale(ArenaOf(w).Radius - berthInset).WithZ(0), Yaw: geom.WrapAngle(turn + math.Pi)}
}

// spiralBerths spreads a melee's starting places evenly over a disc, as a sunflower does its seeds.
// They outnumber the seats and lie over 30 m apart, so some berth is always 15 m clear of every ship.
func spiralBerths(radius float64) []geom.Vec2 {
	const count, goldenAngle = 72, 2.399963229728653
	berths := make([]geom.Vec2, count)
	for i := range berths {
		out := float64(radius * math.Sqrt((float64(i)+0.5)/count))
		berths[i] = Heading(float64(float64(i) * goldenAngle)).Scale(out)
	}
	return berths
}

// chooseBerth draws a berth that is clear of other ships and yet near a fight, so that
// even two players find each other. Failing that, it takes the one with the most room.
func chooseBerth(c *foretick.Context, p foretick.PlayerID, seat int) geom.Vec2 {
	const safe, lonely = 45, 90 // m to the nearest ship
	berths := ArenaOf(c.World()).berths
	// A round begins by seat. If each of 32 places followed from where the others were, one wrong guess would move many.
	state := match.State(c.World())
	if state.Phase == components.Playing && c.Tick()+c.Ticks(meleeRound) <= state.EndsAt+1 {
		return berths[(2*seat+int(state.Round))%len(berths)]
	}
	first := c.Random("berth", p).IntN(len(berths))
	best, most := berths[first], 0.0
	for i := range berths {
		berth := berths[(first+i)%len(berths)]
		room := roomAround(c.World(), berth)
		if room >= safe && room <= lonely {
			return berth
		}
		if room > most {
			best, most = berth, room
		}
	}
	return best
}

// roomAround is the distance to the nearest ship or wreck.
func roomAround(w *ecs.World, pos geom.Vec2) float64 {
	squared := math.Inf(1)
	for q := ecs.NewFilter1[foretick.Transform](w).With(ecs.Type[Drive]()).Read(); q.Next(); {
		squared = min(squared, q.Get().Pos.XY().Sub(pos).LenSq())
	}
	return math.Sqrt(squared)
}
