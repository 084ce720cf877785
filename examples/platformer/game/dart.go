package game

import (
	"math"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
)

const (
	dartSpeed = 18  // m/s
	chest     = 0.7 // metres above the feet
)

// A Dart flies level until it hits someone or leaves the screen.
type Dart struct {
	Heading int8 `net:"snap,min=-1,max=1"`
}

// Struck is the event of a dart hitting a player.
type Struck struct{ Victim foretick.PlayerID }

func installDarts(g *foretick.Game) {
	foretick.Replicate[Dart](g)
	foretick.DeclareEvent[Struck](g, foretick.EventOptions{})
	g.AddSystem(foretick.Simulate, "fly", fly)
	g.AddSystem(foretick.Simulate, "fire", fire)
	g.AddSystem(foretick.Rules, "hit", hit)
}

func fire(c *foretick.Context) {
	w := c.World()
	for q := ecs.NewFilter2[Runner, foretick.Transform](w).Query(); q.Next(); {
		runner, at := q.Get()
		if p := c.OwnerOf(q.Entity()); foretick.InputOf[Input](c, p).Fire && c.Tick() >= runner.Loaded {
			runner.Loaded = c.Tick() + c.Ticks(700*time.Millisecond)
			dart := c.Spawn(p)
			ecs.Set(w, dart, Dart{Heading: runner.Facing})
			ecs.Set(w, dart, foretick.Transform{Pos: at.Pos.Sub(geom.Vec3{Y: chest})})
		}
	}
}

func fly(c *foretick.Context) {
	for q := ecs.NewFilter2[Dart, foretick.Transform](c.World()).Query(); q.Next(); {
		dart, at := q.Get()
		at.Pos.X += float64(float64(dart.Heading) * dartSpeed * c.Dt())
		if math.Abs(at.Pos.X) > 18 {
			c.World().Despawn(q.Entity())
		}
	}
}

func hit(c *foretick.Context) {
	w := c.World()
	for q := ecs.NewFilter3[Dart, foretick.Owner, foretick.Transform](w).Query(); q.Next(); {
		_, shooter, at := q.Get()
		for _, e := range c.Near(at.Pos.Add(geom.Vec3{Y: chest}), chest, nil) {
			if ecs.Has[Runner](w, e) && c.OwnerOf(e) != shooter.Player {
				dropCrate(c, c.OwnerOf(e))
				foretick.Emit(c, e, foretick.ToViewers(), Struck{Victim: c.OwnerOf(e)})
				w.Despawn(q.Entity())
			}
		}
	}
}
