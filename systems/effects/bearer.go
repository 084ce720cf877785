package effects

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/systems/attributes"
	"github.com/foretick/foretick/systems/combat"
	"github.com/foretick/foretick/systems/internal/beat"
)

// A bearer is one entity whose effects are being worked on.
type bearer struct {
	c      *foretick.Context
	table  *table
	entity ecs.Entity
	// active is nil if it has never had an effect that lasts.
	active *Active
}

// tick runs the periodic ticks that are due, and ends what is over. The dead keep only what is lasting.
func (b *bearer) tick() {
	if b.active.Effects.Len() == 0 && b.active.bases.Len() == 0 {
		return
	}
	now, dead := Clock.Now(b.c), ecs.Has[components.Dead](b.c.World(), b.entity)
	stale := b.takeWrites()
	var room [MaxActive]int
	for _, slot := range b.inOrder(room[:0]) {
		in := b.active.Effects.At(slot)
		effect := b.table.effects[in.Effect]
		if effect != nil && effect.Period > 0 && now >= in.Next {
			in.Next = now + beat.Period(b.c, effect.Period)
			if !dead {
				b.act(effect, *in)
			}
		}
		// A save may hold an effect that this build lacks.
		if effect == nil || in.Ends != 0 && (dead || now >= in.Ends) {
			b.active.Effects.Remove(slot)
			stale = true
		}
	}
	if stale || b.boundMoved() {
		b.release()
	}
}

// inOrder lists the slots by effect, so that the same effects give the same bits however they came.
func (b *bearer) inOrder(slots []int) []int {
	list := &b.active.Effects
	for slot := range list.All() {
		slots = append(slots, slot)
	}
	slices.SortFunc(slots, func(i, j int) int {
		x, y := &list.Slots[i], &list.Slots[j]
		return cmp.Or(cmp.Compare(x.Effect, y.Effect), cmp.Compare(x.Power, y.Power), cmp.Compare(i, j))
	})
	return slots
}

func (b *bearer) apply(a Application) {
	w, effect := b.c.World(), b.table.effects[a.Effect]
	if !combat.Alive(w, b.entity) || TagsOf(w, b.entity).Has(effect.blockers()) {
		return
	}
	in := Instance{Effect: a.Effect, Stacks: 1, By: a.By, Source: a.Source, Power: a.Power}
	if effect.Stacking == Keep && b.find(in) != nil {
		return
	}
	b.remove(0, effect.Dispels)
	b.takeWrites()
	if effect.Duration > 0 && !b.hold(effect, in) {
		return
	}
	b.refresh(in)
	if effect.Period == 0 {
		b.act(effect, in)
	}
}

// find returns the instance that a new one would stack on, or nil.
func (b *bearer) find(in Instance) *Instance {
	if b.active == nil {
		return nil
	}
	perSource := b.table.effects[in.Effect].Stacking == PerSource
	for _, held := range b.active.Effects.All() {
		if held.Effect == in.Effect && (!perSource || held.isFrom(in.Source)) {
			return held
		}
	}
	return nil
}

// hold adds an instance, or stacks it. It is false if there is no room.
func (b *bearer) hold(effect *Effect, in Instance) bool {
	w, now := b.c.World(), Clock.Now(b.c)
	if b.active == nil {
		ecs.Set(w, b.entity, Active{})
		b.active = ecs.Get[Active](w, b.entity)
	}
	if b.active == nil {
		return false // a client cannot change what it does not predict
	}
	held := b.find(in)
	switch {
	case held == nil && !b.hasRoom(effect):
		b.c.Warn(fmt.Errorf("effect %q did not land: an entity can have %d effects, which can modify as many attributes", effect.Name, MaxActive))
		return false
	case held == nil:
		if effect.Period > 0 {
			in.Next = now + beat.Period(b.c, effect.Period)
		}
		slot, _ := b.active.Effects.Add(in)
		held = b.active.Effects.At(slot)
	case effect.Stacking == Stack && int(held.Stacks) < effect.MaxStacks:
		held.Stacks++
	}
	held.By, held.Power = in.By, max(held.Power, in.Power)
	held.setSource(b.c, in.Source)
	if effect.Duration == Forever {
		return true
	}
	from := now
	if effect.Stacking == Extend {
		from = max(now, held.Ends)
	}
	held.Ends = min(from+max(beat.Length(b.c, effect.Duration, effect.Period), 1), math.MaxInt32)
	return true
}

func (b *bearer) hasRoom(effect *Effect) bool {
	bases := b.active.bases.Len()
	for i := range b.table.modified {
		a := &b.table.modified[i]
		named := slices.ContainsFunc(effect.Modifiers, func(m Modifier) bool { return m.Attribute == a.Attribute })
		if named && b.active.base(a.key) == nil {
			bases++
		}
	}
	return bases <= MaxActive && b.active.Effects.Len() < MaxActive
}

// remove ends one effect, and each that Is of some kinds.
func (b *bearer) remove(id ID, kinds Tags) {
	if b.active == nil {
		return
	}
	before := b.active.Effects.Len()
	for slot, in := range b.active.Effects.All() {
		effect := b.table.effects[in.Effect]
		if in.Effect == id || effect != nil && effect.Is.Has(kinds) {
			b.active.Effects.Remove(slot)
		}
	}
	if b.active.Effects.Len() < before {
		b.takeWrites()
		b.release()
	}
}

// act makes an effect's Changes and deals its Damage.
func (b *bearer) act(effect *Effect, in Instance) {
	for i := range effect.Changes {
		b.change(&effect.Changes[i], in)
	}
	if effect.Damage > 0 {
		b.harm(in, harm{Blow: combat.Blow{Amount: effect.Damage * in.Power * float64(in.Stacks)}})
	}
}

// change alters an attribute's base.
func (b *bearer) change(m *Modifier, in Instance) {
	value, ok := m.Attribute.Get(b.c.World(), b.entity)
	if !ok {
		return
	}
	healthy := b.healthy()
	if held := b.baseOf(m.Attribute); held != nil {
		held.Value = b.boundBase(m.Attribute, held.Value, m.on(held.Value, in.Power, in.Stacks))
	} else {
		m.Attribute.Set(b.c, b.entity, m.on(value, in.Power, in.Stacks))
	}
	b.recompute()
	b.dieUnless(healthy, in)
}

func (b *bearer) baseOf(a attributes.Attribute) *base {
	if key, modified := b.table.keyOf(a); modified && b.active != nil {
		return b.active.base(key)
	}
	return nil
}

// refresh brings the tags and attributes in line with a new effect, which takes the credit if that kills.
func (b *bearer) refresh(cause Instance) {
	if b.active == nil {
		return
	}
	b.showTags()
	healthy := b.healthy()
	b.recompute()
	b.dieUnless(healthy, cause)
}

// leastHealth is what the end of an effect leaves, where it would otherwise leave none.
const leastHealth = 1

// release is refresh for when effects have ended. That neither kills, nor gives the dead health back.
func (b *bearer) release() {
	b.showTags()
	health := combat.HealthOf(b.c, b.entity)
	if health == nil {
		b.recompute()
		return
	}
	before := *health
	b.recompute()
	if before <= 0 || *health <= 0 {
		b.pin(health, min(before, leastHealth))
	}
}

func (b *bearer) showTags() {
	var tags Tags
	for _, in := range b.active.Effects.All() {
		if effect := b.table.effects[in.Effect]; effect != nil {
			tags |= effect.Grants
		}
	}
	if w := b.c.World(); tags != TagsOf(w, b.entity) {
		ecs.Set(w, b.entity, Status{tags})
		b.active = ecs.Get[Active](w, b.entity) // a first Status moves it
	}
}

func (b *bearer) healthy() bool {
	health := combat.HealthOf(b.c, b.entity)
	return health != nil && *health > 0
}

// dieUnless asks for the bearer's death if it was healthy and is no longer.
func (b *bearer) dieUnless(wasHealthy bool, cause Instance) {
	if wasHealthy && !b.healthy() {
		b.harm(cause, harm{lethal: true})
	}
}

func (b *bearer) harm(cause Instance, h harm) {
	w := b.c.World()
	at, placed := ecs.Read[foretick.Transform](w, cause.Source)
	if !placed {
		at, _ = ecs.Read[foretick.Transform](w, b.entity)
	}
	h.Target, h.Attacker, h.By, h.From = b.entity, cause.By, cause.Source, at.Pos
	h.Effect = uint8(cause.Effect)
	q := ecs.Scratch[queue](w)
	q.harms = append(q.harms, h)
}
