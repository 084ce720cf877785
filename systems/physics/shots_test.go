package physics_test

import (
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/systems/combat"
	"github.com/foretick/foretick/systems/physics"
	"github.com/foretick/foretick/systems/projectiles"
)

const bolt projectiles.ID = 1

var crateBox = geom.Box{Min: geom.Vec3{X: -0.5, Y: -0.5}, Max: geom.Vec3{X: 0.5, Y: 0.5, Z: 1}}

// impacts is what a machine has played.
type impacts struct{ hit, blocked, spent int }

// gallery has walkers who shoot a bolt east for each press of Fire. It gives what it hits a blow.
func gallery() *foretick.Game {
	g := foretick.NewGame("gallery")
	players.Install(g, players.Config{Place: func(_ *foretick.Context, p foretick.PlayerID) foretick.Transform { return place(0, -20*float64(p-1)) }})
	physics.Install(g, fromAbove)
	projectiles.Install(g, projectiles.Config{
		Kinds: map[projectiles.ID]projectiles.Kind{bolt: {Name: "bolt", Speed: 40, Range: 20, Hits: combat.Enemies, Rewind: true}},
		OnHit: func(c *foretick.Context, _, target ecs.Entity) {
			at, _ := ecs.Read[foretick.Transform](c.World(), target)
			physics.ApplyImpulse(c, target, xy(10, 0), at.Pos.XY())
		},
	})
	g.AddSystem(foretick.Simulate, "shoot", func(c *foretick.Context) {
		for q := ecs.NewFilter2[foretick.Transform, components.Intent](c.World()).Read(); q.Next(); {
			if at, in := q.Get(); in.Pressed.Has(components.Fire) {
				projectiles.Launch(c, projectiles.Shot{Kind: bolt, Source: q.Entity(), From: at.Pos.XY().WithZ(0.5)})
			}
		}
	}, foretick.After(players.IntentSystem))
	foretick.OnEvent(g, func(c *foretick.Context, e foretick.Event[projectiles.Impact]) {
		switch heard := ecs.Local[impacts](c.World()); {
		case !e.Value.Missed:
			heard.hit++
		case e.Value.Pos.X < 15:
			heard.blocked++
		default:
			heard.spent++
		}
	})
	return g
}

func shootEvery(client *nettest.Client, first foretick.Tick, ticks, shots int) {
	nettest.Script(client, func(c *foretick.Context, _ foretick.PlayerID) (in players.MoveInput) {
		if since := int(c.Tick() - first); since >= 0 && since < shots*ticks && since%ticks < 2 {
			in.Buttons = components.Fire
		}
		return in
	})
}

func TestAProjectileKnocksBackABodyThatHasAHitbox(t *testing.T) {
	nettest.EveryModel(t, gallery, nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		shooter, watcher := m.Join(lossy), m.Join(lossy)
		m.Ready()
		var box ecs.Entity
		m.InRules(func(c *foretick.Context) {
			box = putShared(c, physics.Body{Shape: physics.Box(1, 1), Mass: 5, Damping: 4}, place(6, 0))
			ecs.Set(c.World(), box, components.BoxHitbox{Box: crateBox})
		})
		m.Run(2 * time.Second)
		shootEvery(shooter, m.Tick()+30, 30, 6)
		m.Run(6 * time.Second)
		m.RequireConverged()
		for _, c := range []*nettest.Client{shooter, watcher} {
			at, _ := ecs.Read[foretick.Transform](c.World(), box)
			// Each blow gives it 2 m/s, which its damping takes half a metre to stop.
			if heard := *ecs.Local[impacts](c.World()); heard != (impacts{hit: 6}) || at.Pos.X < 8.7 || at.Pos.X > 9.1 {
				t.Errorf("player %d heard %+v, and has the crate at %v", c.Player(), heard, at.Pos)
			}
		}
	})
}

func TestABodyThatIsAnObstacleIsCoverWhereItsShooterHasIt(t *testing.T) {
	nettest.EveryModel(t, gallery, nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		shooter := m.Join(steady)
		m.Join(lossy)
		m.Ready()
		m.InRules(func(c *foretick.Context) {
			box := putShared(c, crate(), place(6, -5))
			ecs.Set(c.World(), box, physics.Velocity{Linear: xy(0, 1.5)})
			ecs.Set(c.World(), box, components.Obstacle{Box: crateBox})
		})
		m.Run(1500 * time.Millisecond)
		before := shooter.Report().Corrections
		shootEvery(shooter, m.Tick()+30, 4, 40)
		m.Run(5 * time.Second)
		m.RequireConverged()
		// The crate takes 40 ticks to cross the line of fire.
		heard, r := *ecs.Local[impacts](shooter.World()), shooter.Report()
		if heard != (impacts{blocked: 10, spent: 30}) || m.Model() == foretick.Server && r.Corrections != before {
			t.Errorf("it heard %+v, with %d corrections: %v", heard, r.Corrections-before, shooter.Mispredictions())
		}
	})
}
