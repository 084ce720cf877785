package effects

// An attribute's field always holds its value with every modifier, so the rest of the game reads
// it as ever. While any modifier names it, its base is kept in Active.

import (
	"math"
	"slices"

	"github.com/foretick/foretick/systems/attributes"
)

// takeWrites moves each base so that it gives what has been written to its field, and reports whether any moved.
func (b *bearer) takeWrites() (taken bool) {
	if b.active == nil || b.active.bases.Len() == 0 {
		return false
	}
	for i := range b.table.modified {
		a := &b.table.modified[i]
		held := b.active.base(a.key)
		if held == nil {
			continue
		}
		written := b.written(a.Attribute, held)
		held.Value += written
		held.Shown, _ = a.Get(b.c.World(), b.entity)
		taken = taken || written != 0
	}
	return taken
}

// written is how far a base must move to account for what has been written to its field. To be
// clamped by a bound that has moved is no write.
func (b *bearer) written(a attributes.Attribute, held *base) float64 {
	now, ok := a.Get(b.c.World(), b.entity)
	if !ok || now == held.Shown || now == a.Fit(b.c, b.entity, held.Shown) {
		return 0
	}
	return b.baseFor(a, now-held.Shown)
}

// pin sets a field, and moves its base, if it has one, to where the modifiers give that value.
func (b *bearer) pin(field *float64, value float64) {
	*field = value
	for i := range b.table.modified {
		a := &b.table.modified[i]
		if held := b.active.base(a.key); held != nil && a.Pointer(b.c.World(), b.entity) == field {
			unbounded, _ := b.modified(a.Attribute, held.Value)
			held.Value += b.baseFor(a.Attribute, value-unbounded)
			held.Shown = value
		}
	}
}

// baseFor is how far a base must move for its attribute to move by so much. It is zero where the base
// has no say, as under an Override.
func (b *bearer) baseFor(a attributes.Attribute, change float64) float64 {
	atZero, _ := b.modified(a, 0)
	atOne, _ := b.modified(a, 1)
	if atOne == atZero {
		return 0
	}
	return change / (atOne - atZero)
}

// boundBase returns what a base is left with by a change from one value to another. It rises as far
// as the attribute's bounds. It falls below them for as long as modifiers keep the attribute itself
// within them, since what they lend can be spent. A bound never turns a change round.
func (b *bearer) boundBase(a attributes.Attribute, from, to float64) float64 {
	fitted := a.Fit(b.c, b.entity, to)
	if to >= from {
		return max(from, min(to, fitted))
	}
	if fitted <= to {
		return to
	}
	value, _ := b.modified(a, to)
	shortfall := max(a.Fit(b.c, b.entity, value)-value, 0)
	return min(from, fitted, to+math.Abs(b.baseFor(a, shortfall)))
}

// boundMoved reports whether an attribute is not what its modifiers and bounds now make it.
func (b *bearer) boundMoved() bool {
	for i := range b.table.modified {
		a := &b.table.modified[i]
		held := b.active.base(a.key)
		if held == nil {
			continue
		}
		value, _ := b.modified(a.Attribute, held.Value)
		if value != held.Shown && a.Fit(b.c, b.entity, value) != held.Shown {
			return true
		}
	}
	return false
}

// recompute sets each attribute from its base and its modifiers, and gives back the base of one
// that no longer has any.
func (b *bearer) recompute() {
	if b.active == nil {
		return
	}
	w := b.c.World()
	b.dropUnknownBases()
	b.keepBases()
	for i := range b.table.modified {
		a := &b.table.modified[i]
		if held := b.active.base(a.key); held != nil {
			value, _ := b.modified(a.Attribute, held.Value)
			a.Set(b.c, b.entity, value)
		}
	}
	for i := range b.table.modified {
		a := &b.table.modified[i]
		for slot, held := range b.active.bases.All() {
			if held.Key != a.key {
				continue
			}
			shown, has := a.Get(w, b.entity)
			held.Shown = shown
			if _, named := b.modified(a.Attribute, 0); !named || !has {
				b.active.bases.Remove(slot)
			}
		}
	}
}

// dropUnknownBases forgets what a save holds of an attribute that this build never modifies.
func (b *bearer) dropUnknownBases() {
	for slot, held := range b.active.bases.All() {
		if !slices.ContainsFunc(b.table.modified, func(a keyedAttribute) bool { return a.key == held.Key }) {
			b.active.bases.Remove(slot)
		}
	}
}

// keepBases notes the base of each attribute that has just gained its first modifier. All are
// noted before any is set, since setting one may clamp another.
func (b *bearer) keepBases() {
	for i := range b.table.modified {
		a := &b.table.modified[i]
		if _, named := b.modified(a.Attribute, 0); !named || b.active.base(a.key) != nil {
			continue
		}
		if value, has := a.Get(b.c.World(), b.entity); has {
			b.active.bases.Add(base{Key: a.key, Value: value})
		}
	}
}

// modified returns a base after the modifiers of an attribute, and whether there are any.
func (b *bearer) modified(a attributes.Attribute, base float64) (value float64, named bool) {
	sum, factor := base, 1.0
	var override *Modifier
	var room [MaxActive]int
	for _, slot := range b.inOrder(room[:0]) {
		in := &b.active.Effects.Slots[slot]
		effect := b.table.effects[in.Effect]
		for i := 0; effect != nil && i < len(effect.Modifiers); i++ {
			m := &effect.Modifiers[i]
			if m.Attribute != a {
				continue
			}
			named = true
			switch m.Op {
			case Add:
				sum = m.on(sum, in.Power, in.Stacks)
			case Multiply:
				factor = m.on(factor, in.Power, in.Stacks)
			case Override:
				override = m
			}
		}
	}
	if override != nil {
		return override.Value, true
	}
	return float64(sum * factor), named
}
