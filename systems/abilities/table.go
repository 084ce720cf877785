package abilities

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/foretick/foretick"
)

// stock checks the abilities, and has tuned ones follow the game's values.
func (t *table) stock(g *foretick.Game, c Config) error {
	use := func(all map[ID]Ability) error { return t.use(g, all) }
	shape := c.Abilities
	var err error
	switch {
	case c.Tuned.IsZero():
		err = use(c.Abilities)
	case c.Abilities != nil:
		err = errors.New("the Config has both Abilities and Tuned; set one of them")
	default:
		shape, err = c.Tuned.Shape(g), c.Tuned.Follow(g, use)
	}
	if err != nil {
		return err
	}
	described := fmt.Appendln(nil, t.height, t.vertical)
	for _, id := range slices.Sorted(maps.Keys(shape)) {
		a := shape[id].filled()
		a.installAttributes(g)
		described = a.describe(described, id)
	}
	foretick.AddStatic(g, abilityTable{}, described)
	return nil
}

func (t *table) use(g *foretick.Game, all map[ID]Ability) error {
	var checked [math.MaxUint8 + 1]*Ability
	for _, id := range slices.Sorted(maps.Keys(all)) {
		a := all[id].filled()
		if err := a.check(g, id); err != nil {
			return fmt.Errorf("ability %d (%s): %w", id, a.Name, err)
		}
		checked[id] = &a
	}
	t.abilities = checked
	return nil
}

// abilityTable names, in the error that a client with other abilities gets, what differs.
type abilityTable struct{}

func tableOf(g *foretick.Game) *table {
	t, _ := foretick.Attached[table](g)
	if !t.installed {
		panic("abilities: the game has no abilities; call abilities.Install first")
	}
	return t
}

// Of returns an ability's data with its defaults filled in, and whether the game has it. Do not
// change its slices.
func Of(g *foretick.Game, id ID) (Ability, bool) {
	if a := tableOf(g).abilities[id]; a != nil {
		return *a, true
	}
	return Ability{}, false
}
