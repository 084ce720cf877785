package game_test

import (
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/examples/car-ball/game"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/net/nettest"
)

func TestSixCarsAreHeldOnMirroredSpotsUntilTheKickoff(t *testing.T) {
	nettest.Run(t, game.New, offline, func(t *testing.T, m *nettest.Match) {
		cars := kickOff(m, steady, 6)
		shoot(m, game.Blue)
		for _, c := range cars {
			nettest.Hold(c, game.Input{Throttle: 1, Boost: true})
		}
		m.RunUntil(6*time.Second, func() bool { return m.Tick()+10 > schedule(m).KickoffAt })
		spots := map[geom.Vec2]bool{}
		for i := 0; i < len(cars); i += 2 {
			blue, orange := carPos(m, cars[i]), carPos(m, cars[i+1])
			spots[blue] = true
			if blue.X >= 0 || orange != blue.Scale(-1) || carSpeed(m, cars[i]) != 0 || of[game.Car](m, cars[i]).Boost == 0 {
				t.Errorf("a pair is at %v and %v, with Blue %+v; want them still, refuelled and opposite", blue, orange, of[game.Car](m, cars[i]))
			}
		}
		if len(spots) != game.TeamSize || ballPos(m) != (geom.Vec2{}) {
			t.Errorf("Blue is on %v, and the ball at %v", spots, ballPos(m))
		}
		m.Run(500 * time.Millisecond)
		if carSpeed(m, cars[0]) < 5 {
			t.Errorf("a car makes %.1f m/s after the kick-off", carSpeed(m, cars[0]))
		}
	})
}

func TestAGoalAKickoffAndARematchNeedNoCorrections(t *testing.T) {
	nettest.Run(t, game.New, lasting(nettest.Config{}, 10*time.Second, 0), func(t *testing.T, m *nettest.Match) {
		a := m.Join(nettest.Link{RTT: 150 * time.Millisecond})
		a.Bot(foretick.Fight)
		m.Ready()
		awaitPlay(m)
		// The client cannot foresee this, but hears of it well before the ball rolls in.
		putBall(m, geom.Vec2{X: 30}, geom.Vec2{X: 8})
		m.Run(500 * time.Millisecond)
		before := a.Report()
		awaitResult(m)
		goals := score(m)[0]
		awaitPlay(m)
		m.Run(time.Second)
		after := a.Report()
		if goals == 0 || after.Counters["pads"] == 0 || after.SnapshotsCompared < 600 {
			t.Errorf("Blue scored %d, with %+v; want a goal, a pad and snapshots", goals, after)
		}
		if after.Corrections != before.Corrections {
			t.Errorf("%d corrections: %v", after.Corrections-before.Corrections, a.Mispredictions())
		}
	})
}
