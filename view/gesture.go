package view

import (
	"cmp"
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
	erase                bool
	typed                []rune

	pointer      geom.Vec2
	moved, click bool
}

// gestures reads the devices for a menu.
type gestures struct {
	pointer  geom.Vec2
	pads     []ebiten.GamepadID
	repeatAt time.Time
}

func (s *gestures) read(now time.Time) gesture {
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
		right:  axis(key(ebiten.KeyLeft) || pad(ebiten.StandardGamepadButtonLeftLeft), key(ebiten.KeyRight) || pad(ebiten.StandardGamepadButtonLeftRight)),
		scroll: cmp.Compare(0, wheel),
		accept: once(ebiten.KeyEnter) || once(ebiten.KeyNumpadEnter) || pad(ebiten.StandardGamepadButtonRightBottom),
		escape: once(ebiten.KeyEscape) || pad(ebiten.StandardGamepadButtonCenterRight),
		back:   pad(ebiten.StandardGamepadButtonRightRight),
		erase:  key(ebiten.KeyBackspace), typed: ebiten.AppendInputChars(nil),
		pointer: pixels(float64(x), float64(y)), click: inpututil.IsMouseButtonJustPressed(ebiten.MouseButtonLeft),
	}
	// A pointer that merely rests on a row, as it may when the window opens, takes no focus.
	g.moved, s.pointer = g.pointer != s.pointer && s.pointer != geom.Vec2{}, g.pointer
	return g
}
