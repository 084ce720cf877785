package view

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/foretick/foretick/geom"
)

// deadZone is how far a stick may rest from its centre.
const deadZone = 0.2

// A Device is what one player holds. The first has the keyboard, mouse and touch
// screen, and a gamepad if there are enough for everyone; the others have a gamepad
// each. A gamepad stays with its player until it is unplugged.
type Device struct {
	seat    int
	buttons []*Button

	plugged     []ebiten.GamepadID
	deal        padDeal
	padUsed     bool // in the last frame
	touching    bool // the touch screen is in use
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
	return &Device{seat: seat, deal: newPadDeal(max(seats, seat+1)), pointing: seat == 0}
}

// A Stick is one of the directions that a Device reads.
type Stick uint8

// The sticks.
const (
	NoStick   Stick = iota
	MoveStick       // Device.Move
	LeftStick       // Device.LeftStick
	AimStick        // Device.Aim
)

// A Binding lists what works one of a game's buttons.
type Binding struct {
	// Name, such as "Jump", lists it on the menu's Controls page.
	Name  string
	Keys  []ebiten.Key
	Mouse []ebiten.MouseButton
	Pad   []ebiten.StandardGamepadButton
	// Touch places it on a touch screen.
	Touch Touch
	// Stick makes it stand for a stick. Its keys and gamepad work with no Binding, so
	// this gives it a name and a place on the touch screen.
	Stick Stick
}

// A Button carries presses from updates to ticks. However many ticks an update
// runs, none included, each press is seen once and so is each release.
type Button struct {
	// Binding may be changed at any time.
	Binding
	// Hidden takes it off the touch screen, as while it would do nothing.
	Hidden bool

	held     bool // in the last frame
	reported bool // to the last tick
	pending  int  // changes between the two

	touched bool
	drag    geom.Vec2 // of the latest finger to hold it, as a stick's position
}

// Bind adds a button.
func (d *Device) Bind(b Binding) *Button {
	d.buttons = append(d.buttons, &Button{Binding: b})
	return d.buttons[len(d.buttons)-1]
}

// Button returns the button with a name, so that a game can change one of WalkerControls.
// It panics if there is none.
func (d *Device) Button(name string) *Button {
	i := slices.IndexFunc(d.buttons, func(b *Button) bool { return b.Name == name })
	if i < 0 {
		panic("view: the device has no button named " + strconv.Quote(name) + "; bind it first")
	}
	return d.buttons[i]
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

// touch is observed at once, so a tap within one frame is a press and a release.
func (b *Button) touch(down bool) {
	b.touched = down
	b.observe(down)
}

// SetTyping keeps the keyboard and mouse buttons from the game while a player
// writes a message.
func (d *Device) SetTyping(typing bool) { d.typing = typing }

// Move is WASD, the arrow keys, or the left stick of a gamepad or touch screen. Its
// length is at most 1, and up the screen is -Y.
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

// lacksPad reports whether the player has nothing to play with.
func (d *Device) lacksPad() bool { return d.seat > 0 && d.deal[d.seat] == noPad }

// Poll reads the hardware. Call it once in each update, before updating the session. A
// window does.
func (d *Device) Poll() {
	d.plugged = slices.DeleteFunc(ebiten.AppendGamepadIDs(d.plugged[:0]), func(id ebiten.GamepadID) bool {
		return !ebiten.IsStandardGamepadLayoutAvailable(id)
	})
	d.deal.update(d.plugged)
	pad, desk := d.deal[d.seat], d.seat == 0 && !d.typing
	if d.muted {
		pad, desk = noPad, false
	}
	d.pollPadSticks(pad)
	onPad := func(p ebiten.StandardGamepadButton) bool { return ebiten.IsStandardGamepadButtonPressed(pad, p) }
	for _, b := range d.buttons {
		byDesk := desk && (slices.ContainsFunc(b.Keys, ebiten.IsKeyPressed) || slices.ContainsFunc(b.Mouse, ebiten.IsMouseButtonPressed))
		byPad := pad != noPad && slices.ContainsFunc(b.Pad, onPad)
		d.padUsed = d.padUsed || byPad
		b.observe(byDesk || byPad || b.touched)
	}
	if d.touching {
		d.readTouchSticks()
	}
	d.leftStick = d.move
	if desk {
		d.pollDesk()
	}
	d.pointing = d.pointing && !d.touching
}

func (d *Device) pollPadSticks(pad ebiten.GamepadID) {
	var centred geom.Vec2
	d.move, d.stick = centred, centred
	if pad != noPad {
		axis := func(a ebiten.StandardGamepadAxis) float64 { return ebiten.StandardGamepadAxisValue(pad, a) }
		d.move = tilt(axis(ebiten.StandardGamepadAxisLeftStickHorizontal), axis(ebiten.StandardGamepadAxisLeftStickVertical))
		d.stick = tilt(axis(ebiten.StandardGamepadAxisRightStickHorizontal), axis(ebiten.StandardGamepadAxisRightStickVertical))
	}
	d.pointing = d.pointing && d.stick == centred
	d.padUsed = d.move != centred || d.stick != centred
}

func (d *Device) readTouchSticks() {
	var held, released geom.Vec2
	for _, b := range d.buttons {
		way := tilt(b.drag.X, b.drag.Y)
		switch {
		case way == geom.Vec2{}:
		case b.touched && (b.Stick == MoveStick || b.Stick == LeftStick):
			d.move = way
		case b.touched && (b.Stick == AimStick || b.Touch.Aims):
			held = way
		case b.Touch.Aims && (b.reported || b.pending > 0):
			// A tick has yet to see the release, and may cast or throw by it.
			released = way
		}
	}
	d.stick = cmp.Or(released, held)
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
