package main

import (
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/net/nettest"
)

func TestBotsScoreUnderEveryModel(t *testing.T) {
	nettest.EveryModel(t, newGame, nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		far := nettest.Link{RTT: 100 * time.Millisecond}
		a, b := m.Join(far), m.Join(far)
		a.Bot(foretick.Fight)
		b.Bot(foretick.Fight)
		m.Run(10 * time.Second)
		m.RequireConverged()
		if score := components.StateOf(b.World(), a.Player()).Score; score == 0 || a.Report().Corrections != 0 {
			t.Errorf("scored %d with %d corrections; want some, with none", score, a.Report().Corrections)
		}
	})
}
