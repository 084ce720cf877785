package game_test

import (
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/examples/urban-dm/game"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/systems/combat"
)

func TestARifleIsRetunedInTheMiddleOfABurst(t *testing.T) {
	for _, model := range []foretick.Model{foretick.Server, foretick.Rollback} {
		tuner, err := play.NewTuner(game.New)
		if err != nil {
			t.Fatal(err)
		}
		config := nettest.Config{Model: model, Adjust: func(c *play.Config) { c.Tuner = tuner }}
		nettest.Run(t, game.New, config, func(t *testing.T, m *nettest.Match) {
			shooter := m.Join(nettest.Link{RTT: 150 * time.Millisecond, Loss: 0.05})
			m.Ready()
			m.Run(2 * time.Second)
			shotsIn := func(d time.Duration) int {
				before := shooter.Report().Shots
				m.Run(d)
				return shooter.Report().Shots - before
			}
			nettest.Hold(shooter, players.MoveInput{Buttons: components.Fire})
			values, corrections := foretick.TuningOf[game.Tuning](shooter.Context()), shooter.Report().Corrections
			values.Rifle.Interval = 500 * time.Millisecond
			if err := tuner.Set(foretick.WithTuning(values)); err != nil {
				t.Fatal(err)
			}
			fast, _, slow := shotsIn(250*time.Millisecond), shotsIn(time.Second), shotsIn(2*time.Second)
			rifle, _ := combat.WeaponOf(shooter.Context().Game(), game.Rifle)
			if fast < 2 || slow != 4 || rifle.Interval != values.Rifle.Interval || shooter.Report().Corrections != corrections {
				t.Errorf("under %s it fired %d and then %d shots, with %d corrections", model, fast, slow, shooter.Report().Corrections-corrections)
			}
			arms, _ := ecs.Read[combat.Shooter](m.Authority(), players.LocalPawn(shooter.Context(), shooter.Player()))
			if arms.InHand().Loaded > 16 {
				t.Errorf("the authority has %d rounds left", arms.InHand().Loaded)
			}
		})
	}
}
