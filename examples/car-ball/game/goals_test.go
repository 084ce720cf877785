package game_test

import (
	"math"
	"testing"
	"time"

	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/examples/car-ball/game"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/net/nettest"
)

func TestAGoalCountsOnceAndOnlyWhenTheBallIsWhollyOver(t *testing.T) {
	nettest.Run(t, game.New, offline, func(t *testing.T, m *nettest.Match) {
		kickOff(m, steady, 1)
		const over = game.HalfLength + game.BallRadius
		for _, step := range []struct {
			x    float64
			want int32
		}{{over - 0.05, 0}, {over + 0.05, 1}, {over - 3, 1}, {over + 1, 1}} {
			putBall(m, geom.Vec2{X: step.x}, geom.Vec2{})
			m.Run(200 * time.Millisecond)
			if got := score(m); got != [2]int32{step.want, 0} {
				t.Fatalf("with the ball at %v the score is %v; want Blue on %d", step.x, got, step.want)
			}
		}
	})
}

func TestACarInTheNetIsNoGoal(t *testing.T) {
	nettest.Run(t, game.New, offline, func(t *testing.T, m *nettest.Match) {
		a := kickOff(m, steady, 1)[0]
		putCar(m, a, geom.Vec2{X: game.HalfLength}, 0, 10)
		nettest.Hold(a, game.Input{Throttle: 1})
		m.Run(time.Second)
		if x := carPos(m, a).X; x < game.HalfLength+3 || x > game.HalfLength+game.GoalDepth || score(m) != [2]int32{} {
			t.Errorf("the car is at %.1f and the score is %v; want it at the back of the net, and no goal", x, score(m))
		}
	})
}

func TestAGoalIsItsScorersAndAnOwnGoalIsNobodys(t *testing.T) {
	nettest.Run(t, game.New, offline, func(t *testing.T, m *nettest.Match) {
		a := kickOff(m, steady, 1)[0]
		for _, way := range []geom.Vec2{{X: 1}, {X: -1}} {
			putBall(m, way.Scale(33), geom.Vec2{})
			putCar(m, a, way.Scale(28), way.Angle(), game.TopSpeed)
			m.Run(time.Second)
			awaitPlay(m)
		}
		if own := components.StateOf(m.Authority(), a.Player()).Score; score(m) != [2]int32{1, 1} || own != 1 || a.Report().Counters["goals"] != 1 {
			t.Errorf("the score is %v, with %d for the player and counters %v; want 1 all, and 1", score(m), own, a.Report().Counters)
		}
	})
}

func TestTheWallsKeepTheFastestBallIn(t *testing.T) {
	nettest.Run(t, game.New, offline, func(t *testing.T, m *nettest.Match) {
		kickOff(m, steady, 1)
		const shots = 24
		for i := range shots {
			way := geom.Vec2{X: 1}.Rotate(2 * math.Pi * (float64(i) + 0.5) / shots)
			start := geom.Vec2{X: math.Copysign(28, way.X), Y: math.Copysign(15, way.Y)}
			putBall(m, start, way.Scale(100))
			m.Run(500 * time.Millisecond)
			at := ballPos(m)
			if math.Abs(at.X) > game.HalfLength || math.Abs(at.Y) > game.HalfWidth || at.Sub(start).Dot(way) > 14 {
				t.Errorf("from %v along %v the ball got to %v; want it to have rebounded", start, way, at)
			}
		}
	})
}
