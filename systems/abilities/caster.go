package abilities

import (
	"fmt"
	"slices"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
)

// MaxSlots is how many abilities a Caster has.
const MaxSlots = 8

// A Caster is the component of something that has abilities. Its entity needs a Transform.
type Caster struct {
	// Rules may change Slots at any time, as to teach an ability or end a cooldown.
	Slots [MaxSlots]Slot `net:"snap"`

	casting casting `net:"snap"`
	// serial tells it from every other caster of the match. It is zero until Rules give it one.
	// It gets a new one with each new owner, who then numbers their requests afresh.
	serial uint32            `net:"snap,owner"`
	owner  foretick.PlayerID `net:"-"`
	// asked is the number of its player's latest request, and started counts the calls of Start.
	asked, started uint32 `net:"snap,owner"`
}

// A Slot is an ability and its cooldown, which the caster's team is sent.
type Slot struct {
	Ability ID
	// FullAt is when, on Clock, it has all of its charges back.
	FullAt foretick.Tick `net:"team,clock=abilities"`
}

// casting is the cast under way, if its ability is not zero.
type casting struct {
	ability ID
	// channelling is set once it has been released.
	channelling bool
	// from and until are the ends of its cast time, or of its channel.
	from, until foretick.Tick `net:"clock=abilities"`

	slot   uint8  `net:"owner"`
	number uint32 `net:"owner"`
	aim    Aim    `net:"owner"`
	// announced is set once Began has been emitted, and stopped once Interrupt has been called.
	announced, stopped bool   `net:"owner"`
	pulses             uint32 `net:"owner"`
}

// An Aim is what a cast is aimed at. An ability reads the part that its Targeting needs.
type Aim struct {
	Point      geom.Vec3  `net:"step=1/64,length"`
	Yaw, Pitch float64    `net:"angle=14"`
	Entity     ecs.Entity `net:"any"`
}

// AimAt returns an Aim that suits every kind of target: a place, the level direction to it from
// the caster's, and the entity that is there, which may be zero.
func AimAt(from, to geom.Vec3, e ecs.Entity) Aim {
	return Aim{Point: to, Yaw: to.Sub(from).XY().Angle(), Entity: e}
}

// trimmed has only what an ability reads.
func (aim Aim) trimmed(target Targeting) Aim {
	switch target {
	case Point:
		return Aim{Point: aim.Point}
	case Direction:
		return Aim{Yaw: aim.Yaw, Pitch: aim.Pitch}
	case Entity:
		return Aim{Entity: aim.Entity}
	}
	return Aim{}
}

// A CastID names one cast of a match, on every machine and whichever tick it runs on. A request
// that is lost in a reconnect or a migration leaves its id to a later one.
type CastID struct{ Caster, Number uint32 }

// A Cast is one use of an ability.
type Cast struct {
	ID      CastID
	Caster  ecs.Entity
	Slot    int
	Ability ID
	Aim     Aim
	// Pulse counts a channel's releases from 0.
	Pulse uint32
}

// Grant makes e a caster with these abilities in its slots, all charged. Zero leaves a slot
// empty. It belongs to Rules.
func Grant(c *foretick.Context, e ecs.Entity, slots ...ID) {
	c.RequirePhase("abilities.Grant", foretick.Rules)
	if len(slots) > MaxSlots {
		panic(fmt.Sprintf("abilities: a caster has at most %d slots; swap abilities in and out of them", MaxSlots))
	}
	t := tableOf(c.Game())
	// One who is a caster already goes on counting casts.
	caster, _ := ecs.Read[Caster](c.World(), e)
	caster.Slots = [MaxSlots]Slot{}
	for i, id := range slots {
		if id != 0 && t.abilities[id] == nil {
			panic(fmt.Sprintf("abilities: the game has no ability %d; list it in abilities.Config", id))
		}
		caster.Slots[i].Ability = id
	}
	ecs.Set(c.World(), e, caster)
}

// Charges returns how many charges a slot has, and how long it is until the next comes back,
// which is zero if it is full.
func (s Slot) Charges(c *foretick.Context) (charges int, next time.Duration) {
	a, now := tableOf(c.Game()).abilities[s.Ability], Clock.Now(c)
	switch {
	case a == nil:
		return 0, 0
	case s.FullAt <= now:
		return a.Charges, 0
	}
	cooldown, left := a.cooldown(c), s.FullAt-now
	missing := min(int((left+cooldown-1)/cooldown), a.Charges)
	ticks := left - foretick.Tick(missing-1)*cooldown
	return a.Charges - missing, time.Duration(float64(ticks) * c.Dt() * float64(time.Second))
}

// Casting returns the ability that it is casting, or zero, whether that has reached its channel,
// and the share of its cast time or channel that has passed. Anyone who sees the caster may ask.
func (k *Caster) Casting(c *foretick.Context) (ability ID, channelling bool, progress float64) {
	s := &k.casting
	progress = (float64(Clock.Now(c)) - float64(s.from)) / max(float64(s.until)-float64(s.from), 1)
	return s.ability, s.channelling, geom.Clamp(progress, 0, 1)
}

func (t *table) restraint(c *foretick.Context, e ecs.Entity) components.Restraint {
	caster, _ := ecs.Read[Caster](c.World(), e)
	a := t.abilities[caster.casting.ability]
	if a == nil || a.Mobile || caster.casting.stopped {
		return components.Restraint{Pace: 1}
	}
	return components.Restraint{}
}

// serials is the resource that counts the casters of a match.
type serials struct{ Given uint32 }

// giveSerials numbers the casters that are new or have changed hands, in order of id.
func giveSerials(c *foretick.Context, list []ecs.Entity) []ecs.Entity {
	w := c.World()
	list = list[:0]
	for q := ecs.NewFilter1[Caster](w).Read(); q.Next(); {
		if k := q.Get(); k.serial == 0 || k.owner != c.OwnerOf(q.Entity()) {
			list = append(list, q.Entity())
		}
	}
	slices.Sort(list)
	for _, e := range list {
		count := ecs.Resource[serials](w)
		count.Given++
		k := ecs.Get[Caster](w, e)
		if k.serial != 0 {
			k.interrupt(c, e)
		}
		k.serial, k.owner, k.asked = count.Given, c.OwnerOf(e), 0
	}
	return list
}

// forgetCasts keeps a caster's slots and cooldowns for a save.
func forgetCasts(_ *foretick.Context, _ ecs.Entity, k *Caster) bool {
	*k = Caster{Slots: k.Slots}
	return true
}
