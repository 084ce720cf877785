// Arena is a hero arena for two teams of three. Package game holds its rules, and this package only
// shows them: it reads the world and listens to events.
package main

import (
	"log"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/examples/arena/game"
	"github.com/foretick/foretick/launch"
	"github.com/foretick/foretick/view"
)

func main() {
	s, err := newScene()
	if err != nil {
		log.Fatal(err)
	}
	newGame := func() *foretick.Game {
		g := game.New()
		s.listen(g)
		return g
	}
	launch.Main(newGame, view.Window(view.Config{
		Title: "Arena", Draw: s.draw, Update: s.update, Reset: s.reset, Controls: s.addSeat, FitDisplay: true,
	}))
}
