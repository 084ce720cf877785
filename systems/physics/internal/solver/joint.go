package solver

import (
	"math"

	"github.com/foretick/foretick/geom"
)

// A Freedom is the one way in which a joint lets B move against A.
type Freedom uint8

// The freedoms.
const (
	Stretches Freedom = iota // the anchors' distance, and each turns as it likes
	Turns                    // about the anchors, which coincide
	Slides                   // along the axis
	Fixed
)

// A joint's impulses are kept under these indexes. The first three hold what the joint forbids.
const (
	holdX = iota
	holdY
	holdAngle
	bySpring
	byMotor
	byMin
	byMax
	// JointImpulses is how many there are.
	JointImpulses
)

// A Joint ties two bodies. Its vectors and its angle are as the tick began, in the world's axes.
type Joint struct {
	A, B    int32
	Freedom Freedom
	// ArmA and ArmB lead from each centre of mass to its anchor, and Apart from A's centre to B's.
	ArmA, ArmB, Apart geom.Vec2
	// Axis turns with A.
	Axis geom.Vec2
	// Angle is how far B is turned from its resting angle to A.
	Angle float64

	// The rest acts on the freedom, which is a length or an angle. Rest is where the spring is slack.
	Rest                 float64
	Hertz, DampingRatio  float64
	MotorSpeed, MaxForce float64
	Limited              bool
	Min, Max             float64

	Impulses [JointImpulses]float64

	// These follow the bodies.
	armA, armB, gap geom.Vec2
	free, across    row
	turn            row
}

// A row is one coordinate of a joint: its value, and how the bodies' speeds change that.
type row struct {
	direction  geom.Vec2 // zero for an angle
	armA, armB float64
	value      float64
	mass       float64
}

// Angular reports whether an impulse of the joint turns the bodies, and does not push them.
func (j *Joint) Angular(impulse int) bool {
	return impulse == holdAngle || impulse > holdAngle && j.Freedom == Turns
}

// ForgetUnused drops the impulses of what the joint does not have, as after a motor is turned off.
func (j *Joint) ForgetUnused() {
	used := [JointImpulses]bool{
		holdX: j.Freedom != Stretches || j.taut(), holdY: j.pinned(), holdAngle: j.locked(),
		bySpring: j.Hertz > 0, byMotor: j.MaxForce > 0, byMin: j.Limited, byMax: j.Limited,
	}
	for i := range used {
		if !used[i] {
			j.Impulses[i] = 0
		}
	}
}

func (j *Joint) pinned() bool { return j.Freedom == Turns || j.Freedom == Fixed }
func (j *Joint) locked() bool { return j.Freedom == Slides || j.Freedom == Fixed }

// taut is true of a distance joint that nothing lets stretch.
func (j *Joint) taut() bool {
	return j.Freedom == Stretches && j.Hertz == 0 && j.MaxForce == 0 && !j.Limited
}

// follow works out the joint's rows for where its bodies are now.
func (j *Joint) follow(a, b *Body) {
	j.armA, j.armB = j.ArmA.Rotate(a.Turned), j.ArmB.Rotate(b.Turned)
	j.gap = j.Apart.Add(b.Moved.Sub(a.Moved)).Add(j.armB.Sub(j.armA))
	j.turn = row{armA: 1, armB: 1, value: j.Angle + b.Turned - a.Turned, mass: inverse(a.InvInertia + b.InvInertia)}
	switch j.Freedom {
	case Stretches:
		j.free = j.along(a, b, j.gap.Normalize())
		j.across = j.free
		j.across.value -= j.Rest
	case Slides:
		axis := j.Axis.Rotate(a.Turned)
		j.free = j.along(a, b, axis)
		j.across = j.along(a, b, perp(axis))
	case Turns:
		j.free = j.turn
	}
}

// along is the gap between the anchors in a direction that turns with A.
func (j *Joint) along(a, b *Body, direction geom.Vec2) row {
	r := row{direction: direction, armA: j.armA.Add(j.gap).Cross(direction), armB: j.armB.Cross(direction), value: j.gap.Dot(direction)}
	r.mass = effectiveMass(a, b, r.armA, r.armB)
	return r
}

func (r *row) rate(a, b *Body) float64 {
	return b.Vel.Sub(a.Vel).Dot(r.direction) + mul(r.armB, b.Spin) - mul(r.armA, a.Spin)
}

func (r *row) push(a, b *Body, impulse float64) {
	push(a, b, r.direction.Scale(impulse), mul(r.armA, impulse), mul(r.armB, impulse))
}

// solve drives the row's rate to target, with a total impulse from least to most.
func (r *row) solve(a, b *Body, impulse *float64, target float64, k spring, least, most float64) {
	total := geom.Clamp(mul(k.firm, *impulse-mul(r.mass, r.rate(a, b)-target)), least, most)
	r.push(a, b, total-*impulse)
	*impulse = total
}

func (s *Solver) warmJoints() {
	for i := s.firstJoint; i < len(s.Joints); i++ {
		j := &s.Joints[i]
		a, b := &s.Bodies[j.A], &s.Bodies[j.B]
		j.follow(a, b)
		was := &j.Impulses
		j.free.push(a, b, was[bySpring]+was[byMotor]+was[byMin]+was[byMax])
		j.turn.push(a, b, was[holdAngle])
		if j.pinned() {
			j.pushAnchors(a, b, geom.Vec2{X: was[holdX], Y: was[holdY]})
		} else {
			j.across.push(a, b, was[holdX])
		}
	}
}

func (s *Solver) solveJoints(soft bool) {
	k := rigid()
	if soft {
		k = s.joint
	}
	for i := s.firstJoint; i < len(s.Joints); i++ {
		j := &s.Joints[i]
		a, b := &s.Bodies[j.A], &s.Bodies[j.B]
		if !soft {
			j.follow(a, b) // the bodies have moved
		}
		if soft && j.Hertz > 0 {
			s.pull(j, a, b)
		}
		if j.MaxForce > 0 {
			most := mul(j.MaxForce, s.Step)
			j.free.solve(a, b, &j.Impulses[byMotor], j.MotorSpeed, rigid(), -most, most)
		}
		if j.Limited {
			s.limit(j, a, b, k)
		}
		switch {
		case j.pinned():
			s.pin(j, a, b, k)
		case j.Freedom == Slides:
			s.guide(j, a, b, k)
		case j.taut():
			j.across.solve(a, b, &j.Impulses[holdX], -s.mend(j.across.value, k), k, math.Inf(-1), math.Inf(1))
		}
	}
}

// pull applies the joint's spring.
func (s *Solver) pull(j *Joint, a, b *Body) {
	k := newSpring(j.Hertz, j.DampingRatio, s.Step)
	j.free.solve(a, b, &j.Impulses[bySpring], mul(k.rate, j.Rest-j.free.value), k, math.Inf(-1), math.Inf(1))
}

func (s *Solver) limit(j *Joint, a, b *Body, k spring) {
	speed, lower := s.approach(j.free.value-j.Min, k)
	j.free.solve(a, b, &j.Impulses[byMin], -speed, lower, 0, math.Inf(1))
	speed, upper := s.approach(j.Max-j.free.value, k)
	j.free.solve(a, b, &j.Impulses[byMax], speed, upper, math.Inf(-1), 0)
}

// approach returns how fast a limit may be neared, and how firmly. Past it, the speed is negative.
func (s *Solver) approach(room float64, k spring) (float64, spring) {
	if room > 0 {
		return mul(room, s.invStep), rigid()
	}
	return s.mend(room, k), k
}
