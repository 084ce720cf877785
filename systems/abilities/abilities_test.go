package abilities_test

import (
	"errors"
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
	"github.com/foretick/foretick/presets"
	"github.com/foretick/foretick/save"
	"github.com/foretick/foretick/systems/abilities"
	"github.com/foretick/foretick/systems/clocks"
	"github.com/foretick/foretick/systems/combat"
	"github.com/foretick/foretick/systems/effects"
	"github.com/foretick/foretick/systems/internal/looptest"
)

var (
	none  = abilities.Aim{}
	smite = abilities.Ability{Target: abilities.Entity, Range: 6, OnTargets: list{hurt}}
)

func at(x float64) abilities.Aim { return abilities.Aim{Point: geom.Vec3{X: x}} }

func TestEachRefusalIsGivenByTheAuthorityAndByTheCheck(t *testing.T) {
	inRules := func(f func(*yard, *foretick.Context)) func(*yard) {
		return func(y *yard) { y.InRules(func(c *foretick.Context) { f(y, c) }) }
	}
	with := func(change func(*abilities.Ability)) abilities.Ability {
		a := smite
		change(&a)
		return a
	}
	castOnce := func(y *yard) { y.cast(0, abilities.Aim{Entity: y.pawn(2)}, 0) }
	for name, test := range map[string]struct {
		want    abilities.Refusal
		ability abilities.Ability
		before  func(*yard)
		target  foretick.PlayerID
	}{
		"an empty slot": {abilities.NoAbility, smite, inRules(func(y *yard, c *foretick.Context) { abilities.Grant(c, y.pawn(1)) }), 2},
		"dead":          {abilities.Incapable, smite, inRules(func(y *yard, c *foretick.Context) { combat.Kill(c, combat.Blow{Target: y.pawn(1)}) }), 2},
		"paused":        {abilities.Incapable, smite, func(y *yard) { y.InRules(pause); y.Step(1) }, 2},
		"stunned":       {abilities.Stunned, smite, func(y *yard) { y.give(stun) }, 2},
		"despite that":  {0, with(func(a *abilities.Ability) { a.Despite = effects.Stunned }), func(y *yard) { y.give(stun) }, 2},
		"silenced":      {abilities.Silenced, smite, func(y *yard) { y.give(silence) }, 2},
		"blocked":       {abilities.Blocked, with(func(a *abilities.Ability) { a.BlockedBy = enraged }), func(y *yard) { y.give(rage) }, 2},
		"lacking a tag": {abilities.Unprepared, with(func(a *abilities.Ability) { a.Requires = enraged }), nil, 2},
		"with the tag":  {0, with(func(a *abilities.Ability) { a.Requires = enraged }), func(y *yard) { y.give(rage) }, 2},
		"busy":          {abilities.Busy, with(func(a *abilities.Ability) { a.CastTime = time.Second }), castOnce, 2},
		"cooling down":  {abilities.CoolingDown, with(func(a *abilities.Ability) { a.Cooldown = time.Second }), castOnce, 2},
		"too costly":    {abilities.TooCostly, with(func(a *abilities.Ability) { a.Costs = costing(100.5) }), nil, 2},
		"at nothing":    {abilities.NoTarget, smite, nil, 0},
		"at the dead":   {abilities.NoTarget, smite, inRules(func(y *yard, c *foretick.Context) { combat.Kill(c, combat.Blow{Target: y.pawn(2)}) }), 2},
		"at an ally":    {abilities.WrongTarget, smite, nil, 3},
		"too far":       {abilities.OutOfRange, with(func(a *abilities.Ability) { a.Range = 3.75 }), nil, 2},
		"at a wall":     {abilities.Obstructed, smite, inRules(func(_ *yard, c *foretick.Context) { addWall(c, 2) }), 2},
		"through it":    {0, with(func(a *abilities.Ability) { a.ThroughWalls = true }), inRules(func(_ *yard, c *foretick.Context) { addWall(c, 2) }), 2},
		"hidden, and too far": {abilities.Unseen, with(func(a *abilities.Ability) { a.Range = 1 }), inRules(func(y *yard, c *foretick.Context) {
			_ = c.Hide(y.pawn(2), foretick.ToPlayers(1))
		}), 2},
	} {
		y := newYard(test.ability)
		if test.before != nil {
			test.before(y)
		}
		aim := abilities.Aim{Entity: y.pawn(test.target)}
		var foreseen abilities.Refusal
		errors.As(abilities.Check(y.Context(), y.pawn(1), 0, aim), &foreseen)
		before := of[presets.Combat](y.World(), 1).Mana
		if got := y.try(0, aim, 0); got != test.want || foreseen != test.want || of[presets.Combat](y.World(), 1).Mana != before {
			t.Errorf("%s: the authority says %q and the check %q; want %q", name, got, foreseen, test.want)
		}
	}
}

func pause(c *foretick.Context) { clocks.Suspend(c, abilities.Clock) }

func TestChargesComeBackOneByOne(t *testing.T) {
	y := newYard(abilities.Ability{Cooldown: time.Second, Charges: 2, Costs: costing(10)})
	var cast []int
	for tick := range 2*second + 1 {
		if y.try(0, none, 0) == 0 {
			cast = append(cast, tick)
		}
	}
	if got := of[presets.Combat](y.World(), 1).Mana; !slices.Equal(cast, []int{0, 1, second, 2 * second}) || got != 60 {
		t.Errorf("it was cast on ticks %v, and left %v mana", cast, got)
	}
	y.Step(second + 15)
	if charges, next := of[abilities.Caster](y.World(), 1).Slots[0].Charges(y.Context()); charges != 1 || next != 750*time.Millisecond {
		t.Errorf("it has %d charges, and the next in %v", charges, next)
	}
}

func TestACastTimeHoldsTheCasterAndIsPaidAtItsEnd(t *testing.T) {
	slow := smite
	slow.CastTime, slow.Costs = time.Second, costing(10)
	y := newYard(slow)
	y.cast(0, abilities.Aim{Entity: y.pawn(2)}, 0)
	looptest.Hold(y.Loop, 1, players.MoveInput{Move: geom.Vec2{Y: 1}}, 0)
	y.Step(second - 1)
	caster := of[abilities.Caster](y.World(), 1)
	_, _, progress := caster.Casting(y.Context())
	if of[foretick.Transform](y.World(), 1).Pos.Y != 0 || of[presets.Combat](y.World(), 1).Mana != 100 || progress < 0.98 {
		t.Errorf("at %v of the cast it has moved or paid", progress)
	}
	y.Step(3)
	if of[foretick.Transform](y.World(), 1).Pos.Y == 0 || of[presets.Combat](y.World(), 1).Mana != 90 || damageTo(y.World(), 2) != 10 {
		t.Errorf("after the cast it has %+v", of[presets.Combat](y.World(), 1))
	}
	if want := []abilities.Stage{abilities.Began, abilities.Released}; !slices.Equal(y.stages(), want) {
		t.Errorf("got stages %v", y.stages())
	}
}

func TestWhatInterruptsACastCostsNothing(t *testing.T) {
	slow := smite
	slow.CastTime, slow.Cooldown, slow.Costs = time.Second, time.Minute, costing(10)
	for name, interrupt := range map[string]func(*yard, *foretick.Context){
		"a stun": func(y *yard, c *foretick.Context) {
			effects.Apply(c, effects.Application{Effect: stun, Target: y.pawn(1)})
		},
		"a call":             func(y *yard, c *foretick.Context) { abilities.Interrupt(c, y.pawn(1)) },
		"the target's death": func(y *yard, c *foretick.Context) { combat.Kill(c, combat.Blow{Target: y.pawn(2)}) },
		"losing sight":       func(y *yard, c *foretick.Context) { _ = c.Hide(y.pawn(2), foretick.ToAll()) },
		"a mana burn":        func(y *yard, c *foretick.Context) { mana.Set(c, y.pawn(1), 5) },
		"a new set of slots": func(y *yard, c *foretick.Context) { abilities.Grant(c, y.pawn(1), 0, 1) },
	} {
		y := newYard(slow)
		y.cast(0, abilities.Aim{Entity: y.pawn(2)}, 0)
		y.InRules(func(c *foretick.Context) { interrupt(y, c) })
		before := of[presets.Combat](y.World(), 1).Mana
		y.Step(2 * second)
		paid := of[presets.Combat](y.World(), 1).Mana != before || of[abilities.Caster](y.World(), 1).Slots[0].FullAt != 0
		if want := []abilities.Stage{abilities.Began, abilities.Interrupted}; !slices.Equal(y.stages(), want) || paid {
			t.Errorf("%s: got stages %v, and paid is %t", name, y.stages(), paid)
		}
	}
}

func TestAChannelPulsesUntilItEndsOrIsInterrupted(t *testing.T) {
	beam := smite
	beam.Channel, beam.Pulse, beam.Costs = time.Second, time.Second/4, costing(10)
	y := newYard(beam)
	y.cast(0, abilities.Aim{Entity: y.pawn(2)}, 0)
	y.Step(2 * second)
	y.cast(0, abilities.Aim{Entity: y.pawn(2)}, 0)
	y.Step(second / 3)
	y.give(silence)
	y.Step(2 * second)
	const r = abilities.Released
	want := []abilities.Stage{r, r, r, r, abilities.Ended, r, r, abilities.Interrupted}
	if !slices.Equal(y.stages(), want) || damageTo(y.World(), 2) != 60 || of[presets.Combat](y.World(), 1).Mana != 80 {
		t.Errorf("got stages %v, and %v damage", y.stages(), damageTo(y.World(), 2))
	}
}

func TestAChannelEndsWhenItsTargetGetsAway(t *testing.T) {
	beam := smite
	beam.Channel, beam.Pulse = time.Second, time.Second/4
	for name, test := range map[string]struct {
		x, wall, want float64
	}{"a little out of range": {8, -9, 40}, "far out of it": {9, -9, 10}, "behind a wall": {5, 2, 10}} {
		y := newYard(beam)
		y.cast(0, abilities.Aim{Entity: y.pawn(2)}, 0)
		y.InRules(func(c *foretick.Context) {
			ecs.Get[foretick.Transform](c.World(), y.pawn(2)).Teleport(geom.Vec3{X: test.x})
			addWall(c, test.wall)
		})
		y.Step(2 * second)
		if got := damageTo(y.World(), 2); got != test.want {
			t.Errorf("%s, it took %v", name, got)
		}
	}
}

func TestAStunnedPawnIgnoresItsButtons(t *testing.T) {
	y := newYard(smite)
	y.give(stun)
	looptest.Hold(y.Loop, 1, players.MoveInput{Buttons: components.Crouch}, 0)
	y.Step(second)
	stunned := of[components.Body](y.World(), 1).Crouched
	y.Step(1)
	if stunned || !of[components.Body](y.World(), 1).Crouched {
		t.Errorf("it crouched while stunned, or not after")
	}
}

func TestTwoInstantCastsShareATick(t *testing.T) {
	y := newYard(smite, smite)
	for slot := range uint8(2) {
		looptest.Queue(y.Loop, 1, abilities.Request{Caster: y.pawn(1), Number: uint32(slot) + 1, Slot: slot, Aim: abilities.Aim{Entity: y.pawn(2)}}, 0)
	}
	// The first one again, which would hide its events from everyone.
	looptest.Queue(y.Loop, 1, abilities.Request{Caster: y.pawn(1), Number: 1, Aim: abilities.Aim{Entity: y.pawn(2)}}, 0)
	y.Step(1)
	_, rejection := looptest.Result[abilities.Reply](y.Loop, 2)
	y.Step(1)
	if damageTo(y.World(), 2) != 20 || rejection == "" {
		t.Errorf("they dealt %v, and the repeat got %q", damageTo(y.World(), 2), rejection)
	}
}

// Player 2 is an enemy at 5 m, and player 3 an ally at 10 m.
func TestWhomEachKindOfTargetReaches(t *testing.T) {
	area := func(target abilities.Targeting, side combat.Side, radius float64) abilities.Ability {
		return abilities.Ability{Target: target, Affects: side, Range: 11, Radius: radius, OnTargets: list{heal}}
	}
	for name, test := range map[string]struct {
		ability abilities.Ability
		aim     abilities.Aim
		entity  foretick.PlayerID
		wall    float64
		want    [3]float64
	}{
		"enemies around the caster": {area(abilities.Self, combat.Enemies, 11), none, 0, 0, [3]float64{0, 1, 0}},
		"allies around the caster":  {area(abilities.Self, combat.Allies, 11), none, 0, 0, [3]float64{1, 0, 1}},
		"all this side of a wall":   {area(abilities.Self, combat.Everyone, 11), none, 0, 7, [3]float64{1, 1, 0}},
		"all around a far point":    {area(abilities.Point, combat.Everyone, 3), at(7.5), 0, 0, [3]float64{0, 1, 1}},
		"all around a near point":   {area(abilities.Point, combat.Everyone, 3), at(2.5), 0, 0, [3]float64{1, 1, 0}},
		"all along a line":          {area(abilities.Direction, combat.Everyone, 0.1), none, 0, 0, [3]float64{0, 1, 1}},
		"a line the other way":      {area(abilities.Direction, combat.Everyone, 0.1), abilities.Aim{Yaw: math.Pi}, 0, 0, [3]float64{}},
		"the caster as an ally":     {area(abilities.Entity, combat.Allies, 0), none, 1, 0, [3]float64{1, 0, 0}},
		"an entity and those by it": {area(abilities.Entity, combat.Everyone, 6), none, 2, 0, [3]float64{1, 1, 1}},
	} {
		y := newYard(test.ability)
		if test.wall > 0 {
			y.InRules(func(c *foretick.Context) { addWall(c, test.wall) })
		}
		test.aim.Entity = y.pawn(test.entity)
		refusal := y.try(0, test.aim, 0)
		var got [3]float64
		for i := range got {
			got[i] = of[presets.Combat](y.World(), foretick.PlayerID(i+1)).Mana - 100
		}
		if got != test.want || refusal != 0 {
			t.Errorf("%s: reached %v, want %v; %v", name, got, test.want, refusal)
		}
	}
}

func TestTheMarginOfRangeGivesAPointNoReach(t *testing.T) {
	y := newYard(abilities.Ability{Target: abilities.Point, Range: 4, Radius: 0.25, OnTargets: list{hurt}})
	if got := y.try(0, at(4.5), 0); got != 0 || y.events[0].Aim.Point.X != 4 {
		t.Errorf("got %q, and events %+v", got, y.events)
	}
	if got := y.try(0, at(5), 0); got != abilities.OutOfRange || damageTo(y.World(), 2) != 0 {
		t.Errorf("got %q, and %v damage", got, damageTo(y.World(), 2))
	}
}

func TestRangeAndAreasGoByWhatTheCasterSaw(t *testing.T) {
	y := newYard(smite, abilities.Ability{Radius: 6, OnTargets: list{hurt}})
	y.InRules(func(c *foretick.Context) {
		ecs.Get[foretick.Transform](c.World(), y.pawn(2)).Teleport(geom.Vec3{Y: 20})
	})
	aim := abilities.Aim{Entity: y.pawn(2)}
	now, then := y.try(0, aim, 0), y.try(0, aim, 10)
	looptest.Hold(y.Loop, 1, players.MoveInput{}, 10)
	y.cast(1, none, 10)
	y.Step(1)
	if now != abilities.OutOfRange || then != 0 || damageTo(y.World(), 2) != 20 {
		t.Errorf("now it is %q, ten ticks ago %q, and the target took %v", now, then, damageTo(y.World(), 2))
	}
}

func TestALeapStopsAtAWallAndLandsItsArea(t *testing.T) {
	y := newYard(abilities.Ability{Target: abilities.Point, Range: 9, Leap: true, Radius: 1.5, OnTargets: list{hurt}})
	y.InRules(func(c *foretick.Context) { addWall(c, 6) })
	y.cast(0, at(9), 0)
	y.Step(1)
	if got := of[foretick.Transform](y.World(), 1); got.Pos.X < 5.4 || got.Pos.X > 5.6 || got.Teleports != 1 || damageTo(y.World(), 2) != 10 {
		t.Errorf("it is at %+v, and dealt %v", got, damageTo(y.World(), 2))
	}
	y.give(root)
	if got := y.try(0, at(0), 0); got != abilities.Blocked {
		t.Errorf("rooted, it got %q", got)
	}
}

func TestPowerScalesEffectsAndProjectiles(t *testing.T) {
	for _, test := range []struct{ power, want float64 }{{2.5, 75}, {0, 0}} {
		seek := abilities.Ability{Target: abilities.Entity, Range: 6, Projectile: seeker, OnTargets: list{hurt}, Power: power}
		y := newYard(seek, abilities.Ability{Target: abilities.Direction, Projectile: bolt, Power: power})
		y.InRules(func(c *foretick.Context) { power.Set(c, y.pawn(1), test.power) })
		y.cast(0, abilities.Aim{Entity: y.pawn(2)}, 0)
		y.cast(1, none, 0)
		y.Step(second)
		if got := damageTo(y.World(), 2); got != test.want {
			t.Errorf("at a power of %v it dealt %v", test.power, got)
		}
	}
}

func TestAnNPCCastsFromAQueryWithIDsOfItsOwn(t *testing.T) {
	y := newYard(smite)
	y.InRules(func(c *foretick.Context) {
		for _, side := range []float64{-2, 2} {
			npc := foretick.SpawnWith(c, 0, struct{ foretick.Transform }{foretick.Transform{Pos: geom.Vec3{Y: side}}})
			equip(c, npc, 1)
		}
		for q := ecs.NewFilter1[abilities.Caster](c.World()).Without(ecs.Type[components.Pawn]()).Read(); q.Next(); {
			if err := abilities.Start(c, q.Entity(), 0, abilities.Aim{Entity: y.pawn(1)}); err != nil {
				t.Error(err)
			}
		}
	})
	y.Step(2)
	if len(y.events) != 2 || y.events[0].ID == y.events[1].ID || damageTo(y.World(), 1) != 20 {
		t.Errorf("got %+v, and %v damage", y.events, damageTo(y.World(), 1))
	}
}

func TestASaveKeepsACooldownAndDropsACast(t *testing.T) {
	slots := []abilities.Ability{{Cooldown: 10 * time.Second}, {CastTime: time.Second}}
	y := newYard(slots...)
	y.Step(1000)
	y.cast(0, none, 0)
	y.Step(4*second - 2)
	y.cast(1, none, 0)
	var file *save.File
	y.InRules(func(c *foretick.Context) { file = save.Export(c, y.pawn(1)) })
	newYard(slots...).InRules(func(c *foretick.Context) {
		imported, err := save.Import(c, file)
		if err != nil {
			t.Fatal(err)
		}
		caster, _ := ecs.Read[abilities.Caster](c.World(), imported.Entities[0])
		casting, _, _ := caster.Casting(c)
		if _, next := caster.Slots[0].Charges(c); next != 6*time.Second || casting != 0 {
			t.Errorf("it is ready in %v, and casting %d", next, casting)
		}
	})
}

func TestASteadyTickAllocatesNothing(t *testing.T) {
	y := looptest.New(duel(nil, abilities.Ability{
		Target: abilities.Direction, Range: 12, Radius: 1, Channel: time.Hour, Pulse: time.Second / 20,
		OnCaster: list{haste, renew}, OnTargets: list{hurt}, Projectile: bolt,
	})())
	y.Join(1, 2)
	looptest.Queue(y, 1, abilities.Request{Caster: players.PawnOf(y.World(), 1), Number: 1}, 0)
	y.Step(5 * second)
	before := damageTo(y.World(), 2)
	if n := testing.AllocsPerRun(100, func() { y.StepUnseen(3) }); n != 0 || damageTo(y.World(), 2) < before+1900 {
		t.Errorf("a pulse allocated %v times, and all of them dealt %v", n, damageTo(y.World(), 2)-before)
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for want, a := range map[string]abilities.Ability{
		"needs a Range":               {Target: abilities.Point},
		"need a Radius":               {OnTargets: list{hurt}},
		"a Channel and a Pulse":       {Channel: time.Second},
		"a Leap needs":                {Leap: true},
		"no projectile 9":             {Projectile: 9},
		"needs an Entity":             {Target: abilities.Direction, Projectile: seeker},
		"could not hit all":           {Target: abilities.Entity, Range: 1, Affects: combat.Allies, Projectile: seeker},
		"Projectile's only 12":        {Target: abilities.Point, Range: 50, Projectile: bolt},
		"no effect 99":                {OnCaster: list{99}},
		"each Cost needs":             {Costs: costing(math.NaN())},
		"two Costs in presets.Combat": {Costs: append(costing(1), costing(2)...)},
	} {
		func() {
			defer func() {
				if got := fmt.Sprint(recover()); !strings.Contains(got, want) {
					t.Errorf("got %q, want %q in it", got, want)
				}
			}()
			duel(nil, a)()
		}()
	}
}

func TestACostNeverTakesTheLastOfHealth(t *testing.T) {
	y := newYard(abilities.Ability{Costs: []abilities.Cost{{Attribute: health, Amount: fullHealth / 2}, {Attribute: mana, Amount: 100}}})
	y.cast(0, none, 0) // it may take the last of anything else
	y.InRules(func(c *foretick.Context) { mana.Set(c, y.pawn(1), 100) })
	if got := y.try(0, none, 0); got != abilities.TooCostly || damageTo(y.World(), 1) != fullHealth/2 {
		t.Errorf("got %q, having lost %v", got, damageTo(y.World(), 1))
	}
}

func TestAWalkerWhoLeapsLandsOnAStep(t *testing.T) {
	y := newYard(abilities.Ability{Target: abilities.Direction, Range: 3, Leap: true})
	y.InRules(func(c *foretick.Context) {
		kerb := c.Spawn(0)
		ecs.Set(c.World(), kerb, foretick.Transform{})
		ecs.Set(c.World(), kerb, components.Obstacle{Box: geom.Box{Min: geom.Vec3{X: 2, Y: -2}, Max: geom.Vec3{X: 4, Y: 2, Z: 0.25}}})
	})
	y.cast(0, none, 0)
	if got := of[foretick.Transform](y.World(), 1).Pos; got != (geom.Vec3{X: 3, Z: 0.25}) {
		t.Errorf("it landed at %v", got)
	}
}
