package game_test

import (
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/examples/urban-dm/game"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/presets"
	"github.com/foretick/foretick/systems/combat"
)

func TestASprintEndsWindedWithNoCorrection(t *testing.T) {
	nettest.Run(t, game.New, endless, func(t *testing.T, m *nettest.Match) {
		runner := start(m, far, street, geom.Vec3{X: 4.5, Y: 8.5})[0]
		before := runner.Report()
		nettest.Script(runner, func(c *foretick.Context, _ foretick.PlayerID) players.MoveInput {
			return players.MoveInput{Move: geom.Vec2{X: float64(1 - 2*int(c.Tick()/45%2))}, Buttons: components.Sprint}
		})
		// fastest is its top speed over some seconds.
		fastest := func(seconds int) (speed float64) {
			for range 10 * seconds {
				m.Run(100 * time.Millisecond)
				speed = max(speed, pawnOf[components.Body](runner.World(), runner).Vel.Len())
			}
			return speed
		}
		fresh := fastest(5)
		m.RunUntil(2*time.Second, func() bool { return pawnOf[presets.Combat](runner.World(), runner).MoveSpeed < 1 })
		m.Run(200 * time.Millisecond)
		winded := fastest(1)
		if again := fastest(2); fresh != 8 || winded < 3.99 || winded > 4.01 || again != 8 {
			t.Errorf("it ran at %v m/s, then %v, and then %v", fresh, winded, again)
		}
		if n := runner.Report().Resimulations - before.Resimulations; n != 0 {
			t.Errorf("it resimulated %d times, for %v", n, runner.Mispredictions())
		}
	})
}

func TestAdrenalineHalvesDamageUntilItWearsOff(t *testing.T) {
	nettest.EveryModel(t, game.New, endless, func(t *testing.T, m *nettest.Match) {
		patient := start(m, lossy, geom.Vec3{X: 32, Y: 24.25}, street)[0]
		hit := func(wait time.Duration) float64 {
			m.InRules(func(c *foretick.Context) {
				combat.Damage(c, combat.Blow{Target: players.PawnOf(c.World(), patient.Player()), Amount: 20})
			})
			m.Run(wait)
			return pawnOf[components.Health](patient.World(), patient).Current
		}
		healed := hit(time.Second)
		hasted := pawnOf[presets.Combat](patient.World(), patient).MoveSpeed
		if armoured, bare := hit(6*time.Second), hit(time.Second); healed != 100 || hasted < 1.1 || armoured != 90 || bare != 70 {
			t.Errorf("health went to %v at a speed of %v, then to %v and %v", healed, hasted, armoured, bare)
		}
	})
}
