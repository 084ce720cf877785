package game

import (
	"testing"
	"time"

	"github.com/foretick/foretick/net/nettest"
)

var far = nettest.Link{RTT: 150 * time.Millisecond}

func TestRunningNeedsNoCorrection(t *testing.T) {
	nettest.EveryModel(t, New, nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		a := m.Join(far)
		m.Ready()
		m.Run(time.Second)
		before := a.Report()
		nettest.Hold(a, Input{Run: 1, Jump: true})
		m.Run(time.Second) // of virtual time, so it takes milliseconds
		if after := a.Report(); after.MetresMoved < 5 || after.Corrections != before.Corrections {
			t.Errorf("moved %.1f m, and mispredicted %v", after.MetresMoved, a.Mispredictions())
		}
	})
}
