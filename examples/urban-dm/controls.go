package main

import (
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/examples/urban-dm/game"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/view"
)

// stickReach is how many metres a stick at full tilt aims and throws.
const stickReach = 9

func (s *scene) controls(d *view.Device, camera *view.Camera) foretick.Controls {
	walker := view.WalkerControls(d, camera)
	throw := d.Bind(view.Binding{
		Keys: []ebiten.Key{ebiten.KeyG}, Mouse: []ebiten.MouseButton{ebiten.MouseButtonRight},
		Pad: []ebiten.StandardGamepadButton{ebiten.StandardGamepadButtonFrontTopRight},
	})
	s.scoreKeys = append(s.scoreKeys, d.Bind(view.Binding{Pad: []ebiten.StandardGamepadButton{ebiten.StandardGamepadButtonCenterLeft}}))
	return foretick.Control(func(c *foretick.Context, p foretick.PlayerID) game.Input {
		in, pawn := game.Input{Walker: walker(c, p).Input()}, players.LocalPawn(c, p)
		in.Walker.Pitch = game.Elevation(c, pawn, in.Walker.Yaw)
		if at := ecs.Get[foretick.Transform](c.World(), pawn); throw.Down() && at != nil {
			in.Walker.Buttons, in.Reach = in.Walker.Buttons|game.Throw, stickReach
			if _, pointing := d.Pointer(); pointing {
				in.Reach = d.Aim(camera, at.Pos.XY()).Len()
			}
		}
		return in
	})
}
