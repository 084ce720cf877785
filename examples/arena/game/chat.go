package game

import (
	"strings"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
)

// MaxChat is the longest message, in bytes.
const MaxChat = 100

// Say is the command that sends a message to the sender's team, or to everyone.
type Say struct {
	Text  string `net:"len=100"`
	ToAll bool
}

// Said is the event of a message arriving.
type Said struct {
	Player foretick.PlayerID
	Say
}

func installChat(g *foretick.Game) {
	foretick.DeclareEvent[Said](g, foretick.EventOptions{Reliable: true, Wait: true})
	foretick.HandleCommand(g, foretick.CommandOptions{PerSecond: 1, Burst: 3}, say)
}

func say(c *foretick.Context, from foretick.Caller, s Say) (foretick.None, error) {
	s.Text = strings.TrimSpace(components.CleanText(s.Text, MaxChat))
	if s.Text == "" {
		return foretick.None{}, foretick.Rejection("the message is empty")
	}
	audience := foretick.ToTeam(c.TeamOfPlayer(from.Player))
	if s.ToAll {
		audience = foretick.ToAll()
	}
	foretick.Emit(c, 0, audience, Said{from.Player, s})
	return foretick.None{}, nil
}
