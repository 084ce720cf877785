package game

import (
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/net/nettest"
)

func TestPlayersScoreOverABadLink(t *testing.T) {
	nettest.EveryModel(t, New, nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		far := nettest.Link{RTT: 150 * time.Millisecond, Loss: 0.05}
		a, b := m.Join(far), m.Join(far)
		a.Bot(foretick.Fight)
		m.Run(10 * time.Second) // virtual: it takes milliseconds
		m.RequireConverged()
		if components.StateOf(b.World(), a.Player()).Score == 0 {
			t.Error("the second player never saw the first one score")
		}
	})
}
