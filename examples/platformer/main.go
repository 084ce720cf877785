// Platformer is the tutorial's game. Run with A and D, jump with Space, grab with E and fire with F.
package main

import (
	"fmt"
	"image/color"
	"math"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/examples/platformer/game"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/launch"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/systems/smoothing"
	"github.com/foretick/foretick/view"
)

func main() {
	shapes := view.NewBatch()
	launch.Main(game.New, view.Window(view.Config{
		Draw:       func(screen *ebiten.Image, f *view.Frame) { draw(screen, f, shapes) },
		Controls:   controls,
		FitDisplay: true,
	}))
}

func controls(d *view.Device, _ *view.Camera) foretick.Controls {
	bind := func(name string, key ebiten.Key, pad ebiten.StandardGamepadButton, touch view.Touch) *view.Button {
		return d.Bind(view.Binding{Name: name, Keys: []ebiten.Key{key}, Pad: []ebiten.StandardGamepadButton{pad}, Touch: touch})
	}
	d.Bind(view.Binding{Name: "Run", Stick: view.MoveStick, Touch: view.Touch{Corner: view.BottomLeft, At: geom.Vec2{X: 76, Y: 76}, Radius: 52}})
	jump := bind("Jump", ebiten.KeySpace, ebiten.StandardGamepadButtonRightBottom, view.Touch{At: geom.Vec2{X: 62, Y: 62}, Radius: 38})
	grab := bind("Grab", ebiten.KeyE, ebiten.StandardGamepadButtonRightRight, view.Touch{At: geom.Vec2{X: 140, Y: 50}})
	fire := bind("Fire", ebiten.KeyF, ebiten.StandardGamepadButtonRightLeft, view.Touch{At: geom.Vec2{X: 50, Y: 140}})
	return foretick.Control(func(*foretick.Context, foretick.PlayerID) game.Input {
		return game.Input{Run: int8(math.Round(d.Move().X)), Jump: jump.Down(), Grab: grab.Down(), Fire: fire.Down()}
	})
}

func draw(screen *ebiten.Image, f *view.Frame, shapes *view.Batch) {
	c, w := f.Context, f.Context.World()
	screen.Fill(color.NRGBA{24, 30, 44, 255})
	f.Camera.Fit(geom.Vec2{X: 32, Y: 20})
	shapes.Camera = &f.Camera
	// box draws a rectangle whose top lies rise above where an entity appears.
	box := func(e ecs.Entity, rise, width, height float64, tint color.NRGBA) {
		if at, ok := smoothing.Drawn(c, e); ok {
			shapes.Rect(at.Pos.XY().Sub(geom.Vec2{X: width / 2, Y: rise}), geom.Vec2{X: width, Y: height}, tint)
		}
	}
	for _, l := range game.Ledges {
		shapes.Rect(geom.Vec2{X: l.X - l.Width/2, Y: l.Y}, geom.Vec2{X: l.Width, Y: 0.4}, color.NRGBA{90, 104, 130, 255})
	}
	for q := ecs.NewFilter1[game.Lift](w).Query(); q.Next(); {
		box(q.Entity(), 0, q.Get().Width, 0.4, color.NRGBA{110, 210, 150, 255})
	}
	for q := ecs.NewFilter1[game.Dart](w).Query(); q.Next(); {
		box(q.Entity(), 0.07, 0.6, 0.14, color.NRGBA{255, 255, 255, 255})
	}
	box(game.TheCrate(w), 0.9, 0.9, 0.9, color.NRGBA{255, 190, 70, 255})
	help, size := "Hold the crate to score.   A, D: run   Space: jump   E: grab   F: fire", 22.0
	if f.Compact() {
		help, size = "Hold the crate to score.", 15
	}
	f.Font.Draw(screen, help, geom.Vec2{X: 24, Y: 20}, view.Style{Size: size})
	line := geom.Vec2{X: 24, Y: 26 + 1.4*size}
	for q := ecs.NewFilter1[components.PlayerState](w).Query(); q.Next(); line.Y += 1.4 * size {
		player, tint := q.Get(), color.NRGBA{240, 110, 110, 255}
		if c.IsLocal(player.Player) {
			tint = color.NRGBA{90, 200, 255, 255}
		}
		box(players.PawnOf(w, player.Player), 1.4, 0.8, 1.4, tint)
		style := view.Style{Size: size, Color: tint}
		f.Font.Draw(screen, fmt.Sprint(f.FitName(player.Player, player.Name.String(), 10*size, style), ": ", player.Score), line, style)
	}
	shapes.Flush(screen)
}
