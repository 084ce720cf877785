package game

import (
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/systems/physics"
)

// padReach is how near, in metres, the middle of a car must come to that of a pad.
const padReach = 2.2

// A Pad refills the boost meter of a car that drives over it.
type Pad struct {
	// Big fills the meter, and takes longer to come back.
	Big     bool
	ReadyAt foretick.Tick `net:"snap"`
}

// Refilled is the event of a car taking the pad that is its source.
type Refilled struct {
	Car ecs.Entity
	Big bool
}

// Gives returns how much boost the pad gives, and how long it is then gone.
func (p Pad) Gives() (boost float64, gone time.Duration) {
	if p.Big {
		return FullBoost, 10 * time.Second
	}
	return 15, 4 * time.Second
}

// padPlaces has the pads of one half. The other half is the same, turned about the centre.
var padPlaces = [...]struct {
	x, y float64
	big  bool
}{
	{30, 17, true}, {30, -17, true}, {0, 19.5, true},
	{28, 0, false}, {17, 13, false}, {17, -13, false}, {11, 0, false}, {0, 11, false},
}

func installPads(g *foretick.Game) {
	foretick.Replicate[Pad](g)
	foretick.DeclareEvent[Refilled](g, foretick.EventOptions{Merge: 250 * time.Millisecond})
	g.AddSystem(foretick.Start, "lay-pads", layPads)
	g.AddSystem(foretick.Simulate, "pads", takePads, foretick.After(physics.StepSystem))
}

func layPads(c *foretick.Context) {
	for _, team := range Teams() {
		for _, place := range padPlaces {
			pad := c.Spawn(0)
			pos := geom.Vec2{X: place.x, Y: place.y}.Scale(Forward(team))
			ecs.Set(c.World(), pad, foretick.Transform{Pos: pos.WithZ(0)})
			ecs.Set(c.World(), pad, Pad{Big: place.big})
			// Boost moves a car, so whoever predicts the car must predict the pad too.
			ecs.Set(c.World(), pad, foretick.PredictedByViewers{})
		}
	}
}

// takePads does not depend on the order of the pads, since no car can reach two at once.
func takePads(c *foretick.Context) {
	w := c.World()
	var room [2 * TeamSize]taker
	takers := appendTakers(c, room[:0])
	for q := ecs.NewFilter2[Pad, foretick.Transform](w).Read(); q.Next(); {
		pad, at := q.Get()
		if c.Tick() < pad.ReadyAt {
			continue
		}
		winner := nearestTaker(takers, at.Pos.XY())
		if winner == 0 {
			continue
		}
		boost, gone := pad.Gives()
		car := ecs.Get[Car](w, winner)
		car.Boost = min(car.Boost+boost, FullBoost)
		ecs.Get[Pad](w, q.Entity()).ReadyAt = c.Tick() + c.Ticks(gone)
		foretick.Emit(c, q.Entity(), foretick.ToViewers(), Refilled{Car: winner, Big: pad.Big})
	}
}

// A taker is a car with room in its meter.
type taker struct {
	car    ecs.Entity
	driver foretick.PlayerID
	pos    geom.Vec2
}

func appendTakers(c *foretick.Context, takers []taker) []taker {
	for q := ecs.NewFilter2[Car, foretick.Transform](c.World()).Read(); q.Next(); {
		if car, at := q.Get(); car.Boost < FullBoost {
			takers = append(takers, taker{car: q.Entity(), driver: c.OwnerOf(q.Entity()), pos: at.Pos.XY()})
		}
	}
	return takers
}

// nearestTaker returns the nearest car within reach of a pad, or zero. Between equals the lower player wins.
func nearestTaker(takers []taker, pad geom.Vec2) ecs.Entity {
	var best taker
	least := padReach * padReach
	for _, t := range takers {
		gap := t.pos.Sub(pad).LenSq()
		winsTie := gap == least && t.driver < best.driver
		if gap < least || winsTie {
			best = t
			least = gap
		}
	}
	return best.car
}
