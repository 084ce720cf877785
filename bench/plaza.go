package main

import (
	"math"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/rng"
)

// The plaza is the game of the server benchmark: the steering crowd, and among it
// a pawn for each player, which always moves. All that is in view is Critical.
const (
	entitiesPerClient = 10
	// plazaDensity, in entities a square metre, and plazaRadius put about 100 in view.
	plazaDensity = 10000.0 / (600 * 600)
	plazaRadius  = 34
)

type stick struct {
	X, Y float64 `net:"min=-1,max=1,step=1/127"`
}

type mood struct{ Health, State uint8 }

// plazaSide is in metres.
func plazaSide(clients int) float64 {
	return math.Sqrt(float64(clients*entitiesPerClient) / plazaDensity)
}

func plaza(clients int) func() *foretick.Game {
	return plazaWith(foretick.Profile{Players: clients, InterestRadius: plazaRadius, BudgetKbps: -1})
}

func plazaWith(profile foretick.Profile) func() *foretick.Game {
	clients := profile.Players
	metres := plazaSide(clients)
	return func() *foretick.Game {
		g := foretick.NewGame("plaza")
		g.AddMode(foretick.Mode{Name: "plaza", Profile: profile})
		foretick.UseInput[stick](g)
		foretick.Replicate[mood](g)
		// The crowd is kept outside the world, which is sound only on a server.
		var people *crowd
		g.AddSystem(foretick.Start, "gather", func(c *foretick.Context) {
			people = newCrowd(clients*(entitiesPerClient-1), int32(metres), true)
			for range people.people {
				e := c.Spawn(0)
				ecs.Set(c.World(), e, foretick.Transform{})
				ecs.Set(c.World(), e, mood{})
			}
		})
		g.AddSystem(foretick.Simulate, "steer", func(c *foretick.Context) {
			for q := ecs.NewFilter2[foretick.Owner, foretick.Transform](c.World()).Query(); q.Next(); {
				owner, t := q.Get()
				in := foretick.InputOf[stick](c, owner.Player)
				t.Pos = t.Pos.Add(geom.Vec3{X: in.X, Y: in.Y}.Scale(4 * c.Dt()))
			}
		})
		g.AddSystem(foretick.Rules, "crowd", func(c *foretick.Context) {
			for _, j := range c.Joins() {
				// Away from the edge, so that each has a full view.
				r := c.Random("place", j.Player)
				at := geom.Vec3{X: r.Range(plazaRadius, metres-plazaRadius), Y: r.Range(plazaRadius, metres-plazaRadius)}
				ecs.Set(c.World(), c.Spawn(j.Player), foretick.Transform{Pos: at})
			}
			if c.Tick()%2 != 0 {
				return // the crowd moves at 30 Hz
			}
			people.step()
			for q := ecs.NewFilter2[foretick.Transform, mood](c.World()).Query(); q.NextRun(); {
				places, moods := q.Columns()
				for i, p := range people.people {
					if moods[i] = (mood{p.Health, p.State}); p.moving() || c.Tick() == 2 {
						places[i].Pos, places[i].Yaw = geom.Vec3{X: float64(p.X) / 100, Y: float64(p.Y) / 100}, float64(p.Heading)*math.Pi/512
					}
				}
			}
		})
		g.SetBot(func(seed uint64, _ foretick.Behaviour) foretick.Controls {
			r := rng.New(seed)
			phase := r.Range(0, 2*math.Pi)
			return foretick.Control(func(c *foretick.Context, _ foretick.PlayerID) stick {
				y, x := geom.SinCos(phase + float64(c.Tick())/50)
				return stick{x, y}
			})
		})
		return g
	}
}
