package main

import (
	"github.com/foretick/foretick"
	"github.com/foretick/foretick/examples/urban-dm/game"
	"github.com/foretick/foretick/view"
)

// A chat sends what is written in its box.
type chat struct{ box view.ChatBox }

func (c *chat) update(f *view.Frame) {
	c.box.MaxBytes = game.MaxChat
	text, done := c.box.Update(f)
	if !done {
		return
	}
	if _, err := foretick.SendCommand(f.Context, f.Following, game.Say{Text: text}); err != nil {
		c.box.Add("Not sent", red, err.Error())
	}
}

func (h *hud) drawChat() { h.chat.box.Draw(h.screen, h.Font, h.layout.chat, h.layout.chatWidth) }
