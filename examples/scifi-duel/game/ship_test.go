package game_test

import (
	"slices"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/examples/scifi-duel/game"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/net/nettest"
)

func TestFlightIsPredictedExactly(t *testing.T) {
	for _, c := range []nettest.Config{duel, raid} {
		nettest.Run(t, game.New, c, func(t *testing.T, m *nettest.Match) {
			both := join(m, far, far)
			for _, b := range both {
				b.Bot(foretick.Walk)
			}
			m.Run(15 * time.Second)
			for _, b := range both {
				if r := b.Report(); r.Corrections != 0 || r.SnapshotsCompared < 300 || r.MetresMoved < 150 {
					t.Errorf("got %+v and %v; want a long flight with no correction", r, b.Mispredictions())
				}
			}
		})
	}
}

func TestAShipCoastsUntilItBrakes(t *testing.T) {
	nettest.Run(t, game.New, under(foretick.Offline, duel), func(t *testing.T, m *nettest.Match) {
		pilot, _ := faceOff(m, far)
		speedAfter := func(in game.Input) float64 {
			nettest.Hold(pilot, in)
			m.Run(200 * time.Millisecond)
			return shipOf[game.Drive](m.Authority(), pilot).Vel.Len()
		}
		pushed, coasting := speedAfter(game.Input{Thrust: geom.Vec2{X: 1}}), speedAfter(game.Input{})
		speedAfter(game.Input{Brake: true})
		if stopped := speedAfter(game.Input{Brake: true}); pushed < 5 || coasting != pushed || stopped != 0 {
			t.Errorf("got %v, %v and %v m/s; want a speed, the same, and none", pushed, coasting, stopped)
		}
	})
}

func TestRocksFollowTheSeed(t *testing.T) {
	rocks := func(seed uint64) (list []game.Rock) {
		nettest.Run(t, game.New, nettest.Config{Seed: seed}, func(t *testing.T, m *nettest.Match) {
			if list = game.ArenaOf(join(m, far)[0].World()).Rocks; len(list) < 10 || !slices.Equal(list, game.ArenaOf(m.Authority()).Rocks) {
				t.Errorf("the client has rocks %v; want the server's", list)
			}
		})
		return list
	}
	if slices.Equal(rocks(1), rocks(2)) {
		t.Error("two seeds gave the same rocks")
	}
}
