package game_test

import (
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/examples/urban-dm/game"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/presets"
	"github.com/foretick/foretick/systems/combat"
)

func TestACarIsPredictedByWhoeverDrivesIt(t *testing.T) {
	nettest.Run(t, game.New, town(20), func(t *testing.T, m *nettest.Match) {
		both := start(m, far, avenue, avenue.Add(geom.Vec3{X: -20}))
		car := park(m)
		for i, driver := range both {
			w, other := m.Authority(), both[1-i]
			from := ecs.Get[foretick.Transform](w, car).Pos
			m.InRules(func(c *foretick.Context) {
				pawnOf[foretick.Transform](c.World(), driver).Teleport(from.Add(geom.Vec3{Y: 2}))
			})
			body := players.PawnOf(w, driver.Player())
			tap(m, driver, components.Use)
			if !ecs.Has[foretick.Predicted](driver.World(), car) || ecs.Has[foretick.Predicted](other.World(), car) || other.World().Alive(body) {
				t.Fatalf("driver %d: want the car predicted by them alone, and their body out of sight", i)
			}
			before, fuel := driver.Report(), ecs.Get[presets.Vehicle](w, car).Fuel
			nettest.Script(driver, func(c *foretick.Context, _ foretick.PlayerID) game.Input {
				in := press(components.Sprint)
				in.Walker.Move = geom.Vec2{X: 1, Y: 0.05 * geom.Sin(float64(c.Tick())/10)}
				return in
			})
			m.Run(4 * time.Second)
			if lead := ecs.Get[foretick.Transform](driver.World(), car).Pos.X - ecs.Get[foretick.Transform](w, car).Pos.X; lead < 1 {
				t.Errorf("driver %d has the car %.1f m ahead of the server; want it predicted", i, lead)
			}
			nettest.Hold(driver, press(components.Jump))
			m.Run(2 * time.Second)
			after, driven := driver.Report(), ecs.Get[foretick.Transform](w, car).Pos.Dist(from)
			corrections, compared := after.Corrections-before.Corrections, after.SnapshotsCompared-before.SnapshotsCompared
			t.Logf("driver %d: %.0f m, %d corrections in %d snapshots", i, driven, corrections, compared)
			if corrections != 0 || compared < 150 || driven < 80 || ecs.Get[presets.Vehicle](driver.World(), car).Fuel > fuel-1 {
				t.Errorf("want a long drive that burns fuel, with no corrections: %v", driver.Mispredictions())
			}
			tap(m, driver, components.Use)
			if players.PawnOf(driver.World(), driver.Player()) != body || !ecs.Has[foretick.InEncounter](w, car) || !other.World().Alive(body) {
				t.Errorf("driver %d: want them back in their body, and the car still in an encounter", i)
			}
		}
		if m.Run(11 * time.Second); ecs.Has[foretick.InEncounter](m.Authority(), car) {
			t.Error("the encounter never ends")
		}
		m.RequireConverged()
	})
}

func TestACarStopsAtAWallAndADriverOutlivesItsWreck(t *testing.T) {
	nettest.Run(t, game.New, town(20), func(t *testing.T, m *nettest.Match) {
		driver := start(m, far, avenue)[0]
		car, w := park(m), m.Authority()
		tap(m, driver, components.Use)
		nettest.Hold(driver, game.Input{Walker: players.MoveInput{Move: geom.Vec2{X: 1, Y: -1}}})
		m.Run(3 * time.Second)
		if v, at := ecs.Get[presets.Vehicle](w, car), ecs.Get[foretick.Transform](w, car).Pos; v.Health == v.MaxHealth || at.Y < avenue.Y-5 {
			t.Errorf("the car is at %v with health %v; want it dented, and outside the building", at, v.Health)
		}
		m.InRules(func(c *foretick.Context) { combat.Damage(c, combat.Blow{Target: car, Amount: 200}) })
		if m.Run(3 * time.Second); pawnOf[components.Health](driver.World(), driver) == nil || !ecs.Has[components.Dead](w, car) {
			t.Error("want the driver back on foot, and the wreck left")
		}
	})
}
