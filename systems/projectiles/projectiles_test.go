package projectiles_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/save"
	"github.com/foretick/foretick/systems/clocks"
	"github.com/foretick/foretick/systems/combat"
	"github.com/foretick/foretick/systems/effects"
	"github.com/foretick/foretick/systems/internal/looptest"
	"github.com/foretick/foretick/systems/projectiles"
)

const (
	hurt = effects.ID(1)
	only = projectiles.ID(1)
)

// arrow flies 12 m in half a second.
func arrow(change func(*projectiles.Kind)) projectiles.Kind {
	k := projectiles.Kind{Name: "arrow", Speed: 24, Range: 12, Radius: 0.25, Effects: []effects.ID{hurt}}
	if change != nil {
		change(&k)
	}
	return k
}

// archery is a game of walkers on two teams, 8 m apart along X, who shoot when they press Fire.
func archery(kind projectiles.Kind, extra func(*foretick.Game)) func() *foretick.Game {
	return func() *foretick.Game {
		g := foretick.NewGame("archery")
		players.Install(g, players.Config{
			Teams: 2,
			Place: func(_ *foretick.Context, p foretick.PlayerID) foretick.Transform {
				return foretick.Transform{Pos: geom.Vec3{X: 8 * float64(p-1)}}
			},
			OnSpawn: func(c *foretick.Context, _ foretick.PlayerID, pawn ecs.Entity) { makeTarget(c, pawn) },
		})
		combat.InstallDamage(g, combat.DamageConfig{})
		effects.Install(g, effects.Config{Effects: map[effects.ID]effects.Effect{hurt: {Damage: 1}}})
		projectiles.Install(g, projectiles.Config{Kinds: map[projectiles.ID]projectiles.Kind{only: kind}})
		g.AddSystem(foretick.Simulate, "shoot", func(c *foretick.Context) {
			for q := ecs.NewFilter2[foretick.Transform, components.Intent](c.World()).Read(); q.Next(); {
				if at, in := q.Get(); in.Pressed.Has(components.Fire) {
					projectiles.Launch(c, projectiles.Shot{Kind: only, Source: q.Entity(), From: at.Pos.Add(geom.Vec3{Z: 1}), Yaw: in.Yaw})
				}
			}
		})
		if extra != nil {
			extra(g)
		}
		return g
	}
}

func makeTarget(c *foretick.Context, e ecs.Entity) {
	ecs.Set(c.World(), e, components.CircleHitbox{Radius: 0.5})
	ecs.Set(c.World(), e, components.Health{Current: 1000, Max: 1000})
}

func hitsOn(w *ecs.World, e ecs.Entity) int {
	health, _ := ecs.Read[components.Health](w, e)
	return int(health.Max - health.Current)
}

// A butts is a world with one archer at the origin, stepped by hand.
type butts struct {
	*looptest.Loop
	targets []ecs.Entity
	impacts []projectiles.Impact
}

func newButts(kind projectiles.Kind, targets ...geom.Vec2) *butts {
	b := &butts{}
	b.Loop = looptest.New(archery(kind, func(g *foretick.Game) {
		foretick.OnEvent(g, func(_ *foretick.Context, e foretick.Event[projectiles.Impact]) {
			b.impacts = append(b.impacts, e.Value)
		})
	})())
	b.Join(1)
	b.InRules(func(c *foretick.Context) {
		for _, at := range targets {
			e := c.Spawn(0)
			ecs.Set(c.World(), e, foretick.Transform{Pos: at.WithZ(0)})
			makeTarget(c, e)
			b.targets = append(b.targets, e)
		}
	})
	b.Step(30)
	return b
}

func (b *butts) launch(s projectiles.Shot) {
	b.InRules(func(c *foretick.Context) {
		s.Kind, s.Source, s.From.Z = only, players.PawnOf(c.World(), 1), 1
		projectiles.Launch(c, s)
	})
}

func (b *butts) hits() (hits []int) {
	for _, e := range b.targets {
		hits = append(hits, hitsOn(b.World(), e))
	}
	return hits
}

func (b *butts) flying() int { return ecs.NewFilter1[projectiles.Projectile](b.World()).Count() }

func TestWhatEachKindHits(t *testing.T) {
	row := []geom.Vec2{{X: 3}, {X: 5, Y: 0.7}, {X: 5, Y: -0.8}, {X: 7}, {X: 12.5}, {X: 13.5}}
	for name, test := range map[string]struct {
		change func(*projectiles.Kind)
		shot   projectiles.Shot
		wall   float64
		want   []int
	}{
		"the first":                   {nil, projectiles.Shot{}, 0, []int{1, 0, 0, 0, 0, 0}},
		"the first, however fast":     {func(k *projectiles.Kind) { k.Speed = 720 }, projectiles.Shot{}, 0, []int{1, 0, 0, 0, 0, 0}},
		"piercing one":                {func(k *projectiles.Kind) { k.Pierce = 1 }, projectiles.Shot{}, 0, []int{1, 1, 0, 0, 0, 0}},
		"piercing, to its range":      {func(k *projectiles.Kind) { k.Pierce = 7 }, projectiles.Shot{}, 0, []int{1, 1, 0, 1, 1, 0}},
		"piercing, to a wall":         {func(k *projectiles.Kind) { k.Pierce = 7 }, projectiles.Shot{}, 6, []int{1, 1, 0, 0, 0, 0}},
		"no enemy":                    {func(k *projectiles.Kind) { k.Hits = combat.Allies }, projectiles.Shot{}, 0, []int{0, 0, 0, 0, 0, 0}},
		"a splash":                    {func(k *projectiles.Kind) { k.Splash = 3 }, projectiles.Shot{}, 0, []int{1, 1, 1, 0, 0, 0}},
		"a splash, but for a wall":    {func(k *projectiles.Kind) { k.Splash = 3 }, projectiles.Shot{}, 4, []int{1, 0, 0, 0, 0, 0}},
		"lobbed over all, and a wall": {func(k *projectiles.Kind) { k.Lobbed, k.Splash = true, 0.75 }, projectiles.Shot{}, 6, []int{0, 0, 0, 0, 1, 0}},
		"a splash where it is thrown": {
			func(k *projectiles.Kind) { k.Splash = 1.5 }, projectiles.Shot{From: geom.Vec3{X: 13, Y: 6}, Yaw: -math.Pi / 2, Range: 5}, 0, []int{0, 0, 0, 0, 1, 1},
		},
	} {
		b := newButts(arrow(test.change), row...)
		if test.wall > 0 {
			b.InRules(func(c *foretick.Context) {
				wall := components.Obstacle{Box: geom.Box{Min: geom.Vec3{Y: -9}, Max: geom.Vec3{X: 0.125, Y: 9, Z: 3}}}
				foretick.SpawnWith(c, 0, struct {
					foretick.Transform
					components.Obstacle
				}{foretick.Transform{Pos: geom.Vec3{X: test.wall}}, wall})
			})
		}
		b.launch(test.shot)
		b.Step(40)
		if got := b.hits(); !slices.Equal(got, test.want) || b.flying() != 0 || len(b.impacts) == 0 {
			t.Errorf("%s: hit %v, want %v; %d fly on, after impacts %v", name, got, test.want, b.flying(), b.impacts)
		}
	}
}

func TestAHomingOneFollowsItsTargetWhileThatIsSeen(t *testing.T) {
	for _, hidden := range []bool{false, true} {
		b := newButts(arrow(func(k *projectiles.Kind) { k.Homing = true }), geom.Vec2{X: 2}, geom.Vec2{X: 6})
		b.launch(projectiles.Shot{Target: b.targets[1]})
		b.Step(8)
		b.InRules(func(c *foretick.Context) {
			ecs.Get[foretick.Transform](c.World(), b.targets[1]).Pos.Y = 4
			if hidden {
				_ = c.Hide(b.targets[1], foretick.ToAll())
			}
		})
		b.Step(40)
		if got := b.hits(); got[0] != 0 || (got[1] == 0) != hidden {
			t.Errorf("with hidden %t it hit %v", hidden, got)
		}
	}
}

// The target left the line of fire 4 ticks before the arrow came, and the shooter is 13 behind.
func TestTheAdvantageFadesOverTheFlight(t *testing.T) {
	for _, test := range []struct {
		rewind         bool
		fade, distance float64
		want           int
	}{
		{false, 0, 2, 0}, {true, 0, 2, 1}, {true, 0, 12, 1}, {true, 1, 2, 1}, {true, 1, 12, 0}, {true, 0.5, 12, 1},
	} {
		b := newButts(arrow(func(k *projectiles.Kind) { k.Rewind, k.Fade = test.rewind, test.fade }), geom.Vec2{X: test.distance + 0.6})
		looptest.Hold(b.Loop, 1, players.MoveInput{Buttons: components.Fire}, 13)
		b.Step(int(test.distance/0.4) - 4)
		b.InRules(func(c *foretick.Context) {
			ecs.Get[foretick.Transform](c.World(), b.targets[0]).Teleport(geom.Vec3{Y: 9})
		})
		b.Step(40)
		if got := b.hits()[0]; got != test.want {
			t.Errorf("%+v: got %d hits", test, got)
		}
	}
}

func TestOneWhoHasDiedSinceStopsNoShot(t *testing.T) {
	b := newButts(arrow(func(k *projectiles.Kind) { k.Rewind = true }), geom.Vec2{X: 1.5}, geom.Vec2{X: 8})
	b.InRules(func(c *foretick.Context) { c.World().Despawn(b.targets[0]) })
	looptest.Hold(b.Loop, 1, players.MoveInput{Buttons: components.Fire}, 15)
	b.Step(40)
	if got := b.hits()[1]; got != 1 {
		t.Errorf("the one behind took %d hits", got)
	}
}

func TestABarricadeIsATargetToItsEnemiesAndAWallToItsAllies(t *testing.T) {
	for team, want := range map[foretick.Team][]int{1: {0, 0}, 2: {1, 0}} {
		b := newButts(arrow(func(k *projectiles.Kind) { k.Splash = 4 }), geom.Vec2{X: 4}, geom.Vec2{X: 6})
		b.InRules(func(c *foretick.Context) {
			ecs.Set(c.World(), b.targets[0], foretick.OnTeam{Team: team})
			ecs.Set(c.World(), b.targets[0], components.Obstacle{Box: geom.Box{Min: geom.Vec3{X: -0.25, Y: -2}, Max: geom.Vec3{X: 0.25, Y: 2, Z: 2}}})
		})
		b.launch(projectiles.Shot{})
		b.Step(40)
		if got := b.hits(); !slices.Equal(got, want) || len(b.impacts) != 1 || b.impacts[0].Pos.X > 4 {
			t.Errorf("of team %d: hit %v, with impacts %v", team, got, b.impacts)
		}
	}
}

func TestASaveKeepsAProjectileInFlight(t *testing.T) {
	b := newButts(arrow(nil), geom.Vec2{X: 11})
	b.Step(1000)
	b.launch(projectiles.Shot{})
	b.Step(10)
	var file *save.File
	b.InRules(func(c *foretick.Context) { file = save.ExportWorld(c) })
	later := newButts(arrow(nil))
	later.InRules(func(c *foretick.Context) {
		imported, err := save.Import(c, file)
		if err != nil {
			t.Fatal(err)
		}
		later.targets = imported.Entities
	})
	later.Step(20)
	if got := slices.Max(later.hits()); got != 1 || later.flying() != 0 {
		t.Errorf("it hit %d times, and %d fly on", got, later.flying())
	}
}

func TestAHitstopHoldsAProjectile(t *testing.T) {
	b := newButts(arrow(nil), geom.Vec2{X: 10})
	b.launch(projectiles.Shot{})
	b.InRules(func(c *foretick.Context) { clocks.Hitstop(c, time.Second, clocks.Motion) })
	b.Step(60)
	paused := b.hits()[0]
	b.Step(30)
	if paused != 0 || b.hits()[0] != 1 {
		t.Errorf("it hit %d times in the pause, and %d in all", paused, b.hits()[0])
	}
}

func TestMistakesAreNamed(t *testing.T) {
	b := newButts(arrow(nil))
	b.launch(projectiles.Shot{Yaw: math.NaN()})
	if got := fmt.Sprint(b.Out.Problems); !strings.Contains(got, `"arrow" was not launched`) || b.flying() != 0 {
		t.Errorf("got %s", got)
	}
	for want, change := range map[string]func(*projectiles.Kind){
		"Speed and Range":            func(k *projectiles.Kind) { k.Speed = 0 },
		"Pierce must be from 0 to 7": func(k *projectiles.Kind) { k.Pierce = 8 },
		"needs Rewind":               func(k *projectiles.Kind) { k.Fade = 0.5 },
		"no effect 2":                func(k *projectiles.Kind) { k.Effects[0] = 2 },
		"for a Homing kind":          func(k *projectiles.Kind) { k.Homing = true },
	} {
		func() {
			defer func() {
				if got := fmt.Sprint(recover()); !strings.Contains(got, want) {
					t.Errorf("got %q, want %q in it", got, want)
				}
			}()
			b := newButts(arrow(change))
			looptest.Hold(b.Loop, 1, players.MoveInput{Buttons: components.Fire}, 0)
			b.Step(1)
		}()
	}
}
