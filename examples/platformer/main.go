// Platformer is the tutorial's game. Run with A and D, jump with Space, grab with E and fire with F.
package main

import (
	"math"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/examples/platformer/game"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/launch"
	"github.com/foretick/foretick/view"
)

func main() {
	shapes := view.NewBatch()
	launch.Main(newGame, view.Window(view.Config{
		Draw:       func(screen *ebiten.Image, f *view.Frame) { draw(screen, f, shapes) },
		Update:     askToGoHome,
		Controls:   controls,
		FitDisplay: true,
	}))
}

// newGame is the rules, and what the window listens for.
func newGame() *foretick.Game {
	g := game.New()
	view.OnEvent(g, func(f *view.Frame, struck foretick.Event[game.Struck]) {
		if f.Watches(struck.Value.Victim) {
			f.Camera.Shake(0.5)
		}
	})
	foretick.OnResult(g, view.WhenShown(hearOfHome))
	return g
}

// controls turns a keyboard, a gamepad or a touch screen into an Input, once a tick.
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
