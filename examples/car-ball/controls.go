package main

import (
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/examples/car-ball/game"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/view"
)

// controls binds the pedals and the steering apart. Device.Move would shorten a diagonal,
// and so ease off the throttle in every turn.
func controls(d *view.Device, _ *view.Camera) foretick.Controls {
	bind := func(name string, touch view.Touch, pad ebiten.StandardGamepadButton, keys ...ebiten.Key) *view.Button {
		return d.Bind(view.Binding{Name: name, Keys: keys, Pad: []ebiten.StandardGamepadButton{pad}, Touch: touch})
	}
	button := func(x, y, radius float64) view.Touch { return view.Touch{At: geom.Vec2{X: x, Y: y}, Radius: radius} }
	d.Bind(view.Binding{Name: "Steer", Stick: view.LeftStick, Touch: view.Touch{Corner: view.BottomLeft, At: geom.Vec2{X: 84, Y: 84}, Radius: 56}})
	ahead := bind("Drive", button(68, 68, 42), ebiten.StandardGamepadButtonFrontBottomRight, ebiten.KeyW, ebiten.KeyUp)
	back := bind("Reverse", button(156, 52, 30), ebiten.StandardGamepadButtonFrontBottomLeft, ebiten.KeyS, ebiten.KeyDown)
	left := bind("Steer left", view.Touch{}, ebiten.StandardGamepadButtonLeftLeft, ebiten.KeyA, ebiten.KeyLeft)
	right := bind("Steer right", view.Touch{}, ebiten.StandardGamepadButtonLeftRight, ebiten.KeyD, ebiten.KeyRight)
	boost := bind("Boost", button(56, 156, 32), ebiten.StandardGamepadButtonRightBottom, ebiten.KeyShiftLeft, ebiten.KeyShiftRight)
	handbrake := bind("Handbrake", button(134, 128, 28), ebiten.StandardGamepadButtonRightLeft, ebiten.KeySpace)
	handbrake.Touch.Label = "Hand brake"
	return foretick.Control(func(*foretick.Context, foretick.PlayerID) game.Input {
		return game.Input{
			Throttle:  pressed(ahead) - pressed(back),
			Steer:     geom.Clamp(pressed(right)-pressed(left)+d.LeftStick().X, -1, 1),
			Boost:     boost.Down(),
			Handbrake: handbrake.Down(),
		}
	})
}

func pressed(b *view.Button) float64 {
	if b.Down() {
		return 1
	}
	return 0
}
