package main

import (
	"cmp"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/examples/scifi-duel/game"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/systems/smoothing"
	"github.com/foretick/foretick/view"
)

func (s *scene) controls(d *view.Device, camera *view.Camera) foretick.Controls {
	bind := func(key ebiten.Key, pad ebiten.StandardGamepadButton, mouse ...ebiten.MouseButton) *view.Button {
		return d.Bind(view.Binding{Keys: []ebiten.Key{key}, Mouse: mouse, Pad: []ebiten.StandardGamepadButton{pad}})
	}
	fire := bind(ebiten.KeyJ, ebiten.StandardGamepadButtonFrontBottomRight, ebiten.MouseButtonLeft)
	torpedo := bind(ebiten.KeyK, ebiten.StandardGamepadButtonFrontTopRight, ebiten.MouseButtonRight)
	boost := bind(ebiten.KeyShiftLeft, ebiten.StandardGamepadButtonFrontBottomLeft)
	brake := bind(ebiten.KeySpace, ebiten.StandardGamepadButtonFrontTopLeft)
	s.scoreKeys = append(s.scoreKeys, d.Bind(view.Binding{Pad: []ebiten.StandardGamepadButton{ebiten.StandardGamepadButtonCenterLeft}}))
	return foretick.Control(func(c *foretick.Context, p foretick.PlayerID) game.Input {
		in := game.Input{Thrust: d.Move(), Fire: fire.Down(), Torpedo: torpedo.Down(), Boost: boost.Down(), Brake: brake.Down()}
		at, ok := smoothing.Drawn(c, players.LocalPawn(c, p))
		if !ok {
			return in
		}
		// With nothing to point by, the nose follows the thrust.
		in.Aim = at.Yaw
		if way := cmp.Or(d.Aim(camera, at.Pos.XY()), in.Thrust); way != (geom.Vec2{}) {
			in.Aim = way.Angle()
		}
		return in
	})
}
