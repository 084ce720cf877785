// Server is Urban DM without a window. It links no graphics library, so it runs
// on any machine.
package main

import (
	"github.com/foretick/foretick/examples/urban-dm/game"
	"github.com/foretick/foretick/launch"
)

func main() { launch.Main(game.New, nil) }
