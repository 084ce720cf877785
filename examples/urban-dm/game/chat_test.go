package game_test

import (
	"slices"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/examples/urban-dm/game"
	"github.com/foretick/foretick/net/nettest"
)

func TestChatReachesEveryoneOnceAndClean(t *testing.T) {
	said := log[game.Said]{}
	nettest.EveryModel(t, gameWith(said.listen), endless, func(t *testing.T, m *nettest.Match) {
		both := start(m, lossy, street, byDoor)
		for _, text := range []string{" \t", "good\n\x1b game "} {
			if _, err := foretick.SendCommand(both[0].Context(), both[0].Player(), game.Say{Text: text}); err != nil {
				t.Fatal(err)
			}
		}
		m.Run(time.Second)
		for _, c := range both {
			if got, want := said[c.World()], []game.Said{{Player: both[0].Player(), Text: "good game"}}; !slices.Equal(got, want) {
				t.Errorf("player %d heard %v; want %v", c.Player(), got, want)
			}
		}
	})
}
