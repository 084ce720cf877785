// This program is the game in a window. Run it with -h for its commands.
package main

import (
	"fmt"
	"image/color"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/cmd/foretick/internal/starter/game"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/launch"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/view"
)

func main() {
	shapes := view.NewBatch()
	launch.Main(game.New, view.Window(view.Config{
		Draw:       func(screen *ebiten.Image, f *view.Frame) { draw(screen, f, shapes) },
		Controls:   controls,
		FitDisplay: true, // fill a phone, either way up
	}))
}

// controls are a walker's, less those that this game has no use for.
func controls(d *view.Device, camera *view.Camera) foretick.Controls {
	walker := view.WalkerControls(d, camera)
	for _, name := range []string{"Fire", "Aim", "Reload", "Use", "Next weapon", "Slot 1", "Slot 2", "Slot 3", "Slot 4"} {
		d.Button(name).Binding = view.Binding{}
	}
	return players.Control(walker)
}

func draw(screen *ebiten.Image, f *view.Frame, shapes *view.Batch) {
	c, w := f.Context, f.Context.World()
	screen.Fill(color.NRGBA{24, 30, 44, 255})
	f.Camera.Fit(geom.Vec2{X: 32, Y: 20}) // the whole field, in metres
	shapes.Camera = &f.Camera
	for coin := range view.Each[game.Coin](c) {
		shapes.Disc(coin.Pos, 0.3, color.NRGBA{255, 205, 70, 255})
	}
	for q := ecs.NewFilter1[components.PlayerState](w).Read(); q.Next(); {
		player, tint := q.Get(), color.NRGBA{240, 110, 110, 255}
		if c.IsLocal(player.Player) {
			tint = color.NRGBA{90, 200, 255, 255}
		}
		if at, ok := view.PlaceOf(c, players.PawnOf(w, player.Player)); ok {
			shapes.Disc(at, 0.6, tint)
			label, style := f.Camera.ToScreen(at.Sub(geom.Vec2{Y: 0.6})).Sub(geom.Vec2{Y: 24}), view.Style{Align: view.Center}
			f.Font.Draw(screen, fmt.Sprint(f.Font.Fit(player.Name.String(), 120, style), ": ", player.Score), label, style)
		}
	}
	shapes.Flush(screen)
}
