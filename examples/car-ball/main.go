// Car-Ball is football for cars. Package game holds its rules, and this package
// only shows them: it reads the world and listens to events.
package main

import (
	"log"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/examples/car-ball/game"
	"github.com/foretick/foretick/launch"
	"github.com/foretick/foretick/view"
)

func main() {
	s, err := newScene()
	if err != nil {
		log.Fatal(err)
	}
	window := view.Window(view.Config{Title: "Car-Ball", Draw: s.draw, Update: s.update, Reset: s.reset, Controls: controls, FitDisplay: true})
	launch.Main(func() *foretick.Game { return s.listen(game.New()) }, window)
}
