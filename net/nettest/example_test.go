package nettest_test

import (
	"testing"
	"time"

	"github.com/foretick/foretick/net/internal/fixture"
	"github.com/foretick/foretick/net/nettest"
)

// The body of a test in a game's own package.
func Example() {
	_ = func(t *testing.T) {
		nettest.EveryModel(t, fixture.New, nettest.Config{}, func(t *testing.T, m *nettest.Match) {
			a := m.Join(nettest.Link{RTT: 150 * time.Millisecond, Loss: 0.05})
			nettest.Hold(a, fixture.Input{X: 1})
			m.Run(10 * time.Second)
			m.RequireConverged()
			if a.Report().MetresMoved < 40 {
				t.Error("it did not walk")
			}
		})
	}
}
