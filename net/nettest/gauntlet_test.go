package nettest_test

import (
	"testing"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/testrun"
	"github.com/foretick/foretick/net/internal/fixture"
	"github.com/foretick/foretick/net/nettest"
)

func TestGauntlet(t *testing.T) {
	sample := testrun.Length(20, 60)
	if testing.Short() {
		sample = 12
	}
	c := nettest.Gauntlet(t, fixture.New, nettest.GauntletConfig{Sample: sample})
	if c.Runs < sample {
		return // it was run by name
	}
	if c.Survived == 0 || c.Finished == 0 || c.Migrations == 0 || c.Unanswered == 0 || c.PacketsLost == 0 || c.Events == 0 {
		t.Errorf("too little happened: %+v", c)
	}
}

func TestGauntletAllowsForWhatRulesDo(t *testing.T) {
	if testing.Short() {
		t.Skip("runs many matches")
	}
	rules := func(system func(*foretick.Context)) func() *foretick.Game {
		return with(func(g *foretick.Game) { g.AddSystem(foretick.Rules, "rule", system) })
	}
	for name, c := range map[string]struct {
		game func() *foretick.Game
		nettest.GauntletConfig
	}{
		"a round that closes at once": {game: rules(func(c *foretick.Context) { c.SetAdmission(c.Tick() < 25) })},
		"a kick for being away": {game: rules(func(c *foretick.Context) {
			for p, since := range c.Absent() {
				if c.Tick() == since+60 {
					c.Kick(p, "away")
				}
			}
		})},
		"a smaller mode": {with(func(g *foretick.Game) {
			g.AddMode(foretick.Mode{Name: "town"})
			g.AddMode(foretick.Mode{Name: "duel", Profile: foretick.Profile{Players: 2}})
		}), nettest.GauntletConfig{Destination: foretick.Destination{Mode: "duel"}}},
		"two seats that are not held": {fixture.New, nettest.GauntletConfig{Match: nettest.Config{Tune: func(p *foretick.Profile) { p.Players, p.SeatHold = 2, -1 }}}},
	} {
		t.Run(name, func(t *testing.T) {
			c.Sample = 8
			nettest.Gauntlet(t, c.game, c.GauntletConfig)
		})
	}
}
