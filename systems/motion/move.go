// Package motion moves a character: one pure function, shared by offline play,
// the server and prediction, so that the three cannot disagree.
package motion

import "github.com/foretick/foretick/geom"

// terminalSpeed bounds a fall, in m/s, so that velocity fits a range on the wire.
const terminalSpeed = 50

// Params describes a character, whose body is an upright cylinder. They are in metres
// whatever the game's scale, so the same ones serve any game.
type Params struct {
	Radius       float64 // m
	Height       float64 // m, standing
	CrouchHeight float64 // m
	WalkSpeed    float64 // m/s
	SprintSpeed  float64 // m/s
	CrouchSpeed  float64 // m/s
	Accel        float64 // m/s², toward the wished velocity on the ground
	AirAccel     float64 // m/s², the same in the air
	Friction     float64 // m/s², braking on the ground with no wish
	JumpSpeed    float64 // m/s, upward at take-off
	Gravity      float64 // m/s², downward
	StepHeight   float64 // m, the most that is climbed or descended without leaving the ground
}

// DefaultParams returns a brisk person whose jump peaks at 1.3 m.
func DefaultParams() Params {
	return Params{
		Radius: 0.4, Height: 1.8, CrouchHeight: 0.95,
		WalkSpeed: 5, SprintSpeed: 8, CrouchSpeed: 2.5,
		Accel: 60, AirAccel: 15, Friction: 45,
		JumpSpeed: 7.25, Gravity: 20, StepHeight: 0.375,
	}
}

// scaled returns p in units of which scale make a metre.
func (p Params) scaled(scale float64) Params {
	if scale == 1 {
		return p
	}
	for _, length := range [...]*float64{
		&p.Radius, &p.Height, &p.CrouchHeight, &p.WalkSpeed, &p.SprintSpeed, &p.CrouchSpeed,
		&p.Accel, &p.AirAccel, &p.Friction, &p.JumpSpeed, &p.Gravity, &p.StepHeight,
	} {
		*length = float64(*length * scale)
	}
	return p
}

// State is all that a character carries from one tick to the next.
type State struct {
	Pos, Vel           geom.Vec3 // Pos is the feet
	Grounded, Crouched bool
}

// A Wish is what the player wants for one tick.
type Wish struct {
	Move                 geom.Vec2 // in world space, clamped to length 1
	Jump, Sprint, Crouch bool
}

// Move returns s after dt seconds of w. A nil world is flat ground at Z 0. With a world
// from Solids, s is in the game's units, and with any other in metres.
//
// The character moves only to points of a grid that it has swept to, so rounding Pos to
// that step afterwards cannot push it into anything. In a world from Solids the step is a
// Transform's, and in any other 1/1024 m. Vel may be rounded to 1/256 m/s or finer. A
// character at rest keeps the very same bits.
func Move(p Params, s State, w Wish, world geom.Collider, dt float64) State {
	if !(dt > 0) {
		return s
	}
	if world == nil {
		world = geom.Floor{}
	}
	p = p.scaled(scaleOf(world))
	b := newBody(world, p.Radius, p.CrouchHeight)
	s.Crouched = w.Crouch || s.Crouched && !b.hasHeadroom(s.Pos, p.Height-p.CrouchHeight)
	if !s.Crouched {
		b.height = p.Height
	}

	s.Pos = b.giveWay(s.Pos, p.reach(s))
	vel := steer(p, s, w, dt)
	if s.Grounded && w.Jump {
		s.Vel.Z = p.JumpSpeed
	}
	reach := p.reach(s)
	s.Pos, vel = b.travel(s.Pos, vel, dt, reach)
	s.Vel = vel.WithZ(s.Vel.Z)

	if s.walking() {
		if z, ok := b.drop(s.Pos, reach+b.metres(grid)); ok {
			s.Pos.Z, s.Vel.Z = z, 0
			return s
		}
	}
	return b.fly(s, p.Gravity, dt)
}

func (s State) walking() bool { return s.Grounded && s.Vel.Z <= 0 }

// reach is the highest step that the character can take now.
func (p Params) reach(s State) float64 {
	if s.walking() {
		return p.StepHeight
	}
	return 0
}

// steer returns the horizontal velocity after one tick of the wish.
func steer(p Params, s State, w Wish, dt float64) geom.Vec2 {
	speed := p.WalkSpeed
	if s.Crouched {
		speed = p.CrouchSpeed
	} else if w.Sprint {
		speed = p.SprintSpeed
	}
	vel, move := s.Vel.XY(), w.Move.ClampLen(1)
	wishing := move.LenSq() > 0 // false for NaN, too
	var want geom.Vec2
	var rate float64
	switch {
	case wishing && s.Grounded:
		want, rate = move.Scale(speed), p.Accel
	case wishing:
		want, rate = move.Scale(speed), p.AirAccel
	case s.Grounded:
		rate = p.Friction
	default:
		return vel
	}
	return vel.Add(want.Sub(vel).ClampLen(float64(rate * dt)))
}
