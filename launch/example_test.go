package launch_test

import (
	"context"
	"fmt"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/launch"
	"github.com/foretick/foretick/players"
)

func newGame() *foretick.Game {
	g := foretick.NewGame("walk")
	players.Install(g, players.Config{})
	return g
}

// This is the whole of a dedicated server's func main.
func ExampleMain() { launch.Main(newGame, nil) }

func ExampleProgram_Run() {
	p := launch.Program{NewGame: newGame}
	fmt.Println(p.Run(context.Background(), []string{"-model", "offline", "-for", "50ms"}))
	fmt.Println(p.Run(context.Background(), []string{"-model", "telepathy"}))
	// Output:
	// 0
	// 2
}
