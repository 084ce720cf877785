package physics

import (
	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/systems/motion"
)

// A role is what a member is to a step. Of a pair, the one with the greater role finds the other.
type role uint8

const (
	// fixed is for what the step does not move: a static body, an obstacle, the level, and on a
	// client whatever it does not predict.
	fixed role = iota
	kinematic
	dynamic
	walker
)

// A member is an entity that takes part in physics. It points at components if the step may write
// them, and otherwise at copies.
type member struct {
	entity ecs.Entity
	role   role
	// simulated is false for what a client does not predict, and for an obstacle.
	simulated bool
	// noMaterial is set for what has no friction of its own.
	noMaterial bool
	def        *Body
	at         *foretick.Transform
	vel        *Velocity
	state      *state
	form
}

type copied struct {
	def   Body
	at    foretick.Transform
	vel   Velocity
	state state
}

// A memberList lists the members of a world, in no useful order.
type memberList struct {
	members []member
	copies  []copied
	// simulated is filled on a client that predicts only some of them.
	simulated map[ecs.Entity]bool
	checker   checker
	lengths
}

func (l *memberList) reset(c *foretick.Context) {
	l.members, l.copies = l.members[:0], l.copies[:0]
	l.checker = checker{metre: c.Game().Scale()}
	l.lengths = lengthsAt(c.Game().Scale())
}

// copyOf returns a member that points at copies. They stay where they are if the list grows.
func (l *memberList) copyOf(e ecs.Entity, def Body, at foretick.Transform) member {
	l.copies = append(l.copies, copied{def: def, at: at})
	c := &l.copies[len(l.copies)-1]
	return member{entity: e, def: &c.def, at: &c.at, vel: &c.vel, state: &c.state}
}

func bodiesOf(w *ecs.World) ecs.Filter2[foretick.Transform, Body] {
	return ecs.NewFilter2[foretick.Transform, Body](w).Without(ecs.Type[motion.Walker]())
}

// lendBodies lists the bodies for a step to write to, and reports each that it must newly refuse.
func (l *memberList) lendBodies(c *foretick.Context, changes *contactChanges) {
	w := c.World()
	walkers := ecs.NewMap[motion.Walker](w)
	for q := ecs.NewFilter4[foretick.Transform, Body, Velocity, state](w).Query(); q.Next(); {
		m := member{entity: q.Entity(), simulated: true}
		m.at, m.def, m.vel, m.state = q.Get()
		var err error
		m.form, err = l.checker.check(m.def, m.at, m.vel)
		if err == nil && walkers.Has(m.entity) {
			err = errWalker
		}
		if err != nil {
			changes.refuse(c, m.entity, m.state, err)
			continue
		}
		m.role = [...]role{Dynamic: dynamic, Kinematic: kinematic, Static: fixed}[m.def.Kind]
		l.members = append(l.members, m)
	}
	l.copyUnpredicted(w)
}

// copyBodies lists the bodies for reading.
func (l *memberList) copyBodies(w *ecs.World) {
	for q := bodiesOf(w).Read(); q.Next(); {
		at, def := q.Get()
		l.addIfSound(l.copyOf(q.Entity(), def, at))
	}
	l.copyUnpredicted(w)
}

// copyUnpredicted lists the bodies that a client only hears of, each where the server last had it.
func (l *memberList) copyUnpredicted(w *ecs.World) {
	predicted := bodiesOf(w)
	all := predicted.WithUnpredicted()
	if predicted.Count() == all.Count() {
		return
	}
	if l.simulated == nil {
		l.simulated = map[ecs.Entity]bool{}
	}
	clear(l.simulated)
	for q := predicted.Read(); q.Next(); {
		l.simulated[q.Entity()] = true
	}
	states := ecs.NewMap[state](w)
	for q := all.Read(); q.Next(); {
		if l.simulated[q.Entity()] {
			continue
		}
		at, def := q.Get()
		if s, _ := states.Read(q.Entity()); s.Still {
			at.Pos, at.Yaw = s.Pos, s.Yaw
		}
		l.addIfSound(l.copyOf(q.Entity(), def, at))
	}
}

// copyObstacles lists each closed obstacle as a static box, placed as onlookers have it.
func (l *memberList) copyObstacles(w *ecs.World) {
	for q := ecs.NewFilter2[foretick.Transform, components.Obstacle](w).Without(ecs.Type[Body](), ecs.Type[motion.Walker]()).WithUnpredicted().Read(); q.Next(); {
		at, o := q.Get()
		size := o.Box.Max.Sub(o.Box.Min)
		if o.Open || size.Z <= 0 {
			continue
		}
		placed, middle := o.Place(&at, l.metre), o.Box.Min.Lerp(o.Box.Max, 0.5).XY()
		at = foretick.Transform{Pos: placed.Pos.Add(middle.Rotate(placed.Yaw).WithZ(o.Box.Min.Z)), Yaw: placed.Yaw}
		thinnest := mul(leastThickness, l.metre)
		m := l.copyOf(q.Entity(), Body{Kind: Static, Shape: Box(max(size.X, thinnest), max(size.Y, thinnest)), Height: size.Z, Layer: LevelLayer}, at)
		m.noMaterial = true
		l.addIfSound(m)
	}
}

// copyWalkers lists each living walker as a circle that does not turn. The step may change a copy's speed,
// but motion moves the walker.
func (l *memberList) copyWalkers(w *ecs.World, mass float64) {
	for q := ecs.NewFilter3[foretick.Transform, motion.Walker, components.Body](w).Without(ecs.Type[components.Dead]()).Read(); q.Next(); {
		at, params, body := q.Get()
		def := Body{Shape: Circle(mul(params.Radius, l.metre)), Mass: mass, Layer: WalkerLayer, FixedRotation: true, Buoyancy: 1}
		def.Height = mul(params.Height, l.metre)
		if body.Crouched {
			def.Height = mul(params.CrouchHeight, l.metre)
		}
		m := l.copyOf(q.Entity(), def, at)
		m.role = walker
		m.vel.Linear = body.Vel.XY()
		l.addIfSound(m)
	}
}

// addIfSound leaves out a copy that could not be simulated, with no report.
func (l *memberList) addIfSound(m member) {
	var err error
	m.form, err = l.checker.check(m.def, m.at, m.vel)
	if err == nil && !ecs.IsLocal(m.entity) {
		l.members = append(l.members, m)
	}
}

// reach is at least as far as any part of the member lies from its Transform.
func (m *member) reach() float64 { return m.centroid.Len() + m.extent + m.def.Shape.Radius }

func (m *member) origin() geom.Vec2 { return m.at.Pos.XY() }
