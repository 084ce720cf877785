package main

import (
	"image/color"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/examples/urban-dm/game"
	"github.com/foretick/foretick/view"
)

// A chat is the latest messages, and the one being written.
type chat struct {
	lines  []chatLine
	typing bool
	draft  string
	erased float64 // when Backspace may next repeat
}

type chatLine struct {
	name, text string
	colour     color.NRGBA
	at         float64
}

func (c *chat) add(name string, colour color.NRGBA, text string, now float64) {
	const most = 6
	c.lines = append(c.lines[max(0, len(c.lines)+1-most):], chatLine{name, text, colour, now})
}

func (c *chat) update(f *view.Frame, now float64) {
	if len(f.Devices) == 0 {
		return
	}
	enter := inpututil.IsKeyJustPressed(ebiten.KeyEnter)
	switch {
	case !c.typing:
		c.typing, c.draft = enter, ""
	case inpututil.IsKeyJustPressed(ebiten.KeyEscape):
		c.typing = false
	default:
		c.edit(now)
		if c.typing = !enter; enter && len(c.draft) > 0 {
			if _, err := foretick.SendCommand(f.Context, f.Following, game.Say{Text: c.draft}); err != nil {
				c.add("Not sent", red, err.Error(), now)
			}
		}
	}
	f.Devices[0].SetTyping(c.typing)
}

func (c *chat) edit(now float64) {
	const repeatAfter, repeatEvery = 0.4, 0.04 // seconds
	first := inpututil.IsKeyJustPressed(ebiten.KeyBackspace)
	if first || ebiten.IsKeyPressed(ebiten.KeyBackspace) && now > c.erased {
		c.draft = components.CleanText(c.draft, len(c.draft)-1) // less its last character
		c.erased = now + repeatEvery
		if first {
			c.erased = now + repeatAfter
		}
	}
	c.draft = components.CleanText(c.draft+string(ebiten.AppendInputChars(nil)), game.MaxChat)
}

// drawChat draws upwards from the bottom left corner, newest first.
func (h *hud) drawChat() {
	const seconds, width, lineHeight = 10, 380, 22
	y, style := h.corner().Y, view.Style{Size: 15}
	line := func(name string, colour color.NRGBA, text string) {
		bold := view.Style{Size: 15, Bold: true, Color: colour}
		indent := h.Font.Width(name, bold) + 8
		for _, part := range slices.Backward(h.Font.Wrap(text, width-indent, style)) {
			y -= lineHeight
			h.box(xy(margin, y), xy(indent+h.Font.Width(part, style)+16, lineHeight), ink)
			h.text(part, xy(margin+8+indent, y+2), style)
		}
		h.text(name, xy(margin+8, y+2), bold)
	}
	if h.chat.typing {
		line("Say", gold, h.chat.draft+"_")
	}
	for _, l := range slices.Backward(h.chat.lines) {
		if h.chat.typing || h.clock < l.at+seconds {
			line(shorten(l.name, 16), l.colour, l.text)
		}
	}
}
