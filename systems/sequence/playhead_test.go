package sequence_test

import (
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/systems/sequence"
)

func TestASequenceOutlastsAReconnectAndItsHost(t *testing.T) {
	for _, model := range []foretick.Model{foretick.Server, foretick.Rollback} {
		nettest.Run(t, newGame, nettest.Config{Model: model, Hosted: true}, func(t *testing.T, m *nettest.Match) {
			a := seat(t, m, near, far)
			a.play(sequence.Options{Length: 6000})
			dropped := a.clients[1]
			dropped.Partition(true)
			m.Run(10 * time.Second)
			dropped.Partition(false)
			m.RunUntil(10*time.Second, func() bool { return dropped.Report().Reconnects == 1 && dropped.Status().State == play.Playing })
			m.Run(3 * time.Second)
			a.watch("after a reconnect", time.Second, 60)
			before := head(dropped)
			m.Host().Kill()
			m.Run(4 * time.Second)
			a.watch("after a migration", time.Second, 60)
			if after := head(dropped); dropped.Report().Migrations != 1 || after.Session != before.Session || after.Frame < before.Frame+120 {
				t.Errorf("%s: it went from %+v to %+v; want the same showing, further on", model, before, after)
			}
		})
	}
}

func TestASequenceDoesNotTravel(t *testing.T) {
	nettest.Run(t, newGame, nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		a := seat(t, m, near)
		a.play(sequence.Options{Length: 6000})
		a.watch("before", time.Second, 60)
		m.InRules(func(c *foretick.Context) {
			if intro.State(c).Status == sequence.Playing {
				c.Travel(foretick.Destination{})
			}
		})
		if m.Run(time.Second); head(a.clients[0]) != (sequence.Playhead{}) {
			t.Errorf("the new world has %+v", head(a.clients[0]))
		}
	})
}
