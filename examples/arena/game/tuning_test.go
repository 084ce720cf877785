package game_test

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/examples/arena/game"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/systems/abilities"
)

func TestABattleOutlastsBeingRetunedOnEverySecond(t *testing.T) {
	tuner, err := play.NewTuner(game.New)
	if err != nil {
		t.Fatal(err)
	}
	config := nettest.Config{
		Model: foretick.Rollback, Bots: 4, Adjust: func(c *play.Config) { c.Tuner = tuner },
		Settings: foretick.WithSettings(game.Settings{PickSeconds: 1, RoundSeconds: 300}),
	}
	nettest.Run(t, game.New, config, func(t *testing.T, m *nettest.Match) {
		guest := m.Join(nettest.Link{RTT: 120 * time.Millisecond, Loss: 0.05})
		guest.Bot(foretick.Fight)
		m.Ready()
		values, random := foretick.TuningOf[game.Tuning](guest.Context()), rand.New(rand.NewPCG(1, 2))
		for range 20 {
			for _, spell := range []*game.Spell{&values.Cleave, &values.Quake, &values.Barrage, &values.FrostBolt, &values.PiercingArrow} {
				*spell = game.Spell{Damage: float64(random.IntN(50)), Mana: float64(random.IntN(20)), Cooldown: time.Duration(random.IntN(900)) * time.Millisecond}
			}
			values.Shoot.Range = float64(1 + random.IntN(14))
			if err := tuner.Set(foretick.WithTuning(values)); err != nil {
				t.Fatal(err)
			}
			m.Run(time.Second)
		}
		m.RequireConverged()
		quake, _ := abilities.Of(guest.Context().Game(), game.Quake)
		if report := guest.Report(); quake.Cooldown != values.Quake.Cooldown || report.Rollbacks == 0 || report.EventsPlayed < 20 {
			t.Errorf("Quake has a cooldown of %v, after %d rollbacks and %d events", quake.Cooldown, report.Rollbacks, report.EventsPlayed)
		}
		values.Shoot.Range = 15
		if err := tuner.Set(foretick.WithTuning(values)); err == nil {
			t.Error("an attack may reach further than its arrow")
		}
	})
}
