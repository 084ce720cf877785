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
	bind := func(pad ebiten.StandardGamepadButton, keys ...ebiten.Key) *view.Button {
		return d.Bind(view.Binding{Keys: keys, Pad: []ebiten.StandardGamepadButton{pad}})
	}
	ahead := bind(ebiten.StandardGamepadButtonFrontBottomRight, ebiten.KeyW, ebiten.KeyUp)
	back := bind(ebiten.StandardGamepadButtonFrontBottomLeft, ebiten.KeyS, ebiten.KeyDown)
	left := bind(ebiten.StandardGamepadButtonLeftLeft, ebiten.KeyA, ebiten.KeyLeft)
	right := bind(ebiten.StandardGamepadButtonLeftRight, ebiten.KeyD, ebiten.KeyRight)
	boost := bind(ebiten.StandardGamepadButtonRightBottom, ebiten.KeyShiftLeft, ebiten.KeyShiftRight)
	handbrake := bind(ebiten.StandardGamepadButtonRightLeft, ebiten.KeySpace)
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
