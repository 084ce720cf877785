package view

import (
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/internal/text"
)

// drawsTyping is false in a browser, whose own input shows the field that is being typed in.
const drawsTyping = !inBrowser

// A textField is a line that is being typed, and where it lies on a screen of some size. The
// platform's keyboard reads it once a frame, for as long as it has the focus.
type textField struct {
	// empty is shown in place of no text.
	label, empty, text string
	secret             bool
	at, size, screen   geom.Vec2
}

// An edit is what one frame's typing, pasting or composing did to a field.
type edit struct {
	// whole, unless nil, replaces the text.
	whole *string
	erase bool
	typed string
	// composing is what an input method has yet to commit. While it has the keys, busy is set.
	composing string
	busy      bool
	// trouble is why something could not be done, for the player to read.
	trouble string
}

// applyTo returns a field's text after the edit, as one safe line of at most so many bytes.
func (e edit) applyTo(was string, most int) string {
	if e.whole != nil {
		was = *e.whole
	}
	if e.erase {
		was = text.Cut(was, len(was)-1)
	}
	return text.Clean(was+e.typed, most)
}
