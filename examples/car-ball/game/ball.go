package game

import (
	"math"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/systems/physics"
)

// BallRadius is in metres.
const BallRadius = 1.0

const (
	ballMass    = 30.0 // kg
	ballBounce  = 0.65 // the share of its speed with which it rebounds
	ballDamping = 0.55 // the share of its speed that it loses in a second
	// ballTopSpeed, in metres a second, tames a ball that is pinched between two cars.
	ballTopSpeed = 38.0
	// netDamping is ballDamping for a ball in the net, which should not bounce back out.
	netDamping = 9.0
)

// Ball is the tag on the one ball.
type Ball struct{}

func installBall(g *foretick.Game) {
	foretick.Replicate[Ball](g)
	g.AddSystem(foretick.Start, "spawn-ball", spawnBall)
	g.AddSystem(foretick.Simulate, "slow-ball", slowBall, foretick.After(physics.StepSystem))
	g.AddSystem(foretick.Simulate, "count-touches", countTouches, foretick.After(physics.StepSystem))
}

// BallOf returns the ball, or zero on a client that has yet to be sent it.
func BallOf(w *ecs.World) (ball ecs.Entity) {
	for q := ecs.NewFilter1[foretick.Transform](w).With(ecs.Type[Ball]()).WithUnpredicted().Read(); q.Next(); {
		ball = q.Entity()
	}
	return ball
}

// Toucher returns the car that a contact has touching the ball, if it is such a contact.
func Toucher(w *ecs.World, contact physics.Contact) (car ecs.Entity, ok bool) {
	contact, ok = contact.Of(BallOf(w))
	return contact.B, ok && ecs.Has[Car](w, contact.B)
}

func spawnBall(c *foretick.Context) {
	ball := spawnBody(c, physics.Body{
		Shape:       physics.Circle(BallRadius),
		Mass:        ballMass,
		Restitution: ballBounce,
		Damping:     ballDamping,
		Layer:       ballLayer,
	}, geom.Vec2{})
	ecs.Set(c.World(), ball, Ball{})
	ecs.Set(c.World(), ball, physics.ContactEvents{LeastSpeed: 1.5})
	ecs.Set(c.World(), ball, foretick.PredictedByViewers{})
}

func slowBall(c *foretick.Context) {
	for q := ecs.NewFilter2[foretick.Transform, physics.Velocity](c.World()).With(ecs.Type[Ball]()).Query(); q.Next(); {
		at, vel := q.Get()
		vel.Linear = vel.Linear.ClampLen(ballTopSpeed)
		if math.Abs(at.Pos.X) > HalfLength+BallRadius {
			vel.Linear = vel.Linear.Lerp(geom.Vec2{}, min(1, netDamping*c.Dt()))
		}
	}
}

func countTouches(c *foretick.Context) {
	for _, contact := range physics.Began(c) {
		if car, ok := Toucher(c.World(), contact); ok {
			ecs.Get[Car](c.World(), car).Touches++
		}
	}
}
