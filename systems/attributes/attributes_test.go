package attributes_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/systems/attributes"
	"github.com/foretick/foretick/systems/internal/looptest"
)

type Tank struct {
	Fuel    float64 `net:"step=1/1024,view=1" attr:"min=0,max=MaxFuel"`
	MaxFuel float64 `net:"step=1/1024,view=1" attr:"min=0,max=200"`
}

func Example() {
	g := foretick.NewGame("tanks")
	attributes.Install[Tank](g)
	attributes.OnChange[Tank](g, func(_ *foretick.Context, c attributes.Change) { fmt.Println(c.Name, c.Old, c.New) })

	l := looptest.New(g) // in a game, a session runs the ticks
	var tank ecs.Entity
	l.InRules(func(c *foretick.Context) {
		tank = c.Spawn(0)
		ecs.Set(c.World(), tank, Tank{Fuel: 50, MaxFuel: 80})
	})
	l.InRules(func(c *foretick.Context) { attributes.Edit(c, tank, func(t *Tank) { t.Fuel += 100 }) })
	// Output: Fuel 50 80
}

func TestEveryWriteIsClamped(t *testing.T) {
	g := foretick.NewGame("tanks")
	attributes.Install[Tank](g)
	attributes.Install[Tank](g)
	l := looptest.New(g)
	for _, c := range [][2]Tank{{{999, 500}, {200, 200}}, {{-1, 10}, {0, 10}}, {{5, -3}, {0, 0}}, {{math.NaN(), 7}, {0, 7}}, {{3, 4}, {3, 4}}} {
		var e ecs.Entity
		l.InRules(func(ctx *foretick.Context) {
			e = ctx.Spawn(0)
			ecs.Set(ctx.World(), e, c[0])
		})
		if got := *ecs.Get[Tank](l.World(), e); got != c[1] {
			t.Errorf("%v became %v, want %v", c[0], got, c[1])
		}
		l.InRules(func(ctx *foretick.Context) {
			attributes.Edit(ctx, e, func(t *Tank) { *t = Tank{500, 100} })
			attributes.Edit(ctx, e, func(t *Tank) { t.Fuel -= 30 })
		})
		if got := ecs.Get[Tank](l.World(), e).Fuel; got != 70 {
			t.Errorf("overfilling and then spending left %v, want 70", got)
		}
	}
}

func TestABadSetIsNamed(t *testing.T) {
	type circle struct {
		A float64 `attr:"max=B"`
		B float64 `attr:"max=A"`
	}
	type typo struct {
		A float64 `attr:"max=Top"`
	}
	type whole struct {
		A int `attr:"max=1"`
	}
	for want, install := range map[string]func(*foretick.Game){
		"field A run in a circle": attributes.Install[circle],
		`"Top" is neither`:        attributes.Install[typo],
		"field A is a int":        attributes.Install[whole],
	} {
		func() {
			defer func() {
				if text, _ := recover().(string); !strings.Contains(text, want) {
					t.Errorf("got %q, want %q", text, want)
				}
			}()
			install(foretick.NewGame("bad"))
		}()
	}
}
