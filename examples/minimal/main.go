// Minimal is a whole predicted multiplayer game: walk with WASD or a thumb, and reach the coins first.
package main

import (
	"fmt"
	"image/color"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/launch"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/systems/smoothing"
	"github.com/foretick/foretick/view"
)

type coins struct{ At [12]geom.Vec2 }

func newGame() *foretick.Game {
	g := foretick.NewGame("minimal")
	g.AddMode(foretick.Mode{Name: "coins", Bots: 3})
	foretick.ReplicateResource[coins](g)
	players.Install(g, players.Config{}) // join, possess, input, predicted movement
	g.AddSystem(foretick.Rules, "collect", collect)
	g.SetBot(func(uint64, foretick.Behaviour) foretick.Controls { return players.Control(chase) })
	return g
}

func collect(c *foretick.Context) {
	w, random := c.World(), c.RandomSequence("coins")
	for i, coin := range ecs.Resource[coins](w).At {
		takers := c.Near(coin.WithZ(0), 0.8, nil) // in order of id, so every machine picks the same
		if len(takers) > 0 && c.Tick() > 1 {
			components.StateOf(w, c.OwnerOf(takers[0])).Score++
		}
		if len(takers) > 0 || c.Tick() == 1 {
			ecs.Resource[coins](w).At[i] = geom.Vec2{X: random.Range(-15, 15), Y: random.Range(-8, 8)}
		}
	}
}

func chase(c *foretick.Context, p foretick.PlayerID) players.MoveIntent {
	me, _ := smoothing.Drawn(c, players.LocalPawn(c, p))
	return players.MoveIntent{Move: ecs.Resource[coins](c.World()).At[p%12].Sub(me.Pos.XY()).Normalize()}
}

func main() {
	shapes := view.NewBatch()
	launch.Main(newGame, view.Window(view.Config{FitDisplay: true, Draw: func(screen *ebiten.Image, f *view.Frame) {
		c, w := f.Context, f.Context.World()
		screen.Fill(color.NRGBA{24, 30, 44, 255})
		f.Camera.Fit(geom.Vec2{X: 32, Y: 20})
		shapes.Camera = &f.Camera
		for _, coin := range ecs.Resource[coins](w).At {
			shapes.Disc(coin, 0.3, color.NRGBA{255, 205, 70, 255})
		}
		for q := ecs.NewFilter1[components.PlayerState](w).Query(); q.Next(); {
			player, tint := q.Get(), color.NRGBA{240, 110, 110, 255}
			if c.IsLocal(player.Player) {
				tint = color.NRGBA{90, 200, 255, 255}
			}
			at, _ := smoothing.Drawn(c, players.PawnOf(w, player.Player))
			shapes.Disc(at.Pos.XY(), 0.6, tint)
			label := f.Camera.ToScreen(at.Pos.XY().Sub(geom.Vec2{Y: 0.6})).Sub(geom.Vec2{Y: 24})
			f.Font.Draw(screen, fmt.Sprint(f.Font.Fit(player.Name.String(), 120, view.Style{}), ": ", player.Score), label, view.Style{Align: view.Center})
		}
		shapes.Flush(screen)
	}}))
}
