package effects

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/seldom"
	"github.com/foretick/foretick/systems/attributes"
)

// A table is a game's Config, checked and indexed.
type table struct {
	installed bool
	// stocked is set after the first effects, which may come before the game has all of its systems.
	stocked bool
	effects [math.MaxUint8 + 1]*Effect
	speed   attributes.Attribute
	// modified lists each attribute that some effect's Modifiers name, after those that bound it.
	modified []keyedAttribute
}

// A keyedAttribute has a key that follows from its name, so a saved base keeps its meaning when
// the game's effects change.
type keyedAttribute struct {
	attributes.Attribute
	key uint32
}

// stock checks the effects, and has tuned ones follow the game's values.
func (t *table) stock(g *foretick.Game, c Config) error {
	use := func(all map[ID]Effect) error { return t.use(g, all) }
	shape := c.Effects
	var err error
	switch {
	case c.Tuned.IsZero():
		err = use(c.Effects)
	case c.Effects != nil:
		err = errors.New("the Config has both Effects and Tuned; set one of them")
	default:
		shape, err = c.Tuned.Shape(g), c.Tuned.Follow(g, use)
	}
	if err != nil {
		return err
	}
	t.installAttributes(g, shape)
	foretick.AddStatic(g, effectTable{}, t.describe(shape))
	return nil
}

func (t *table) use(g *foretick.Game, all map[ID]Effect) error {
	var checked [math.MaxUint8 + 1]*Effect
	for _, id := range slices.Sorted(maps.Keys(all)) {
		e := all[id]
		if id == 0 {
			return fmt.Errorf("effect %q has ID 0, which means none; count from 1", e.Name)
		}
		if err := e.check(); err != nil {
			return fmt.Errorf("effect %d (%s): %w", id, e.Name, err)
		}
		e.Changes, e.Modifiers = slices.Clone(e.Changes), slices.Clone(e.Modifiers)
		checked[id] = &e
	}
	if t.stocked {
		if err := checkDamage(g, checked[:]); err != nil {
			return err
		}
	}
	t.effects, t.stocked = checked, true
	return nil
}

func (t *table) installAttributes(g *foretick.Game, all map[ID]Effect) {
	if t.speed != (attributes.Attribute{}) {
		t.speed.Install(g)
	}
	for _, id := range slices.Sorted(maps.Keys(all)) {
		e := all[id]
		for _, m := range slices.Concat(e.Changes, e.Modifiers) {
			m.Attribute.Install(g)
		}
		for _, m := range e.Modifiers {
			t.noteModified(m.Attribute)
		}
	}
	seldom.Sort(t.modified, func(a, b keyedAttribute) int { return attributes.Compare(a.Attribute, b.Attribute) })
}

func (t *table) noteModified(a attributes.Attribute) {
	keyed := keyedAttribute{a, uint32(xxh3.HashString(a.String()))}
	at := slices.IndexFunc(t.modified, func(other keyedAttribute) bool { return other.key == keyed.key })
	if at < 0 {
		t.modified = append(t.modified, keyed)
	} else if t.modified[at] != keyed {
		panic(fmt.Sprintf("effects: cannot tell attribute %v from %v by name; rename one", a, t.modified[at].Attribute))
	}
}

// keyOf is false for an attribute that no Modifiers name.
func (t *table) keyOf(a attributes.Attribute) (uint32, bool) {
	for i := range t.modified {
		if t.modified[i].Attribute == a {
			return t.modified[i].key, true
		}
	}
	return 0, false
}

// describe gives the text whose hash is in every replay, so it must not change for an effect
// that uses nothing new.
func (t *table) describe(all map[ID]Effect) []byte {
	text := fmt.Appendf(nil, "speed %v\n", t.speed)
	for _, id := range slices.Sorted(maps.Keys(all)) {
		e := all[id]
		text = fmt.Appendln(text, id, e.Duration, e.Period, e.Damage, e.Grants, e.Is, e.BlockedBy, e.Dispels, e.Stacking, e.MaxStacks)
		for _, m := range e.Changes {
			text = fmt.Appendln(text, "change", m.Attribute, m.Op, m.Value)
		}
		for _, m := range e.Modifiers {
			text = fmt.Appendln(text, "hold", m.Attribute, m.Op, m.Value)
		}
	}
	return text
}

func tableOf(g *foretick.Game) *table {
	t, _ := foretick.Attached[table](g)
	if !t.installed {
		panic("effects: the game has no effects; call effects.Install first")
	}
	return t
}

// Of returns an effect's data, and whether the game has it. Do not change its slices.
func Of(g *foretick.Game, id ID) (Effect, bool) {
	if t, _ := foretick.Attached[table](g); t.effects[id] != nil {
		return *t.effects[id], true
	}
	return Effect{}, false
}
