package combat_test

import (
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/systems/combat"
	"github.com/foretick/foretick/systems/internal/looptest"
)

// The weapons of the tests.
const (
	rifle combat.WeaponID = iota + 1
	pistol
	hose
	shotgun
	launcher
	stutter // a request on every second tick
)

type grenade struct{ Fuse foretick.Tick }

func weapons() []combat.Weapon {
	const interval = 100 * time.Millisecond
	return []combat.Weapon{
		{Name: "rifle", Automatic: true, Interval: interval, Magazine: 1000, Reload: time.Second, Damage: 10, HeadFactor: 3},
		{Name: "pistol", Protocol: combat.PerShot, Interval: interval, Magazine: 1000, Reload: time.Second, Damage: 10},
		{Name: "hose", Protocol: combat.StartStop, Automatic: true, Interval: interval, MaxBurst: time.Second, Damage: 10},
		{Name: "shotgun", Interval: interval, Draw: 200 * time.Millisecond, Damage: 5, Pellets: 8, Spread: 0.1, Range: 20},
		{Name: "launcher", Interval: interval, Launch: func(c *foretick.Context, shot combat.Shot) {
			e := c.Spawn(shot.Player)
			ecs.Set(c.World(), e, foretick.Transform{Pos: shot.Origin, Yaw: shot.Yaw})
			ecs.Set(c.World(), e, grenade{c.Tick() + 60})
		}},
		{Name: "stutter", Protocol: combat.PerShot, Automatic: true, Interval: time.Second / 30, Magazine: 1000, Damage: 1},
	}
}

// A setup is a firing range: player 1 stands at the origin, and each further
// player 10 m further along X.
type setup struct {
	weapon combat.WeaponID
	health float64 // zero is more than any test takes
	config combat.Config
	teams  int
	extra  func(*foretick.Game)
}

func (s setup) game() *foretick.Game {
	g := foretick.NewGame("range")
	foretick.Replicate[grenade](g)
	if s.health == 0 {
		s.health = 1e6
	}
	players.Install(g, players.Config{
		Teams: s.teams,
		Place: func(_ *foretick.Context, p foretick.PlayerID) foretick.Transform {
			return foretick.Transform{Pos: geom.Vec3{X: 10 * float64(p-1)}}
		},
		OnSpawn: func(c *foretick.Context, _ foretick.PlayerID, pawn ecs.Entity) {
			combat.Arm(c, pawn, combat.Slot{Weapon: s.weapon, Loaded: 1000, Reserve: 5}, combat.Slot{Weapon: shotgun})
			ecs.Set(c.World(), pawn, combat.HumanHitbox())
			ecs.Set(c.World(), pawn, components.Health{Current: s.health, Max: s.health})
		},
	})
	s.config.Weapons = weapons()
	combat.Install(g, s.config)
	g.AddSystem(foretick.Simulate, "grenades", func(c *foretick.Context) {
		for q := ecs.NewFilter2[foretick.Transform, grenade](c.World()).Query(); q.Next(); {
			at, nade := q.Get()
			if at.Pos = at.Pos.Add(geom.Direction(at.Yaw, 0).Scale(0.125)); c.Tick() >= nade.Fuse {
				c.World().Despawn(q.Entity())
			}
		}
	})
	if s.extra != nil {
		s.extra(g)
	}
	return g
}

// start joins two players, and waits until their aim is steady.
func (s setup) start() *looptest.Loop {
	l := looptest.New(s.game())
	l.Join(1, 2)
	l.Step(30)
	return l
}

func pawnsOwn[T any](w *ecs.World, p foretick.PlayerID) *T {
	return ecs.Get[T](w, players.PawnOf(w, p))
}

func shooter(w *ecs.World, p foretick.PlayerID) *combat.Shooter {
	return pawnsOwn[combat.Shooter](w, p)
}

func damageTo(w *ecs.World, p foretick.PlayerID) float64 {
	h := pawnsOwn[components.Health](w, p)
	return h.Max - h.Current
}

func spent(w *ecs.World, p foretick.PlayerID) int { return 1000 - int(shooter(w, p).Slots[0].Loaded) }

func streamOf(w *ecs.World, epoch uint32) (found combat.Stream) {
	for q := ecs.NewFilter1[combat.Stream](w).Query(); q.Next(); {
		if q.Get().Epoch == epoch {
			found = *q.Get()
		}
	}
	return found
}

func spawnerOf(c *foretick.Context) *players.Spawner { return players.SpawnerOf(c.Game()) }

func addDummy(c *foretick.Context, pos geom.Vec3) ecs.Entity {
	e := c.Spawn(0)
	ecs.Set(c.World(), e, foretick.Transform{Pos: pos})
	ecs.Set(c.World(), e, combat.HumanHitbox())
	ecs.Set(c.World(), e, components.Health{Current: 100, Max: 100})
	return e
}

// addDoor shuts a door between players 1 and 2.
func addDoor(c *foretick.Context) ecs.Entity {
	e := c.Spawn(0)
	ecs.Set(c.World(), e, foretick.Transform{Pos: geom.Vec3{X: 5}})
	ecs.Set(c.World(), e, components.Obstacle{Box: geom.Box{Min: geom.Vec3{X: -0.125, Y: -1}, Max: geom.Vec3{X: 0.125, Y: 1, Z: 3}}})
	return e
}

func press(buttons components.Buttons) players.MoveInput { return players.MoveInput{Buttons: buttons} }

// tap presses buttons for one tick, and lets go for another.
func tap(l *looptest.Loop, p foretick.PlayerID, buttons components.Buttons) {
	looptest.Hold(l, p, press(buttons), 0)
	l.Step(1)
	looptest.Hold(l, p, press(0), 0)
	l.Step(1)
}

func nextRequest(l *looptest.Loop, p foretick.PlayerID) combat.ShotRequest {
	key := shooter(l.World(), p).Last
	key.Seq++
	return combat.ShotRequest{Key: key, Tick: l.Tick() + 1}
}

// ask returns Pending if the request was refused with an error.
func ask(l *looptest.Loop, p foretick.PlayerID, r combat.ShotRequest, viewLag float64) combat.Outcome {
	looptest.Queue(l, p, r, viewLag)
	l.Step(1)
	reply, _ := looptest.Result[combat.ShotReply](l, 0)
	return reply.Outcome
}
