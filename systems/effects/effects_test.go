package effects_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/presets"
	"github.com/foretick/foretick/save"
	"github.com/foretick/foretick/systems/clocks"
	"github.com/foretick/foretick/systems/effects"
	"github.com/foretick/foretick/systems/internal/looptest"
)

func near(a, b float64) bool { return math.Abs(a-b) < 1e-4 }

func TestModifiersAddThenMultiplyAndAnOverrideWins(t *testing.T) {
	k := newClinic(nil)
	k.give(haste, slow, boots)
	if got := k.set().MoveSpeed; !near(got, 1.1*1.3*0.7) {
		t.Errorf("speed is %v", got)
	}
	k.give(snare)
	if base, _ := effects.Base(k.Context(), k.patient, speed); k.set().MoveSpeed != 0.25 || base != 1 {
		t.Errorf("speed is %v over a base of %v", k.set().MoveSpeed, base)
	}
	k.Step(3 * second)
	if got := k.set().MoveSpeed; !near(got, 1.1) {
		t.Errorf("with the lasting one alone, speed is %v", got)
	}
}

func TestATimedEffectLastsJustItsDuration(t *testing.T) {
	k := newClinic(nil)
	k.give(stun)
	k.Step(second - 1)
	if r := components.RestraintOf(k.Context(), k.patient); r != (components.Restraint{Disarmed: true}) {
		t.Errorf("on its last tick it has %+v", r)
	}
	k.Step(1)
	if r := components.RestraintOf(k.Context(), k.patient); r != (components.Restraint{Pace: 1}) {
		t.Errorf("after it, it has %+v", r)
	}
}

func TestTheBaseComesBackExactly(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	passing := []effects.ID{haste, slow, snare, vigour, bolster, cleanse, boots}
	for range 20 {
		k := newClinic(func(s *presets.Combat) { s.MoveSpeed, s.Health = 4*random.Float64(), 1+99*random.Float64() })
		want, differed := k.set(), false
		for range 100 {
			k.give(passing[random.IntN(len(passing))], passing[random.IntN(len(passing))])
			differed = differed || k.set() != want
			k.Step(random.IntN(20))
		}
		k.InRules(func(c *foretick.Context) { effects.Remove(c, k.patient, boots) })
		k.Step(2 * second)
		if k.set() != want || !differed {
			t.Fatalf("got %+v, want %+v", k.set(), want)
		}
	}
}

func TestTheOrderOfOneTicksCallsDoesNotMatter(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	list := []effects.ID{heal, wound, wound, heal, haste, slow, slow, snare, stun, ward, cleanse, vigour, bolster, poison}
	var want uint64
	for i := range 30 {
		random.Shuffle(len(list), func(i, j int) { list[i], list[j] = list[j], list[i] })
		k := newClinic(nil)
		k.give(list...)
		if i == 0 {
			want = k.World().Hash()
		}
		if k.World().Hash() != want || k.stacks(ward) != 1 {
			t.Fatalf("%v gave another world", list)
		}
	}
}

func TestAnAttributeIsClampedAfterEachEffect(t *testing.T) {
	k := newClinic(nil)
	k.give(heal, wound) // the heal is lost at full health
	if got := k.set().Health; got != 70 {
		t.Errorf("health is %v", got)
	}
	k.give(vigour)
	k.give(heal, heal, heal)
	raised := k.set().Health
	k.Step(second)
	if raised != 150 || k.set().Health != 100 {
		t.Errorf("health was %v under a raised bound, and %v after", raised, k.set().Health)
	}
}

func TestAHealUnderAModifierIsNotBanked(t *testing.T) {
	k := newClinic(nil)
	k.give(bolster)
	k.give(heal)
	if base, _ := effects.Base(k.Context(), k.patient, health); base != 100 {
		t.Errorf("the base is %v", base)
	}
}

func TestABoundThatMovesLeavesTheBaseAlone(t *testing.T) {
	k := newClinic(func(s *presets.Combat) { s.Health = 40 })
	k.give(bolster)
	for _, bound := range []float64{60, 100} {
		k.write(func(s *presets.Combat) { s.MaxHealth = bound })
		k.Step(1)
		if got := k.set().Health; got != min(bound, 90) {
			t.Errorf("under a bound of %v health is %v", bound, got)
		}
	}
	k.Step(second)
	if got := k.set().Health; got != 40 {
		t.Errorf("health came back as %v", got)
	}
}

func TestEachRuleOfStacking(t *testing.T) {
	for name, test := range map[string]struct {
		effect       effects.ID
		stacks, left int // after five applications ten ticks apart
	}{
		"refresh":    {haste, 1, second},
		"stack":      {slow, 3, 2 * second},
		"extend":     {lengthen, 1, 5*second - 40},
		"keep":       {once, 1, second - 40},
		"per source": {mark, 2, second},
	} {
		k := newClinic(nil)
		var sources [2]ecs.Entity
		k.InRules(func(c *foretick.Context) { sources = [2]ecs.Entity{c.Spawn(0), c.Spawn(0)} })
		for i := range 5 {
			k.Step(9)
			k.InRules(func(c *foretick.Context) {
				effects.Apply(c, effects.Application{Effect: test.effect, Target: k.patient, Source: sources[i%2]})
			})
		}
		stacks, left := k.stacks(test.effect), 0
		if test.effect == slow && !near(k.set().MoveSpeed, 0.7*0.7*0.7) || test.effect == once && k.set().Mana != 90 {
			t.Errorf("%s: got %+v", name, k.set())
		}
		for ; k.stacks(test.effect) > 0; left++ {
			k.Step(1)
		}
		if stacks != test.stacks || left != test.left {
			t.Errorf("%s: %d stacks for %d more ticks; want %d for %d", name, stacks, left, test.stacks, test.left)
		}
	}
}

func TestAPeriodicEffectKeepsItsBeatThroughARefresh(t *testing.T) {
	k := newClinic(nil)
	k.give(poison)
	for range 10 {
		k.Step(19)
		k.give(poison)
	}
	during := k.set().Health
	k.Step(3 * second)
	if during != 100-6*5 || k.set().Health != 100-10*5 {
		t.Errorf("health was %v, and then %v", during, k.set().Health)
	}
}

func TestImmunityAndDispelsGoByWhatAnEffectIs(t *testing.T) {
	k := newClinic(nil)
	k.give(stun, slow, haste)
	k.give(cleanse)
	if k.stacks(stun)+k.stacks(slow) != 0 || !near(k.set().MoveSpeed, 1.3) || effects.TagsOf(k.World(), k.patient) != 0 {
		t.Errorf("a cleanse left %+v", k.set())
	}
	k.give(ward)
	k.give(stun, wound, strike, boots)
	k.Step(1)
	if k.stacks(stun) != 0 || k.set().Health != 100 || k.stacks(boots) != 1 {
		t.Errorf("the immune has %+v", k.set())
	}
	k.InRules(func(c *foretick.Context) { effects.Dispel(c, k.patient, effects.Custom) })
	if k.stacks(ward) != 1 {
		t.Error("a dispel took an effect of another kind")
	}
}

func TestEffectsWaitForTheirClock(t *testing.T) {
	k := newClinic(nil)
	k.give(poison, haste)
	k.InRules(func(c *foretick.Context) { clocks.Hitstop(c, 5*time.Second, effects.Clock) })
	k.Step(5 * second)
	if k.stacks(haste) != 1 || k.set().Health != 100 {
		t.Errorf("in a pause it came to %+v", k.set())
	}
	k.Step(2 * second)
	if k.stacks(haste) != 0 || k.set().Health != 80 {
		t.Errorf("after it, %+v", k.set())
	}
}

func TestDamageMeetsArmourAndIsScaledByPower(t *testing.T) {
	k := newClinic(nil)
	k.InRules(func(c *foretick.Context) {
		effects.Apply(c, effects.Application{Effect: strike, Target: k.patient, Power: 1.5})
	})
	k.Step(1)
	if got := k.set().Health; got != 85 {
		t.Errorf("health is %v", got)
	}
}

func TestWhateverTakesHealthToZeroKills(t *testing.T) {
	for name, test := range map[string]struct {
		harm   func(*clinic)
		killer foretick.PlayerID
	}{
		"damage":   {func(k *clinic) { k.give(strike) }, 7},
		"a change": {func(k *clinic) { k.give(wound) }, 7},
		"a tick":   {func(k *clinic) { k.give(poison) }, 7},
	} {
		k := newClinic(func(s *presets.Combat) { s.Health = 8 })
		k.give(boots, slow)
		test.harm(k)
		k.Step(second + 5)
		k.give(heal)
		if len(k.kills) != 1 || k.kills[0].Killer != test.killer || k.set().Health != 0 {
			t.Errorf("%s: got %+v, and %v health", name, k.kills, k.set().Health)
		}
		if k.stacks(boots) != 1 || k.stacks(slow) != 0 {
			t.Errorf("%s: the dead must keep what is lasting, and no more", name)
		}
	}
}

func TestAnEffectReachesWhatWasSpawnedInAQuery(t *testing.T) {
	k := newClinic(nil)
	k.InRules(func(c *foretick.Context) {
		for q := ecs.NewFilter1[presets.Combat](c.World()).Read(); q.Next(); {
			twin := c.Spawn(0)
			ecs.Set(c.World(), twin, q.Get())
			effects.Apply(c, effects.Application{Effect: mark, Target: twin, Source: twin})
		}
	})
	k.Step(1)
	for q := ecs.NewFilter1[effects.Active](k.World()).Read(); q.Next(); {
		if active := q.Get(); active.Effects.At(0).Source == q.Entity() {
			q.Close()
			return
		}
	}
	t.Error("the twin has no effect from itself")
}

func TestASaveKeepsWhatIsLeftOfAnEffect(t *testing.T) {
	k := newClinic(nil)
	k.Step(500)
	k.give(slow, poison)
	k.Step(second - 1)
	var file *save.File
	k.InRules(func(c *foretick.Context) { file = save.Export(c, k.patient) })

	later := newClinic(nil)
	later.InRules(func(c *foretick.Context) {
		imported, err := save.Import(c, file)
		if err != nil {
			t.Fatal(err)
		}
		later.patient = imported.Entities[0]
	})
	later.Step(second - 1)
	slowed := later.set().MoveSpeed
	later.Step(1)
	if got := later.set(); !near(slowed, 0.7) || got.MoveSpeed != 1 || got.Health != 80 {
		t.Errorf("speed was %v, and then it had %+v", slowed, got)
	}
}

func TestWhatCannotLandIsReported(t *testing.T) {
	k := newClinic(nil)
	k.InRules(func(c *foretick.Context) {
		effects.Apply(c, effects.Application{Effect: heal, Target: k.patient, Power: math.NaN()})
		effects.Apply(c, effects.Application{Effect: strike, Target: c.Spawn(0)})
		for range effects.MaxActive + 1 {
			effects.Apply(c, effects.Application{Effect: mark, Target: k.patient, Source: c.Spawn(0)})
		}
	})
	got := fmt.Sprint(k.Out.Problems)
	if !strings.Contains(got, `"heal" was not applied: its Power is NaN`) || !strings.Contains(got, `"mark" did not land`) ||
		!strings.Contains(got, "DamageConfig.Health") || k.stacks(mark) != effects.MaxActive {
		t.Errorf("got %s", got)
	}
}

func TestMistakesAreNamed(t *testing.T) {
	with := func(e effects.Effect) func() {
		return func() {
			g := foretick.NewGame("mistaken")
			effects.Install(g, effects.Config{Effects: map[effects.ID]effects.Effect{1: e}})
			looptest.New(g)
		}
	}
	for want, mistake := range map[string]func(){
		"need a Duration":       with(effects.Effect{Grants: effects.Stunned}),
		"would never tick":      with(effects.Effect{Duration: time.Second, Period: time.Minute}),
		"MaxStacks must be":     with(effects.Effect{Duration: time.Second, Stacking: effects.Stack}),
		"has no Attribute":      with(effects.Effect{Changes: []effects.Modifier{{Value: 1}}}),
		"presets.Combat.Health": with(effects.Effect{Changes: modify(health, effects.Add, math.Inf(1))}),
		"combat.InstallDamage":  with(effects.Effect{Damage: 1}),
		"has no effect 99":      func() { newClinic(nil).give(99) },
		"in the Simulate or Rules phase": func() {
			effects.Apply(newClinic(nil).Context(), effects.Application{Effect: heal})
		},
		"order it Before": func() {
			g := foretick.NewGame("late")
			install(g, table(), nil)
			g.AddSystem(foretick.Simulate, "late", func(c *foretick.Context) { effects.Dispel(c, 0, 0) }, foretick.Last())
			looptest.New(g).Step(1)
		},
	} {
		func() {
			defer func() {
				if got := fmt.Sprint(recover()); !strings.Contains(got, want) {
					t.Errorf("got %q, want %q in it", got, want)
				}
			}()
			mistake()
		}()
	}
}
