package nettest_test

import (
	"testing"
	"time"

	"github.com/foretick/foretick/net/internal/fixture"
	"github.com/foretick/foretick/net/nettest"
)

const ms = time.Millisecond

func TestEveryModelPlaysAndConverges(t *testing.T) {
	nettest.EveryModel(t, fixture.New, func(t *testing.T, m *nettest.Match) {
		far := nettest.Link{RTT: 150 * ms, Jitter: 20 * ms, Loss: 0.05}
		a, b := m.Join(far), m.Join(nettest.Link{})
		nettest.Script(a, fixture.Wander(1, 7, true))
		nettest.Script(b, fixture.Wander(2, 7, true))
		m.Run(20 * time.Second)
		m.RequireConverged()
		for _, c := range []*nettest.Client{a, b} {
			r := c.Report()
			t.Logf("%+v", r)
			if r.MetresMoved < 20 || r.EventsPlayed < 40 || r.Ticks < 1000 {
				t.Errorf("got %+v; want movement, events and ticks", r)
			}
		}
	})
}
