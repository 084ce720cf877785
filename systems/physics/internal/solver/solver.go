// Package solver moves rigid bodies through one sub-step, under contacts and joints.
//
// Each constraint is solved in turn, starting from the impulse that it needed last. It acts as a
// stiff, damped spring while positions are integrated, and is then solved again without the spring,
// so that pushing bodies apart leaves them no speed. Erin Catto calls this a soft step.
package solver

import (
	"math"

	"github.com/foretick/foretick/geom"
)

// A Body is what the solver knows of one. With both inverses zero, nothing pushes it.
type Body struct {
	Vel  geom.Vec2
	Spin float64
	// Moved and Turned are since the tick began.
	Moved               geom.Vec2
	Turned              float64
	InvMass, InvInertia float64
}

// A Mover is a body that is integrated.
type Mover struct {
	Body int32
	// Gain is the velocity that gravity adds in a sub-step.
	Gain geom.Vec2
}

// A Tuning is the same for a whole match. Speeds are in the game's units a second.
type Tuning struct {
	// Step is a sub-step's length in seconds.
	Step float64
	// MaxPush is the fastest that overlapping bodies are pushed apart, and MaxMend that a joint pulls them back.
	MaxPush, MaxMend float64
	// HardImpact is the speed from which a contact is a blow. Below it nothing bounces.
	HardImpact        float64
	MaxSpeed, MaxSpin float64
}

// A Solver holds one tick's problem. Its caller fills the lists.
type Solver struct {
	Bodies   []Body
	Movers   []Mover
	Contacts []Contact
	Joints   []Joint
	// Those before these belong to earlier batches.
	firstContact, firstJoint int

	Tuning
	invStep float64
	// The springs of a contact between movable bodies, of one with an immovable body, and of a joint.
	contact, wall, joint spring
}

// Reset empties the solver.
func (s *Solver) Reset(t Tuning) {
	// A spring that is any quicker than this share of the sub-step rate makes a stack tremble.
	const stiffest, contactDamping, jointDamping = 1.0 / 8, 10, 2
	hertz := stiffest / t.Step
	*s = Solver{
		Bodies: s.Bodies[:0], Movers: s.Movers[:0], Contacts: s.Contacts[:0], Joints: s.Joints[:0],
		Tuning: t, invStep: 1 / t.Step,
		contact: newSpring(hertz, contactDamping, t.Step),
		wall:    newSpring(2*hertz, contactDamping, t.Step),
		joint:   newSpring(2*hertz, jointDamping, t.Step),
	}
}

// NextBatch has the solver leave as they are the movers, contacts and joints that it has so far.
func (s *Solver) NextBatch() {
	s.Movers = s.Movers[:0]
	s.firstContact, s.firstJoint = len(s.Contacts), len(s.Joints)
}

// SubStep advances the batch's bodies by Step.
func (s *Solver) SubStep() {
	s.strike()
	s.accelerate()
	s.warmJoints()
	s.warmContacts()
	s.solveJoints(true)
	s.solveContacts(true)
	s.move()
	s.solveJoints(false)
	s.solveContacts(false)
}

func (s *Solver) accelerate() {
	for _, m := range s.Movers {
		b := &s.Bodies[m.Body]
		b.Vel = b.Vel.Add(m.Gain)
	}
}

func (s *Solver) move() {
	for _, m := range s.Movers {
		b := &s.Bodies[m.Body]
		s.Limit(b)
		b.Moved = b.Moved.Add(b.Vel.Scale(s.Step))
		b.Turned += mul(b.Spin, s.Step)
	}
}

// Limit holds a body to the greatest speeds.
func (s *Solver) Limit(b *Body) {
	if b.Vel.LenSq() > mul(s.MaxSpeed, s.MaxSpeed) {
		b.Vel = b.Vel.ClampLen(s.MaxSpeed)
	}
	b.Spin = within(b.Spin, s.MaxSpin)
}

// A spring turns a rigid constraint into a soft one, integrated implicitly.
type spring struct {
	// rate is the share of the error that is made up in a second.
	rate float64
	// firm is the share that it applies of the impulse that a rigid constraint would.
	firm float64
}

func rigid() spring { return spring{firm: 1} }

func newSpring(hertz, dampingRatio, step float64) spring {
	omega := mul(2*math.Pi, hertz)
	damped := dampingRatio + dampingRatio + mul(step, omega)
	stiffness := mul(mul(step, omega), damped)
	return spring{rate: omega / damped, firm: stiffness / (1 + stiffness)}
}

// mul is a product that no processor fuses with a sum.
func mul(a, b float64) float64 { return float64(a * b) }

func within(x, limit float64) float64 {
	if x > limit {
		return limit
	}
	if x < -limit {
		return -limit
	}
	return x
}

func inverse(x float64) float64 {
	if x > 0 {
		return 1 / x
	}
	return 0
}

// effectiveMass is what an impulse along a unit vector meets, given its lever arm on each body.
func effectiveMass(a, b *Body, armA, armB float64) float64 {
	return inverse(a.InvMass + b.InvMass + mul(a.InvInertia, mul(armA, armA)) + mul(b.InvInertia, mul(armB, armB)))
}

// push applies an impulse to b and its opposite to a, with the angular impulse that each gets from it.
func push(a, b *Body, impulse geom.Vec2, onA, onB float64) {
	a.Vel = a.Vel.Sub(impulse.Scale(a.InvMass))
	a.Spin -= mul(a.InvInertia, onA)
	b.Vel = b.Vel.Add(impulse.Scale(b.InvMass))
	b.Spin += mul(b.InvInertia, onB)
}

func perp(v geom.Vec2) geom.Vec2 { return geom.Vec2{X: -v.Y, Y: v.X} }
