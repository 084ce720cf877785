package game_test

import (
	"fmt"

	"github.com/foretick/foretick/examples/horde/game"
)

func Example() {
	progress := game.Progress{Gems: 30, Levels: [game.Upgrades]int{game.Boots: 1}}
	fmt.Println(game.New().Scale(), progress.CanBuy(game.Helmet), progress.CanBuy(game.Boots))
	// Output: 20 true false
}
