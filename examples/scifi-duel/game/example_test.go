package game_test

import (
	"fmt"

	"github.com/foretick/foretick/examples/scifi-duel/game"
)

func ExampleNew() {
	for _, mode := range game.New().Modes() {
		fmt.Println(mode.Name, mode.Model)
	}
	// Output:
	// duel rollback
	// raid server
	// melee rollback
}
