package game

import (
	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/systems/physics"
)

// kickoffSpots are Blue's. Orange's are the same, turned about the centre.
var kickoffSpots = [TeamSize]geom.Vec2{{X: -18, Y: -9}, {X: -23, Y: 7}, {X: -33, Y: 0}}

func installKickoff(g *foretick.Game) {
	foretick.ReplicateResource[Schedule](g)
	g.AddSystem(foretick.Simulate, "line-up", lineUp, foretick.Before(driveSystem))
}

// lineUp puts everything on its spot on every tick of a countdown, so that the
// line-up is right whoever joins or leaves meanwhile.
func lineUp(c *foretick.Context) {
	w := c.World()
	if !ScheduleOf(w).Holds(c.Tick()) {
		return
	}
	for q := ecs.NewFilter3[Car, foretick.Transform, physics.Velocity](w).Query(); q.Next(); {
		car, at, vel := q.Get()
		// A client that is still loading may have a car before its driver's team.
		if driver := c.OwnerOf(q.Entity()); c.TeamOfPlayer(driver) != 0 {
			hold(at, vel, kickoffSpot(c, driver))
		}
		*car = Car{Boost: kickoffBoost, Touches: car.Touches, Bumps: car.Bumps}
	}
	for q := ecs.NewFilter2[foretick.Transform, physics.Velocity](w).With(ecs.Type[Ball]()).Query(); q.Next(); {
		at, vel := q.Get()
		hold(at, vel, foretick.Transform{})
	}
	for q := ecs.NewFilter1[Pad](w).Query(); q.Next(); {
		q.Get().ReadyAt = 0
	}
}

func hold(at *foretick.Transform, vel *physics.Velocity, spot foretick.Transform) {
	if at.Pos != spot.Pos {
		at.Teleport(spot.Pos)
	}
	at.Yaw = spot.Yaw
	*vel = physics.Velocity{}
}

func kickoffSpot(c *foretick.Context, p foretick.PlayerID) foretick.Transform {
	turn := rankInTeam(c, p) + int(ScheduleOf(c.World()).Kickoffs)
	return facingCentre(kickoffSpots[turn%TeamSize].Scale(Forward(c.TeamOfPlayer(p))))
}

func facingCentre(pos geom.Vec2) foretick.Transform {
	return foretick.Transform{Pos: pos.WithZ(0), Yaw: pos.Scale(-1).Angle()}
}

// placeCar starts a car on its spot for a kick-off. One that joins during play starts
// at its own end, in the first place that is clear.
func placeCar(c *foretick.Context, p foretick.PlayerID) foretick.Transform {
	const places, spacing = 8, 4.5 // a row of them, so many metres apart
	spot := kickoffSpot(c, p)
	if ScheduleOf(c.World()).Holds(c.Tick()) {
		return spot
	}
	space := physics.Gather(c)
	for i := range places {
		across := float64(spacing*float64(i)) - spacing*(places-1)/2
		pos := geom.Vec2{X: -31, Y: across}.Scale(Forward(c.TeamOfPlayer(p)))
		if len(space.Overlap(physics.Circle(CarLength/2+0.3), pos, 0, physics.Filter{}, nil)) == 0 {
			return facingCentre(pos)
		}
	}
	return spot
}
