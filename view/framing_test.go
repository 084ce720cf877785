package view

import (
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/players"
)

func TestAFramingHoldsTheWatchedPawns(t *testing.T) {
	newGame := func() *foretick.Game {
		g := foretick.NewGame("row")
		players.Install(g, players.Config{})
		return g
	}
	nettest.Run(t, newGame, nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		a := m.JoinTogether(nettest.Link{}, 4)[0]
		m.Ready()
		m.Run(time.Second)
		f := &Frame{Context: a.Context(), Camera: Camera{Screen: pixels(200, 100)}}
		if none := f.Framing(); !none.Empty() {
			t.Error("it frames players that nobody watches")
		}
		f.Watched = []foretick.PlayerID{2, 4, 9}
		around := f.Framing()
		if around.Center() != pixels(0, 4) || around.Height(&f.Camera, 1) != 6 || !f.Watches(4) || f.Watches(3) {
			t.Errorf("got %+v", around)
		}
		around.Include(pixels(38, 4))
		if height := around.Height(&f.Camera, 1); height != 20 {
			t.Errorf("40 m across takes a height of %v", height)
		}
	})
}

func TestConfineKeepsTheViewInside(t *testing.T) {
	c := Camera{Height: 10, Screen: pixels(200, 100)}
	if got := c.Confine(pixels(-5, 7), pixels(0, 0), pixels(100, 8)); got != pixels(10, 4) {
		t.Errorf("got %v", got)
	}
}
