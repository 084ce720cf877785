package foretick_test

import (
	"fmt"
	"log"
	"log/slog"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/rng"
)

// ticks runs a game offline with one player.
func ticks(g *foretick.Game, controls foretick.Controls, n foretick.Tick) *play.Session {
	s, err := play.Offline(func() *foretick.Game { return g }, play.Config{Players: []play.Player{{Controls: controls}}})
	if err != nil {
		log.Fatal(err)
	}
	for now := time.Now(); s.Context() == nil || s.Context().Tick() < n; now = now.Add(10 * time.Millisecond) {
		if s.Update(now); s.Status().Err != nil {
			panic(s.Status().Reason)
		}
	}
	return s
}

func Example() {
	type Stick struct {
		X float64 `net:"min=-1,max=1,step=1/127"`
	}
	g := foretick.NewGame("slide")
	foretick.UseInput[Stick](g)
	g.AddSystem(foretick.Rules, "join", func(c *foretick.Context) {
		for _, j := range c.Joins() {
			ecs.Set(c.World(), c.Spawn(j.Player), foretick.Transform{})
		}
	})
	// A client predicts this for what it owns, and no more need be said.
	g.AddSystem(foretick.Simulate, "slide", func(c *foretick.Context) {
		for q := ecs.NewFilter2[foretick.Owner, foretick.Transform](c.World()).Query(); q.Next(); {
			owner, t := q.Get()
			t.Pos.X += foretick.InputOf[Stick](c, owner.Player).X / 8
		}
	})

	s := ticks(g, foretick.Control(func(*foretick.Context, foretick.PlayerID) Stick { return Stick{X: 1} }), 61)
	for q := ecs.NewFilter1[foretick.Transform](s.World()).Query(); q.Next(); {
		fmt.Println(q.Get().Pos.X)
	}
	// Output: 7.5
}

func TestSystemsRunByPhaseOrderAndCondition(t *testing.T) {
	var ran []string
	g := foretick.NewGame("order")
	say := func(word string) func(*foretick.Context) { return func(*foretick.Context) { ran = append(ran, word) } }
	g.AddSystem(foretick.Present, "draw", say("draw"))
	g.AddSystem(foretick.Rules, "score", say("score"))
	g.AddSystem(foretick.Simulate, "c", say("c"), foretick.After("b"))
	g.AddSystem(foretick.Simulate, "b", say("old"))
	g.AddSystem(foretick.Simulate, "a", say("a"), foretick.Before("b"))
	g.AddSystem(foretick.Simulate, "gated", say("gated"))
	g.AddSystem(foretick.Input, "poll", say("poll"))
	g.AddSystem(foretick.Start, "start", say("start"))
	g.Replace("b", say("b"))
	g.Configure("gated", foretick.If(func(c *foretick.Context) bool { return c.Tick() > 1 }))
	if ticks(g, foretick.Controls{}, 1); strings.Join(ran, " ") != "start poll a b c score draw" {
		t.Errorf("got %v", ran)
	}
}

func TestMistakesAreNamed(t *testing.T) {
	type Bag struct{ Items []int }
	type Stray struct{ N int8 }
	nothing := func(*foretick.Context) {}
	for want, mistake := range map[string]func(g *foretick.Game){
		"Bag: field Items is a slice": func(g *foretick.Game) { foretick.Replicate[Bag](g) },
		`already a system called "a"`: func(g *foretick.Game) {
			g.AddSystem(foretick.Rules, "a", nothing)
			g.AddSystem(foretick.Rules, "a", nothing)
		},
		`"missing"`: func(g *foretick.Game) { g.AddSystem(foretick.Rules, "a", nothing, foretick.After("missing")) },
		"egg, hen wait for each other": func(g *foretick.Game) {
			g.AddSystem(foretick.Rules, "egg", nothing, foretick.After("hen"))
			g.AddSystem(foretick.Rules, "hen", nothing, foretick.After("egg"))
		},
		"Stray is not part of the game": func(g *foretick.Game) {
			g.AddSystem(foretick.Rules, "a", func(c *foretick.Context) { ecs.Set(c.World(), c.Spawn(0), Stray{}) })
		},
		`system "dice" in the Simulate phase calls RandomSequence`: func(g *foretick.Game) {
			g.AddSystem(foretick.Simulate, "dice", func(c *foretick.Context) { c.RandomSequence("dice") })
		},
		"Present phases cannot spawn, despawn": func(g *foretick.Game) {
			var e ecs.Entity
			g.AddSystem(foretick.Start, "make", func(c *foretick.Context) { e = c.Spawn(0) })
			g.AddSystem(foretick.Present, "hide", func(c *foretick.Context) { c.World().Despawn(e) })
		},
		`system "peek" in the Rules phase calls IsLocal`: func(g *foretick.Game) {
			g.AddSystem(foretick.Rules, "peek", func(c *foretick.Context) { c.IsLocal(1) })
		},
	} {
		func() {
			defer func() {
				if got := fmt.Sprint(recover()); !strings.Contains(got, want) {
					t.Errorf("got %q; want %q", got, want)
				}
			}()
			g := foretick.NewGame("wrong")
			mistake(g)
			ticks(g, foretick.Controls{}, 1)
		}()
	}
}

func TestAChangeFilterMatchesOnEveryTick(t *testing.T) {
	type Clock struct{ N uint32 }
	g, matched := foretick.NewGame("changes"), 0
	foretick.Replicate[Clock](g)
	var moving ecs.Entity
	g.AddSystem(foretick.Start, "spawn", func(c *foretick.Context) {
		moving = c.Spawn(0)
		ecs.Set(c.World(), moving, Clock{})
		ecs.Set(c.World(), c.Spawn(0), Clock{})
	})
	g.AddSystem(foretick.Simulate, "watch", func(c *foretick.Context) {
		for q := ecs.NewFilter1[Clock](c.World()).Changed(ecs.Type[Clock]()).Query(); q.Next(); {
			if c.Tick() > 1 && q.Entity() != moving {
				t.Fatalf("on tick %d it matched what had not changed", c.Tick())
			}
			matched++
		}
	})
	g.AddSystem(foretick.Rules, "count", func(c *foretick.Context) { ecs.Get[Clock](c.World(), moving).N++ })
	if ticks(g, foretick.Controls{}, 1000); matched != 1001 {
		t.Errorf("it matched %d times; want both at first, then one on each tick", matched)
	}
}

func TestNearAgreesWithLookingAtEverything(t *testing.T) {
	g, r, found := foretick.NewGame("near"), rng.New(3), 0
	somewhere := func() geom.Vec3 { return geom.Vec3{X: r.Range(-200, 200), Y: r.Range(-200, 200), Z: r.Range(0, 9)} }
	g.AddSystem(foretick.Rules, "scatter", func(c *foretick.Context) {
		for range 20 {
			ecs.Set(c.World(), c.Spawn(0), foretick.Transform{Pos: somewhere()})
		}
	})
	g.AddSystem(foretick.Rules, "ask", func(c *foretick.Context) {
		for _, radius := range []float64{0, 7, 40, 1e300} {
			var want []ecs.Entity
			at := somewhere()
			for q := ecs.NewFilter1[foretick.Transform](c.World()).Query(); q.Next(); {
				if q.Get().Pos.Dist(at) <= radius {
					want = append(want, q.Entity())
				}
			}
			slices.Sort(want)
			if got := c.Near(at, radius, nil); !slices.Equal(got, want) {
				t.Fatalf("within %v of %v: got %v; want %v", radius, at, got, want)
			} else if radius == 40 {
				found += len(got)
			}
		}
	})
	if ticks(g, foretick.Controls{}, 50); found < 200 {
		t.Errorf("only %d were found", found)
	}
}

func TestAWriteFromPresentationOrControlsIsUndone(t *testing.T) {
	type score struct{ N int32 }
	g := foretick.NewGame("watch")
	foretick.RegisterResource[score](g)
	g.AddSystem(foretick.Rules, "count", func(c *foretick.Context) { ecs.Resource[score](c.World()).N++ })
	g.AddSystem(foretick.Present, "meddle", func(c *foretick.Context) { ecs.Resource[score](c.World()).N += 100 })
	meddle := foretick.Control(func(c *foretick.Context, _ foretick.PlayerID) (none struct{}) {
		ecs.Resource[score](c.World()).N += 1000
		return none
	})
	var warnings strings.Builder
	s, err := play.Offline(func() *foretick.Game { return g }, play.Config{Players: []play.Player{{Controls: meddle}}, Log: slog.New(slog.NewTextHandler(&warnings, nil))})
	if err != nil {
		t.Fatal(err)
	}
	for now := time.Now(); s.Context() == nil || s.Context().Tick() < 20; now = now.Add(10 * time.Millisecond) {
		s.Update(now)
	}
	if got := ecs.Resource[score](s.World()).N; got != 20 {
		t.Errorf("20 ticks counted to %d", got)
	}
	if err := s.Close(); err != nil {
		t.Fatal(err)
	}
	for _, phase := range []string{"Present", "Input"} {
		if n := strings.Count(warnings.String(), phase+" phase wrote to the simulation's foretick_test.score"); n == 0 || n > 6 {
			t.Errorf("the %s phase was warned of %d times in:\n%s", phase, n, &warnings)
		}
	}
}
