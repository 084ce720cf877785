package view

import (
	"math"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/foretick/foretick/geom"
)

// deadZone is how far a stick may rest from its centre.
const deadZone = 0.2

// A Device is what one player holds. The first has the keyboard and mouse, and a
// gamepad if there are enough for everyone; the others have a gamepad each.
type Device struct {
	seat, seats int
	buttons     []*Button

	pads        []ebiten.GamepadID
	typing      bool
	muted       bool // a menu has the keys, mouse and gamepad
	move, stick geom.Vec2
	leftStick   geom.Vec2
	cursor      geom.Vec2
	pointing    bool // the mouse was used more recently than the right stick
}

// NewDevice returns the device of one of several players on this machine,
// counting from 0. A window makes its own.
func NewDevice(seat, seats int) *Device {
	return &Device{seat: seat, seats: seats, pointing: seat == 0}
}

// A Binding lists what works one of a game's buttons.
type Binding struct {
	Keys  []ebiten.Key
	Mouse []ebiten.MouseButton
	Pad   []ebiten.StandardGamepadButton
}

// A Button carries presses from drawn frames to ticks. However many ticks a frame
// runs, none included, each press is seen once and so is each release.
type Button struct {
	binding  Binding
	held     bool // in the last frame
	reported bool // to the last tick
	pending  int  // changes between the two
}

// Bind adds a button.
func (d *Device) Bind(b Binding) *Button {
	d.buttons = append(d.buttons, &Button{binding: b})
	return d.buttons[len(d.buttons)-1]
}

// Down reports whether the button is down for this tick. Call it once a tick.
func (b *Button) Down() bool {
	if b.pending > 0 {
		b.reported, b.pending = !b.reported, b.pending-1
	}
	return b.reported
}

func (b *Button) observe(held bool) {
	// Presses beyond these, made while no tick runs, would come as a surprise.
	const maxPending = 4
	if held != b.held {
		if b.held, b.pending = held, b.pending+1; b.pending > maxPending {
			b.pending -= 2
		}
	}
}

// SetTyping keeps the keyboard and mouse buttons from the game while a player
// writes a message.
func (d *Device) SetTyping(typing bool) { d.typing = typing }

// Move is WASD, the arrow keys or the left stick. Its length is at most 1, and up
// the screen is -Y.
func (d *Device) Move() geom.Vec2 { return d.move }

// LeftStick is Move without the keys, for a game that has other uses for them.
func (d *Device) LeftStick() geom.Vec2 { return d.leftStick }

// Pointer returns the mouse's pixel, and whether the player aims with it.
func (d *Device) Pointer() (geom.Vec2, bool) { return d.cursor, d.pointing }

// Aim is the direction in which the player points from a place in the world: at
// the mouse, or along the right stick. It is zero if they do not point.
func (d *Device) Aim(c *Camera, from geom.Vec2) geom.Vec2 {
	if d.pointing {
		return c.ToWorld(d.cursor).Sub(from)
	}
	return d.stick
}

// padIndex deals out the gamepads, and is negative for a player who gets none.
func (d *Device) padIndex(pads int) int {
	i := d.seat
	if pads < d.seats {
		i--
	}
	if i >= pads {
		return -1
	}
	return i
}

// Poll reads the hardware. Call it once a frame, before updating the session. A
// window does.
func (d *Device) Poll() {
	d.pads = slices.DeleteFunc(ebiten.AppendGamepadIDs(d.pads[:0]), func(id ebiten.GamepadID) bool {
		return !ebiten.IsStandardGamepadLayoutAvailable(id)
	})
	pad, desk := d.padIndex(len(d.pads)), d.seat == 0 && !d.typing
	if d.muted {
		pad, desk = -1, false
	}
	for _, b := range d.buttons {
		b.observe(desk && (slices.ContainsFunc(b.binding.Keys, ebiten.IsKeyPressed) || slices.ContainsFunc(b.binding.Mouse, ebiten.IsMouseButtonPressed)) ||
			pad >= 0 && slices.ContainsFunc(b.binding.Pad, func(p ebiten.StandardGamepadButton) bool {
				return ebiten.IsStandardGamepadButtonPressed(d.pads[pad], p)
			}))
	}
	d.move, d.stick = geom.Vec2{}, geom.Vec2{}
	if pad >= 0 {
		axis := func(a ebiten.StandardGamepadAxis) float64 { return ebiten.StandardGamepadAxisValue(d.pads[pad], a) }
		d.move = tilt(axis(ebiten.StandardGamepadAxisLeftStickHorizontal), axis(ebiten.StandardGamepadAxisLeftStickVertical))
		d.stick = tilt(axis(ebiten.StandardGamepadAxisRightStickHorizontal), axis(ebiten.StandardGamepadAxisRightStickVertical))
		d.pointing = d.pointing && d.stick == geom.Vec2{}
	}
	d.leftStick = d.move
	if desk {
		d.pollDesk()
	}
}

func (d *Device) pollDesk() {
	key := func(a, b ebiten.Key) float64 {
		if ebiten.IsKeyPressed(a) || ebiten.IsKeyPressed(b) {
			return 1
		}
		return 0
	}
	x, y := key(ebiten.KeyD, ebiten.KeyRight)-key(ebiten.KeyA, ebiten.KeyLeft), key(ebiten.KeyS, ebiten.KeyDown)-key(ebiten.KeyW, ebiten.KeyUp)
	if x != 0 || y != 0 {
		d.move = tilt(x, y)
	}
	column, row := ebiten.CursorPosition()
	if cursor := (geom.Vec2{X: float64(column), Y: float64(row)}); cursor != d.cursor {
		d.cursor, d.pointing = cursor, true
	}
}

// tilt takes the dead zone out of a stick's position, and limits its length to 1.
func tilt(x, y float64) geom.Vec2 {
	length := math.Hypot(x, y)
	if length <= deadZone {
		return geom.Vec2{}
	}
	return geom.Vec2{X: x, Y: y}.Scale(min(1, (length-deadZone)/(1-deadZone)) / length)
}
