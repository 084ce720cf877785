package agents_test

import (
	"cmp"
	"fmt"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/level"
	"github.com/foretick/foretick/systems/agents"
	"github.com/foretick/foretick/systems/internal/looptest"
)

const (
	speed  = 5
	radius = 0.4
)

func xy(x, y float64) geom.Vec2 { return geom.Vec2{X: x, Y: y} }

// walled returns a level of 40 by 30 m, with a wall for each x, y, width and depth.
func walled(walls ...[4]float64) func(string) (*level.Level, error) {
	objects := `<object id="1" class="spawn" x="2" y="2"><point/></object>`
	for i, w := range walls {
		objects += fmt.Sprintf(`<object id="%d" class="wall" x="%v" y="%v" width="%v" height="%v"/>`, i+2, w[0], w[1], w[2], w[3])
	}
	tmx := `<map orientation="orthogonal" width="40" height="30" tilewidth="1" tileheight="1"><objectgroup name="all">` + objects + `</objectgroup></map>`
	return level.Builtin(fstest.MapFS{"map.tmx": {Data: []byte(tmx)}}, "map.tmx")
}

// twoDoors is split by a wall at X 19 to 21, with gaps at Y 4 to 7 and 24 to 27. In its east is a
// sealed room from 30, 12 to 36, 18.
var twoDoors = walled(
	[4]float64{19, 0, 2, 4}, [4]float64{19, 7, 2, 17}, [4]float64{19, 27, 2, 3},
	[4]float64{30, 12, 6, 1}, [4]float64{30, 17, 6, 1}, [4]float64{30, 12, 1, 6}, [4]float64{35, 12, 1, 6},
)

var northGap, southGap = xy(20, 5.5), xy(20, 25.5)

func newGame(maps func(string) (*level.Level, error), config agents.Config) *foretick.Game {
	g := foretick.NewGame("agents")
	if maps != nil {
		level.Install(g, maps)
	}
	agents.Install(g, config)
	return g
}

type body struct {
	foretick.Transform
	agents.Agent
}

func spawn(c *foretick.Context, owner foretick.PlayerID, at geom.Vec2) ecs.Entity {
	scale := c.Game().Scale()
	return foretick.SpawnWith(c, owner, body{foretick.Transform{Pos: at.WithZ(0)}, agents.Agent{Speed: speed * scale, Radius: radius * scale}})
}

func block(c *foretick.Context, at geom.Vec2, half float64) ecs.Entity {
	e := c.Spawn(0)
	ecs.Set(c.World(), e, foretick.Transform{Pos: at.WithZ(0)})
	ecs.Set(c.World(), e, components.Obstacle{Box: geom.Box{Min: xy(-half, -half).WithZ(0), Max: xy(half, half).WithZ(3 * c.Game().Scale())}})
	return e
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}

func posOf(w *ecs.World, e ecs.Entity) geom.Vec2 {
	at, _ := ecs.Read[foretick.Transform](w, e)
	return at.Pos.XY()
}

func statusOf(w *ecs.World, e ecs.Entity) agents.Status {
	a, _ := ecs.Read[agents.Agent](w, e)
	return a.Status()
}

// A scene is one world that a test steps by hand.
type scene struct {
	*looptest.Loop
	t *testing.T
	// walked is how far each agent has gone.
	walked map[ecs.Entity]float64
}

func newScene(t *testing.T, g *foretick.Game) *scene {
	return &scene{looptest.New(g), t, map[ecs.Entity]float64{}}
}

func (s *scene) send(from, to geom.Vec2) (e ecs.Entity) {
	s.InRules(func(c *foretick.Context) {
		e = spawn(c, 0, from)
		must(ecs.Get[agents.Agent](c.World(), e).GoTo(to))
	})
	return e
}

func (s *scene) block(at geom.Vec2, half float64) (e ecs.Entity) {
	s.InRules(func(c *foretick.Context) { e = block(c, at, half) })
	return e
}

func (s *scene) pos(e ecs.Entity) geom.Vec2 { return posOf(s.World(), e) }

// step runs ticks, and fails if an agent crosses or touches a wall.
func (s *scene) step(ticks int) {
	s.t.Helper()
	w, scale := s.World(), s.Context().Game().Scale()
	for range ticks {
		before := map[ecs.Entity]geom.Vec2{}
		for q := ecs.NewFilter2[foretick.Transform, agents.Agent](w).Read(); q.Next(); {
			before[q.Entity()] = s.pos(q.Entity())
		}
		s.Step(1)
		for e, from := range before {
			delta := s.pos(e).Sub(from)
			s.walked[e] += delta.Len()
			slim := geom.Cylinder{Base: from.WithZ(scale / 2), Radius: (radius - 0.001) * scale, Height: scale}
			if _, hit := components.Collider(w).Sweep(slim, delta.WithZ(0)); hit {
				s.t.Fatalf("an agent went into a wall between %v and %v", from, s.pos(e))
			}
		}
	}
}

// await steps until all have a status, and returns how many ticks that took.
func (s *scene) await(want agents.Status, seconds int, all ...ecs.Entity) (ticks int) {
	s.t.Helper()
	for ; ; ticks++ {
		i := slices.IndexFunc(all, func(e ecs.Entity) bool { return statusOf(s.World(), e) != want })
		if i < 0 {
			return ticks
		}
		if ticks == 60*seconds {
			s.t.Fatalf("after %d s agent %d is %v at %v; want %v", seconds, i, statusOf(s.World(), all[i]), s.pos(all[i]), want)
		}
		s.step(1)
	}
}

func (s *scene) requireAt(e ecs.Entity, want geom.Vec2, within float64) {
	s.t.Helper()
	if got := s.pos(e); got.Dist(want) > within {
		s.t.Fatalf("the agent is at %v; want within %v of %v", got, within, want)
	}
}

// closest is the least distance between any two.
func (s *scene) closest(all []ecs.Entity) (least float64) {
	for i, a := range all {
		for _, b := range all[:i] {
			d := s.pos(a).Dist(s.pos(b))
			least = min(cmp.Or(least, d), d)
		}
	}
	return least
}
