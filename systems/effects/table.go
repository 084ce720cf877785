package effects

import (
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
	effects   [math.MaxUint8 + 1]*Effect
	speed     attributes.Attribute
	// modified lists each attribute that some effect's Modifiers name, after those that bound it.
	modified []keyedAttribute
}

// A keyedAttribute has a key that follows from its name, so a saved base keeps its meaning when
// the game's effects change.
type keyedAttribute struct {
	attributes.Attribute
	key uint32
}

func newTable(g *foretick.Game, c Config) table {
	t := table{installed: true, speed: c.Speed}
	if c.Speed != (attributes.Attribute{}) {
		c.Speed.Install(g)
	}
	for _, id := range slices.Sorted(maps.Keys(c.Effects)) {
		e := c.Effects[id]
		if id == 0 {
			panic(fmt.Sprintf("effects: effect %q has ID 0, which means none; count from 1", e.Name))
		}
		if err := e.check(); err != nil {
			panic(fmt.Sprintf("effects: effect %d (%s): %v", id, e.Name, err))
		}
		e.Changes, e.Modifiers = slices.Clone(e.Changes), slices.Clone(e.Modifiers)
		t.effects[id] = &e
		for _, m := range slices.Concat(e.Changes, e.Modifiers) {
			m.Attribute.Install(g)
		}
		for _, m := range e.Modifiers {
			t.noteModified(m.Attribute)
		}
	}
	seldom.Sort(t.modified, func(a, b keyedAttribute) int { return attributes.Compare(a.Attribute, b.Attribute) })
	return t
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
func (t *table) describe() []byte {
	text := fmt.Appendf(nil, "speed %v\n", t.speed)
	for id, e := range t.effects {
		if e == nil {
			continue
		}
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
