package physics

import (
	"math"

	"github.com/foretick/foretick/systems/physics/internal/collide"
	"github.com/foretick/foretick/systems/physics/internal/solver"
)

const (
	// sleepSpeed, in m/s, is what every part of a body must stay under, for sleepSeconds, before it sleeps.
	sleepSpeed   = 0.05
	sleepSeconds = 0.5
)

func (s *step) link(a, b int32) {
	if s.actors[a].role == dynamic && s.actors[b].role == dynamic {
		s.islands.join(a, b)
	}
}

// wake decides what is solved: every body that is awake, and the sleepers that it may come to touch.
func (s *step) wake() {
	for i := range s.shapes {
		a := &s.actors[i]
		a.moving = a.role == walker || a.role == kinematic && *a.vel != Velocity{}
	}
	s.wakeFromSensors()
	always := func(*pair) bool { return true }
	s.islands.reset(len(s.actors))
	s.eachLink(always, s.link)
	s.eachLink(always, func(a, b int32) {
		if s.actors[a].moving || s.actors[b].moving {
			s.islands.flag(a)
			s.islands.flag(b)
		}
	})
	for i := range int32(len(s.shapes)) {
		if a := &s.actors[i]; a.role == dynamic && !a.levelUnknown && !s.staysAsleep(a) {
			s.islands.flag(i)
		}
	}
	// A client leaves an island as it is until it has the ground under it.
	for i := range int32(len(s.shapes)) {
		if a := &s.actors[i]; a.role == dynamic && a.levelUnknown {
			s.islands.unflag(i)
		}
	}
	for i := range int32(len(s.shapes)) {
		if a := &s.actors[i]; a.role == dynamic {
			a.moving = s.islands.isFlagged(i)
		}
	}
	for i := range s.pairs {
		p := &s.pairs[i]
		p.live = !s.actors[p.a].dormant() && !s.actors[p.b].dormant()
	}
}

// wakeFromSensors wakes a sleeper that was pressed against a body which has since become a sensor.
func (s *step) wakeFromSensors() {
	for i := range s.pairs {
		p := &s.pairs[i]
		if !p.sensor || s.recall(p) == (solver.Impulses{}) {
			continue
		}
		for _, side := range [...]*actor{&s.actors[p.a], &s.actors[p.b]} {
			if side.role == dynamic {
				side.state.wake()
			}
		}
	}
}

// dormant is true of a sleeper that is left out of this tick.
func (a *actor) dormant() bool { return a.role == dynamic && !a.moving }

// eachLink calls f with the actors of each joint, and of each pair that counts.
func (s *step) eachLink(counts func(*pair) bool, f func(a, b int32)) {
	for i := range s.pairs {
		if p := &s.pairs[i]; counts(p) {
			f(p.a, p.b)
		}
	}
	for i := range s.constraints {
		f(s.constraints[i].a, s.constraints[i].b)
	}
}

// staysAsleep wakes a sleeper if anything about it has changed, and reports whether it sleeps on.
func (s *step) staysAsleep(a *actor) bool {
	kept := a.state
	if kept.Still || kept.Idle+1 >= s.idleTicks() {
		a.setting = s.setting(a)
	}
	if !kept.Still {
		return false
	}
	a.asleep = *a.vel == Velocity{} && a.at.Pos == kept.Pos && a.at.Yaw == kept.Yaw && kept.Setting == a.setting
	if !a.asleep {
		kept.wake()
	}
	return a.asleep
}

// setting digests a body, its joints, gravity, and each thing within its margin that is not a dynamic
// body. Call it before any sub-step.
func (s *step) setting(b *actor) uint32 {
	d := b.jointDigest
	b.def.digest(&d)
	d.add(s.gravity.X, s.gravity.Y)
	pairs := s.pairsOf(b)
	for i := range pairs {
		p, reach := &pairs[i], s.margin
		if p.sensor {
			reach = 0
		}
		a, hull := &s.actors[p.a], s.hullA(p)
		if a.def.Kind == Dynamic || p.slack > 0 {
			continue
		}
		if m := collide.Collide(hull, &b.hull, s.slop/10, reach); m.Deepest().Gap < reach {
			d.addPoints(hull.Points)
			d.add(hull.Radius, a.def.Friction, bit(a.def.Sensor))
		}
	}
	return uint32(d >> 32)
}

// idleTicks is how many a body must be idle for.
func (s *step) idleTicks() uint16 { return uint16(math.Ceil(sleepSeconds / s.dt)) }

// rest puts to sleep each island of touching bodies that has been idle for long enough, and writes
// where the others have come to.
func (s *step) rest() {
	touched := func(p *pair) bool { return p.touched && !p.sensor }
	s.islands.reset(len(s.actors))
	s.eachLink(touched, s.link)
	s.findDriven()
	s.findUndisturbed()

	clear(s.islands.flagged)
	needed := s.idleTicks()
	for i := range int32(len(s.shapes)) {
		a := &s.actors[i]
		if !a.solved() || a.undisturbed {
			continue
		}
		a.state.Idle = min(a.state.Idle+1, needed)
		if !s.idle(i) {
			a.state.Idle = 0
		}
		if a.state.Idle < needed {
			s.islands.flag(i)
		}
	}
	for i := range int32(len(s.shapes)) {
		s.conclude(i)
	}
}

// findDriven marks the bodies that a walker pushes, a kinematic body moves, or a motor drives.
func (s *step) findDriven() {
	for i := range s.pairs {
		p := &s.pairs[i]
		a, b := &s.actors[p.a], &s.actors[p.b]
		switch {
		case !p.touched || p.sensor:
		case b.role == walker:
			a.driven = a.driven || p.contact >= 0 && s.solver.Contacts[p.contact].Pushed
		case a.role == kinematic && a.moving:
			b.driven = true
		}
	}
	for i := range s.constraints {
		con := &s.constraints[i]
		a, b := &s.actors[con.a], &s.actors[con.b]
		motorOn := con.Motor.MaxForce > 0 && con.Motor.Speed != 0
		if motorOn || a.role == kinematic && a.moving || b.role == kinematic && b.moving {
			a.driven, b.driven = true, true
		}
	}
}

// findUndisturbed marks the sleepers that were solved for nothing, since nothing awake touched them.
func (s *step) findUndisturbed() {
	for i := range int32(len(s.shapes)) {
		if a := &s.actors[i]; a.solved() && (!a.asleep || a.driven) {
			s.islands.flag(i)
		}
	}
	for i := range int32(len(s.shapes)) {
		a := &s.actors[i]
		a.undisturbed = a.solved() && !s.islands.isFlagged(i)
	}
}

// idle goes by how far a body moved too, since being pushed out of an overlap leaves it no speed.
func (s *step) idle(i int32) bool {
	a, b := &s.actors[i], &s.solver.Bodies[i]
	limit := mul(sleepSpeed, s.metre)
	speed := b.Vel.Len() + mul(a.size(), math.Abs(b.Spin))
	moved := b.Moved.Len() + mul(a.size(), math.Abs(b.Turned))
	return !a.driven && !a.def.NeverSleeps && speed < limit && moved < mul(limit, s.dt)
}

// conclude writes one body's outcome. One that falls asleep stays where the tick found it, since that
// is the place whose setting is known, and from which it was just seen not to move.
func (s *step) conclude(i int32) {
	a := &s.actors[i]
	switch {
	case !a.simulated, a.dormant(), a.undisturbed:
	case a.role == dynamic && !s.islands.isFlagged(i):
		*a.vel = Velocity{}
		a.state.settle(a.at)
		a.state.Setting = a.setting
	case a.moving:
		s.commit(i)
		a.state.stir()
	default:
		if a.role == fixed && !a.state.Still && a.reach() > mul(largeWall, s.metre) {
			s.newWalls = append(s.newWalls, a.entity)
		}
		a.state.settle(a.at)
	}
}
