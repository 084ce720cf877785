package view

import (
	"cmp"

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
//
// A touch screen gets a stick to move, one that looks and fires, and buttons for all but the slots.
// To change one, ask Device.Button for Move, Look, Fire, Aim, Jump, Sprint, Crouch, Reload, Use,
// Next weapon, or Slot 1 to Slot 4.
func WalkerControls(d *Device, camera *Camera) func(*foretick.Context, foretick.PlayerID) players.MoveIntent {
	type bound struct {
		*Button
		bit components.Buttons
	}
	var buttons []bound
	bind := func(bit components.Buttons, name string, key ebiten.Key, touch Touch, pad ...ebiten.StandardGamepadButton) {
		buttons = append(buttons, bound{d.Bind(Binding{Name: name, Keys: []ebiten.Key{key}, Pad: pad, Touch: touch}), bit})
	}
	click := func(bit components.Buttons, name string, mouse ebiten.MouseButton, touch Touch, pad ...ebiten.StandardGamepadButton) {
		buttons = append(buttons, bound{d.Bind(Binding{Name: name, Mouse: []ebiten.MouseButton{mouse}, Pad: pad, Touch: touch}), bit})
	}
	left := func(x, y float64) Touch { return Touch{Corner: BottomLeft, At: pixels(x, y)} }
	right := func(x, y float64) Touch { return Touch{At: pixels(x, y)} }
	d.Bind(Binding{Name: "Move", Stick: MoveStick, Touch: Touch{Corner: BottomLeft, At: pixels(84, 84), Radius: 56}})
	d.Bind(Binding{Name: "Look", Stick: AimStick})
	click(components.Fire, "Fire", ebiten.MouseButtonLeft, Touch{At: pixels(84, 84), Radius: 56, Aims: true}, ebiten.StandardGamepadButtonFrontBottomRight)
	click(components.Aim, "Aim", ebiten.MouseButtonRight, left(166, 170), ebiten.StandardGamepadButtonFrontBottomLeft)
	bind(components.Jump, "Jump", ebiten.KeySpace, right(180, 50), ebiten.StandardGamepadButtonRightBottom)
	bind(components.Sprint, "Sprint", ebiten.KeyShift, right(176, 114), ebiten.StandardGamepadButtonLeftStick)
	bind(components.Crouch, "Crouch", ebiten.KeyC, left(46, 180), ebiten.StandardGamepadButtonRightStick)
	bind(components.Reload, "Reload", ebiten.KeyR, right(112, 178), ebiten.StandardGamepadButtonRightLeft)
	bind(components.Use, "Use", ebiten.KeyE, right(48, 178), ebiten.StandardGamepadButtonRightRight)
	bind(components.NextWeapon, "Next weapon", ebiten.KeyQ, left(106, 180), ebiten.StandardGamepadButtonRightTop)
	bind(components.Slot1, "Slot 1", ebiten.KeyDigit1, Touch{})
	bind(components.Slot2, "Slot 2", ebiten.KeyDigit2, Touch{})
	bind(components.Slot3, "Slot 3", ebiten.KeyDigit3, Touch{})
	bind(components.Slot4, "Slot 4", ebiten.KeyDigit4, Touch{})

	var yaw float64
	return func(c *foretick.Context, p foretick.PlayerID) players.MoveIntent {
		if t, placed := ecs.Read[foretick.Transform](c.World(), players.LocalPawn(c, p)); placed {
			aim := d.Aim(camera, t.Pos.XY())
			if d.touching {
				aim = cmp.Or(aim, d.Move()) // a thumb cannot look without firing
			}
			if aim != (geom.Vec2{}) {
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
