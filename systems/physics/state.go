package physics

import (
	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/systems/physics/internal/solver"
)

const (
	// warmSlots is how many contacts' impulses a body keeps. Bodies in a plane have three contacts
	// each at most, on average, and either of two may keep theirs.
	warmSlots = 4
	// touchSlots is how many others a body can list as touching it, and visitorSlots a sensor.
	touchSlots   = 8
	visitorSlots = 64
)

// state is the component with all that a body carries from one tick to the next, beside its
// Transform and Velocity. A walker gets one when it first touches a body.
type state struct {
	// Still is set for a body that is static, stopped or asleep. Pos and Yaw are then its exact place,
	// which onlookers get too, so that what they predict against it is exact.
	Still bool
	Pos   geom.Vec3 `net:"step=1/65536,length,snap"`
	Yaw   float64   `net:"angle=22,snap"`

	// Idle counts the ticks for which it has been slow enough to sleep.
	Idle uint16 `net:"owner,snap"`
	// Setting is a digest of all that it fell asleep under. It wakes when that changes.
	Setting uint32 `net:"owner,snap"`

	Warm    [warmSlots]warm        `net:"owner,snap"`
	Touches [touchSlots]ecs.Entity `net:"owner"`
	// Kind and Sensor are what it was when those were listed.
	Kind    Kind `net:"owner,snap"`
	Sensor  bool `net:"owner"`
	OnLevel bool `net:"owner"`

	// Refused is set once the host has been told what is wrong with it.
	Refused bool `net:"-"`
}

// A warm is where a contact's solution starts on the next tick. Without it a stack falls.
// Its impulses are kept as the change of speed, in m/s, that they would make in a tick, so that one
// step suits every mass. They are as they would be if the holder were the contact's second body.
type warm struct {
	// Other is zero for the level, and Piece then tells its pieces apart.
	Other           ecs.Entity
	Piece           uint16
	solver.Impulses `net:"step=1/1024"`
}

func (w *warm) load() float64 { return w.First + w.Second }

// visitors has the moving bodies and walkers that touch a sensor. They list the sensor too, so a
// client needs none of it, and is not wrong about those that it does not predict.
type visitors struct {
	Touches [visitorSlots]ecs.Entity `net:"-"`
}

// strains has the impulses of a body's Joints, kept as a warm's are.
type strains struct {
	Of [MaxJoints][solver.JointImpulses]float64 `net:"step=1/1024,owner,snap"`
}

func (s *state) settle(at *foretick.Transform) {
	s.Still, s.Pos, s.Yaw = true, at.Pos, at.Yaw
}

func (s *state) stir() {
	s.Still, s.Pos, s.Yaw = false, geom.Vec3{}, 0
	s.Setting = 0
}

func (s *state) wake() {
	s.stir()
	s.Idle = 0
}
