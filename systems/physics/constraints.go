package physics

import (
	"fmt"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/systems/physics/internal/solver"
)

// A constraint is a joint whose bodies are both in the scene. The actor b holds it.
type constraint struct {
	a, b int32
	*Joint
	// strain is nil if the holder is not a dynamic body that is simulated here.
	strain *[solver.JointImpulses]float64
	// joint is the solver's, or negative.
	joint int32
}

// findConstraints lists the joints, and reports each that it must newly refuse.
func (s *step) findConstraints(c *foretick.Context) {
	s.constraints = s.constraints[:0]
	s.held = s.held[:0]
	anyJoints := ecs.NewFilter1[Joints](s.world).WithUnpredicted().Count() > 0
	joints := ecs.NewMap[Joints](s.world)
	for i := range int32(len(s.shapes)) {
		b, sound := &s.actors[i], true
		if b.role == walker {
			continue
		}
		if anyJoints && joints.Has(b.entity) {
			held, _ := joints.Read(b.entity)
			s.held = append(s.held, held)
			b.joints = &s.held[len(s.held)-1]
			b.firstConstraint = int32(len(s.constraints))
			sound = s.findConstraintsOf(c, i)
			b.endConstraint = int32(len(s.constraints))
		}
		b.state.Refused = !sound
	}
}

// findConstraintsOf reports whether all of an actor's joints are sound.
func (s *step) findConstraintsOf(c *foretick.Context, i int32) (sound bool) {
	b := &s.actors[i]
	var strained *strains
	// A client may predict the other body alone, so only a dynamic holder's joints start warm.
	if b.role == dynamic {
		strained = ecs.Get[strains](s.world, b.entity)
	}
	sound = true
	for slot := range MaxJoints {
		con := constraint{a: s.levelIndex(), b: i, Joint: b.joints.At(slot), joint: -1}
		if strained != nil {
			con.strain = &strained.Of[slot]
		}
		found, err := s.resolve(&con)
		if err != nil {
			sound = false
			b.joints.Remove(slot)
		}
		if err != nil && b.simulated && !b.state.Refused {
			c.Warn(fmt.Errorf("physics: cannot simulate joint %d of entity %v: its %w", slot, b.entity, err))
		}
		if found {
			s.addConstraint(con)
		} else if con.strain != nil {
			clear(con.strain[:])
		}
	}
	return sound
}

// resolve finds a constraint's other end.
func (s *step) resolve(con *constraint) (found bool, err error) {
	if con.Joint == nil {
		return false, nil
	}
	if err := con.check(s.actors[con.b].entity, s.metre); err != nil {
		return false, err
	}
	if con.ToWorld {
		return true, nil
	}
	con.a, found = s.find(con.To)
	return found && s.actors[con.a].role != walker, nil
}

func (s *step) addConstraint(con constraint) {
	s.constraints = append(s.constraints, con)
	a, b := &s.actors[con.a], &s.actors[con.b]
	var d digest
	con.digest(&d)
	for _, end := range [...]*actor{a, b} {
		if end.def.Kind != Dynamic {
			d.add(end.at.Pos.X, end.at.Pos.Y, end.at.Yaw)
		}
	}
	a.jointDigest += d
	b.jointDigest += d
	if con.Kind == Weld || con.Kind == Prismatic {
		anchor := b.origin().Add(con.Anchor.Rotate(b.at.Yaw))
		s.steady(con.a, anchor)
		s.steady(con.b, anchor)
	}
}

// steady gives a small body at the end of a long weld or slider some of the inertia that the lever would have.
// Without it the least pull spins the body faster than a sub-step can follow.
func (s *step) steady(i int32, anchor geom.Vec2) {
	const share = 1.0 / 64 // of the mass, as if it lay at the anchor
	b := &s.solver.Bodies[i]
	if lever := anchor.Sub(s.actors[i].centre).LenSq(); lever > 0 {
		b.InvInertia = min(b.InvInertia, b.InvMass/mul(share, lever))
	}
}

// jointForbidsContact reports whether a joint keeps two actors from touching.
func jointForbidsContact(a, b *actor) bool { return a.holdsApart(b.entity) || b.holdsApart(a.entity) }

func (a *actor) holdsApart(other ecs.Entity) bool {
	for slot := 0; a.joints != nil && slot < MaxJoints; slot++ {
		if j := a.joints.At(slot); j != nil && j.To == other && !j.Collide {
			return true
		}
	}
	return false
}

// addJoints gives the solver each of an actor's joints that has a body to move.
func (s *step) addJoints(holder *actor) {
	for i := holder.firstConstraint; i < holder.endConstraint; i++ {
		con := &s.constraints[i]
		if !s.actors[con.a].solved() && !s.actors[con.b].solved() {
			continue
		}
		j := s.jointOf(con)
		for k := 0; con.strain != nil && k < len(con.strain); k++ {
			j.Impulses[k] = mul(con.strain[k], s.strainUnit(&j, k))
		}
		j.ForgetUnused()
		con.joint = int32(len(s.solver.Joints))
		s.solver.Joints = append(s.solver.Joints, j)
	}
}

func (a *actor) solved() bool { return a.role == dynamic && a.moving }

func (s *step) jointOf(con *constraint) solver.Joint {
	a, b := &s.actors[con.a], &s.actors[con.b]
	turnA := rotationBy(a.at.Yaw)
	j := solver.Joint{
		A: con.a, B: con.b,
		Freedom: [...]solver.Freedom{Distance: solver.Stretches, Revolute: solver.Turns, Prismatic: solver.Slides, Weld: solver.Fixed}[con.Kind],
		ArmA:    turnA.apply(con.ToAnchor.Sub(a.centroid)), ArmB: con.Anchor.Sub(b.centroid).Rotate(b.at.Yaw), Apart: b.centre.Sub(a.centre),
		Hertz: con.Spring.Hertz, DampingRatio: con.Spring.DampingRatio, MotorSpeed: con.Motor.Speed, MaxForce: con.Motor.MaxForce,
		Limited: con.Limit.on(), Min: con.Limit.Min, Max: con.Limit.Max,
	}
	// A yaw wraps, so the angle is taken to be the one nearest to the middle of its range.
	middle := 0.0
	switch {
	case con.Kind == Distance:
		j.Rest = con.Length
	case con.Kind == Prismatic:
		j.Axis = turnA.apply(con.Axis.Normalize())
	case con.Kind == Revolute && con.Limit.on():
		middle = mul(con.Limit.Min+con.Limit.Max, 0.5)
	}
	j.Angle = middle + geom.WrapAngle(b.at.Yaw-a.at.Yaw-con.Angle-middle)
	return j
}

// strainUnit is the impulse, in a sub-step, that a joint's strain of 1 stands for.
func (s *step) strainUnit(j *solver.Joint, impulse int) float64 {
	if !j.Angular(impulse) {
		return s.impulseUnit(j.A, j.B)
	}
	inertia := s.solver.Bodies[j.A].InvInertia + s.solver.Bodies[j.B].InvInertia
	if inertia == 0 {
		return 0
	}
	return 1 / mul(inertia, float64(s.subSteps))
}

func (s *step) keepStrains() {
	for i := range s.constraints {
		con := &s.constraints[i]
		if con.joint < 0 || con.strain == nil || s.actors[con.a].undisturbed || s.actors[con.b].undisturbed {
			continue
		}
		j := &s.solver.Joints[con.joint]
		for k, impulse := range j.Impulses {
			con.strain[k] = 0
			if unit := s.strainUnit(j, k); unit > 0 {
				con.strain[k] = snap(impulse/unit, impulseStep)
			}
		}
	}
}
