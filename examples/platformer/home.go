package main

import (
	"log"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/examples/platformer/game"
	"github.com/foretick/foretick/view"
)

// askToGoHome sends the command when H is pressed.
func askToGoHome(f *view.Frame) {
	if len(f.Devices) == 0 || !inpututil.IsKeyJustPressed(ebiten.KeyH) {
		return
	}
	if _, err := foretick.SendCommand(f.Context, f.Following, game.GoHome{}); err != nil {
		log.Print("not sent: ", err)
	}
}

// hearOfHome is given the answer, a round trip later.
func hearOfHome(_ *view.Frame, result foretick.Result[game.GoHome, foretick.None]) {
	if result.Err != nil {
		log.Print("refused: ", result.Err)
	}
}
