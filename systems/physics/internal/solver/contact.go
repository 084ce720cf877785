package solver

import (
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/systems/physics/internal/collide"
)

// A Contact keeps two bodies apart, at up to two points. A point that has a gap only keeps them
// from closing more than that.
type Contact struct {
	A, B  int32
	count int32
	// Pushed is set once it has applied an impulse.
	Pushed bool
	// wall is 1 if one of the bodies cannot be pushed.
	wall uint8

	normal geom.Vec2
	points [2]point
	// Both points lie on one line, so a single impulse along it is all of the friction.
	slide                 point
	Friction, Restitution float64
	// Struck is the closing speed of its hardest impact.
	Struck float64
	// These are how much a unit of impulse at one point changes the rate at another.
	firstOnSecond, firstOnSlide, secondOnSlide float64
}

type point struct {
	armA, armB    float64 // the lever arms of its impulse
	mass, impulse float64
	// gap is what it would have been, to first order, when the tick began.
	gap float64
}

// Impulses are what a contact applied in its last sub-step.
type Impulses struct {
	// First and Second are along the normal, at each point.
	First, Second, Friction float64
}

// Impulses returns the contact's.
func (c *Contact) Impulses() Impulses {
	return Impulses{c.points[0].impulse, c.points[1].impulse, c.slide.impulse}
}

// Disable leaves the contact with no point.
func (c *Contact) Disable() {
	c.count = 0
	c.points[0].impulse, c.points[1].impulse, c.slide.impulse = 0, 0, 0
}

// Aim gives a contact the manifold of its bodies as they are now, with their centres of mass, and the
// impulses to start from. A point that is more than lifted further apart than the other starts with none.
func (s *Solver) Aim(c *Contact, m *collide.Manifold, centreA, centreB geom.Vec2, start Impulses, lifted float64) {
	a, b := &s.Bodies[c.A], &s.Bodies[c.B]
	c.count = int32(m.Count)
	c.normal = m.Normal
	c.wall = 0
	if a.InvMass == 0 || b.InvMass == 0 {
		c.wall = 1
	}
	c.points[1] = point{}
	apart := b.Moved.Sub(a.Moved).Dot(m.Normal)
	for i, at := range m.Points[:m.Count] {
		p := &c.points[i]
		p.place(a, b, at.OnA.Sub(centreA).Cross(m.Normal), at.OnA.Sub(centreB).Cross(m.Normal))
		p.gap = at.Gap - apart - p.lever(a.Turned, b.Turned)
	}
	switch whole := start.First + start.Second; {
	case m.Count == 1 || m.Points[1].Gap > m.Points[0].Gap+lifted:
		c.points[0].impulse, c.points[1].impulse = whole, 0
	case m.Points[0].Gap > m.Points[1].Gap+lifted:
		c.points[0].impulse, c.points[1].impulse = 0, whole
	default:
		c.points[0].impulse, c.points[1].impulse = start.First, start.Second
	}
	deepest := m.Deepest()
	p, q, f := &c.points[0], &c.points[1], &c.slide
	f.place(a, b, deepest.OnA.Sub(centreA).Dot(m.Normal), deepest.OnA.Sub(centreB).Dot(m.Normal)+deepest.Gap)
	f.impulse = start.Friction
	c.firstOnSecond = a.InvMass + b.InvMass + p.turns(a, b, q)
	c.firstOnSlide, c.secondOnSlide = p.turns(a, b, f), q.turns(a, b, f)
}

func (p *point) place(a, b *Body, armA, armB float64) {
	p.armA, p.armB = armA, armB
	p.mass = effectiveMass(a, b, armA, armB)
}

// lever is what turning the bodies by two angles does at p.
func (p *point) lever(turnA, turnB float64) float64 {
	return float64(p.armB*turnB) - float64(p.armA*turnA)
}

// turns is what a unit of impulse at p does to the rate at q, by turning the bodies.
func (p *point) turns(a, b *Body, q *point) float64 {
	return mul(a.InvInertia, mul(p.armA, q.armA)) + mul(b.InvInertia, mul(p.armB, q.armB))
}

// rate is how fast the gap at p grows, or with the tangent for a direction, how fast p slides.
func (p *point) rate(a, b *Body, direction geom.Vec2) float64 {
	return b.Vel.Sub(a.Vel).Dot(direction) + p.lever(a.Spin, b.Spin)
}

func (p *point) gapNow(a, b *Body, normal geom.Vec2) float64 {
	return p.gap + b.Moved.Sub(a.Moved).Dot(normal) + p.lever(a.Turned, b.Turned)
}

// Closing is the speed at which the contact's bodies approach, at its quicker point.
func (s *Solver) Closing(c *Contact) (speed float64) {
	for i := range c.points[:c.count] {
		speed = max(speed, -c.points[i].rate(&s.Bodies[c.A], &s.Bodies[c.B], c.normal))
	}
	return speed
}

// Gap is the contact's least, as its bodies are now. It must have a point.
func (s *Solver) Gap(c *Contact) float64 {
	a, b := &s.Bodies[c.A], &s.Bodies[c.B]
	return min(c.points[0].gapNow(a, b, c.normal), c.points[c.count-1].gapNow(a, b, c.normal))
}

func (s *Solver) warmContacts() {
	bodies := s.Bodies
	contacts := s.Contacts[s.firstContact:]
	for i := range contacts {
		c := &contacts[i]
		p, q, f := &c.points[0], &c.points[1], &c.slide
		if p.impulse+q.impulse == 0 && f.impulse == 0 {
			continue
		}
		impulse := c.normal.Scale(p.impulse + q.impulse).Add(perp(c.normal).Scale(f.impulse))
		onA := mul(p.armA, p.impulse) + mul(q.armA, q.impulse) + mul(f.armA, f.impulse)
		onB := mul(p.armB, p.impulse) + mul(q.armB, q.impulse) + mul(f.armB, f.impulse)
		a, b := &bodies[c.A], &bodies[c.B]
		a.Vel = a.Vel.Sub(impulse.Scale(a.InvMass))
		a.Spin -= mul(a.InvInertia, onA)
		b.Vel = b.Vel.Add(impulse.Scale(b.InvMass))
		b.Spin += mul(b.InvInertia, onB)
	}
}

// solveContacts takes most of a tick's time. It reads the bodies once and writes them once, and in
// between passes each impulse on to the next rate through the contact's coupling.
func (s *Solver) solveContacts(soft bool) {
	bodies, springs := s.Bodies, [...]spring{rigid(), rigid()}
	if soft {
		springs = [...]spring{s.contact, s.wall}
	}
	contacts := s.Contacts[s.firstContact:]
	for i := range contacts {
		c := &contacts[i]
		if c.count == 0 {
			continue
		}
		a, b := &bodies[c.A], &bodies[c.B]
		p, q, f, k := &c.points[0], &c.points[1], &c.slide, &springs[c.wall&1]
		apart, parting := b.Moved.Sub(a.Moved).Dot(c.normal), b.Vel.Sub(a.Vel).Dot(c.normal)

		gap, rate := p.gap+apart+p.lever(a.Turned, b.Turned), parting+p.lever(a.Spin, b.Spin)
		first := s.needed(p, k, gap, rate)
		if !soft && first > 0 && s.strikesNext(gap, rate) {
			first = 0
		}
		gap, rate = q.gap+apart+q.lever(a.Turned, b.Turned), parting+q.lever(a.Spin, b.Spin)+mul(c.firstOnSecond, first)
		second := s.needed(q, k, gap, rate)
		if !soft && second > 0 && s.strikesNext(gap, rate) {
			second = 0
		}
		p.impulse += first
		q.impulse += second
		load := p.impulse + q.impulse
		if load > 0 {
			c.Pushed = true
		}

		sliding := c.normal.Cross(b.Vel.Sub(a.Vel)) + f.lever(a.Spin, b.Spin) + mul(c.firstOnSlide, first) + mul(c.secondOnSlide, second)
		grip := within(f.impulse-mul(f.mass, sliding), mul(c.Friction, load)) - f.impulse
		f.impulse += grip

		impulse := c.normal.Scale(first + second).Add(perp(c.normal).Scale(grip))
		a.Vel = a.Vel.Sub(impulse.Scale(a.InvMass))
		a.Spin -= mul(a.InvInertia, mul(p.armA, first)+mul(q.armA, second)+mul(f.armA, grip))
		b.Vel = b.Vel.Add(impulse.Scale(b.InvMass))
		b.Spin += mul(b.InvInertia, mul(p.armB, first)+mul(q.armB, second)+mul(f.armB, grip))
	}
}

// needed is what a point must add to its impulse, which never pulls.
func (s *Solver) needed(p *point, k *spring, gap, rate float64) float64 {
	bias, firm := float64(gap*s.invStep), 1.0
	if gap <= 0 {
		bias, firm = float64(gap*k.rate), k.firm
	}
	if bias < -s.MaxPush {
		bias = -s.MaxPush
	}
	if total := float64(firm * (p.impulse - float64(p.mass*(rate+bias)))); total > 0 {
		return total - p.impulse
	}
	return -p.impulse
}

// strikesNext is true of an impact that the next sub-step must see whole, so relaxing may not slow it.
func (s *Solver) strikesNext(gap, rate float64) bool { return gap > 0 || rate < -s.HardImpact }
