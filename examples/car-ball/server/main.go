// Server is Car-Ball without a window. It links no graphics library, so it runs
// on any machine.
package main

import (
	"github.com/foretick/foretick/examples/car-ball/game"
	"github.com/foretick/foretick/launch"
)

func main() { launch.Main(game.New, nil) }
