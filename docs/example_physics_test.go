package docs_test

import (
	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/systems/clocks"
	"github.com/foretick/foretick/systems/physics"
)

func Example_rigidBody() {
	physics.Install(g, physics.Config{}) // seen from above; from the side, give it a Gravity along Y

	// In Start or Rules:
	ball := c.Spawn(0)
	body := physics.Body{Shape: physics.Circle(0.5), Mass: 2, Restitution: 0.6, Damping: 0.5}
	if err := physics.Add(c, ball, body, foretick.Transform{Pos: geom.Vec3{X: 5, Y: 5}}); err != nil {
		c.Warn(err)
	}
	ecs.Set(c.World(), ball, foretick.PredictedByViewers{})
}

func Example_driveABody() {
	g.AddSystem(foretick.Simulate, "thrust", func(c *foretick.Context) {
		for q := ecs.NewFilter2[physics.Velocity, components.Intent](c.World()).Query(); q.Next(); {
			vel, intent := q.Get()
			vel.Linear = vel.Linear.Add(intent.Move.Scale(20 * c.Dt()))
		}
	}, foretick.After(players.IntentSystem), foretick.Before(physics.StepSystem), foretick.If(clocks.Motion.Running))
}

func Example_contacts() {
	var ball ecs.Entity
	type Goal struct{}
	score := func(*foretick.Context, ecs.Entity) {}
	playThud := func(geom.Vec2, float64) {}

	// In Rules:
	for _, contact := range physics.Began(c) {
		if contact, ours := contact.Of(ball); ours && ecs.Has[Goal](c.World(), contact.B) {
			score(c, contact.B)
		}
	}

	ecs.Set(c.World(), ball, physics.ContactEvents{LeastSpeed: 2}) // once, beside physics.Add

	foretick.OnEvent(g, func(c *foretick.Context, e foretick.Event[physics.BeginEvent]) {
		playThud(e.Value.Point, e.Value.Speed)
	})
}

func Example_joint() {
	var wheel, chassis ecs.Entity
	slot, err := physics.Join(c, wheel, physics.Joint{Kind: physics.Revolute, To: chassis})
	if err != nil {
		c.Warn(err)
	}

	// Later, in any system:
	ecs.Get[physics.Joints](c.World(), wheel).At(slot).Motor = physics.Motor{Speed: 20, MaxForce: 400}
}

func Example_wheels() {
	var chassis ecs.Entity
	var player foretick.PlayerID

	// In players.Config.OnSpawn, where the pawn is the chassis:
	ecs.Set(c.World(), chassis, foretick.PredictedByViewers{Radius: 30})

	wheel := c.Spawn(player)
	ecs.Set(c.World(), wheel, ecs.ChildOf{Parent: chassis})  // it is despawned with the chassis
	ecs.Set(c.World(), wheel, foretick.PredictedByViewers{}) // and predicted whenever that is
}

func Example_physicsQuery() {
	var me ecs.Entity
	var from, aim geom.Vec2
	space := physics.Gather(c)
	if hit, ok := space.Ray(from, aim.Scale(30), physics.Filter{Except: me}); ok {
		physics.ApplyImpulse(c, hit.Entity, aim.Scale(50), hit.Point)
	}
}
