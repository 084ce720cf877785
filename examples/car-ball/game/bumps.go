package game

import (
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/systems/physics"
)

// BumpSpeed is how fast, in metres a second, two cars must close for one to bump the other.
const BumpSpeed = 9.0

const (
	// bumpShove is the share of the closing speed that the victim gets, on top of the collision's own.
	bumpShove = 0.3
	bumpSkid  = 500 * time.Millisecond
	// noseCone is the cosine of the widest angle from its heading at which a car strikes with its nose.
	noseCone = 0.7
)

func installBumps(g *foretick.Game) {
	g.AddSystem(foretick.Simulate, "bump", bumpCars, foretick.After(physics.StepSystem))
}

// bumpCars has a car that is rammed fly off and lose its grip. Head on, both do.
func bumpCars(c *foretick.Context) {
	w := c.World()
	for _, contact := range physics.Began(c) {
		betweenCars := ecs.Has[Car](w, contact.A) && ecs.Has[Car](w, contact.B)
		if betweenCars && contact.Speed >= BumpSpeed {
			ram(c, contact.A, contact.B, contact.Normal, contact.Speed)
			ram(c, contact.B, contact.A, contact.Normal.Scale(-1), contact.Speed)
		}
	}
}

// ram bumps the victim, which lies along normal, if the other struck it nose first.
func ram(c *foretick.Context, rammer, victim ecs.Entity, normal geom.Vec2, speed float64) {
	w := c.World()
	at, _ := ecs.Read[foretick.Transform](w, rammer)
	if heading(at.Yaw).Dot(normal) < noseCone {
		return
	}
	ecs.Get[Car](w, rammer).Bumps++
	ecs.Get[Car](w, victim).GripsAt = c.Tick() + c.Ticks(bumpSkid)
	middle, _ := ecs.Read[foretick.Transform](w, victim)
	physics.ApplyImpulse(c, victim, normal.Scale(bumpShove*carMass*speed), middle.Pos.XY())
}
