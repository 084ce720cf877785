package effects

import (
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/systems/attributes"
)

// MaxActive is how many effects one entity can have at once, and how many of its attributes
// they can modify. One more does not land, and the host's log says so.
const MaxActive = 16

// Active is the component that holds the effects on an entity, which gets it with its first that
// is not instant. Read it, and change it through Apply, Remove and Dispel. A server sends it to
// the entity's owner and team alone, so what others should see of an effect is a tag that it Grants.
type Active struct {
	Effects components.List[Instance, [MaxActive]Instance] `net:"snap,team"`
	bases   components.List[base, [MaxActive]base]         `net:"snap,owner"`
}

// An Instance is one effect on one entity. The entity's team is sent Effect, Stacks and Ends.
type Instance struct {
	Effect ID
	Stacks uint8
	By     foretick.PlayerID `net:"private"`
	// Source is not sent, since the entity's player may not be able to see it.
	Source ecs.Entity `net:"-"`
	Power  float64    `net:"owner,step=1/1024"`
	// Ends is its last tick, or zero if it is lasting. Next is that of its next periodic tick.
	Ends foretick.Tick `net:"clock=effects"`
	Next foretick.Tick `net:"owner,clock=effects"`
	// sourced and foreseen let a client predict PerSource stacking without Source. sourced is set
	// if there is one. foreseen is the source if the effect landed in Simulate, where the client
	// applied it too and so knows it already.
	sourced  bool       `net:"owner"`
	foreseen ecs.Entity `net:"owner"`
}

func (in *Instance) setSource(c *foretick.Context, source ecs.Entity) {
	in.Source, in.sourced, in.foreseen = source, source != 0, 0
	if c.Phase() == foretick.Simulate {
		in.foreseen = source
	}
}

func (in *Instance) isFrom(source ecs.Entity) bool {
	if source == 0 {
		return !in.sourced
	}
	return in.Source == source || in.foreseen == source
}

// A base is what an attribute would be with no Modifiers.
type base struct {
	Key uint32
	// Shown is what the attribute was last set to. If it now differs, something has written to it.
	Value, Shown float64
}

// Status is the component that holds the tags which an entity's effects grant, from its first on.
// Everyone who sees the entity is sent it.
type Status struct {
	Tags Tags `net:"snap"`
}

// TagsOf returns the tags that e's effects grant.
func TagsOf(w *ecs.World, e ecs.Entity) Tags {
	status, _ := ecs.Read[Status](w, e)
	return status.Tags
}

// Stacks counts the stacks of an effect on e. It is zero if e does not have it, and on a server's
// client for what is not on its team.
func Stacks(w *ecs.World, e ecs.Entity, effect ID) (n int) {
	active, _ := ecs.Read[Active](w, e)
	// An empty slot is zero, and so has no stacks.
	for _, in := range &active.Effects.Slots {
		if in.Effect == effect {
			n += int(in.Stacks)
		}
	}
	return n
}

// Remaining is how long it has yet to run, and false if it is lasting.
func (in *Instance) Remaining(c *foretick.Context) (time.Duration, bool) {
	ticks := in.Ends - min(in.Ends, Clock.Now(c))
	return time.Duration(float64(ticks) * c.Dt() * float64(time.Second)), in.Ends != 0
}

// Base returns what e's attribute would be with no Modifiers, and whether e has it. A server's
// client knows that only of what it owns.
func Base(c *foretick.Context, e ecs.Entity, a attributes.Attribute) (float64, bool) {
	value, ok := a.Get(c.World(), e)
	key, modified := tableOf(c.Game()).keyOf(a)
	if !ok || !modified {
		return value, ok
	}
	active, _ := ecs.Read[Active](c.World(), e)
	if held := active.base(key); held != nil {
		b := bearer{c: c, table: tableOf(c.Game()), entity: e, active: &active}
		return held.Value + b.written(a, held), true
	}
	return value, true
}

func (a *Active) base(key uint32) *base {
	for slot := range MaxActive {
		if b := a.bases.At(slot); b != nil && b.Key == key {
			return b
		}
	}
	return nil
}
