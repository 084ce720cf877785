package game_test

import (
	"fmt"

	"github.com/foretick/foretick/examples/urban-dm/game"
)

func ExampleNew() {
	g := game.New()
	fmt.Println(g.Name(), g.Modes()[0].Name)
	// Output: urban-dm deathmatch
}
