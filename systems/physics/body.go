package physics

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/internal/number"
	"github.com/foretick/foretick/systems/motion"
)

// A Kind says what moves a body.
type Kind uint8

// The kinds of body.
const (
	Dynamic   Kind = iota // gravity, contacts and joints move it
	Kinematic             // it moves by its Velocity, and nothing stops it
	Static                // it stays where it is put
)

// Layers is a set of the 32 layers, one to a bit. A game may use any but these.
type Layers uint32

// The layers that have a meaning already.
const (
	// DefaultLayer is that of a body whose Layer is zero.
	DefaultLayer Layers = 1
	// LevelLayer has the world's collider, and each components.Obstacle.
	LevelLayer Layers = 1 << 30
	// WalkerLayer has the walkers of package motion.
	WalkerLayer Layers = 1 << 31
	// AllLayers is every one.
	AllLayers = ^Layers(0)
)

// A Body is the component that makes an entity with a Transform a rigid body. A system may change it
// at any time. Everyone who sees the entity gets it.
type Body struct {
	Kind  Kind  `net:"snap"`
	Shape Shape `net:"snap"`
	// Mass is spread evenly over the shape. A Dynamic body must have one.
	Mass float64 `net:"snap"`
	// Friction is the coefficient. Two bodies rub with the geometric mean of theirs, so if either has
	// none they slide freely. Against the level a body has its own.
	Friction float64 `net:"snap"`
	// Restitution, from 0 to 1, is the share of its speed with which it rebounds. Of two bodies the
	// greater counts. Nothing bounces below 1 m/s.
	Restitution float64 `net:"snap"`
	// Damping and SpinDamping slow a Dynamic body, by about that share of its speed each second.
	// Seen from above, they stand for the friction of the ground.
	Damping, SpinDamping float64 `net:"snap"`
	// Buoyancy is the share of gravity that is cancelled. At 1 the body floats.
	Buoyancy float64 `net:"snap"`
	// Height is how far up, along Z, it reaches from its Transform: 1 m. It meets only what
	// shares some of its heights, and a walker can stand on top.
	Height float64 `net:"snap"`
	// Layer is where it is, and Ignore the mask of the layers that it passes through. Two
	// bodies meet unless one ignores a layer of the other's, and that holds for a sensor too.
	Layer, Ignore Layers `net:"snap"`
	// Sensor has it report contacts, and stop nothing. Sensors do not sense each other.
	Sensor bool
	// FixedRotation keeps contacts and joints from turning it.
	FixedRotation bool
	// NeverSleeps keeps it moving however slow it is. See Asleep.
	NeverSleeps bool
}

// A Velocity is the component that says how a body's centre of mass moves, and how it turns. Write it to
// drive a body, which wakes it. Speeds are held to 400 m/s and 200 radians a second. Only those who
// predict or own the body get it.
type Velocity struct {
	Linear geom.Vec2 `net:"step=1/4096,length,owner"`
	Spin   float64   `net:"step=1/4096,owner"`
}

var errWalker = errors.New("physics.Body is on a walker, which pushes bodies without one; for pawns that are bodies, set players.Config.Bare")

// Add makes e a body that is at rest at a place. If the body cannot be simulated, it changes nothing
// and returns an error that names the field.
//
// It is enough to give an entity a Body and a Transform in any other way. StepSystem checks every
// body on every tick. It leaves out one that it refuses, and the host logs why, once.
func Add(c *foretick.Context, e ecs.Entity, b Body, at foretick.Transform) error {
	workspaceOf(c)
	if ecs.IsLocal(e) {
		return fmt.Errorf("physics: cannot simulate entity %v: it is local, and only the simulation has bodies", e)
	}
	w := c.World()
	if ecs.Has[motion.Walker](w, e) {
		return refusal(e, errWalker)
	}
	k := checker{metre: c.Game().Scale()}
	if _, err := k.check(&b, &at, &Velocity{}); err != nil {
		return refusal(e, err)
	}
	ecs.Set(w, e, at)
	ecs.Set(w, e, b)
	ecs.Set(w, e, Velocity{})
	if !ecs.Has[state](w, e) {
		ecs.Set(w, e, state{})
	}
	return nil
}

// ApplyImpulse gives a Dynamic body or a walker a blow at a point in the world, in kilograms times the game's
// units a second. For a steady force, give it that force times Context.Dt on every tick. It
// reports whether e is either. A body that was added inside a query is not until that ends, so set
// its Velocity instead.
func ApplyImpulse(c *foretick.Context, e ecs.Entity, impulse, point geom.Vec2) bool {
	w := c.World()
	if ecs.Has[motion.Walker](w, e) {
		return knockWalker(c, e, impulse)
	}
	b, isBody := ecs.Read[Body](w, e)
	at, placed := ecs.Read[foretick.Transform](w, e)
	if !isBody || !placed || b.Kind != Dynamic {
		return false
	}
	vel, _ := ecs.Read[Velocity](w, e)
	k := checker{metre: c.Game().Scale()}
	f, err := k.check(&b, &at, &vel)
	if err != nil {
		return false // StepSystem reports it
	}
	arm := point.Sub(at.Pos.XY().Add(f.centroid.Rotate(at.Yaw)))
	vel.Linear = vel.Linear.Add(impulse.Scale(1 / b.Mass))
	vel.Spin += mul(arm.Cross(impulse), b.invInertia(f))
	ecs.Set(w, e, vel)
	return true
}

// Asleep reports whether a Dynamic body has come to rest. Bodies that touch or are joined sleep together,
// once all have been slower than 5 cm/s for half a second. They are not solved, and cost no bytes,
// until something touches, moves or changes one of them or what it rests on.
func Asleep(w *ecs.World, e ecs.Entity) bool {
	b, isBody := ecs.Read[Body](w, e)
	s, _ := ecs.Read[state](w, e)
	return isBody && b.Kind == Dynamic && s.Still
}

func (b *Body) invInertia(f form) float64 {
	if b.FixedRotation {
		return 0
	}
	return 1 / mul(b.Mass, f.gyration)
}

func (b *Body) layer() Layers { return cmp.Or(b.Layer, DefaultLayer) }

func (b *Body) height(metre float64) float64 { return cmp.Or(b.Height, metre) }

func refusal(e ecs.Entity, cause error) error {
	return fmt.Errorf("physics: cannot simulate entity %v: its %w", e, cause)
}

// A checker checks bodies. Measuring a shape takes a while, and the next is often the same.
type checker struct {
	metre float64
	// shape is the last that was sound, and form its measure.
	shape Shape
	form  form
}

// check returns a body's form, or what is wrong with it.
func (k *checker) check(b *Body, at *foretick.Transform, vel *Velocity) (form, error) {
	if err := b.checkMaterial(); err != nil {
		return form{}, err
	}
	most := mul(mostDistance, k.metre)
	switch {
	case !(at.Pos.LenSq() <= mul(most, most)):
		return form{}, fmt.Errorf("Transform.Pos is %v; it must be within %v m of the origin", at.Pos, mostDistance)
	case !number.Finite(at.Yaw):
		return form{}, fmt.Errorf("Transform.Yaw is %v; it must be finite", at.Yaw)
	case !number.Finite(vel.Linear.LenSq()) || !number.Finite(vel.Spin):
		return form{}, fmt.Errorf("physics.Velocity is %+v; it must be finite", *vel)
	}
	if k.shape.Count > 0 && k.shape.same(&b.Shape) {
		return k.form, nil
	}
	f, err := b.Shape.measure(k.metre)
	if err == nil {
		k.shape, k.form = b.Shape, f
	}
	return f, err
}

func (b *Body) checkMaterial() error {
	const most = 1e9
	wrong := func(field string, value, least, most float64) error {
		return fmt.Errorf("%s is %v; it must be from %v to %v", "Body."+field, value, least, most)
	}
	switch {
	case b.Kind > Static:
		return fmt.Errorf("Body.Kind is %d; it must be Dynamic, Kinematic or Static", b.Kind)
	case b.Kind == Dynamic && !within(b.Mass, leastMass, mostMass):
		return fmt.Errorf("Body.Mass is %v; a Dynamic body's must be from %v to %v kg, and one that stays put is Static", b.Mass, leastMass, mostMass)
	case !within(b.Mass, 0, mostMass):
		return wrong("Mass", b.Mass, 0, mostMass)
	case !within(b.Friction, 0, most):
		return wrong("Friction", b.Friction, 0, most)
	case !within(b.Restitution, 0, 1):
		return wrong("Restitution", b.Restitution, 0, 1)
	case !within(b.Damping, 0, most):
		return wrong("Damping", b.Damping, 0, most)
	case !within(b.SpinDamping, 0, most):
		return wrong("SpinDamping", b.SpinDamping, 0, most)
	case !within(b.Buoyancy, -most, most):
		return wrong("Buoyancy", b.Buoyancy, -most, most)
	case !within(b.Height, 0, most):
		return wrong("Height", b.Height, 0, most)
	}
	return nil
}

func (b *Body) digest(d *digest) {
	d.addPoints(b.Shape.Corners())
	d.add(b.Shape.Radius, b.Mass, b.Friction, b.Restitution, b.Buoyancy, b.Height, float64(b.Layer), float64(b.Ignore))
	d.add(float64(b.Kind), bit(b.Sensor), bit(b.FixedRotation), bit(b.NeverSleeps))
}
