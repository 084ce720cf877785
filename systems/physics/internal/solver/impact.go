package solver

import "github.com/foretick/foretick/geom"

// maxBlows is the most times that a contact is struck in one sub-step. What is left of an impact
// after that, as when a ball is pinched, goes to the contact's spring.
const maxBlows = 8

// strike gives each hard impact that is due in this sub-step its whole impulse. It takes one pair at a
// time, so that none gains energy and a blow passes down a row of balls. The impulse is not one to
// start the next sub-step from, which would make everything rebound a little.
func (s *Solver) strike() {
	contacts := s.Contacts[s.firstContact:]
	for range maxBlows {
		struck := false
		for i := range contacts {
			c := &contacts[i]
			a, b := &s.Bodies[c.A], &s.Bodies[c.B]
			// Nearly every contact is at rest, and fails this quick test.
			parting := b.Vel.Sub(a.Vel).Dot(c.normal) + s.HardImpact
			p, q := &c.points[0], &c.points[1]
			if parting+mul(p.armB, b.Spin) >= mul(p.armA, a.Spin) && parting+mul(q.armB, b.Spin) >= mul(q.armA, a.Spin) {
				continue
			}
			if at, due := s.impact(c); due {
				s.blow(c, at)
				struck = true
			}
		}
		if !struck {
			return
		}
	}
}

// impact returns where a contact is about to be struck hard.
func (s *Solver) impact(c *Contact) (at point, due bool) {
	a, b := &s.Bodies[c.A], &s.Bodies[c.B]
	for i := range c.points[:c.count] {
		p := &c.points[i]
		rate, free := p.rate(a, b, c.normal), s.freeSpeed(c, p)
		hard := rate+free < -s.HardImpact
		if c.Restitution > 0 {
			hard = rate < -s.HardImpact && rate+free <= 0
		}
		switch {
		case !hard:
		case due:
			at = squarest(a, b, at, *p)
		default:
			at, due = *p, true
		}
	}
	return at, due
}

// freeSpeed is the fastest that the gap at p can close for one sub-step.
func (s *Solver) freeSpeed(c *Contact, p *point) float64 {
	return mul(max(p.gapNow(&s.Bodies[c.A], &s.Bodies[c.B], c.normal), 0), s.invStep)
}

// squarest is the place between two points at which a blow turns the bodies least.
func squarest(a, b *Body, p, q point) point {
	alongA, alongB := q.armA-p.armA, q.armB-p.armB
	turning := mul(a.InvInertia, mul(p.armA, alongA)) + mul(b.InvInertia, mul(p.armB, alongB))
	spread := mul(a.InvInertia, mul(alongA, alongA)) + mul(b.InvInertia, mul(alongB, alongB))
	share := geom.Clamp(-mul(turning, inverse(spread)), 0, 1)
	at := point{armA: p.armA + mul(alongA, share), armB: p.armB + mul(alongB, share), gap: geom.Lerp(p.gap, q.gap, share)}
	at.mass = effectiveMass(a, b, at.armA, at.armB)
	return at
}

// blow turns back a body that bounces, and slows any other so that it just closes the gap.
func (s *Solver) blow(c *Contact, at point) {
	a, b := &s.Bodies[c.A], &s.Bodies[c.B]
	rate := at.rate(a, b, c.normal)
	after := -s.freeSpeed(c, &at)
	if c.Restitution > 0 {
		after = -mul(c.Restitution, rate)
	}
	impulse := mul(at.mass, after-rate)
	push(a, b, c.normal.Scale(impulse), mul(at.armA, impulse), mul(at.armB, impulse))

	f, tangent := &c.slide, perp(c.normal)
	grip := within(-mul(f.mass, f.rate(a, b, tangent)), mul(c.Friction, impulse))
	push(a, b, tangent.Scale(grip), mul(f.armA, grip), mul(f.armB, grip))
	c.Pushed, c.Struck = true, max(c.Struck, -rate)
}
