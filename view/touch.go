package view

import (
	"math"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/foretick/foretick/geom"
)

// These are in pixels.
const (
	// usualRadius makes a button about as wide as a fingertip.
	usualRadius = 26
	// stickTravel is how far a finger moves for a full tilt.
	stickTravel = 48
	// touchSlack is how far a finger may miss a control, since it hides what it lands on.
	touchSlack = 12
	// tapTravel is the furthest that a finger may slide and still have tapped.
	tapTravel = 24
)

// A Corner is a corner of the screen.
type Corner uint8

// The corners.
const (
	BottomRight Corner = iota
	BottomLeft
	TopRight
	TopLeft
)

// A Touch is a round control on a touch screen. The zero value is none.
type Touch struct {
	// Label is written on it. In a Binding it defaults to the Name.
	Label string
	// At is its middle, in pixels inwards from Corner, so it keeps its place when a phone is turned.
	Corner Corner
	At     geom.Vec2
	// Radius is 26 pixels by default. A stick of 48 or more tilts from its middle, and a smaller one
	// from where the finger landed.
	Radius float64
	// Aims lets the finger that holds a button also tilt the right stick, which Device.Aim reads.
	Aims bool
	// Bare leaves a button at rest undrawn, for a game that draws an icon at its Center.
	Bare bool
}

// Center is the pixel of the control's middle, on a screen of a size.
func (t Touch) Center(screen geom.Vec2) geom.Vec2 {
	at := t.At
	if t.Corner == BottomRight || t.Corner == TopRight {
		at.X = screen.X - at.X
	}
	if t.Corner == BottomRight || t.Corner == BottomLeft {
		at.Y = screen.Y - at.Y
	}
	return at
}

func (t Touch) placed() bool { return t.At != geom.Vec2{} }

func (t Touch) radius() float64 {
	if t.Radius == 0 {
		return usualRadius
	}
	return t.Radius
}

// gap is how far a pixel lies outside the control, and is negative inside.
func (t Touch) gap(screen, pixel geom.Vec2) float64 { return t.Center(screen).Dist(pixel) - t.radius() }

// A touchEvent is one thing that a finger did, or a sign of the mouse.
type touchEvent struct {
	kind   touchKind
	finger int
	at     geom.Vec2
}

type touchKind uint8

const (
	fingerLanded touchKind = iota
	fingerMoved
	fingerLifted
	fingerCancelled // the system took it, as for a swipe from the edge
	otherDeviceUsed
)

// A finger keeps the control that it landed on until it lifts, wherever it slides.
type finger struct {
	id     int
	origin geom.Vec2
	button *Button // nil if it landed on none
}

// A Touchscreen works a Device with fingers, and draws the controls that its Bindings place. Only
// a browser has one. The zero value is ready. In an ebiten.Game of your own, call Update before
// Device.Poll, and Draw after the game's own drawing.
type Touchscreen struct {
	// Device may be nil. A window sets it to the first player's.
	Device *Device
	// Hidden takes the Device's controls away, as for a screen of cards. Taps still come.
	Hidden bool

	source touchSource
	// inUse follows the latest device, and present stays set once there has been a touch screen.
	inUse, present bool
	muted          bool // a menu has the fingers
	screen         geom.Vec2
	fingers        []finger
	taps           []geom.Vec2
	offered        []Touch // to Tapped, in this frame

	events []touchEvent
	keys   []ebiten.Key
	panel  *panel
}

// InUse reports whether the player plays by touch: on a phone from the start, and elsewhere from the
// first touch, until a key, the mouse or a gamepad is used.
func (t *Touchscreen) InUse() bool { return t.inUse }

// Taps are the pixels that were tapped in this update, apart from those on a control. Call Tapped first.
func (t *Touchscreen) Taps() []geom.Vec2 { return t.taps }

// Tapped shows a button for this update, and reports whether it was tapped. It is for what is no
// input to the simulation, such as a scoreboard, and works for a spectator too.
func (t *Touchscreen) Tapped(button Touch) bool {
	t.offered = append(t.offered, button)
	return t.takeTapOn(button)
}

func (t *Touchscreen) takeTapOn(button Touch) bool {
	_, tapped := t.takeTap(func(at geom.Vec2) bool { return button.gap(t.screen, at) <= touchSlack/3 })
	return tapped
}

func (t *Touchscreen) takeTap(wanted func(geom.Vec2) bool) (geom.Vec2, bool) {
	i := slices.IndexFunc(t.taps, wanted)
	if i < 0 {
		return geom.Vec2{}, false
	}
	at := t.taps[i]
	t.taps = slices.Delete(t.taps, i, i+1)
	return at, true
}

// Update reads the fingers, on a screen of a size in pixels. Call it once in each update.
func (t *Touchscreen) Update(screen geom.Vec2) {
	t.start()
	t.events = t.source.drain(t.events[:0], screen)
	if t.inUse && t.keysOrPadUsed() {
		t.events = append(t.events, touchEvent{kind: otherDeviceUsed})
	}
	t.apply(t.events, screen)
}

func (t *Touchscreen) start() {
	if handheld := t.source.start(); handheld {
		t.inUse = true
		t.present = true
	}
}

func (t *Touchscreen) keysOrPadUsed() bool {
	d := t.Device
	if t.muted || d != nil && d.typing {
		return false // the keys may be those of an on-screen keyboard
	}
	t.keys = inpututil.AppendJustPressedKeys(t.keys[:0])
	return len(t.keys) > 0 || d != nil && d.padUsed
}

// apply takes a frame's events in order, so that a press and its release may both be among them.
func (t *Touchscreen) apply(events []touchEvent, screen geom.Vec2) {
	t.taps = t.taps[:0]
	t.offered = t.offered[:0]
	// When a phone is turned, the controls move from under the fingers.
	turned := screen != t.screen
	t.screen = screen
	t.drop(func(f finger) bool { return turned || t.muted || f.button != nil && !t.shows(f.button) })
	for _, e := range events {
		switch e.kind {
		case fingerLanded:
			t.land(e)
		case otherDeviceUsed:
			t.inUse = false
			t.drop(func(finger) bool { return true })
		default:
			t.follow(e)
		}
	}
	if t.Device != nil {
		t.Device.touching = t.inUse
	}
}

func (t *Touchscreen) shows(b *Button) bool {
	d := t.Device
	return d != nil && !d.typing && !t.Hidden && !b.Hidden && b.Touch.placed() && slices.Contains(d.buttons, b)
}

// controlAt returns the nearest control, or nil if none is within reach.
func (t *Touchscreen) controlAt(pixel geom.Vec2) (nearest *Button) {
	if t.Device == nil {
		return nil
	}
	least := math.Inf(1)
	for _, b := range t.Device.buttons {
		gap := b.Touch.gap(t.screen, pixel)
		if t.shows(b) && gap <= touchSlack && gap < least {
			nearest, least = b, gap
		}
	}
	return nearest
}

func (t *Touchscreen) land(e touchEvent) {
	t.inUse = true
	t.present = true
	t.drop(func(f finger) bool { return f.id == e.finger }) // its lift was never reported
	if t.muted {
		return
	}
	b := t.controlAt(e.at)
	f := finger{id: e.finger, origin: e.at, button: b}
	if b != nil {
		if b.touched {
			return
		}
		if b.Touch.radius() >= stickTravel {
			f.origin = b.Touch.Center(t.screen)
		}
		b.touch(true)
		b.drag = f.dragTo(e.at)
	}
	t.fingers = append(t.fingers, f)
}

// follow ignores a finger that is not in the list, such as one that landed under a menu.
func (t *Touchscreen) follow(e touchEvent) {
	i := slices.IndexFunc(t.fingers, func(f finger) bool { return f.id == e.finger })
	if i < 0 {
		return
	}
	switch f := t.fingers[i]; {
	case f.button != nil:
		f.button.drag = f.dragTo(e.at)
	case e.kind == fingerLifted && e.at.Dist(f.origin) <= tapTravel:
		t.taps = append(t.taps, f.origin)
	}
	if e.kind != fingerMoved {
		t.drop(func(f finger) bool { return f.id == e.finger })
	}
}

func (f finger) dragTo(pixel geom.Vec2) geom.Vec2 {
	return pixel.Sub(f.origin).Scale(1.0 / stickTravel).ClampLen(1)
}

// drop forgets some fingers, and releases what they hold.
func (t *Touchscreen) drop(gone func(finger) bool) {
	t.fingers = slices.DeleteFunc(t.fingers, func(f finger) bool {
		if !gone(f) {
			return false
		}
		if f.button != nil {
			f.button.touch(false)
		}
		return true
	})
}
