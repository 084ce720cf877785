package combat_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/systems/combat"
	"github.com/foretick/foretick/systems/internal/looptest"
)

// A drift moves its entity along Y by so much in each tick.
type drift struct{ Y float64 }

// gunless is a game with damage and lag compensation alone.
func gunless(c combat.DamageConfig) *foretick.Game {
	g := foretick.NewGame("gunless")
	foretick.Register[drift](g)
	combat.InstallDamage(g, c)
	combat.InstallLagCompensation(g)
	g.AddSystem(foretick.Simulate, "drift", func(c *foretick.Context) {
		for q := ecs.NewFilter2[foretick.Transform, drift](c.World()).Query(); q.Next(); {
			at, by := q.Get()
			at.Pos.Y += by.Y
		}
	})
	return g
}

func addTarget[Hitbox any](c *foretick.Context, at foretick.Transform, hitbox Hitbox) ecs.Entity {
	e := c.Spawn(0)
	ecs.Set(c.World(), e, at)
	ecs.Set(c.World(), e, hitbox)
	ecs.Set(c.World(), e, components.Health{Current: 100, Max: 100})
	return e
}

func placed(x, y float64) foretick.Transform { return foretick.Transform{Pos: geom.Vec3{X: x, Y: y}} }

// plank is 4 m long, 1 m wide and 2 m high.
func plank() components.BoxHitbox {
	return components.BoxHitbox{Box: geom.Box{Min: geom.Vec3{X: -2, Y: -0.5}, Max: geom.Vec3{X: 2, Y: 0.5, Z: 2}}}
}

func TestDamageAndLagCompensationRegisterNothingOfGuns(t *testing.T) {
	g := gunless(combat.DamageConfig{})
	looptest.New(g).Step(1)
	described := (*engine.Game)(g).Def().Description
	for _, name := range []string{"Shooter", "combat.Stream", "ShotRequest", "Fired", "Intent"} {
		if strings.Contains(described, name) {
			t.Errorf("the game has %s", name)
		}
	}
	if !strings.Contains(described, "combat.Killed") || g.HasSystem(combat.FireSystem) {
		t.Errorf("got %s", described)
	}
}

func TestASweepMeetsEachShape(t *testing.T) {
	rectangle := plank()
	rectangle.Box.Max.Z = 0
	across := foretick.Transform{Pos: geom.Vec3{X: 10}, Yaw: math.Pi / 2}
	cylinder := func(c *foretick.Context) { addTarget(c, placed(10, 0), components.Hitbox{Radius: 1, Height: 2}) }
	circle := func(c *foretick.Context) { addTarget(c, placed(10, 0), components.CircleHitbox{Radius: 1}) }
	const misses = -1
	for name, test := range map[string]struct {
		add                func(*foretick.Context)
		y, z, radius, want float64
	}{
		"a cylinder":                   {cylinder, 0, 1, 0.5, 8.5},
		"over a cylinder":              {cylinder, 0, 2.6, 0.5, misses},
		"beside a circle":              {circle, 1.6, 0, 0.5, misses},
		"a circle, high above":         {circle, 0, 500, 0.5, 8.5},
		"a box's end":                  {func(c *foretick.Context) { addTarget(c, placed(10, 0), plank()) }, 0, 1, 0.5, 7.5},
		"beside a box":                 {func(c *foretick.Context) { addTarget(c, placed(10, 0), plank()) }, 1.1, 1, 0.5, misses},
		"a turned box, by a ray":       {func(c *foretick.Context) { addTarget(c, across, plank()) }, 1.9, 1, 0, 9.5},
		"over a box":                   {func(c *foretick.Context) { addTarget(c, across, plank()) }, 0, 3, 0.5, misses},
		"a rectangle, high above":      {func(c *foretick.Context) { addTarget(c, across, rectangle) }, 0, 500, 0.5, 9},
		"a box that it starts against": {func(c *foretick.Context) { addTarget(c, placed(-2.25, 0), plank()) }, 0, 1, 0.5, 0},
	} {
		looptest.New(gunless(combat.DamageConfig{})).InRules(func(c *foretick.Context) {
			test.add(c)
			seen, _ := combat.Rewind(c, 0, 0)
			got := float64(misses)
			if touches := seen.Sweep(geom.Vec3{Y: test.y, Z: test.z}, geom.Vec3{X: 20, Y: test.y, Z: test.z}, test.radius, nil); len(touches) == 1 {
				got = touches[0].Distance
			}
			if math.Abs(got-test.want) > 1e-6 {
				t.Errorf("%s: touched after %v m, want %v", name, got, test.want)
			}
		})
	}
}

func TestAViewOfThePastHasEachShapeWhereItWas(t *testing.T) {
	l := looptest.New(gunless(combat.DamageConfig{}))
	var targets []ecs.Entity
	l.InRules(func(c *foretick.Context) {
		targets = []ecs.Entity{
			addTarget(c, placed(5, 0), combat.HumanHitbox()),
			addTarget(c, placed(10, 0), components.CircleHitbox{Radius: 0.5}),
			addTarget(c, placed(15, 0), plank()),
		}
		for _, e := range targets {
			ecs.Set(c.World(), e, drift{0.25})
		}
	})
	l.Step(19)
	l.InRules(func(c *foretick.Context) {
		hitAt := func(lag, y float64) (hit []ecs.Entity) {
			seen, kept := combat.Rewind(c, 1, lag)
			for _, touch := range seen.Sweep(geom.Vec3{Y: y, Z: 1}, geom.Vec3{X: 20, Y: y, Z: 1}, 0, nil) {
				hit = append(hit, touch.Target)
			}
			if !kept {
				t.Errorf("%v ticks ago is not kept", lag)
			}
			return hit
		}
		if then, now := hitAt(11.5, 2.125), hitAt(0, 5); !slices.Equal(then, targets) || !slices.Equal(now, targets) {
			t.Errorf("hit %v then and %v now; want %v", then, now, targets)
		}
		if hit := slices.Concat(hitAt(11.5, 5), hitAt(0, 2.125)); len(hit) > 0 {
			t.Errorf("hit %v where they were not", hit)
		}
	})
}

// The present is searched through an index, and the past is not.
func TestTheIndexOfThePresentMissesNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	somewhere := func() geom.Vec3 { return geom.Vec3{X: 60 * random.Float64(), Y: 60 * random.Float64(), Z: 1} }
	l := looptest.New(gunless(combat.DamageConfig{}))
	l.InRules(func(c *foretick.Context) {
		for range 100 {
			addTarget(c, placed(somewhere().X, somewhere().Y), components.CircleHitbox{Radius: 3 * random.Float64()})
			addTarget(c, foretick.Transform{Pos: somewhere().XY().WithZ(0), Yaw: 6 * random.Float64()}, plank())
		}
	})
	l.Step(5)
	l.InRules(func(c *foretick.Context) {
		now, _ := combat.Rewind(c, 0, 0)
		then, _ := combat.Rewind(c, 0, 2)
		found := 0
		for range 200 {
			from, to, radius := somewhere(), somewhere(), 3*random.Float64()
			got := slices.Concat(now.Sweep(from, to, radius, nil), now.Within(from, radius, nil))
			want := slices.Concat(then.Sweep(from, to, radius, nil), then.Within(from, radius, nil))
			if !slices.EqualFunc(got, want, func(a, b combat.Touch) bool { return a.Target == b.Target }) {
				t.Fatalf("got %v, want %v", got, want)
			}
			found += len(got)
		}
		if found < 1000 {
			t.Errorf("only %d touches were compared", found)
		}
	})
}

func TestGunsAndBlastsHitBoxesAndCircles(t *testing.T) {
	l := setup{weapon: rifle}.start()
	var box, circle ecs.Entity
	l.InRules(func(c *foretick.Context) {
		box = addTarget(c, placed(5, 0), plank())
		circle = addTarget(c, placed(0, 104), components.CircleHitbox{Radius: 2})
		ecs.Set(c.World(), circle, components.Hitbox{Radius: 1, Height: 2}) // it is hurt once all the same
		combat.Blast(c, combat.Blow{Amount: 40, From: geom.Vec3{Y: 100, Z: 1}}, 8)
	})
	looptest.Hold(l, 1, press(components.Fire), 0)
	l.Step(2)
	health := func(e ecs.Entity) float64 { return ecs.Get[components.Health](l.World(), e).Current }
	if health(box) != 90 || health(circle) != 70 || damageTo(l.World(), 2) != 0 {
		t.Errorf("the box has %v, the circle %v, and the player behind the box lost %v", health(box), health(circle), damageTo(l.World(), 2))
	}
}

func TestATowerShieldsOthersAndNotItself(t *testing.T) {
	looptest.New(gunless(combat.DamageConfig{})).InRules(func(c *foretick.Context) {
		tower, door := addTarget(c, placed(5, 0), plank()), c.Spawn(0)
		ecs.Set(c.World(), tower, components.Obstacle{Box: plank().Box})
		ecs.Set(c.World(), door, components.Obstacle{Box: plank().Box})
		ecs.Set(c.World(), door, placed(12, 0))
		x := func(x float64) geom.Vec3 { return geom.Vec3{X: x, Z: 1} }
		if hit, ok := combat.Wall(c, x(0), x(20), func(e ecs.Entity) bool { return e == tower }); !ok || hit.Point.X != 10 {
			t.Errorf("got %+v, %t; want the door at 10", hit, ok)
		}
		got := []bool{combat.Shielded(c, x(0), x(8)), combat.Shielded(c, x(0), x(8), tower), combat.Shielded(c, x(0), x(5)), combat.Shielded(c, x(8), x(12))}
		if !slices.Equal(got, []bool{true, false, false, true}) {
			t.Errorf("behind the tower, the same but for it, inside it, and inside the door: %v", got)
		}
	})
}

func TestKillIgnoresArmourAndHappensOnce(t *testing.T) {
	var kills []combat.Killed
	l := looptest.New(gunless(combat.DamageConfig{
		Absorb: func(*foretick.Context, ecs.Entity, float64) float64 { return 0 },
		OnKill: func(_ *foretick.Context, k combat.Killed) { kills = append(kills, k) },
	}))
	l.InRules(func(c *foretick.Context) {
		blow := combat.Blow{Target: addTarget(c, placed(0, 0), plank()), Attacker: 3, Amount: 500}
		combat.Damage(c, blow)
		if !combat.Kill(c, blow) || combat.Kill(c, blow) || combat.Alive(c.World(), blow.Target) {
			t.Error("it did not die just once")
		}
	})
	if len(kills) != 1 || kills[0].Killer != 3 {
		t.Errorf("got %+v", kills)
	}
}

func TestGunsTakeTheRulesOfDamageThatAGameHasAlready(t *testing.T) {
	g := gunless(combat.DamageConfig{FriendlyFire: true})
	combat.Install(g, combat.Config{Weapons: weapons()})
	looptest.New(g).Step(1)
	defer func() {
		if text, _ := recover().(string); !strings.Contains(text, "given twice") {
			t.Errorf("got %q", text)
		}
	}()
	combat.Install(gunless(combat.DamageConfig{}), combat.Config{FriendlyFire: true})
}

func TestADisarmedShooterHoldsFire(t *testing.T) {
	l := setup{weapon: rifle, extra: func(g *foretick.Game) {
		components.AddRestraint(g, func(c *foretick.Context, _ ecs.Entity) components.Restraint {
			return components.Restraint{Pace: 1, Disarmed: c.Tick() < 30}
		})
	}}.start()
	looptest.Hold(l, 1, press(components.Fire), 0)
	l.Step(29 - int(l.Tick()))
	before := damageTo(l.World(), 2)
	l.Step(1)
	if after := damageTo(l.World(), 2); before != 0 || after == 0 {
		t.Errorf("it dealt %v while disarmed, and %v after", before, after)
	}
}
