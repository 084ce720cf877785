package view

import (
	"math"
	"testing"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/systems/vision"
)

func TestTheFogFollowsSightWithSoftEdges(t *testing.T) {
	newGame := func() *foretick.Game {
		g := foretick.NewGame("fog")
		vision.Install(g, vision.Config{Brush: [][]geom.Vec2{{{X: -7, Y: -2}, {X: -3, Y: -2}, {X: -3, Y: 2}, {X: -7, Y: 2}}}})
		return g
	}
	nettest.Run(t, newGame, nettest.Config{Model: foretick.Offline}, func(t *testing.T, m *nettest.Match) {
		player := m.Join(nettest.Link{})
		m.Ready()
		var eye ecs.Entity
		m.InRules(func(c *foretick.Context) {
			eye = c.Spawn(0)
			ecs.Set(c.World(), eye, foretick.Transform{})
			ecs.Set(c.World(), eye, foretick.OnTeam{Team: 1})
			ecs.Set(c.World(), eye, foretick.Vision{Radius: 9, Shared: true})
			wall := c.Spawn(0)
			ecs.Set(c.World(), wall, foretick.Transform{Pos: geom.Vec3{X: 3}})
			ecs.Set(c.World(), wall, components.Obstacle{Box: geom.Box{Min: geom.Vec3{Y: -1}, Max: geom.Vec3{X: 1, Y: 1, Z: 3}}})
		})
		var fog Fog
		camera := Camera{Height: 24, Screen: pixels(screenWidth, screenHeight)}
		frame := func() { fog.update(&camera, player.Context(), 1, 1.0/60) }
		at := func(x, y float64) float32 {
			return fog.soft[(int(math.Round(y/fog.spacing))-fog.area.Min.Y)*fog.area.Dx()+int(math.Round(x/fog.spacing))-fog.area.Min.X]
		}
		frame()
		if open, far, shadow, brush, edge := at(0, 5), at(15, 5), at(6, 0), at(-5, 0), at(0, 9); open != 0 || min(far, shadow, brush) != 1 || edge <= 0 || edge >= 1 {
			t.Errorf("the fog is %v in the open, %v far off, %v behind a wall, %v in brush and %v on its edge", open, far, shadow, brush, edge)
		}
		m.InRules(func(c *foretick.Context) { ecs.Get[foretick.Transform](c.World(), eye).Pos.X = -4 })
		for range 40 {
			camera.Center.X -= 0.1
			frame()
		}
		if brush := at(-5, 0); brush != 0 {
			t.Errorf("the fog is %v in the brush that the eye has entered", brush)
		}
		if allocs := testing.AllocsPerRun(20, frame); allocs != 0 {
			t.Errorf("a frame allocates %v times", allocs)
		}
		if fog.update(&camera, player.Context(), 0, 0) || fog.update(&Camera{}, player.Context(), 1, 0) {
			t.Error("want nothing drawn for no team, or through a camera with no size")
		}
	})
}
