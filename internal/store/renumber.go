package store

import "unsafe"

// Gone stands for an entity whose spawn a rollback undid. It is never alive, since Globals
// never gives up the slot.
const Gone = Globals + 1<<32

// A Renumbering maps the ids that a rollback changed to the new ones, or to Gone. An id may
// be both a key and a value, so it must be applied to each reference exactly once.
type Renumbering map[Entity]Entity

// Of is the id that e's entity has now.
func (r Renumbering) Of(e Entity) Entity {
	if now, changed := r[e]; changed {
		return now
	}
	return e
}

// Rewrite renumbers the Entity fields in a value of the component.
func (r Renumbering) Rewrite(c *Component, value unsafe.Pointer) {
	for _, offset := range c.refs {
		field := ref(value, offset)
		*field = r.Of(*field)
	}
}

// RenumberLocals renumbers the Entity fields in the components of local entities. Call it
// within Rewind, whose end then removes the children of what is Gone.
func (w *World) RenumberLocals(r Renumbering) {
	for _, t := range w.ordered {
		if t.class != classLocal {
			continue
		}
		for i := range t.Columns {
			t.Columns[i].rewrite(spaceSimulation, r.Of)
		}
	}
}
