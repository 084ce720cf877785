package attributes_test

import (
	"testing"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/systems/attributes"
	"github.com/foretick/foretick/systems/internal/looptest"
)

func TestASetWithinASetIsClampedToo(t *testing.T) {
	type mech struct {
		Max float64 `attr:"max=500"`
		components.Health
		Legs [2]components.Health
	}
	var changed []string
	g := foretick.NewGame("mechs")
	attributes.Install[mech](g)
	attributes.OnChange[mech](g, func(_ *foretick.Context, c attributes.Change) { changed = append(changed, c.Name) })
	l := looptest.New(g)
	var e ecs.Entity
	l.InRules(func(c *foretick.Context) {
		e = c.Spawn(0)
		ecs.Set(c.World(), e, mech{900, components.Health{Current: 9, Max: 5}, [2]components.Health{{Current: -1}, {Current: 8, Max: 7}}})
	})
	want := mech{500, components.Health{Current: 5, Max: 5}, [2]components.Health{{}, {Current: 7, Max: 7}}}
	if got := *ecs.Get[mech](l.World(), e); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	l.InRules(func(c *foretick.Context) { ecs.Get[mech](c.World(), e).Legs[1].Current = 1 })
	if len(changed) != 1 || changed[0] != "Legs[1].Current" {
		t.Errorf("the changes were %q", changed)
	}
}
