package physics

import (
	"math"

	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/systems/physics/internal/collide"
	"github.com/foretick/foretick/systems/physics/internal/solver"
)

// A pair is measured when the tick begins, and again before any sub-step by which its bodies may have
// come near, or have moved by the margin while near. A pile at rest is so measured once, and a fast
// body in every sub-step. A contact looks one sub-step ahead, which is what stops that body at a wall.

// openContacts makes the contacts that the tick begins with.
func (s *step) openContacts(batch []int32) {
	for _, i := range batch {
		b := &s.actors[i]
		pairs := s.pairsOf(b)
		for k := range pairs {
			if p := &pairs[k]; p.live && s.due(p) {
				s.measure(p)
			}
		}
		s.coverSeams(pairs)
		for k := range pairs {
			if p := &pairs[k]; p.needsContact() {
				s.colours.add(b.firstPair+int32(k), p, s.solver.Bodies)
			}
		}
	}
	for _, i := range s.colours.take() {
		p := &s.pairs[i]
		s.aim(p, s.warmStart(p))
	}
}

func (s *step) refreshContacts(batch []int32) {
	strayed := s.boundStrays()
	for _, i := range batch {
		pairs := s.pairsOf(&s.actors[i])
		walls := false
		for k := range pairs {
			p := &pairs[k]
			switch {
			case strayed[p.a]+strayed[p.b] < p.slack, !p.live, !s.due(p):
			case s.againstWall(p):
				walls = true
			default:
				s.measure(p)
				s.refresh(p)
			}
		}
		if walls {
			s.refreshWalls(pairs)
		}
	}
}

// boundStrays returns, for each actor, more than it can have added to any pair's drift by the end of the
// next sub-step. That spares a pile at rest the test of each pair.
func (s *step) boundStrays() []float64 {
	for _, m := range s.solver.Movers {
		b, extent := &s.solver.Bodies[m.Body], s.actors[m.Body].extent
		far := roughLen(b.Moved) + mul(extent, math.Abs(b.Turned))
		ahead := mul(roughLen(b.Vel)+mul(extent, math.Abs(b.Spin)), s.solver.Step)
		// It may have been as far the other way when a pair was last measured.
		s.strayed[m.Body] = max(s.strayed[m.Body], 3*(far+ahead))
	}
	return s.strayed
}

// refreshWalls takes one body's contacts with walls together, since one may cover another.
func (s *step) refreshWalls(pairs []pair) {
	for k := range pairs {
		if p := &pairs[k]; s.againstWall(p) && (p.near || s.due(p)) {
			s.measure(p)
		}
	}
	s.coverSeams(pairs)
	for k := range pairs {
		if p := &pairs[k]; s.againstWall(p) {
			s.refresh(p)
		}
	}
}

// due reports whether a pair must be measured before the next sub-step.
func (s *step) due(p *pair) bool {
	a, b := &s.solver.Bodies[p.a], &s.solver.Bodies[p.b]
	drift := roughLen(b.Moved.Sub(a.Moved).Sub(p.moved)) + mul(p.extentA, math.Abs(a.Turned-p.turnedA)) + mul(p.extentB, math.Abs(b.Turned-p.turnedB))
	if p.near {
		return drift > p.slack
	}
	move, swing := s.ahead(p)
	return drift+roughLen(move)+swing >= p.slack
}

// ahead is how far b will move against a in the next sub-step, and how far turning may add to that.
func (s *step) ahead(p *pair) (move geom.Vec2, swing float64) {
	a, b := &s.solver.Bodies[p.a], &s.solver.Bodies[p.b]
	turning := mul(p.extentA, math.Abs(a.Spin)) + mul(p.extentB, math.Abs(b.Spin))
	return b.Vel.Sub(a.Vel).Scale(s.solver.Step), mul(turning, s.solver.Step)
}

func (s *step) measure(p *pair) {
	a, b := &s.solver.Bodies[p.a], &s.solver.Bodies[p.b]
	p.moved, p.turnedA, p.turnedB = b.Moved.Sub(a.Moved), a.Turned, b.Turned
	move, swing := s.ahead(p)
	reach := s.margin + swing + roughLen(move)
	m := collide.Collide(s.hullA(p), s.hull(p.b), s.slop/10, reach)
	gap := m.Deepest().Gap
	p.slack, p.lead = gap-s.margin, geom.Vec2{}
	if p.sensor {
		s.sense(p, &m, move, gap <= reach)
		return
	}
	p.near = gap <= s.margin+swing || gap <= reach && s.strikes(p, &m, move, s.margin+swing)
	if p.near {
		p.manifold, p.slack = m, s.margin
	}
}

// strikes reports whether b comes within margin of a on its next move. If it does so at another angle
// than the manifold has, that becomes the manifold of the impact.
func (s *step) strikes(p *pair, m *collide.Manifold, move geom.Vec2, margin float64) bool {
	const alike = 0.999 // the cosine of 2.5 degrees
	share, at, hit := s.caster.Cast(s.hullA(p), s.hull(p.b), move, margin)
	if hit && at.Normal.Dot(m.Normal) < alike {
		p.lead = move.Scale(share)
		at.Gap -= at.Normal.Dot(p.lead)
		*m = collide.Manifold{Normal: at.Normal, Points: [2]collide.Point{at.Point}, Count: 1}
	}
	return hit
}

// sense notes whether a sensor is overlapped now, or will be within the next move.
func (s *step) sense(p *pair, m *collide.Manifold, move geom.Vec2, inReach bool) {
	p.touched = m.Deepest().Gap < 0
	if !p.touched && inReach && move != (geom.Vec2{}) {
		_, at, hit := s.caster.Cast(s.hullA(p), s.hull(p.b), move, 0)
		p.touched = hit && at.Normal.Dot(move) < 0
	}
	if p.touched {
		p.manifold, p.slack = *m, math.Inf(1)
		p.speed = max(0, -m.Normal.Dot(move)/s.solver.Step)
	}
}

// refresh brings a pair's contact up to its latest measure.
func (s *step) refresh(p *pair) {
	switch {
	case p.needsContact() && p.contact >= 0:
		s.aim(p, s.solver.Contacts[p.contact].Impulses())
	case p.needsContact():
		s.aim(p, solver.Impulses{})
	case p.contact >= 0:
		s.solver.Contacts[p.contact].Disable()
	}
}

func (p *pair) needsContact() bool { return p.near && !p.covered }

func (s *step) aim(p *pair, start solver.Impulses) {
	if p.contact < 0 {
		s.addContact(p)
	}
	c := &s.solver.Contacts[p.contact]
	s.solver.Aim(c, &p.manifold, s.centre(p.a), s.centre(p.b).Add(p.lead), start, s.slop)
	if !c.Pushed {
		p.speed = s.solver.Closing(c)
	}
}

func (s *step) addContact(p *pair) {
	a, b := &s.actors[p.a], &s.actors[p.b]
	c := solver.Contact{A: p.a, B: p.b, Friction: b.def.Friction, Restitution: max(a.def.Restitution, b.def.Restitution)}
	if !a.noMaterial {
		c.Friction = math.Sqrt(mul(a.def.Friction, b.def.Friction))
	}
	p.contact = int32(len(s.solver.Contacts))
	s.solver.Contacts = append(s.solver.Contacts, c)
}

// closeContacts notes which pairs have touched.
func (s *step) closeContacts() {
	for i := range s.pairs {
		p := &s.pairs[i]
		if p.joined {
			leader := &s.pairs[i+int(p.leader)]
			p.touched, p.close, p.speed = leader.touched, leader.close, leader.speed
		}
		if p.contact < 0 || p.joined {
			continue
		}
		c, gap := &s.solver.Contacts[p.contact], math.Inf(1)
		if p.needsContact() {
			gap = s.solver.Gap(c)
		}
		p.touched, p.close = c.Pushed || gap <= s.slop, gap <= s.margin
		p.speed = max(p.speed, c.Struck)
	}
}
