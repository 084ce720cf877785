package game_test

import (
	"math"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/examples/car-ball/game"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/systems/physics"
)

// lane is the start of a straight run along +X that meets no pad.
var lane = geom.Vec2{X: -34, Y: 6}

func TestACarAcceleratesBrakesAndReverses(t *testing.T) {
	nettest.Run(t, game.New, offline, func(t *testing.T, m *nettest.Match) {
		a := kickOff(m, steady, 1)[0]
		putCar(m, a, lane, 0, 0)
		for _, step := range []struct{ pedal, seconds, want float64 }{{1, 1.2, game.TopSpeed}, {-1, 0.47, 0}, {-1, 1, -10}, {0, 2, 0}} {
			nettest.Hold(a, game.Input{Throttle: step.pedal})
			m.Run(time.Duration(step.seconds * float64(time.Second)))
			if got := of[physics.Velocity](m, a).Linear.X; math.Abs(got-step.want) > 1 {
				t.Errorf("after %+v its speed is %.1f", step, got)
			}
		}
	})
}

func TestTheHandbrakeTurnsSharperAndSlides(t *testing.T) {
	nettest.Run(t, game.New, offline, func(t *testing.T, m *nettest.Match) {
		a := kickOff(m, steady, 1)[0]
		corner := func(handbrake bool) (yaw float64, skids bool) {
			nettest.Hold(a, game.Input{})
			m.Run(200 * time.Millisecond)
			putCar(m, a, lane, 0, game.TopSpeed)
			nettest.Hold(a, game.Input{Throttle: 1, Steer: 1, Handbrake: handbrake})
			m.Run(500 * time.Millisecond)
			return of[foretick.Transform](m, a).Yaw, of[game.Car](m, a).Skidding
		}
		gripYaw, gripSkids := corner(false)
		driftYaw, driftSkids := corner(true)
		if gripYaw < 0.5 || driftYaw < 1.2*gripYaw || gripSkids || !driftSkids {
			t.Errorf("it turned %.2f and skidded %v; with the handbrake, %.2f and %v", gripYaw, gripSkids, driftYaw, driftSkids)
		}
	})
}

func TestBoostIsFasterUntilTheMeterIsEmpty(t *testing.T) {
	nettest.Run(t, game.New, offline, func(t *testing.T, m *nettest.Match) {
		a := kickOff(m, steady, 1)[0]
		putCar(m, a, lane, 0, game.TopSpeed)
		nettest.Hold(a, game.Input{Throttle: 1, Boost: true})
		m.Run(time.Second)
		if car := of[game.Car](m, a); !car.Boosting || carSpeed(m, a) < game.BoostSpeed-0.1 {
			t.Errorf("got %+v at %.1f m/s; want full speed", car, carSpeed(m, a))
		}
		m.Run(time.Second)
		if car := of[game.Car](m, a); car.Boosting || car.Boost != 0 || carSpeed(m, a) > game.BoostSpeed-3 {
			t.Errorf("got %+v at %.1f m/s; want an empty meter, and the car slowing", car, carSpeed(m, a))
		}
	})
}

func TestAPadFillsTheNearerCarAndComesBack(t *testing.T) {
	nettest.Run(t, game.New, offline, func(t *testing.T, m *nettest.Match) {
		cars := kickOff(m, steady, 2)
		far, near := cars[0], cars[1]
		start := of[game.Car](m, far).Boost
		m.InRules(func(c *foretick.Context) { // either side of the big pad at 30, 17
			put(c.World(), players.PawnOf(c.World(), far.Player()), geom.Vec2{X: 30, Y: 15}, geom.Vec2{}, 0)
			put(c.World(), players.PawnOf(c.World(), near.Player()), geom.Vec2{X: 30, Y: 18}, geom.Vec2{}, 0)
		})
		_, gone := game.Pad{Big: true}.Gives()
		m.Run(gone - time.Second)
		if a, b := of[game.Car](m, near).Boost, of[game.Car](m, far).Boost; a != game.FullBoost || b != start {
			t.Errorf("the nearer has %v and the other %v; want %v and %v", a, b, game.FullBoost, start)
		}
		m.Run(2 * time.Second)
		if got := of[game.Car](m, far).Boost; got != game.FullBoost {
			t.Errorf("the other has %v once the pad is back; want it full, since a full car takes nothing", got)
		}
	})
}

func TestOnlyAFastRamIsABump(t *testing.T) {
	nettest.Run(t, game.New, offline, func(t *testing.T, m *nettest.Match) {
		cars := kickOff(m, steady, 2)
		rammer, victim := cars[0], cars[1]
		ram := func(speed float64) (thrown float64) {
			spot := lane.Add(geom.Vec2{X: 3.5})
			putCar(m, rammer, geom.Vec2{Y: -15}, 0, 0)
			putCar(m, victim, spot, math.Pi/2, 0)
			putCar(m, rammer, lane, 0, speed)
			m.Run(time.Second)
			return carPos(m, victim).Dist(spot)
		}
		if thrown := ram(game.BumpSpeed - 1); thrown == 0 || thrown > 2 || of[game.Car](m, rammer).Bumps != 0 {
			t.Errorf("a nudge moved it %.1f m, and left the rammer %+v", thrown, of[game.Car](m, rammer))
		}
		if thrown := ram(game.TopSpeed); thrown < 5 || of[game.Car](m, rammer).Bumps != 1 || of[game.Car](m, victim).Bumps != 0 {
			t.Errorf("a ram moved it %.1f m, and left the rammer %+v", thrown, of[game.Car](m, rammer))
		}
	})
}
