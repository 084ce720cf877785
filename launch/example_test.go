package launch_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/launch"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/save"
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

// Progress is an event that the game emits ToHost when it is time to save.
type Progress struct{ Gems int32 }

// saveAsHost is for Program.Adjust. Every machine gets the handler, since a guest may take over.
func saveAsHost(o launch.Opening, c *play.Config) error {
	path := "progress.save"
	if !o.Hosting {
		// The match is someone else's, and must not replace this player's own.
		path = fmt.Sprintf("inherited-%d.save", time.Now().UnixMilli())
	}
	c.Handlers = append(c.Handlers, play.On(func(_ foretick.Tick, p Progress) {
		err := save.Of("walk", p).Write(path)
		if err != nil {
			log.Print(err)
		}
	}))
	return nil
}

func ExampleOpening() { launch.Program{NewGame: newGame, Adjust: saveAsHost}.Main() }
