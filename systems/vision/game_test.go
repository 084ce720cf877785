package vision_test

import (
	"fmt"
	"testing/fstest"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/level"
	"github.com/foretick/foretick/systems/vision"
)

const (
	blue foretick.Team = 1
	red  foretick.Team = 2

	sightRadius = 10
)

func xy(x, y float64) geom.Vec2 { return geom.Vec2{X: x, Y: y} }

func mapFrom(width, depth float64, objects string) func(string) (*level.Level, error) {
	const format = `<map orientation="orthogonal" width="%v" height="%v" tilewidth="1" tileheight="1"><objectgroup name="all">%s</objectgroup></map>`
	return level.Builtin(fstest.MapFS{"map.tmx": {Data: fmt.Appendf(nil, format, width, depth, objects)}}, "map.tmx")
}

func mapOf(objects string) func(string) (*level.Level, error) {
	return mapFrom(60, 40, `<object id="1" class="spawn" x="2" y="2"><point/></object>`+objects)
}

// glade has, about blue's home, a wall to the east, cover to the west, and brush of three shapes.
var glade = mapOf(`
	<object id="2" class="wall" x="24" y="18" width="1" height="4"/>
	<object id="3" class="cover" x="15" y="18" width="1" height="4"/>
	<object id="4" class="brush" x="18" y="24" width="4" height="3"/>
	<object id="5" class="Brush" x="17" y="12" width="6" height="4"><ellipse/></object>
	<object id="6" class="brush" x="13" y="23"><polygon points="0,0 3,0 3,1 1,1 1,3 0,3"/></object>`)

// Places, as seen from home.
var (
	home       = xy(20, 20)
	inTheOpen  = xy(25, 25)
	behindWall = xy(27, 20)
	inBrush    = xy(20, 25)
	farAway    = xy(50, 20)
)

type (
	seat struct {
		Player foretick.PlayerID
		Team   foretick.Team
	}
	hero     struct{ Secret uint32 }
	shot     struct{ Until foretick.Tick }
	controls struct {
		Move geom.Vec2 `net:"step=1/64,min=-1,max=1"`
		Fire bool
	}
	fired struct{ Secret uint32 }
)

// newGame puts odd players on blue at home, and even ones on red, far away. Each walks and shoots.
func newGame(config vision.Config) *foretick.Game {
	g := foretick.NewGame("vision")
	level.Install(g, glade)
	vision.Install(g, config)
	foretick.Replicate[seat](g)
	foretick.Replicate[hero](g)
	foretick.Replicate[shot](g)
	foretick.UseTeams(g, func(s *seat) (foretick.PlayerID, foretick.Team) { return s.Player, s.Team })
	foretick.UseInput[controls](g)
	foretick.DeclareEvent[fired](g, foretick.EventOptions{Reliable: true})
	g.AddSystem(foretick.Simulate, "act", act)
	g.AddSystem(foretick.Rules, "join", join)
	g.SetBot(func(uint64, foretick.Behaviour) foretick.Controls {
		return foretick.Control(func(c *foretick.Context, p foretick.PlayerID) controls {
			towards := xy(40, 20).Add(xy(9, 0).Rotate(float64(c.Tick()) / float64(40+60*(p%2))))
			return controls{towards.Sub(posOf(c.World(), heroOf(c.World(), p))).ClampLen(1), c.Tick()%20 == 0}
		})
	})
	return g
}

func foggy() *foretick.Game { return newGame(vision.Config{}) }

func join(c *foretick.Context) {
	w := c.World()
	for _, j := range c.Joins() {
		team, at := blue, home
		if j.Player%2 == 0 {
			team, at = red, farAway
		}
		ecs.Set(w, c.Spawn(j.Player), seat{j.Player, team})
		e := c.Spawn(j.Player)
		ecs.Set(w, e, hero{})
		ecs.Set(w, e, foretick.Transform{Pos: at.WithZ(0)})
		ecs.Set(w, e, foretick.Vision{Radius: sightRadius, Shared: true})
	}
	for _, p := range c.Leaves() {
		for q := ecs.NewFilter1[foretick.Owner](w).Read(); q.Next(); {
			if q.Get().Player == p {
				w.Despawn(q.Entity())
			}
		}
	}
}

func act(c *foretick.Context) {
	w := c.World()
	for q := ecs.NewFilter3[foretick.Transform, hero, foretick.Owner](w).Query(); q.Next(); {
		at, h, owner := q.Get()
		in := foretick.InputOf[controls](c, owner.Player)
		at.Pos = at.Pos.Add(in.Move.Scale(0.25).WithZ(0))
		if in.Fire {
			e := c.Spawn(owner.Player)
			ecs.Set(w, e, *at)
			ecs.Set(w, e, shot{c.Tick() + 10})
			foretick.Emit(c, e, foretick.ToViewers(), fired{h.Secret})
		}
	}
	for q := ecs.NewFilter1[shot](w).Read(); q.Next(); {
		if c.Tick() >= q.Get().Until {
			w.Despawn(q.Entity())
		}
	}
}

func heroOf(w *ecs.World, p foretick.PlayerID) (e ecs.Entity) {
	for q := ecs.NewFilter2[hero, foretick.Owner](w).Read(); q.Next(); {
		if _, owner := q.Get(); owner.Player == p {
			e = q.Entity()
		}
	}
	return e
}

func posOf(w *ecs.World, e ecs.Entity) geom.Vec2 {
	at, _ := ecs.Read[foretick.Transform](w, e)
	return at.Pos.XY()
}

func put(c *foretick.Context, e ecs.Entity, at geom.Vec2) {
	ecs.Get[foretick.Transform](c.World(), e).Teleport(at.WithZ(0))
}

func minion(c *foretick.Context, team foretick.Team, at geom.Vec2) ecs.Entity {
	e := c.Spawn(0)
	ecs.Set(c.World(), e, foretick.OnTeam{Team: team})
	ecs.Set(c.World(), e, foretick.Transform{Pos: at.WithZ(0)})
	return e
}

func ward(c *foretick.Context, team foretick.Team, at geom.Vec2) ecs.Entity {
	e := minion(c, team, at)
	ecs.Set(c.World(), e, foretick.Vision{Radius: sightRadius * c.Game().Scale(), Shared: true})
	return e
}

func pillar() components.Obstacle {
	return components.Obstacle{Box: geom.Box{Min: geom.Vec3{X: -1, Y: -1}, Max: geom.Vec3{X: 1, Y: 1, Z: 4}}}
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}
