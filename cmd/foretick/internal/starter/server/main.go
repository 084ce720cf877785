// Server is the game with no window, for a machine that has no graphics libraries.
package main

import (
	"github.com/foretick/foretick/cmd/foretick/internal/starter/game"
	"github.com/foretick/foretick/launch"
)

func main() { launch.Main(game.New, nil) }
