package physics

import (
	"errors"
	"fmt"
	"math"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
)

// MaxJoints is how many joints one body holds. Any number may lead to it.
const MaxJoints = 4

// A JointKind says how a joint lets its bodies move. The one free length or angle is the joint's
// position, on which its Limit, Motor and Spring act.
type JointKind uint8

// The kinds of joint.
const (
	// Distance keeps the anchors Length apart, as a rod does. With a Limit, a Motor or a Spring the
	// distance is free, and is the position.
	Distance JointKind = iota
	// Revolute is a hinge. Its position is how far the holder has turned from Angle.
	Revolute
	// Prismatic is a slider that does not turn. Its position is how far along Axis the holder has moved.
	Prismatic
	// Weld makes the two move as one.
	Weld
)

// A Joint ties the body that holds it to another, or to the world.
type Joint struct {
	Kind JointKind
	// To is the other body, unless ToWorld is set. If that body goes, the joint does nothing.
	To      ecs.Entity
	ToWorld bool
	// Anchor is a point on the holder, and ToAnchor one on the other. Each is in its body's own axes.
	Anchor, ToAnchor geom.Vec2
	// Axis is the direction of a Prismatic joint, in the other's axes.
	Axis geom.Vec2
	// Angle is the holder's yaw, less the other's, when the joint is at rest.
	Angle float64
	// Length is that of a Distance joint at rest.
	Length float64

	Limit  Limit
	Motor  Motor
	Spring Spring
	// Collide lets the two bodies touch. Otherwise they pass through each other.
	Collide bool
}

// A Limit keeps a joint's position from Min to Max. The zero value is no limit. A rope is a Distance
// joint with only a Max. The range of an angle is at most a full turn.
type Limit struct{ Min, Max float64 }

func (l Limit) on() bool { return l != Limit{} }

// A Motor changes a joint's position at Speed, with a force or torque of at most MaxForce. It is off
// while that is zero. With no Speed it acts as friction. A force is in kilograms times the game's units
// a second squared, and a torque is that times the game's units again.
type Motor struct{ Speed, MaxForce float64 }

// A Spring pulls a joint toward its rest. It is off while Hertz is zero.
type Spring struct {
	// Hertz is how often it swings in a second, whatever the masses.
	Hertz float64
	// DampingRatio is 0 for one that swings on, and 1 for one that settles without swinging.
	DampingRatio float64
}

// Joints is the component with the joints that a body holds. A system may change one, as to run its
// motor, or remove it. They are predicted wherever their holder is.
type Joints struct {
	components.List[Joint, [MaxJoints]Joint] `net:"snap"`
}

// Join gives the body e a joint, and returns its slot in e's Joints. The joint is at rest as the two
// bodies stand now: Join sets Angle, and ToAnchor to where Anchor is. For a Distance joint it keeps
// ToAnchor, and sets Length if that is zero. Call it outside any query.
func Join(c *foretick.Context, e ecs.Entity, j Joint) (slot int, err error) {
	workspaceOf(c)
	w := c.World()
	if err := j.fit(w, e, c.Game().Scale()); err != nil {
		return 0, fmt.Errorf("physics: cannot join entity %v: %w", e, err)
	}
	if !giveJoints(w, e) {
		return 0, fmt.Errorf("physics: cannot join entity %v: a query is open; Join once it has ended", e)
	}
	held, _ := ecs.Read[Joints](w, e)
	for slot, old := range held.All() {
		if !old.ToWorld && !w.Alive(old.To) {
			held.Remove(slot)
		}
	}
	slot, fits := held.Add(j)
	if !fits {
		return 0, fmt.Errorf("physics: cannot join entity %v: it holds %d joints already; have the other body hold this one", e, MaxJoints)
	}
	strained, _ := ecs.Read[strains](w, e)
	clear(strained.Of[slot][:])
	ecs.Set(w, e, held)
	ecs.Set(w, e, strained)
	return slot, nil
}

// giveJoints reports whether e has the component now. An open query would put off adding it, and a
// second joint would then overwrite the first.
func giveJoints(w *ecs.World, e ecs.Entity) bool {
	if ecs.Has[Joints](w, e) {
		return true
	}
	ecs.Set(w, e, Joints{})
	if !ecs.Has[Joints](w, e) {
		ecs.Remove[Joints](w, e)
		return false
	}
	return true
}

// fit checks a new joint, and puts it at rest.
func (j *Joint) fit(w *ecs.World, holder ecs.Entity, metre float64) error {
	at, isBody := placeOfBody(w, holder)
	if !isBody {
		return errors.New("it is not a body; call Add first, and Join once any open query has ended")
	}
	if b, _ := ecs.Read[Body](w, holder); b.Kind == Static {
		return errors.New("it is Static; give the joint to the body that moves")
	}
	other, isBody := placeOfBody(w, j.To)
	if !isBody && !j.ToWorld {
		return fmt.Errorf("the joint's To, entity %v, is not a body; for a fixed point, set ToWorld", j.To)
	}
	switch {
	case j.Kind != Distance && j.ToAnchor != geom.Vec2{}:
		return errors.New("only a Distance joint takes a ToAnchor; give the place in Anchor, in the holder's own axes")
	case j.Motor.Speed != 0 && j.Motor.MaxForce == 0:
		return errors.New("the joint's Motor has a Speed and no MaxForce")
	}
	anchor := at.Pos.XY().Add(j.Anchor.Rotate(at.Yaw)).Sub(other.Pos.XY()).Rotate(-other.Yaw)
	j.Angle = geom.AngleDiff(other.Yaw, at.Yaw)
	if j.Kind != Distance {
		j.ToAnchor = anchor
	} else if j.Length == 0 {
		j.Length = anchor.Dist(j.ToAnchor)
	}
	if err := j.check(holder, metre); err != nil {
		return fmt.Errorf("the joint's %w", err)
	}
	return nil
}

func placeOfBody(w *ecs.World, e ecs.Entity) (foretick.Transform, bool) {
	at, placed := ecs.Read[foretick.Transform](w, e)
	return at, placed && ecs.Has[Body](w, e)
}

func (j *Joint) check(holder ecs.Entity, metre float64) error {
	const most = 1e18
	far := mul(mostDistance, metre)
	switch {
	case j.Kind > Weld:
		return fmt.Errorf("field Kind is %d; it must be Distance, Revolute, Prismatic or Weld", j.Kind)
	case j.To == holder:
		return errors.New("other body, To, is its own holder")
	case j.ToWorld && j.To != 0:
		return errors.New("fields To and ToWorld are both set")
	case !(j.Anchor.Len() <= far):
		return fmt.Errorf("field Anchor is %v; it must be within %v m", j.Anchor, mostDistance)
	case !(j.ToAnchor.Len() <= far):
		return fmt.Errorf("field ToAnchor is %v; it must be within %v m", j.ToAnchor, mostDistance)
	case j.Kind == Prismatic && !within(j.Axis.Len(), 1/most, most):
		return fmt.Errorf("field Axis is %v; a Prismatic joint needs a direction", j.Axis)
	case !within(j.Angle, -most, most):
		return fmt.Errorf("field Angle is %v; it must be finite", j.Angle)
	case !within(j.Length, 0, far):
		return fmt.Errorf("field Length is %v; it must be from 0 to %v m", j.Length, mostDistance)
	case !within(j.Motor.Speed, -most, most) || !(j.Motor.MaxForce >= 0):
		return fmt.Errorf("field Motor is %+v; Speed must be finite, and MaxForce cannot be negative", j.Motor)
	case !within(j.Spring.Hertz, 0, most) || !within(j.Spring.DampingRatio, 0, most):
		return fmt.Errorf("field Spring is %+v; both must be finite, and neither negative", j.Spring)
	}
	return j.checkFreedom(metre)
}

func (j *Joint) checkFreedom(metre float64) error {
	driven := j.Limit.on() || j.Motor.MaxForce > 0 || j.Spring.Hertz > 0
	switch {
	case !(j.Limit.Min <= j.Limit.Max):
		return fmt.Errorf("field Limit is from %v to %v; Min must be at most Max", j.Limit.Min, j.Limit.Max)
	case j.Limit.on() && (j.Limit.Min > mul(mostDistance, metre) || j.Limit.Max < -mul(mostDistance, metre)):
		return fmt.Errorf("field Limit is from %v to %v, which is out of reach", j.Limit.Min, j.Limit.Max)
	case j.Kind == Revolute && j.Limit.on() && !(j.Limit.Max-j.Limit.Min <= 2*math.Pi):
		return fmt.Errorf("field Limit is from %v to %v; an angle's range is at most 2π radians", j.Limit.Min, j.Limit.Max)
	case j.Kind == Weld && driven:
		return errors.New("field Kind is Weld, which has no Limit, Motor or Spring; use a Revolute joint")
	case j.Kind == Distance && !driven && j.Length < mul(leastThickness, metre):
		return fmt.Errorf("field Length is %v; to hold two points together, use a Revolute joint", j.Length)
	}
	return nil
}

func (j *Joint) digest(d *digest) {
	d.add(float64(j.Kind), j.Anchor.X, j.Anchor.Y, j.ToAnchor.X, j.ToAnchor.Y, j.Axis.X, j.Axis.Y, j.Angle, j.Length, bit(j.Collide))
	d.add(j.Limit.Min, j.Limit.Max, j.Motor.Speed, j.Motor.MaxForce, j.Spring.Hertz, j.Spring.DampingRatio)
}
