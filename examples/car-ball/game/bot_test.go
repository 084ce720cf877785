package game_test

import (
	"math"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/examples/car-ball/game"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/net/nettest"
)

func TestBotsPlayFootball(t *testing.T) {
	nettest.Run(t, game.New, offline, func(t *testing.T, m *nettest.Match) {
		cars := seatBots(m, steady, 6)
		m.Run(90 * time.Second)
		goals := 0
		for _, c := range cars {
			r := c.Report()
			goals += r.Counters["goals"]
			if r.MetresMoved < 400 || r.Counters["kicks"] < 3 || r.Counters["pads"] < 3 {
				t.Errorf("a bot drove %.0f m, with %v; want each to take part", r.MetresMoved, r.Counters)
			}
		}
		if goals == 0 {
			t.Errorf("no bot scored, and the score is %v", score(m))
		}
	})
}

func TestABotBacksAwayFromAWall(t *testing.T) {
	nettest.Run(t, game.New, offline, func(_ *testing.T, m *nettest.Match) {
		a := kickOff(m, steady, 1)[0]
		putCar(m, a, geom.Vec2{X: -game.HalfLength - 3.4, Y: 6}, math.Pi, 0) // nose first in the corner of its own net
		a.Bot(foretick.Fight)
		m.RunUntil(8*time.Second, func() bool { return of[game.Car](m, a).Touches > 0 })
	})
}

func TestWalkingBotsDriveAboutWithoutBoost(t *testing.T) {
	nettest.Run(t, game.New, offline, func(t *testing.T, m *nettest.Match) {
		a := kickOff(m, steady, 1)[0]
		a.Bot(foretick.Walk)
		for range 100 {
			m.Run(100 * time.Millisecond)
			if of[game.Car](m, a).Boosting {
				t.Fatal("it boosted")
			}
		}
		if moved := a.Report().MetresMoved; moved < 80 {
			t.Errorf("it drove %.0f m in 10 s", moved)
		}
	})
}
