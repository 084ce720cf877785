package game

import (
	"strings"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
)

// MaxChat is the longest message, in bytes.
const MaxChat = 100

// Say is the command that sends a message to everyone.
type Say struct {
	Text string `net:"len=100"`
}

// Said is the event of a message arriving.
type Said struct {
	Player foretick.PlayerID
	Text   string `net:"len=100"`
}

func installChat(g *foretick.Game) {
	foretick.DeclareEvent[Said](g, foretick.EventOptions{Reliable: true, Wait: true})
	foretick.HandleCommand(g, foretick.CommandOptions{PerSecond: 1, Burst: 3}, say)
}

func say(c *foretick.Context, from foretick.Caller, s Say) (foretick.None, error) {
	words := strings.FieldsFunc(components.CleanText(s.Text, MaxChat), func(r rune) bool { return r == ' ' })
	text := strings.Join(words, " ")
	if strings.TrimSpace(text) == "" {
		return foretick.None{}, foretick.Rejection("the message is empty")
	}
	foretick.Emit(c, 0, foretick.ToAll(), Said{from.Player, text})
	return foretick.None{}, nil
}
