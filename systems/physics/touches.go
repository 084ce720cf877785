package physics

import (
	"math"
	"slices"

	"github.com/foretick/foretick/ecs"
)

// Two things are known to touch if either lists the other. Both do where there is room, so that the
// one that is left hears of a despawn. A static or kinematic body lists nothing that is solid:
// any number may rest on it, and a client that predicts it may not predict those. When a body's Kind or
// Sensor changes, so does who lists whom. Its touches then end, and begin anew.

// A touchList is one of an actor's lists.
type touchList struct {
	slots []ecs.Entity
	// kept has a bit for each slot whose touch still holds.
	kept uint64
}

// listFor returns the list in which an actor keeps another. It has no slots if the actor does not.
func (a *actor) listFor(other *actor) *touchList {
	switch {
	case a.def.Sensor && other.def.Kind != Static:
		return &a.visitors
	case a.def.Sensor, a.def.Kind == Dynamic, a.def.Kind == Kinematic && other.def.Sensor:
		return &a.touches
	}
	return &a.none
}

// kindChanged is true of a body whose Kind or Sensor is not what its touches were listed under.
func (a *actor) kindChanged() bool {
	return a.simulated && (a.state.Kind != a.def.Kind || a.state.Sensor != a.def.Sensor)
}

func (a *actor) wasSensor() bool {
	return a.simulated && a.state.Sensor || !a.simulated && a.def.Sensor
}

func (a *actor) lists() [2]*touchList { return [...]*touchList{&a.touches, &a.visitors} }

func (l *touchList) keep(other ecs.Entity) (listed bool) {
	slot := slices.Index(l.slots, other)
	if slot >= 0 {
		l.kept |= 1 << slot
	}
	return slot >= 0
}

func (a *actor) keep(other ecs.Entity) bool { return a.touches.keep(other) || a.visitors.keep(other) }

// add reports whether the entity is in the list afterwards.
func (l *touchList) add(other ecs.Entity) (listed bool) {
	if slices.Contains(l.slots, other) {
		return true
	}
	slot := slices.Index(l.slots, 0)
	if slot >= 0 {
		l.slots[slot] = other
	}
	return slot >= 0
}

// trackTouches finds the contacts that have begun and ended, and brings the lists up to date.
func (s *step) trackTouches() {
	s.newTouches, s.freed = s.newTouches[:0], false
	for i := range s.pairs {
		if p := &s.pairs[i]; (p.touched || p.close) && s.reported(p) {
			s.matchTouch(int32(i))
		}
	}
	for i := range s.shapes {
		s.endTouches(&s.actors[i])
	}
	for i := range s.shapes {
		if a := &s.actors[i]; a.kindChanged() {
			a.state.Kind, a.state.Sensor = a.def.Kind, a.def.Sensor
		}
	}
	if s.freed {
		s.mirrorTouches()
	}
	for _, i := range s.newTouches {
		s.begin(&s.pairs[i])
	}
}

// reported leaves out a walker's contacts with what it cannot push, which package motion sees to. On
// a client it leaves out a sensor's with a moving body that is not predicted, of which it has no memory.
func (s *step) reported(p *pair) bool {
	a, b := &s.actors[p.a], &s.actors[p.b]
	if b.def.Sensor && a.def.Kind != Static {
		return a.role != fixed
	}
	return b.role != walker || p.sensor || a.def.Kind == Dynamic
}

// matchTouch keeps a touch that is known, or notes a new one. A known one lasts to the margin, so that
// a body which trembles does not begin it again and again.
func (s *step) matchTouch(i int32) {
	p := &s.pairs[i]
	a, b := &s.actors[p.a], &s.actors[p.b]
	known := false
	switch {
	case a.kindChanged() || b.kindChanged():
	case p.wall >= 0:
		known = b.state.OnLevel
		b.onLevel = known
	default:
		byA, byB := a.keep(b.entity), b.keep(a.entity)
		known = byA || byB
	}
	if !known && p.touched {
		s.newTouches = append(s.newTouches, i)
	}
}

func (s *step) endTouches(a *actor) {
	if a.state.OnLevel && !a.onLevel && !a.dormant() {
		a.state.OnLevel = false
		s.changes.ended = append(s.changes.ended, Contact{A: a.entity, Sensor: a.wasSensor()})
	}
	for _, list := range a.lists() {
		for slot, e := range list.slots {
			if e == 0 || list.kept&(1<<slot) != 0 {
				continue
			}
			other := &s.actors[s.levelIndex()] // which stands for one that is gone
			if k, found := s.find(e); found {
				other = &s.actors[k]
			}
			if !stillHolds(a, other) {
				s.end(a, other, e)
			}
		}
	}
}

// stillHolds is true of a touch that the step did not look at, since both sides are as they were.
func stillHolds(a, other *actor) bool {
	unchanged := other.entity != 0 && !a.kindChanged() && !other.kindChanged()
	return unchanged && (a.dormant() || other.dormant()) && !a.moving && !other.moving
}

func (s *step) end(a, other *actor, e ecs.Entity) {
	s.forget(a, e)
	s.forget(other, a.entity)
	k := Contact{A: a.entity, B: e, Sensor: a.wasSensor() || other.wasSensor()}
	if other.wasSensor() {
		k, _ = k.Of(e)
	}
	s.changes.ended = append(s.changes.ended, k)
	// What one of them rested on may have gone.
	for _, side := range [...]*actor{a, other} {
		if side.role == dynamic && side.state.Still && !k.Sensor {
			side.state.wake()
		}
	}
}

func (s *step) forget(a *actor, other ecs.Entity) {
	for _, list := range a.lists() {
		if slot := slices.Index(list.slots, other); slot >= 0 {
			s.freed = s.freed || !slices.Contains(list.slots, 0)
			list.slots[slot] = 0
		}
	}
}

// mirrorTouches fills the lists that were full and now have room, so that a list with room is whole.
func (s *step) mirrorTouches() {
	for i := range s.shapes {
		a := &s.actors[i]
		for _, list := range a.lists() {
			for _, e := range list.slots {
				s.mirror(a, e)
			}
		}
	}
}

// mirror has the entity that an actor lists list it too, and reports whether it does.
func (s *step) mirror(a *actor, e ecs.Entity) bool {
	k, found := s.find(e)
	return found && (slices.Contains(s.actors[k].visitors.slots, a.entity) || s.actors[k].listFor(a).add(a.entity))
}

func (s *step) begin(p *pair) {
	a, b := &s.actors[p.a], &s.actors[p.b]
	if !s.remember(p) {
		return
	}
	m := &p.manifold
	at := m.Deepest().OnA
	if m.Count == 2 && math.Abs(m.Points[0].Gap-m.Points[1].Gap) < s.slop {
		at = m.Points[0].OnA.Lerp(m.Points[1].OnA, 0.5)
	}
	k := Contact{A: a.entity, B: b.entity, Sensor: p.sensor, Point: at, Normal: m.Normal, Speed: p.speed}
	if !a.def.Sensor {
		k, _ = k.Of(b.entity)
	}
	s.changes.began = append(s.changes.began, k)
}

// remember lists a new touch, and reports whether it could. One that neither has room for begins
// when there is some.
func (s *step) remember(p *pair) bool {
	a, b := &s.actors[p.a], &s.actors[p.b]
	if p.wall >= 0 {
		first := !b.state.OnLevel
		b.state.OnLevel = true
		return first
	}
	byA, byB := a.listFor(b).add(b.entity), b.listFor(a).add(a.entity)
	// A sensor that is over many static bodies has room for more among its visitors.
	return byA || byB || s.displace(b, a) || s.displace(a, b) || b.def.Sensor && b.visitors.add(a.entity)
}

// displace puts other in a full list, in place of a touch that its own other side can keep.
func (s *step) displace(a, other *actor) bool {
	list := a.listFor(other)
	for slot, e := range list.slots {
		if s.mirror(a, e) {
			list.slots[slot] = other.entity
			return true
		}
	}
	return false
}
