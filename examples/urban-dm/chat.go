package main

import (
	"image/color"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/examples/urban-dm/game"
	"github.com/foretick/foretick/view"
)

// A chat sends what is written in its box.
type chat struct{ box view.ChatBox }

func (c *chat) add(name string, colour color.NRGBA, text string, _ float64) {
	c.box.Add(name, colour, text)
}

func (c *chat) update(f *view.Frame, _ float64) {
	c.box.MaxBytes = game.MaxChat
	text, done := c.box.Update(f)
	if !done {
		return
	}
	if _, err := foretick.SendCommand(f.Context, f.Following, game.Say{Text: text}); err != nil {
		c.box.Add("Not sent", red, err.Error())
	}
}

func (h *hud) drawChat() { h.chat.box.Draw(h.screen, h.Font, xy(margin, h.corner().Y), 396) }
