package physics

import (
	"slices"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
)

// A Contact is two things that have begun or ceased to touch. One of them moves. A sensor touches
// whatever overlaps it, and a walker touches sensors and Dynamic bodies.
type Contact struct {
	// A is the sensor, if there is one. B is zero for the world's collider.
	A, B ecs.Entity
	// Sensor is set if one of the two is a sensor.
	Sensor bool
	// Point is where they met, Normal is the unit vector from A to B, and Speed is how fast they
	// were closing along it. All three are zero in a contact that has ended.
	Point, Normal geom.Vec2
	Speed         float64
}

// Of returns the contact with e as its A, and whether e is in it.
func (k Contact) Of(e ecs.Entity) (Contact, bool) {
	if k.B == e {
		k.A, k.B, k.Normal = k.B, k.A, geom.Vec2{}.Sub(k.Normal)
	}
	return k, k.A == e
}

// Began lists the contacts that began on this tick, in an order that follows from where they are. It belongs
// to Rules, and to Simulate after StepSystem. Do not keep or change the list.
func Began(c *foretick.Context) []Contact { return changesOf(c, "physics.Began").began }

// Ended is Began for the contacts that ended. When a body is despawned, its contacts end too, so one of
// the two may be gone. But a solid body that is not Dynamic does not hear of that, and on one tick a
// sensor hears of at most 64 despawns and any other body of 8. Touching is always whole.
//
// A change to a body's Kind or Sensor ends its contacts, and those that still hold begin again.
func Ended(c *foretick.Context) []Contact { return changesOf(c, "physics.Ended").ended }

// Touching appends to list, in order of id, all that touched e when StepSystem last ran. The world's
// collider is entity zero. Unless e is a walker or a solid, Dynamic body, it looks at every other.
// A server's client knows only the contacts of what it predicts or owns.
func Touching(w *ecs.World, e ecs.Entity, list []ecs.Entity) []ecs.Entity {
	first := len(list)
	list = listedBy(w, e, list)
	full := len(list)-first >= touchSlots
	if b, _ := ecs.Read[Body](w, e); b.Kind != Dynamic || b.Sensor || full {
		list = listing(w, e, list)
	}
	found := slices.DeleteFunc(list[first:], func(other ecs.Entity) bool { return !w.Alive(other) })
	if own, _ := ecs.Read[state](w, e); own.OnLevel {
		found = append(found, 0)
	}
	slices.Sort(found)
	return append(list[:first], slices.Compact(found)...)
}

// listedBy appends those that e lists as touching it.
func listedBy(w *ecs.World, e ecs.Entity, list []ecs.Entity) []ecs.Entity {
	own, _ := ecs.Read[state](w, e)
	sensed, _ := ecs.Read[visitors](w, e)
	for _, touches := range [...][]ecs.Entity{own.Touches[:], sensed.Touches[:]} {
		for _, other := range touches {
			if other != 0 {
				list = append(list, other)
			}
		}
	}
	return list
}

// listing appends those that list e.
func listing(w *ecs.World, e ecs.Entity, list []ecs.Entity) []ecs.Entity {
	for q := ecs.NewFilter1[state](w).WithUnpredicted().Read(); q.Next(); {
		if other := q.Get(); slices.Contains(other.Touches[:], e) {
			list = append(list, q.Entity())
		}
	}
	for q := ecs.NewFilter1[visitors](w).WithUnpredicted().Read(); q.Next(); {
		if other := q.Get(); slices.Contains(other.Touches[:], e) {
			list = append(list, q.Entity())
		}
	}
	return list
}

// contactChanges are the contacts that began and ended in one tick's step.
type contactChanges struct {
	began, ended []Contact
	// vanished are those of ended whose B is gone, and whose A has yet to emit its EndEvent.
	vanished []Contact
}

// latestChanges is a scratch resource, so that a rollback discards it.
type latestChanges struct {
	tick foretick.Tick
	*contactChanges
}

func openChanges(c *foretick.Context, changes *contactChanges) *contactChanges {
	changes.began, changes.ended, changes.vanished = changes.began[:0], changes.ended[:0], changes.vanished[:0]
	*ecs.Scratch[latestChanges](c.World()) = latestChanges{c.Tick(), changes}
	return changes
}

func changesOf(c *foretick.Context, call string) contactChanges {
	c.RequirePhase(call, foretick.Simulate, foretick.Rules)
	latest := ecs.Scratch[latestChanges](c.World())
	if latest.contactChanges != nil && latest.tick == c.Tick() {
		return *latest.contactChanges
	}
	workspaceOf(c)
	if c.Phase() == foretick.Simulate {
		panic("physics: a system calls " + call + " before the bodies have moved; add it with foretick.After(physics.StepSystem)")
	}
	return contactChanges{}
}
