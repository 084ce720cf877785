package physics

import (
	"errors"
	"slices"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/systems/motion"
)

// equip gives each entity the components that the step keeps for it, and takes them from one that
// no longer needs them.
func equip(c *foretick.Context, changes *contactChanges) {
	w := c.World()
	bodies := ecs.NewFilter1[Body](w)
	give[Velocity](w, bodies)
	give[state](w, bodies)
	give[strains](w, bodies.With(ecs.Type[Joints]()))
	for q := ecs.NewFilter2[Body, state](w).Without(ecs.Type[visitors]()).Query(); q.Next(); {
		if def, s := q.Get(); def.Sensor || s.Sensor {
			ecs.Set(w, q.Entity(), visitors{})
		}
	}
	for q := ecs.NewFilter2[Body, state](w).With(ecs.Type[visitors]()).Read(); q.Next(); {
		if def, s := q.Get(); !def.Sensor && !s.Sensor {
			ecs.Remove[visitors](w, q.Entity())
		}
	}
	for q := ecs.NewFilter2[Body, state](w).Without(ecs.Type[foretick.Transform]()).Query(); q.Next(); {
		_, s := q.Get()
		changes.refuse(c, q.Entity(), s, errors.New("foretick.Transform is missing"))
	}
	for q := ecs.NewFilter1[state](w).Without(ecs.Type[Body](), ecs.Type[motion.Walker]()).Read(); q.Next(); {
		changes.retire(w, q.Entity())
	}
	for q := ecs.NewFilter1[state](w).With(ecs.Type[motion.Walker](), ecs.Type[components.Dead]()).Without(ecs.Type[Body]()).Read(); q.Next(); {
		changes.retire(w, q.Entity())
	}
}

func give[T any](w *ecs.World, to ecs.Filter1[Body]) {
	var zero T
	for q := to.Without(ecs.Type[T]()).Read(); q.Next(); {
		ecs.Set(w, q.Entity(), zero)
	}
}

// refuse leaves a body out of the step, ends its contacts, and tells the host why, once.
func (changes *contactChanges) refuse(c *foretick.Context, e ecs.Entity, s *state, cause error) {
	if s.Refused {
		return
	}
	c.Warn(refusal(e, cause))
	changes.endContacts(c.World(), e)
	*s = state{Refused: true}
}

// retire takes the step's components from an entity that has no more part in it.
func (changes *contactChanges) retire(w *ecs.World, e ecs.Entity) {
	changes.endContacts(w, e)
	ecs.Remove[state](w, e)
	ecs.Remove[visitors](w, e)
}

// endContacts ends all that an entity lists, on both sides.
func (changes *contactChanges) endContacts(w *ecs.World, e ecs.Entity) {
	own := ecs.Get[state](w, e)
	if own.OnLevel {
		changes.ended = append(changes.ended, Contact{A: e, Sensor: own.Sensor})
	}
	for _, other := range listedBy(w, e, nil) {
		k := Contact{A: e, B: other, Sensor: own.Sensor}
		if def, _ := ecs.Read[Body](w, other); def.Sensor {
			k = Contact{A: other, B: e, Sensor: true}
		}
		changes.ended = append(changes.ended, k)
		unlist(w, other, e)
		unlist(w, e, other)
	}
}

func unlist(w *ecs.World, holder, e ecs.Entity) {
	forget := func(touches []ecs.Entity) (listed bool) {
		slot := slices.Index(touches, e)
		if slot >= 0 {
			touches[slot] = 0
		}
		return slot >= 0
	}
	// What it rested on may have gone.
	if s := ecs.Get[state](w, holder); s != nil && forget(s.Touches[:]) && s.Kind == Dynamic {
		s.wake()
	}
	if sensed := ecs.Get[visitors](w, holder); sensed != nil {
		forget(sensed.Touches[:])
	}
}

// largeWall is the reach, in metres, from which a static body is sent at any distance.
const largeWall = 4

// keepLargeWallsInView tags each large static body on its first step. Interest goes by a Transform, so
// a client could otherwise walk into one that it has not been sent. The tag would also lift the fog,
// so a body that is someone's does not get it.
func (s *step) keepLargeWallsInView() {
	w := s.world
	for _, e := range s.newWalls {
		if !ecs.Has[foretick.Owner](w, e) && !ecs.Has[foretick.OnTeam](w, e) {
			ecs.Set(w, e, foretick.AlwaysRelevant{})
		}
	}
	s.newWalls = s.newWalls[:0]
}
