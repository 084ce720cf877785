package docs_test

import (
	"log"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/level"
	"github.com/foretick/foretick/systems/agents"
	"github.com/foretick/foretick/systems/vision"
	"github.com/foretick/foretick/view"
)

func Example_agent() {
	var barracks geom.Vec3
	var enemyBase geom.Vec2
	agents.Install(g, agents.Config{})

	// In Rules:
	minion := c.Spawn(0)
	ecs.Set(c.World(), minion, foretick.Transform{Pos: barracks})
	ecs.Set(c.World(), minion, agents.Agent{Speed: 4, Radius: 0.4})

	// In Simulate or Rules, once or on every tick:
	err := ecs.Get[agents.Agent](c.World(), minion).GoTo(enemyBase)
	if err != nil {
		log.Fatal(err)
	}
}

func Example_clickToMove() {
	type Controls struct {
		Held bool
		At   geom.Vec2
	}
	g.AddSystem(foretick.Simulate, "click", func(c *foretick.Context) {
		for q := ecs.NewFilter2[agents.Agent, foretick.Owner](c.World()).Query(); q.Next(); {
			agent, owner := q.Get()
			if in := foretick.InputOf[Controls](c, owner.Player); in.Held {
				if err := agent.GoTo(in.At); err != nil {
					c.Warn(err)
				}
			}
		}
	}, foretick.Before(agents.MoveSystem))
}

func Example_fog() {
	var maps func(mode string) (*level.Level, error)
	var e ecs.Entity
	level.Install(g, maps)
	vision.Install(g, vision.Config{})

	// In Rules, for each hero, minion, ward and tower:
	ecs.Set(c.World(), e, foretick.Vision{Radius: 12, Shared: true})
}

func Example_drawFog() {
	type Hero struct{}
	var (
		f        *view.Frame
		screen   *ebiten.Image
		fog      view.Fog
		drawHero func(ecs.Entity)
	)
	team := c.TeamOfPlayer(f.Following)
	for q := ecs.NewFilter1[Hero](c.World()).Read(); q.Next(); {
		if vision.Sees(c, team, q.Entity()) {
			drawHero(q.Entity())
		}
	}
	fog.Draw(screen, &f.Camera, c, team, f.Elapsed) // fog is a view.Fog, kept between updates
}
