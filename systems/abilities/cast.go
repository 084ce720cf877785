package abilities

import (
	"slices"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/systems/combat"
	"github.com/foretick/foretick/systems/internal/beat"
)

// scripted marks the number of a cast that Start began. A player numbers their own.
const scripted = 1 << 31

// A workspace keeps lists between ticks for their memory alone.
type workspace struct {
	entities []ecs.Entity
	touches  []combat.Touch
	landings []landing
}

// Start begins a cast for an NPC, or returns the Refusal. It is released no sooner than the next
// run of CastSystem. It belongs to Simulate and Rules, and may be called inside a query.
func Start(c *foretick.Context, caster ecs.Entity, slot int, aim Aim) error {
	c.RequirePhase("abilities.Start", foretick.Simulate, foretick.Rules)
	t := trial{c: c, table: tableOf(c.Game()), entity: caster, caster: ecs.Get[Caster](c.World(), caster), margin: rounding}
	aim, refusal := t.judge(slot, aim)
	if refusal == allowed {
		t.caster.started++
		t.begin(slot, aim, t.caster.started|scripted)
	}
	return refusal.asError()
}

// Interrupt ends the cast that a caster has under way, if it has one, as when its player orders a
// move. It belongs to Simulate and Rules.
func Interrupt(c *foretick.Context, caster ecs.Entity) {
	c.RequirePhase("abilities.Interrupt", foretick.Simulate, foretick.Rules)
	if k := ecs.Get[Caster](c.World(), caster); k != nil && k.casting.ability != 0 {
		k.casting.stopped = true
	}
}

func (t *trial) begin(slot int, aim Aim, number uint32) {
	if t.caster.casting.ability != 0 {
		t.caster.interrupt(t.c, t.entity)
	}
	now := Clock.Now(t.c)
	t.caster.casting = casting{
		ability: t.caster.Slots[slot].Ability, from: now, until: now + t.c.Ticks(t.ability.CastTime),
		slot: uint8(slot), number: number, aim: aim,
	}
}

func (t *table) advanceAll(c *foretick.Context) {
	s := ecs.Scratch[workspace](c.World())
	s.entities = s.entities[:0]
	for q := ecs.NewFilter1[Caster](c.World()).Read(); q.Next(); {
		if q.Get().casting.ability != 0 {
			s.entities = append(s.entities, q.Entity())
		}
	}
	// A release spawns, and ids must not depend on the order of the query.
	slices.Sort(s.entities)
	for _, e := range s.entities {
		t.advance(c, e)
	}
}

// advance takes a caster's cast as far as its time has come. A second call in a tick does nothing more.
func (t *table) advance(c *foretick.Context, e ecs.Entity) {
	k := ecs.Get[Caster](c.World(), e)
	if k == nil || k.casting.ability == 0 || k.serial == 0 {
		return
	}
	s, a, now := &k.casting, t.abilities[k.casting.ability], Clock.Now(c)
	if a == nil || !t.canGoOn(c, e, k, a) {
		k.interrupt(c, e)
		return
	}
	if !s.announced && a.CastTime > 0 {
		k.emit(c, e, Began)
	}
	s.announced = true
	switch {
	case !s.channelling && now < s.until:
		return
	case !s.channelling:
		k.pay(c, e, a)
		s.channelling, s.from, s.until = true, now, now+beat.Length(c, a.Channel, a.Pulse)
	case now >= s.until:
		k.emit(c, e, Ended)
		*s = casting{}
		return
	case now < s.from+foretick.Tick(s.pulses)*beat.Period(c, a.Pulse):
		return
	}
	cast := k.cast(e)
	k.emit(c, e, Released)
	s.pulses++
	if a.Channel == 0 {
		*s = casting{}
	}
	t.release(c, a, cast)
}

func (t *table) canGoOn(c *foretick.Context, e ecs.Entity, k *Caster, a *Ability) bool {
	s := &k.casting
	switch {
	case s.stopped, k.Slots[s.slot%MaxSlots].Ability != s.ability, a.prevented(c, e) != allowed:
		return false
	case a.Target == Entity && s.channelling:
		held := trial{c: c, table: t, entity: e, ability: a, margin: tether}
		return held.judgeEntity(s.aim.Entity) == allowed
	case a.Target == Entity && a.validTarget(c, e, s.aim.Entity) != allowed:
		return false
	}
	return s.channelling || a.affordable(c, e)
}

func (k *Caster) interrupt(c *foretick.Context, e ecs.Entity) {
	if k.casting.announced {
		k.emit(c, e, Interrupted)
	}
	k.casting = casting{}
}

func (k *Caster) pay(c *foretick.Context, e ecs.Entity, a *Ability) {
	slot := &k.Slots[k.casting.slot%MaxSlots]
	slot.FullAt = max(slot.FullAt, Clock.Now(c)) + a.cooldown(c)
	for _, cost := range a.Costs {
		if has, ok := cost.Attribute.Get(c.World(), e); ok {
			cost.Attribute.Set(c, e, has-cost.Amount)
		}
	}
}

func (k *Caster) cast(e ecs.Entity) Cast {
	s := &k.casting
	return Cast{ID: CastID{k.serial, s.number}, Caster: e, Slot: int(s.slot), Ability: s.ability, Aim: s.aim, Pulse: s.pulses}
}
