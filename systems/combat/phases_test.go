package combat_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/systems/clocks"
	"github.com/foretick/foretick/systems/combat"
	"github.com/foretick/foretick/systems/match"
)

func TestWhatAClientCannotPredictIsRefusedInSimulate(t *testing.T) {
	for name, call := range map[string]func(*foretick.Context){
		"combat.Damage":  func(c *foretick.Context) { combat.Damage(c, combat.Blow{}) },
		"combat.Blast":   func(c *foretick.Context) { combat.Blast(c, combat.Blow{}, 1) },
		"match.AddScore": func(c *foretick.Context) { match.AddScore(c, 1, 1) },
		"clocks.Hitstop": func(c *foretick.Context) { clocks.Hitstop(c, time.Second, clocks.Weapons) },
		"clocks.Suspend": func(c *foretick.Context) { clocks.Suspend(c, clocks.Weapons) },
		"clocks.Resume":  func(c *foretick.Context) { clocks.Resume(c, clocks.Weapons) },
	} {
		var got string
		s, err := play.Offline(func() *foretick.Game {
			g := brawl()
			g.AddSystem(foretick.Simulate, "hasty", func(c *foretick.Context) {
				defer func() { got = fmt.Sprint(recover()) }()
				call(c)
			})
			return g
		}, play.Config{})
		if err != nil {
			t.Fatal(err)
		}
		if s.Time().Step(); !strings.Contains(got, `"hasty" in the Simulate phase calls `+name) || s.Close() != nil {
			t.Errorf("%s gave %q", name, got)
		}
	}
}
