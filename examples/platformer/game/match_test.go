package game

import (
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/net/nettest"
)

func carrier(w *ecs.World) foretick.PlayerID {
	if owner := ecs.Get[foretick.Owner](w, TheCrate(w)); owner != nil {
		return owner.Player
	}
	return 0
}

func TestADartMakesTheCrateChangeHands(t *testing.T) {
	nettest.EveryModel(t, New, nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		lossy := nettest.Link{RTT: 150 * time.Millisecond, Loss: 0.05}
		a, b := m.Join(lossy), m.Join(lossy)
		m.Ready()
		nettest.Hold(a, Input{Run: 1, Grab: true})
		m.RunUntil(5*time.Second, func() bool { return carrier(b.World()) == a.Player() })

		nettest.Hold(a, Input{})
		nettest.Hold(b, Input{Run: 1, Grab: true, Fire: true})
		m.RunUntil(5*time.Second, func() bool { return carrier(m.Authority()) == 0 })
		b.Bot(foretick.Fight)
		m.RunUntil(10*time.Second, func() bool { return carrier(a.World()) == b.Player() })
		m.RequireConverged()
	})
}

// brawl has three bots fight, and fails if that comes to nothing.
func brawl(t *testing.T, m *nettest.Match) {
	bots := []*nettest.Client{m.Join(far), m.Join(far), m.Join(far)}
	for _, b := range bots {
		b.Bot(foretick.Fight)
	}
	m.Run(15 * time.Second)
	var total int32
	for _, b := range bots {
		total += components.StateOf(m.Authority(), b.Player()).Score
	}
	if total == 0 {
		t.Error("nobody scored")
	}
}

func TestTheRulesAreDeterministic(t *testing.T) {
	nettest.SyncTest(t, New, nettest.Config{}, brawl)
	nettest.OrderTest(t, New, nettest.Config{}, brawl)
}
