package view

import (
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/players"
)

// WalkerControls binds the usual controls of a top-down game, and returns a
// function for players.Control, which a game can wrap to add its own.
//
//	move    WASD, arrows   left stick       fire         left button    right trigger
//	look    mouse          right stick      aim          right button   left trigger
//	jump    Space          A                reload       R              X
//	sprint  Shift          left stick in    use          E              B
//	crouch  C              right stick in   next weapon  Q              Y
//	slots   1 to 4
func WalkerControls(d *Device, camera *Camera) func(*foretick.Context, foretick.PlayerID) players.MoveIntent {
	type bound struct {
		*Button
		bit components.Buttons
	}
	var buttons []bound
	bind := func(bit components.Buttons, key ebiten.Key, pad ...ebiten.StandardGamepadButton) {
		buttons = append(buttons, bound{d.Bind(Binding{Keys: []ebiten.Key{key}, Pad: pad}), bit})
	}
	click := func(bit components.Buttons, mouse ebiten.MouseButton, pad ...ebiten.StandardGamepadButton) {
		buttons = append(buttons, bound{d.Bind(Binding{Mouse: []ebiten.MouseButton{mouse}, Pad: pad}), bit})
	}
	click(components.Fire, ebiten.MouseButtonLeft, ebiten.StandardGamepadButtonFrontBottomRight)
	click(components.Aim, ebiten.MouseButtonRight, ebiten.StandardGamepadButtonFrontBottomLeft)
	bind(components.Jump, ebiten.KeySpace, ebiten.StandardGamepadButtonRightBottom)
	bind(components.Sprint, ebiten.KeyShift, ebiten.StandardGamepadButtonLeftStick)
	bind(components.Crouch, ebiten.KeyC, ebiten.StandardGamepadButtonRightStick)
	bind(components.Reload, ebiten.KeyR, ebiten.StandardGamepadButtonRightLeft)
	bind(components.Use, ebiten.KeyE, ebiten.StandardGamepadButtonRightRight)
	bind(components.NextWeapon, ebiten.KeyQ, ebiten.StandardGamepadButtonRightTop)
	bind(components.Slot1, ebiten.KeyDigit1)
	bind(components.Slot2, ebiten.KeyDigit2)
	bind(components.Slot3, ebiten.KeyDigit3)
	bind(components.Slot4, ebiten.KeyDigit4)

	var yaw float64
	return func(c *foretick.Context, p foretick.PlayerID) players.MoveIntent {
		if t, placed := ecs.Read[foretick.Transform](c.World(), players.LocalPawn(c, p)); placed {
			if aim := d.Aim(camera, t.Pos.XY()); aim != (geom.Vec2{}) {
				yaw = aim.Angle()
			}
		}
		in := players.MoveIntent{Move: d.Move(), Yaw: yaw}
		for _, b := range buttons {
			if b.Down() {
				in.Buttons |= b.bit
			}
		}
		return in
	}
}
