package players_test

import (
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/rng"
)

const ms = time.Millisecond

var (
	far  = nettest.Link{RTT: 150 * ms}
	east = players.MoveInput{Move: geom.Vec2{X: 1}}
	west = players.MoveInput{Move: geom.Vec2{X: -1}}
)

// A car is a body with a motion system of its own.
type car struct {
	Speed float64 `net:"step=1/256,owner"`
}

// newGame is a yard of walls, steps and cover on an endless floor.
func newGame(c players.Config, extras ...func(*foretick.Game)) func() *foretick.Game {
	return func() *foretick.Game {
		g := foretick.NewGame("yard")
		players.Install(g, c)
		foretick.Replicate[car](g)
		g.AddSystem(foretick.Simulate, "drive", func(c *foretick.Context) {
			for q := ecs.NewFilter3[foretick.Transform, car, components.Intent](c.World()).Query(); q.Next(); {
				at, car, in := q.Get()
				car.Speed += float64((float64(10*in.Move.X) - car.Speed) / 32)
				at.Pos.X += float64(car.Speed * c.Dt())
			}
		}, foretick.After(players.IntentSystem))
		for _, extra := range extras {
			extra(g)
		}
		return g
	}
}

// withClutter rings the start with walls, and fills the ring with things to climb.
func withClutter(g *foretick.Game) {
	g.AddSystem(foretick.Start, "clutter", func(c *foretick.Context) {
		for i := range 24 {
			e, out := c.Spawn(0), geom.Direction(float64(i)*0.5236, 0)
			distance, size := 14.0, geom.Vec3{X: 1, Y: 4.5, Z: 4}
			if i >= 12 {
				distance, size = 8, geom.Vec3{X: 1, Y: 1, Z: 0.25 * float64(1+i%4)}
			}
			ecs.Set(c.World(), e, foretick.Transform{Pos: out.Scale(distance), Yaw: out.XY().Angle()})
			ecs.Set(c.World(), e, components.Obstacle{Box: geom.Box{Min: geom.Vec3{X: -size.X, Y: -size.Y}, Max: size}})
		}
	})
}

// wander turns a little on every tick, and changes its buttons now and then.
func wander(seed uint64) foretick.Controls {
	random, in := rng.New(seed), players.MoveIntent{}
	return players.Control(func(*foretick.Context, foretick.PlayerID) players.MoveIntent {
		in.Yaw += random.Range(-0.1, 0.13)
		in.Pitch, in.Move = random.Range(-1, 1), geom.Direction(in.Yaw, 0).XY().Scale(random.Range(0.6, 1))
		if random.Chance(0.05) {
			in.Buttons = components.Buttons(random.IntN(8))
		}
		return in
	})
}

func pawnPos(w *ecs.World, p foretick.PlayerID) geom.Vec3 {
	return ecs.Get[foretick.Transform](w, players.PawnOf(w, p)).Pos
}

func spawnerOf(c *foretick.Context) *players.Spawner { return players.SpawnerOf(c.Game()) }

func addCar(m *nettest.Match) (e ecs.Entity) {
	m.InRules(func(c *foretick.Context) {
		e = c.Spawn(0)
		ecs.Set(c.World(), e, foretick.Transform{Pos: geom.Vec3{Y: -5}})
		ecs.Set(c.World(), e, car{})
	})
	return e
}
