package nettest

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/rng"
)

// moments is how many times each pair is run under each model.
const moments = 4

// GauntletConfig sets up a Gauntlet.
type GauntletConfig struct {
	// Match is what each run starts from. With no Model, all are tried. Hosted, Record and Trace are ignored.
	Match Config
	// Link is each guest's. The default has a round trip of 80 ms, 10 ms of jitter and 3% loss.
	Link Link
	// Destination is where a travel goes. The default is the same mode and map afresh.
	Destination foretick.Destination
	// Sample is how many runs to take, drawn by the seed. Zero takes them all, which is 1,700, and
	// so does FORETICK_GAUNTLET=all in the environment.
	Sample int
}

// GauntletCounts say how the runs of a Gauntlet ended, and what happened in them.
type GauntletCounts struct {
	Runs int
	// Each run is in one of these. Finished is an end by the rules. Lost is a match that could not
	// be survived, and that everyone left with the true cause.
	Survived, Finished, Lost, Failed int

	Commands, Unanswered int // accepted, and those of them that got ErrNoReply
	Events               int // reliable ones that were heard
	Migrations, Rejoins  int
	PacketsLost          int
}

// A plot is all that is chosen about one run.
type plot struct {
	model         foretick.Model
	first, second *mishap
	// moment says how far into the first mishap the second comes. At zero they come together.
	moment            int
	tokens, dedicated bool
	seed              uint64
}

func (p plot) name() string {
	return fmt.Sprintf("%s/%s,%s/%d", p.model, p.first.name, p.second.name, p.moment)
}

func (p plot) count(m *mishap) (n int) {
	for _, other := range []*mishap{p.first, p.second} {
		if other == m {
			n++
		}
	}
	return n
}

// Gauntlet takes a game through every ordered pair of these mishaps, under every model: a late
// join, a leave, an outage, a crash and rejoin, a travel, a hand-over, a killed host, a restarted
// relay, everyone suspended, and the end of the match. The game's bot plays for a host, up to four
// guests and a couch player, as far as the mode has seats, and a spectator watches.
//
// Each pair runs four times, with the second mishap at another moment inside the first, with and
// without connect tokens, and once on a dedicated host. A run fails unless:
//   - each command that was accepted got exactly one result;
//   - each reliable event was heard once, or reported as lost;
//   - whoever was admitted is still in the match as the same player, under one host;
//   - everyone converges, ticks go on, and commands are carried out.
//
// If the rules end the match, or it cannot be survived, everyone must end with the true cause.
// Each run is a subtest, and a failure prints its pair, its seed and the sessions' logs. The game
// gains two commands, an event and a resource, and holds seats for at least 30 s.
func Gauntlet(t *testing.T, newGame func() *foretick.Game, c GauntletConfig) (counts GauntletCounts) {
	t.Helper()
	c.Match.Seed = cmp.Or(c.Match.Seed, environmentSeed())
	c.Link = cmp.Or(c.Link, Link{RTT: 80 * time.Millisecond, Jitter: 10 * time.Millisecond, Loss: 0.03})
	g := newGame()
	isDestination := func(m foretick.Mode) bool { return m.Name == c.Destination.Mode || c.Destination.Mode == "" }
	if !slices.ContainsFunc(g.Modes(), isDestination) {
		t.Fatalf("nettest: the gauntlet cannot travel to mode %q, which %s does not have", c.Destination.Mode, g.Name())
	}
	for _, p := range c.plots(g) {
		t.Run(p.name(), func(t *testing.T) {
			counts.Runs++
			(&trial{plot: p, setup: c, counts: &counts}).run(t, newGame)
		})
	}
	t.Logf("%+v", counts)
	return counts
}

func (c *GauntletConfig) plots(g *foretick.Game) (plots []plot) {
	for _, model := range foretick.Models() {
		if !c.tries(g, model) {
			continue
		}
		for _, first := range mishaps {
			for _, second := range mishaps {
				if model != foretick.Offline || first.offline && second.offline {
					plots = append(plots, c.variations(plot{model: model, first: first, second: second})...)
				}
			}
		}
	}
	if c.Sample == 0 || c.Sample >= len(plots) || os.Getenv("FORETICK_GAUNTLET") == "all" {
		return plots
	}
	slices.SortFunc(plots, func(a, b plot) int { return cmp.Compare(a.seed, b.seed) })
	plots = plots[:c.Sample]
	slices.SortFunc(plots, func(a, b plot) int { return cmp.Compare(a.name(), b.name()) })
	return plots
}

func (c *GauntletConfig) tries(g *foretick.Game, model foretick.Model) bool {
	if c.Match.Model != "" {
		return model == c.Match.Model
	}
	modes := g.Modes()
	i := slices.IndexFunc(modes, func(m foretick.Mode) bool { return m.Name == c.Match.Mode })
	return model == foretick.Offline || !modes[max(i, 0)].Profile.Offline
}

// variations gives each moment of a pair its own way of hosting. Another seed pairs them otherwise.
func (c *GauntletConfig) variations(pair plot) (plots []plot) {
	random := rng.New(engine.Derive(c.Match.Seed, pair.name()))
	shift := int(random.Uint64() % moments)
	for pair.moment = range moments {
		way := (pair.moment + shift) % moments
		pair.tokens = way%2 == 1 && pair.model != foretick.Offline
		pair.dedicated = way == 2+shift%2 && pair.count(handOver) == 0 && pair.model != foretick.Offline
		pair.seed = random.Uint64()>>16 | 1
		plots = append(plots, pair)
	}
	return plots
}
