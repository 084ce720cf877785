package effects_test

import (
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/presets"
	"github.com/foretick/foretick/systems/effects"
)

func TestWhatAModifierLendsCanBeSpentOnce(t *testing.T) {
	k := newClinic(func(s *presets.Combat) { s.Health = 30 })
	k.give(bolster)
	k.write(func(s *presets.Combat) { s.Health -= 40 }) // the base is now below its bound
	k.give(poison)
	k.Step(second / 2)
	poisoned := k.set().Health
	k.give(heal)
	healed := k.set().Health
	k.give(wound, wound, wound)
	if poisoned != 35 || healed != 65 || k.set().Health != 0 || len(k.kills) != 1 {
		t.Errorf("health went from 40 to %v, %v and %v, with kills %v", poisoned, healed, k.set().Health, k.kills)
	}
}

func TestAWriteUnderAModifierHoldsAndMovesTheBase(t *testing.T) {
	for name, c := range map[string]struct {
		effect                   effects.ID
		start, loss, held, after float64
	}{
		"an Add":     {effect: bolster, start: 40, loss: 15, held: 75, after: 25},
		"a Multiply": {effect: giant, start: 50, loss: 60, held: 40, after: 20},
	} {
		k := newClinic(func(s *presets.Combat) { s.Health = c.start })
		k.give(c.effect)
		k.write(func(s *presets.Combat) { s.Health -= c.loss })
		k.Step(1)
		held := k.set().Health
		k.Step(second)
		if held != c.held || k.set().Health != c.after {
			t.Errorf("health was %v under %s, and %v after", held, name, k.set().Health)
		}
	}
}

func TestTheEndOfAnEffectNeverKills(t *testing.T) {
	k := newClinic(func(s *presets.Combat) { s.Health = 8 })
	k.give(bolster)
	k.write(func(s *presets.Combat) { s.Health -= 20 })
	k.Step(2 * second)
	if len(k.kills) != 0 || k.set().Health != 1 {
		t.Errorf("it has %v health, with kills %v", k.set().Health, k.kills)
	}
}

func TestWhatTheEndOfOneEffectLeavesHoldsUnderAnother(t *testing.T) {
	k := newClinicOf(map[effects.ID]effects.Effect{
		1: {Duration: time.Second, Modifiers: modify(health, effects.Add, 50)},
		2: {Duration: time.Minute, Modifiers: modify(health, effects.Add, 10)},
		3: {Changes: modify(health, effects.Add, 30)},
	}, func(s *presets.Combat) { s.Health = 20 })
	k.give(1, 2)
	k.write(func(s *presets.Combat) { s.Health -= 60 })
	k.Step(2 * second)
	k.give(3)
	if len(k.kills) != 0 || k.set().Health != 31 {
		t.Errorf("it has %v health, with kills %v", k.set().Health, k.kills)
	}
}

func TestAnOverrideHoldsAgainstAWrite(t *testing.T) {
	k := newClinic(nil)
	k.give(snare)
	k.write(func(s *presets.Combat) { s.MoveSpeed = 2 })
	k.Step(1)
	held := k.set().MoveSpeed
	k.Step(second)
	if held != 0.25 || k.set().MoveSpeed != 1 {
		t.Errorf("speed was %v with the effect, and %v after", held, k.set().MoveSpeed)
	}
}

func TestTheDeadGetNoHealthBack(t *testing.T) {
	k := newClinic(nil)
	k.give(frail)
	k.give(wound, wound, wound)
	k.Step(2)
	if len(k.kills) != 1 || k.set().Health != 0 || k.stacks(frail) != 0 {
		t.Errorf("it has %v health, with kills %v", k.set().Health, k.kills)
	}
}

func TestASetThatIsClearedCanBeWrittenAfresh(t *testing.T) {
	k := newClinic(nil)
	k.give(slow, boots, stun)
	k.InRules(func(c *foretick.Context) {
		effects.Clear(c, k.patient)
		ecs.Set(c.World(), k.patient, presets.NewCombat())
		effects.Apply(c, effects.Application{Effect: haste, Target: k.patient})
	})
	hasted, tags := k.set().MoveSpeed, effects.TagsOf(k.World(), k.patient)
	k.Step(3 * second)
	if !near(hasted, 1.3) || tags != 0 || k.set() != presets.NewCombat() {
		t.Errorf("speed was %v with tags %v, and then it had %+v", hasted, tags, k.set())
	}
}

func TestRoundingToTicksLosesNoPeriodAndAddsNone(t *testing.T) {
	for _, period := range []time.Duration{10, 110, 120, 125, 333} {
		for _, duration := range []time.Duration{1000, 1500, 12000} {
			drain := effects.Effect{Duration: duration * time.Millisecond, Period: period * time.Millisecond, Changes: modify(mana, effects.Add, -1.0/16)}
			k := newClinicOf(map[effects.ID]effects.Effect{1: drain}, nil)
			k.give(1)
			k.Step(25 * second)
			if got := 16 * (100 - k.set().Mana); got != float64(duration/period) {
				t.Errorf("%v has %v periods of %v", drain.Duration, got, drain.Period)
			}
		}
	}
}
