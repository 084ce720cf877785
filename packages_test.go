package foretick_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/net/play"
)

func TestRoundedIsWhatATickLeavesAndWhatOnlookersGet(t *testing.T) {
	type gauge struct {
		Level float64 `net:"step=0.01,view=0.25,min=-3,max=3"`
		Dial  float64 `net:"angle=14,view=5"`
		Exact float64
	}
	newGame := func() *foretick.Game {
		g := foretick.NewGame("gauges")
		foretick.Replicate[gauge](g)
		return g
	}
	nettest.Run(t, newGame, nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		onlooker := m.Join(nettest.Link{RTT: 50 * time.Millisecond})
		m.Ready()
		random := rand.New(rand.NewPCG(1, 2))
		kept, seen := map[ecs.Entity]gauge{}, map[ecs.Entity]gauge{}
		m.InRules(func(c *foretick.Context) {
			for range 200 {
				value := gauge{8*random.Float64() - 4, 20*random.Float64() - 10, random.Float64()}
				e := foretick.SpawnWith(c, 0, struct{ gauge }{value})
				kept[e], seen[e] = foretick.Rounded(c, value), foretick.RoundedForOnlookers(c, value)
			}
		})
		m.Run(2 * time.Second)
		for e := range kept {
			has, _ := ecs.Read[gauge](m.Authority(), e)
			got, _ := ecs.Read[gauge](onlooker.World(), e)
			if has != kept[e] || got != seen[e] {
				t.Fatalf("the server has %v and the onlooker %v; want %v and %v", has, got, kept[e], seen[e])
			}
		}
	})
}

func TestALastSystemRunsLastAndAGuardNamesItsCaller(t *testing.T) {
	var ran []string
	s, err := play.Offline(func() *foretick.Game {
		g := foretick.NewGame("phases")
		g.AddSystem(foretick.Rules, "last", func(*foretick.Context) { ran = append(ran, "last") }, foretick.Last())
		g.AddSystem(foretick.Rules, "hasty", func(c *foretick.Context) {
			defer func() { ran = append(ran, fmt.Sprint(recover())) }()
			c.RequirePhase("mine.Allowed", foretick.Simulate, foretick.Rules)
			c.RequirePhase("mine.Draw", foretick.Input, foretick.Present)
		})
		return g
	}, play.Config{})
	if err != nil {
		t.Fatal(err)
	}
	s.Time().Step()
	const want = `"hasty" in the Rules phase calls mine.Draw, which belongs in the Input or Present phase`
	if err := s.Close(); err != nil || slices.Index(ran, "last") != 1 || !strings.Contains(ran[0], want) {
		t.Errorf("got %q, and error %v", ran, err)
	}
}
