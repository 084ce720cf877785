package docs_test

import (
	"log"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/launch"
	"github.com/foretick/foretick/net/play"
)

func Example_commands() {
	type Spend struct{ Points uint8 }
	type Spent struct{ By foretick.PlayerID }

	foretick.DeclareEvent[Spent](g, foretick.EventOptions{Reliable: true})
	foretick.HandleCommand(g, foretick.CommandOptions{}, func(c *foretick.Context, from foretick.Caller, s Spend) (left int32, err error) {
		state := components.StateOf(c.World(), from.Player)
		if state == nil || state.Score < int32(s.Points) {
			return 0, foretick.Rejection("too few points")
		}
		state.Score -= int32(s.Points)
		foretick.Emit(c, 0, foretick.ToAll(), Spent{By: from.Player})
		return state.Score, nil
	})

	_, err := foretick.SendCommand(c, player, Spend{Points: 3}) // in controls, in Present, or between updates
	log.Print(err)
}

func Example_program() {
	type Settings struct{ Goals int }
	type Kit struct{ Colour uint8 }
	type Final struct{ Winner components.Team }

	foretick.UseSettings(g, Settings{Goals: 5}) // read with foretick.SettingsOf
	foretick.UsePayload[Kit](g)                 // read with foretick.PayloadOf, in players.Config.OnJoin

	launch.Program{NewGame: NewGame, Adjust: func(o launch.Opening, c *play.Config) error {
		for i := range c.Players {
			c.Players[i].Payload = foretick.WithPayload(Kit{Colour: 2})
		}
		if o.Hosting {
			c.Settings = foretick.WithSettings(Settings{Goals: 3})
		}
		// A guest's handlers run if it takes over.
		c.Handlers = []play.Handler{play.On(func(_ foretick.Tick, f Final) { log.Print(f.Winner, " won") })}
		return nil
	}}.Main()
}
