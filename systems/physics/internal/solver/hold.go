package solver

import "github.com/foretick/foretick/geom"

// What a joint forbids is solved all at once. A long lever on a small body couples the rows so
// strongly that, taken in turn, they would feed each other.

// mend is the speed at which an error in a joint is made up. It is bounded, so that a body which is
// put far from its joint is drawn back and not flung.
func (s *Solver) mend(err float64, k spring) float64 { return within(mul(k.rate, err), s.MaxMend) }

// A lock is a joint's hold on the angle between its bodies. The zero value holds nothing.
type lock struct {
	mass float64
	// wrong is the rate of turning that it must undo.
	wrong float64
}

func (j *Joint) lock(a, b *Body, k spring) lock {
	if !j.locked() {
		return lock{}
	}
	return lock{j.turn.mass, j.turn.rate(a, b) + mul(k.rate, j.turn.value)}
}

// applyLock gives the lock its impulse, allowing for how much the joint's other impulses turn the bodies.
func (j *Joint) applyLock(a, b *Body, l lock, turned float64, k spring) {
	before := j.Impulses[holdAngle]
	j.Impulses[holdAngle] = mul(k.firm, before-mul(l.mass, l.wrong+turned))
	j.turn.push(a, b, j.Impulses[holdAngle]-before)
}

// pin holds the anchors together, and the angle if that is locked.
func (s *Solver) pin(j *Joint, a, b *Body, k spring) {
	ra, rb, l := perp(j.armA), perp(j.armB), j.lock(a, b, k)
	// coupling is how a unit of impulse at the anchors turns the bodies against each other.
	coupling := ra.Scale(a.InvInertia).Add(rb.Scale(b.InvInertia))
	wrong := b.Vel.Add(rb.Scale(b.Spin)).Sub(a.Vel).Sub(ra.Scale(a.Spin)).Add(j.gap.Scale(k.rate).ClampLen(s.MaxMend))
	wrong = wrong.Sub(coupling.Scale(mul(l.mass, l.wrong)))

	linear := a.InvMass + b.InvMass
	xx := linear + l.give(a, b, ra.X, rb.X, ra.X, rb.X)
	yy := linear + l.give(a, b, ra.Y, rb.Y, ra.Y, rb.Y)
	xy := l.give(a, b, ra.X, rb.X, ra.Y, rb.Y)
	needed := geom.Vec2{X: mul(xy, wrong.Y) - mul(yy, wrong.X), Y: mul(xy, wrong.X) - mul(xx, wrong.Y)}.Scale(inverse(mul(xx, yy) - mul(xy, xy)))

	before := geom.Vec2{X: j.Impulses[holdX], Y: j.Impulses[holdY]}
	total := before.Add(needed).Scale(k.firm)
	j.Impulses[holdX], j.Impulses[holdY] = total.X, total.Y
	j.pushAnchors(a, b, total.Sub(before))
	j.applyLock(a, b, l, coupling.Dot(needed), k)
}

// guide holds a slider to its axis and its angle.
func (s *Solver) guide(j *Joint, a, b *Body, k spring) {
	r, l := &j.across, j.lock(a, b, k)
	coupling := mul(r.armA, a.InvInertia) + mul(r.armB, b.InvInertia)
	wrong := r.rate(a, b) + s.mend(r.value, k) - mul(coupling, mul(l.mass, l.wrong))
	needed := -mul(wrong, inverse(a.InvMass+b.InvMass+l.give(a, b, r.armA, r.armB, r.armA, r.armB)))

	before := j.Impulses[holdX]
	j.Impulses[holdX] = mul(k.firm, before+needed)
	r.push(a, b, j.Impulses[holdX]-before)
	j.applyLock(a, b, l, mul(coupling, needed), k)
}

// give is what a unit of impulse with one pair of lever arms does to a rate with another, by turning
// the bodies. Under a lock they can turn only together.
func (l lock) give(a, b *Body, fromA, fromB, toA, toB float64) float64 {
	if l.mass == 0 {
		return mul(a.InvInertia, mul(fromA, toA)) + mul(b.InvInertia, mul(fromB, toB))
	}
	together := mul(mul(a.InvInertia, b.InvInertia), l.mass)
	return mul(together, mul(fromA-fromB, toA-toB))
}

func (j *Joint) pushAnchors(a, b *Body, impulse geom.Vec2) {
	push(a, b, impulse, j.armA.Cross(impulse), j.armB.Cross(impulse))
}
