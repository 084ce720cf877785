package nettest_test

import (
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/net/internal/fixture"
	"github.com/foretick/foretick/net/nettest"
)

const (
	ms  = time.Millisecond
	sec = time.Second
)

var (
	near  = nettest.Link{}
	far   = nettest.Link{RTT: 150 * ms}
	lossy = nettest.Link{RTT: 150 * ms, Jitter: 20 * ms, Loss: 0.05}
	awful = nettest.Link{RTT: 120 * ms, Jitter: 30 * ms, Loss: 0.2, Dup: 0.05, Reorder: 0.1}

	peerModels = []foretick.Model{foretick.Rollback, foretick.Delay, foretick.Lockstep}
)

// with is the fixture and more.
func with(more func(g *foretick.Game)) func() *foretick.Game {
	return func() *foretick.Game {
		g := fixture.New()
		more(g)
		return g
	}
}

func served(t *testing.T, newGame func() *foretick.Game, body func(*testing.T, *nettest.Match)) {
	t.Helper()
	nettest.Run(t, newGame, nettest.Config{}, body)
}

func everyPeerModel(t *testing.T, newGame func() *foretick.Game, body func(*testing.T, *nettest.Match)) {
	t.Helper()
	for _, model := range peerModels {
		t.Run(string(model), func(t *testing.T) { nettest.Run(t, newGame, nettest.Config{Model: model}, body) })
	}
}

// wandering joins players who move and fire.
func wandering(m *nettest.Match, links ...nettest.Link) (clients []*nettest.Client) {
	for _, link := range links {
		c := m.Join(link)
		nettest.Script(c, fixture.Wander(7, 9, true))
		clients = append(clients, c)
	}
	return clients
}

func count[T any](w *ecs.World) int { return ecs.NewFilter1[T](w).Count() }

func posOf(w *ecs.World, e ecs.Entity) geom.Vec3 { return ecs.Get[foretick.Transform](w, e).Pos }

func bodyOf(m *nettest.Match, c *nettest.Client) ecs.Entity {
	return fixture.BodyOf(m.Authority(), c.Player())
}

// long is d, or a tenth of it in a short run.
func long(d time.Duration) time.Duration {
	if testing.Short() {
		return d / 10
	}
	return d
}
