//go:build !js

package view

import (
	"image"
	"runtime"
	"strings"

	"github.com/atotto/clipboard"
	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/exp/textinput"
	"github.com/hajimehoshi/ebiten/v2/inpututil"
)

// A keyboard edits a textField through the system's input method and clipboard. The zero value is ready.
type keyboard struct {
	composer  *textinput.Composer
	field     textField
	committed string
	composing string
	pasted    chan paste // nil unless the clipboard is being read, which may run another program
}

type paste struct {
	text string
	err  error
}

func (k *keyboard) read(f textField) (e edit) {
	k.field = f
	// A password is kept from the input method, which would learn it.
	if f.secret {
		k.stopComposing()
	} else {
		e.busy = k.compose()
	}
	e.typed, e.composing, k.committed = k.committed, k.composing, ""
	if !e.busy && e.typed == "" {
		e.typed = string(ebiten.AppendInputChars(nil))
	}
	e.busy = e.busy && e.typed == "" || e.composing != ""
	k.paste(&e)
	return e
}

// compose reports whether the input method took this frame's keys.
func (k *keyboard) compose() bool {
	if k.composer == nil {
		k.composer = &textinput.Composer{
			OnNewSession: func() *textinput.SessionOptions {
				x, y := int(k.field.at.X), int(k.field.at.Y)
				return &textinput.SessionOptions{CaretBounds: image.Rect(x, y, x+1, y+int(k.field.size.Y))}
			},
			OnComposition: func(c *textinput.Composition) { k.composing = c.Text() },
			OnCommit:      func(c *textinput.Commit) { k.committed += c.Text() },
		}
	}
	handled, err := k.composer.Update()
	return handled && err == nil // without one, keys still type their own characters
}

func (k *keyboard) paste(e *edit) {
	modifier := ebiten.KeyControl
	if runtime.GOOS == "darwin" {
		modifier = ebiten.KeyMeta
	}
	// AltGr, which types characters, counts as Control and Alt on Windows.
	asked := inpututil.IsKeyJustPressed(ebiten.KeyV) && ebiten.IsKeyPressed(modifier) && !ebiten.IsKeyPressed(ebiten.KeyAlt)
	if asked && k.pasted == nil {
		pasted := make(chan paste, 1)
		k.pasted = pasted
		go func() {
			text, err := clipboard.ReadAll()
			pasted <- paste{text, err}
		}()
	}
	select {
	case p := <-k.pasted:
		k.pasted = nil
		e.typed += strings.TrimRight(p.text, "\r\n")
		if p.err != nil {
			e.trouble = "cannot paste: " + p.err.Error()
		}
	default:
	}
}

// rest is called while no field has the focus.
func (k *keyboard) rest() {
	k.stopComposing()
	k.pasted = nil
}

func (k *keyboard) stopComposing() {
	if k.composer != nil {
		k.composer.Cancel()
	}
	k.composer, k.committed, k.composing = nil, "", ""
}
