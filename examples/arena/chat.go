package main

import (
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/examples/arena/game"
	"github.com/foretick/foretick/view"
)

// updateChat sends a message to the team, or to everyone if Shift was down as it was begun.
func (s *scene) updateChat(f *view.Frame) {
	if !s.chat.Typing() {
		s.chatToAll = ebiten.IsKeyPressed(ebiten.KeyShift)
	}
	s.chat.Prompt = "Team"
	if s.chatToAll {
		s.chat.Prompt = "All"
	}
	text, done := s.chat.Update(f)
	if !done {
		return
	}
	if _, err := foretick.SendCommand(f.Context, f.Following, game.Say{Text: text, ToAll: s.chatToAll}); err != nil {
		s.chat.Add("Not sent", red, err.Error())
	}
}

func (s *scene) sent(_ *view.Frame, r foretick.Result[game.Say, foretick.None]) {
	if r.Err != nil {
		s.chat.Add("Not sent", red, r.Err.Error())
	}
}

func (s *scene) said(f *view.Frame, e foretick.Event[game.Said]) {
	name := nameOf(f.Context.World(), e.Value.Player)
	if e.Value.ToAll {
		name = "[All] " + name
	}
	s.chat.Add(name, colourOf(f.Context.TeamOfPlayer(e.Value.Player)), e.Value.Text)
}
