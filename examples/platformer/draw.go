package main

import (
	"fmt"
	"image/color"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/examples/platformer/game"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/view"
)

func draw(screen *ebiten.Image, f *view.Frame, shapes *view.Batch) {
	screen.Fill(color.NRGBA{24, 30, 44, 255})
	f.Camera.Fit(geom.Vec2{X: 32, Y: 20}) // the whole level, in metres
	shapes.Camera = &f.Camera
	for _, l := range game.Level {
		box(shapes, geom.Vec2{X: l.X, Y: l.Y}, 0, l.Width, 0.4, color.NRGBA{90, 104, 130, 255})
	}
	drawThings(f, shapes)
	drawPlayers(screen, f, shapes)
	shapes.Flush(screen)
}

// box draws a rectangle whose top lies rise above a place.
func box(shapes *view.Batch, at geom.Vec2, rise, width, height float64, tint color.NRGBA) {
	shapes.Rect(at.Sub(geom.Vec2{X: width / 2, Y: rise}), geom.Vec2{X: width, Y: height}, tint)
}

// drawPlayers draws each player's runner, and a line with their score.
func drawPlayers(screen *ebiten.Image, f *view.Frame, shapes *view.Batch) {
	c, w := f.Context, f.Context.World()
	help, size := "Hold the crate to score.   A, D: run   Space: jump   E: grab   F: fire   H: home", 22.0
	if f.Compact() {
		help, size = "Hold the crate to score.", 15
	}
	f.Font.Draw(screen, help, geom.Vec2{X: 24, Y: 20}, view.Style{Size: size})
	line := geom.Vec2{X: 24, Y: 26 + 1.4*size}
	for q := ecs.NewFilter1[components.PlayerState](w).Read(); q.Next(); line.Y += 1.4 * size {
		player := q.Get()
		style := view.Style{Size: size, Color: color.NRGBA{240, 110, 110, 255}}
		if c.IsLocal(player.Player) {
			style.Color = color.NRGBA{90, 200, 255, 255}
		}
		if at, ok := view.PlaceOf(c, players.PawnOf(w, player.Player)); ok {
			box(shapes, at, 1.4, 0.8, 1.4, style.Color)
		}
		name := f.FitName(player.Player, player.Name.String(), 10*size, style)
		f.Font.Draw(screen, fmt.Sprint(name, ": ", player.Score), line, style)
	}
}

// drawThings draws all that moves, other than the players.
func drawThings(f *view.Frame, shapes *view.Batch) {
	for lift := range view.Each[game.Lift](f.Context) {
		box(shapes, lift.Pos, 0, lift.Value.Width, 0.4, color.NRGBA{110, 210, 150, 255})
	}
	for crate := range view.Each[game.Crate](f.Context) {
		box(shapes, crate.Pos, 0.9, 0.9, 0.9, color.NRGBA{255, 190, 70, 255})
	}
	for dart := range view.Each[game.Dart](f.Context) {
		box(shapes, dart.Pos, 0.07, 0.6, 0.14, color.NRGBA{255, 255, 255, 255})
	}
}
