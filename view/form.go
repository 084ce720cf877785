package view

import (
	"slices"

	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/net/lobby"
)

// A row is one line of a menu: a button, a choice, a text field or a room.
type row struct {
	// label also keeps the focus on the row while others come and go.
	label, value, hint string

	press func()
	step  func(by int)

	text   *string // value is shown while this is empty
	most   int     // bytes
	secret bool

	room *lobby.Room
	// barred is why a room cannot be joined, in a word or two. hint says more.
	barred string
}

func button(label, hint string, press func()) row { return row{label: label, hint: hint, press: press} }

func field(label, empty, hint string, text *string, most int) row {
	return row{label: label, value: empty, hint: hint, text: text, most: most}
}

// pick is a row that steps round a list.
func pick[T comparable](label, hint string, at *T, list []T, name func(T) string) row {
	return row{label: label, hint: hint, value: name(*at), step: func(by int) {
		*at = list[(slices.Index(list, *at)+by+len(list))%len(list)]
	}}
}

// named spells a choice, whose empty value has the given meaning.
func named[T ~string](empty string) func(T) string {
	return func(v T) string {
		if v == "" {
			return empty
		}
		return string(v)
	}
}

// The layout of a form, in pixels.
const (
	rowPitch, rowGap, rowPad = 44, 4, 16
	narrowForm, wideForm     = 560, 900
	// formMargin is kept at the screen's sides.
	formMargin = 14
	// valueShare is how far across a row its value begins.
	valueShare = 0.42
)

// A form is the rows of a page, and where the player is among them.
type form struct {
	rows []row
	// first is the topmost of the rows that show, and visible how many have room.
	focus, first, visible int
	corner                geom.Vec2
	width                 float64
	// swiped is set while the focus is where a swipe has pushed it, which is no wish to type there.
	swiped bool
}

// set replaces the rows, as is done every frame.
func (f *form) set(rows []row) {
	if f.focus < len(f.rows) {
		was := f.rows[f.focus].label
		if i := slices.IndexFunc(rows, func(r row) bool { return r.label == was }); i >= 0 {
			f.focus = i
		}
	}
	f.rows, f.focus = rows, min(f.focus, len(rows)-1)
	f.first = max(0, min(f.first, f.focus, len(rows)-f.visible), f.focus-f.visible+1)
}

// place is the top left corner of row i.
func (f *form) place(i int) geom.Vec2 { return f.corner.Add(pixels(0, float64((i-f.first)*rowPitch))) }

// under is the row at a pixel, or -1.
func (f *form) under(p geom.Vec2) int {
	p = p.Sub(f.corner)
	line := int(p.Y) / rowPitch
	if p.X < 0 || p.X > f.width || p.Y < 0 || line >= f.visible || f.first+line >= len(f.rows) {
		return -1
	}
	return f.first + line
}

// typing returns the field that takes what is typed, if there is one.
func (f *form) typing(screen geom.Vec2) (textField, bool) {
	if f.focus >= len(f.rows) || f.rows[f.focus].text == nil || f.swiped {
		return textField{}, false
	}
	r, indent := f.rows[f.focus], f.width*valueShare
	return textField{
		label: r.label, empty: r.value, text: *r.text, secret: r.secret,
		at: f.place(f.focus).Add(pixels(indent, 0)), size: pixels(f.width-indent, rowPitch-rowGap), screen: screen,
	}, true
}

func (f *form) apply(g gesture) {
	// What was typed is for the field that had the focus, wherever that goes next.
	if r := f.rows[f.focus]; r.text != nil {
		*r.text = g.applyTo(*r.text, r.most)
	}
	f.move(g)
	if i := f.under(g.pointer); i >= 0 && (g.moved || g.click) {
		f.focus, f.swiped = i, false
		g.accept = g.accept || g.click && f.rows[i].text == nil
		if across := (g.pointer.X - f.corner.X) / f.width; g.click && across > valueShare && across < (1+valueShare)/2 {
			g.right = -1
		}
	}
	switch r := f.rows[f.focus]; {
	case r.step != nil && g.right != 0:
		r.step(g.right)
	case r.step != nil && g.accept:
		r.step(1)
	case r.press != nil && g.accept:
		r.press()
	case r.text != nil && g.accept:
		f.focus = min(f.focus+1, len(f.rows)-1)
	}
}

func (f *form) move(g gesture) {
	f.focus = (f.focus + g.down + len(f.rows)) % len(f.rows)
	f.focus = min(max(f.focus+g.scroll, 0), len(f.rows)-1)
	f.swiped = f.swiped && g.down == 0 || g.swipe != 0
	if g.swipe != 0 {
		f.first = max(0, min(f.first+g.swipe, len(f.rows)-f.visible))
		f.focus = min(max(f.focus, f.first), f.first+f.visible-1)
	}
}
