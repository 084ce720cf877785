package view

import (
	"slices"
	"unicode/utf8"

	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/internal/text"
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
	// barred is a room that cannot be joined, and hint says why.
	barred bool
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
	formTop, rowPitch, rowGap = 168, 44, 4
	visibleRows               = 10
	narrowForm, wideForm      = 560, 900
)

// A form is the rows of a page, and where the player is among them.
type form struct {
	rows        []row
	focus, top  int
	left, width float64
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
	f.top = max(0, min(f.top, f.focus, len(rows)-visibleRows), f.focus-visibleRows+1)
}

// place is the top left corner of row i.
func (f *form) place(i int) geom.Vec2 { return pixels(f.left, float64(formTop+(i-f.top)*rowPitch)) }

// under is the row at a pixel, or -1.
func (f *form) under(p geom.Vec2) int {
	line := int(p.Y-formTop) / rowPitch
	if p.X < f.left || p.X > f.left+f.width || p.Y < formTop || line >= visibleRows || f.top+line >= len(f.rows) {
		return -1
	}
	return f.top + line
}

// valueShare is how far across a row its value begins.
const valueShare = 0.42

func (f *form) apply(g gesture) {
	f.focus = (f.focus + g.down + len(f.rows)) % len(f.rows)
	f.focus = min(max(f.focus+g.scroll, 0), len(f.rows)-1)
	if i := f.under(g.pointer); i >= 0 && (g.moved || g.click) {
		if f.focus = i; g.click && f.rows[i].text == nil {
			g.accept = true
			if across := (g.pointer.X - f.left) / f.width; across > valueShare && across < (1+valueShare)/2 {
				g.right = -1
			}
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
	case r.text != nil:
		r.edit(g)
	}
}

func (r row) edit(g gesture) {
	if g.erase {
		*r.text = text.Cut(*r.text, len(*r.text)-1)
	}
	for _, c := range g.typed {
		if text.Safe(string(c)) && len(*r.text)+utf8.RuneLen(c) <= r.most {
			*r.text += string(c)
		}
	}
}
