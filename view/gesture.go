package view

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/foretick/foretick/geom"
)

// A gesture is what a player did to a menu in one frame, with any device.
type gesture struct {
	down, right, scroll int // -1, 0 or 1
	// escape opens the menu or goes back, and back only goes back.
	accept, escape, back bool
	edit

	pointer      geom.Vec2
	moved, click bool
	// swipe is how many rows a finger has pushed the list up, and tapped is set if the click was a finger's.
	swipe  int
	tapped bool
}

// gestures reads the devices for a menu.
type gestures struct {
	pointer  geom.Vec2
	pads     []ebiten.GamepadID
	repeatAt time.Time
	keyboard keyboard
	stroke   stroke
}

// A stroke is the finger that works a menu.
type stroke struct {
	finger int
	down   bool
	origin geom.Vec2
	// rows is how far it has swiped, and slid is set once it is too far for a tap.
	rows int
	slid bool
}

// hear adds what fingers did to a gesture.
func (s *stroke) hear(events []touchEvent, g *gesture) {
	for _, e := range events {
		switch {
		case e.kind == fingerLanded:
			*s = stroke{finger: e.finger, down: true, origin: e.at}
		case !s.down || e.finger != s.finger:
		case e.kind == fingerMoved:
			rows := int(math.Round((s.origin.Y - e.at.Y) / rowPitch))
			g.swipe += rows - s.rows
			s.rows = rows
			s.slid = s.slid || e.at.Dist(s.origin) > tapTravel
		case e.kind == fingerLifted && !s.slid:
			g.pointer, g.click, g.tapped = s.origin, true, true
			s.down = false
		default:
			s.down = false
		}
	}
}

// read returns this frame's gesture. Fingers work the menu only while that is open.
func (s *gestures) read(now time.Time, m *menu, touch *Touchscreen) gesture {
	g := s.readKeys(now)
	if m.open {
		s.stroke.hear(touch.events, &g)
	} else {
		s.stroke.down = false
	}
	f, typing := m.typing(touch.screen)
	if !m.open || m.task != nil || !typing {
		s.keyboard.rest()
		return g
	}
	erase := g.erase
	g.edit = s.keyboard.read(f)
	if g.busy {
		return gesture{edit: g.edit}
	}
	g.erase = erase && drawsTyping
	return g
}

func (s *gestures) readKeys(now time.Time) gesture {
	const repeatAfter, repeatEvery = 400 * time.Millisecond, 50 * time.Millisecond
	s.pads = ebiten.AppendGamepadIDs(s.pads[:0])
	pad := func(b ebiten.StandardGamepadButton) bool {
		return slices.ContainsFunc(s.pads, func(id ebiten.GamepadID) bool { return inpututil.IsStandardGamepadButtonJustPressed(id, b) })
	}
	key := func(k ebiten.Key) bool {
		switch {
		case inpututil.IsKeyJustPressed(k):
			s.repeatAt = now.Add(repeatAfter)
		case ebiten.IsKeyPressed(k) && now.After(s.repeatAt):
			s.repeatAt = now.Add(repeatEvery)
		default:
			return false
		}
		return true
	}
	axis := func(less, more bool) int {
		switch {
		case less == more:
			return 0
		case less:
			return -1
		}
		return 1
	}
	_, wheel := ebiten.Wheel()
	x, y := ebiten.CursorPosition()
	once, shift := inpututil.IsKeyJustPressed, ebiten.IsKeyPressed(ebiten.KeyShift)
	g := gesture{
		down: axis(key(ebiten.KeyUp) || once(ebiten.KeyTab) && shift || pad(ebiten.StandardGamepadButtonLeftTop),
			key(ebiten.KeyDown) || once(ebiten.KeyTab) && !shift || pad(ebiten.StandardGamepadButtonLeftBottom)),
		right:   axis(key(ebiten.KeyLeft) || pad(ebiten.StandardGamepadButtonLeftLeft), key(ebiten.KeyRight) || pad(ebiten.StandardGamepadButtonLeftRight)),
		scroll:  cmp.Compare(0, wheel),
		accept:  once(ebiten.KeyEnter) || once(ebiten.KeyNumpadEnter) || pad(ebiten.StandardGamepadButtonRightBottom),
		escape:  once(ebiten.KeyEscape) || pad(ebiten.StandardGamepadButtonCenterRight),
		back:    pad(ebiten.StandardGamepadButtonRightRight),
		edit:    edit{erase: key(ebiten.KeyBackspace)},
		pointer: pixels(float64(x), float64(y)), click: inpututil.IsMouseButtonJustPressed(ebiten.MouseButtonLeft),
	}
	// A pointer that merely rests on a row, as it may when the window opens, takes no focus.
	g.moved, s.pointer = g.pointer != s.pointer && s.pointer != geom.Vec2{}, g.pointer
	return g
}
