package game

import (
	"strings"
	"unicode"

	"github.com/foretick/foretick"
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
	text := strings.Join(strings.FieldsFunc(strings.ToValidUTF8(s.Text, " "), func(r rune) bool { return r == ' ' || unicode.IsControl(r) }), " ")
	if text == "" {
		return foretick.None{}, foretick.Rejection("the message is empty")
	}
	foretick.Emit(c, 0, foretick.ToAll(), Said{from.Player, text})
	return foretick.None{}, nil
}
