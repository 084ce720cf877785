package game_test

import (
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/examples/urban-dm/game"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/level"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/presets"
	"github.com/foretick/foretick/systems/combat"
)

func town(citizens uint16) nettest.Config {
	return nettest.Config{Seed: 1, Mode: game.Roam, Settings: foretick.WithSettings(game.Settings{Citizens: citizens})}
}

// avenue is the middle of a road of the city, which runs along X.
var avenue = geom.Vec3{X: 300, Y: 316}

func controllerOf[T any](w *ecs.World, c *nettest.Client) *T {
	return ecs.Get[T](w, players.ControllerOf(w, c.Player()))
}

// oldest returns the first T that was made.
func oldest[T any](w *ecs.World, without ...ecs.Comp) (e ecs.Entity) {
	for q := ecs.NewFilter1[T](w).Without(without...).Query(); q.Next(); {
		if e == 0 || q.Entity() < e {
			e = q.Entity()
		}
	}
	return e
}

func tap(m *nettest.Match, c *nettest.Client, buttons components.Buttons) {
	nettest.Hold(c, press(buttons))
	m.Run(100 * time.Millisecond)
	nettest.Hold(c, press(0))
	m.Run(500 * time.Millisecond)
}

// park puts a car that is not traffic on the avenue.
func park(m *nettest.Match) ecs.Entity {
	car := oldest[game.Car](m.Authority(), ecs.Type[foretick.OnSchedule]())
	m.InRules(func(c *foretick.Context) {
		at := ecs.Get[foretick.Transform](c.World(), car)
		at.Teleport(avenue)
		at.Yaw = 0
	})
	return car
}

// outing has one bot among citizens, one in a car, and two at odds.
func outing(t *testing.T, m *nettest.Match) {
	downtown := geom.Vec3{X: 530, Y: 538}
	all := start(m, lossy, avenue.Add(geom.Vec3{Y: 2}), downtown, downtown.Add(geom.Vec3{X: 8}))
	car := park(m)
	tap(m, all[0], components.Use)
	m.InRules(func(c *foretick.Context) {
		combat.Damage(c, combat.Blow{Target: oldest[game.Citizen](c.World()), Attacker: all[1].Player(), Amount: 100})
	})
	for _, c := range all {
		c.Bot(foretick.Fight)
	}
	m.Run(4 * time.Second)
	w := m.Authority()
	if driven := ecs.Get[foretick.Transform](w, car).Pos.Dist(avenue); driven < 10 || all[1].Report().Hits == 0 || controllerOf[presets.Honor](w, all[1]).Honor >= 0 {
		t.Errorf("the car went %.1f m and %d shots hit; want a drive, a fight and a crime", driven, all[1].Report().Hits)
	}
	m.RequireConverged()
}

func TestRoamRunsUnderEveryModel(t *testing.T) {
	long(t)
	nettest.EveryModel(t, game.New, town(100), outing)
}

func TestRoamSurvivesARewindOnEveryTick(t *testing.T) {
	nettest.SyncTest(t, game.New, town(100), outing)
}

func TestRoamDoesNotDependOnEntityOrder(t *testing.T) {
	nettest.OrderTest(t, game.New, town(100), outing)
}

func TestCitizensKeepToThePavementsAndTheirSchedules(t *testing.T) {
	long(t)
	c := town(100)
	c.Model = foretick.Offline
	nettest.Run(t, game.New, c, func(t *testing.T, m *nettest.Match) {
		start(m, far, avenue)
		w, before := m.Authority(), map[ecs.Entity]geom.Vec3{}
		least, rested := 100, map[ecs.Entity]bool{}
		for range 240 {
			m.Run(time.Second)
			walking := 0
			for q := ecs.NewFilter1[foretick.Transform](w).With(ecs.Type[game.Citizen](), ecs.Type[foretick.OnSchedule]()).Query(); q.Next(); {
				pos := q.Get().Pos.Add(geom.Vec3{Z: 0.5})
				was, seen := before[q.Entity()]
				if before[q.Entity()] = pos; pos == was {
					rested[q.Entity()] = true
					continue
				}
				// It may have turned a corner, one way round or the other.
				alongX, alongY := geom.Vec3{X: pos.X, Y: was.Y, Z: pos.Z}, geom.Vec3{X: was.X, Y: pos.Y, Z: pos.Z}
				if seen && blocked(w, was, alongX, pos) && blocked(w, was, alongY, pos) {
					t.Fatalf("a citizen walked through a wall, from %v to %v", was, pos)
				}
				walking++
			}
			least = min(least, walking)
		}
		if t.Logf("at least %d of 100 walked; %d rested", least, len(rested)); least < 50 || len(rested) < 90 {
			t.Error("want half walking at all times, and nearly all to have arrived somewhere")
		}
	})
}

func TestShootingACitizenCostsHonorAndRaisesTheWantedLevel(t *testing.T) {
	nettest.Run(t, game.New, town(1), func(t *testing.T, m *nettest.Match) {
		both := start(m, far, avenue, avenue)
		shooter, bystander, citizen := both[0], both[1], oldest[game.Citizen](m.Authority())
		m.InRules(func(c *foretick.Context) {
			at := *ecs.Get[foretick.Transform](c.World(), citizen)
			pawnOf[foretick.Transform](c.World(), shooter).Teleport(at.Pos.Sub(geom.Direction(at.Yaw, 0)))
		})
		m.Run(time.Second)
		nettest.Script(shooter, func(c *foretick.Context, p foretick.PlayerID) game.Input {
			in, pawn := press(components.Fire), players.LocalPawn(c, p)
			seen, _ := foretick.Drawn[foretick.Transform](c, citizen)
			in.Walker.Yaw = seen.Pos.Sub(ecs.Get[foretick.Transform](c.World(), pawn).Pos).XY().Angle()
			return in
		})
		m.RunUntil(time.Second, func() bool { return ecs.Get[game.Citizen](shooter.World(), citizen).Fleeing })
		if ecs.Has[foretick.OnSchedule](m.Authority(), citizen) {
			t.Error("a citizen who flees is still on its schedule")
		}
		m.RunUntil(2*time.Second, func() bool { return ecs.Has[components.Dead](shooter.World(), citizen) })
		tap(m, shooter, 0)
		got := *controllerOf[presets.Honor](shooter.World(), shooter)
		if got.Honor > -8 || got.WantedLevel != 2 || *controllerOf[presets.Honor](bystander.World(), bystander) != presets.NewHonor() {
			t.Errorf("the killer has %+v; want Honor of -8 or less, two stars, and the bystander blameless", got)
		}
		m.Run(30 * time.Second)
		if later := controllerOf[presets.Honor](shooter.World(), shooter); later.WantedLevel != 0 || later.Honor != got.Honor || ecs.Has[components.Dead](m.Authority(), citizen) {
			t.Errorf("later they have %+v; want no stars, the same Honor, and a new citizen", later)
		}
	})
}

func blocked(w *ecs.World, from, corner, to geom.Vec3) bool {
	_, first := level.Of(w).Ray(from, corner.Sub(from))
	_, second := level.Of(w).Ray(corner, to.Sub(corner))
	return first || second
}
