package combat_test

import (
	"slices"
	"testing"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/systems/combat"
)

func TestABlastMaySetOffAnother(t *testing.T) {
	var barrel ecs.Entity
	var want, hurt []ecs.Entity
	l := setup{weapon: rifle, config: combat.Config{OnHurt: func(c *foretick.Context, b combat.Blow) {
		if hurt = append(hurt, b.Target); b.Target == barrel {
			combat.Blast(c, combat.Blow{Amount: 10, From: geom.Vec3{Y: 200, Z: 1}}, 5)
		}
	}}}.start()
	l.InRules(func(c *foretick.Context) {
		for _, y := range []float64{100, 200, 201, 101} {
			want = append(want, addDummy(c, geom.Vec3{Y: y}))
		}
		barrel = want[0]
		combat.Blast(c, combat.Blow{Amount: 10, From: geom.Vec3{Y: 100, Z: 1}}, 5)
	})
	if !slices.Equal(hurt, want) {
		t.Errorf("hurt %v, want %v", hurt, want)
	}
}

func TestABlastHurtsInOrderOfID(t *testing.T) {
	var hurt []ecs.Entity
	l := setup{weapon: rifle, config: combat.Config{OnHurt: func(_ *foretick.Context, b combat.Blow) { hurt = append(hurt, b.Target) }}}.start()
	l.InRules(func(c *foretick.Context) {
		ecs.Set(c.World(), addDummy(c, geom.Vec3{Y: 100}), grenade{1000}) // a later table
		addDummy(c, geom.Vec3{Y: 101})
		ecs.Set(c.World(), addDummy(c, geom.Vec3{Y: 102}), grenade{1000})
		combat.Blast(c, combat.Blow{Amount: 10, From: geom.Vec3{Y: 100, Z: 1}}, 5)
	})
	if len(hurt) != 3 || !slices.IsSorted(hurt) {
		t.Errorf("hurt %v", hurt)
	}
}

func TestACrateIsNoCoverForItself(t *testing.T) {
	l := setup{weapon: rifle}.start()
	var crate ecs.Entity
	l.InRules(func(c *foretick.Context) {
		crate = addDummy(c, geom.Vec3{X: 5})
		ecs.Set(c.World(), crate, components.Obstacle{Box: geom.Box{Min: geom.Vec3{X: -0.5, Y: -0.5}, Max: geom.Vec3{X: 0.5, Y: 0.5, Z: 2}}})
		combat.Blast(c, combat.Blow{Amount: 10, From: geom.Vec3{X: 4, Z: 1}}, 8)
	})
	if left := ecs.Get[components.Health](l.World(), crate).Current; left == 100 || damageTo(l.World(), 2) != 0 {
		t.Errorf("the crate has %v health, and the player behind it lost %v", left, damageTo(l.World(), 2))
	}
}
