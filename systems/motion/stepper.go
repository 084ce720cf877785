package motion

import (
	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/internal/revision"
)

// A Stepper does to one walker at a time all that WalkSystem does. It is for a system that takes
// the place of that one.
type Stepper struct {
	c          *foretick.Context
	solids     *solids
	restrained bool
}

// NewStepper gathers the solids as they are now. Call it once in a Simulate system.
func NewStepper(c *foretick.Context) Stepper {
	return Stepper{c, gatherSolids(c), components.HasRestraints(c.Game())}
}

// Step moves a walker by one tick: with the obstacle that it stands on, and then by an intent, at
// the pace that components.RestraintOf allows. It leaves alone an entity that is no walker.
func (s Stepper) Step(e ecs.Entity, in components.Intent) {
	w := s.c.World()
	walker, walks := ecs.Read[Walker](w, e)
	at := ecs.Get[foretick.Transform](w, e)
	body := ecs.Get[components.Body](w, e)
	if !walks || at == nil || body == nil {
		return
	}
	if s.restrained {
		restrain(&walker.Params, &in, components.RestraintOf(s.c, e).Pace)
	}
	if s.solids.revision < revision.MovingObstacles {
		Step(walker.Params, at, body, &in, s.solids, s.c.Dt())
		return
	}
	if own := s.solids.find(e); own != nil {
		own.ignored = true // or it would push itself along
		defer func() { own.ignored = false }()
	}
	was, _ := ecs.Read[footing](w, e)
	ride := s.ride(walker.Params, at, body, was)
	if was.Landed {
		body.Vel = aboard(body.Vel, ride.XY())
	}
	airborne := !body.Grounded
	Step(walker.Params, at, body, &in, s.solids, s.c.Dt())
	if !body.Grounded {
		body.Vel = body.Vel.Add(ride) // so that a jump comes down on the platform
	}
	now := s.footing(walker.Params, at, body)
	now.Landed = airborne && now.On != 0
	if now != was {
		ecs.Set(w, e, now)
	}
}

// aboard takes out of a landing walker's velocity what it has in common with the platform, which
// carries it from now on.
func aboard(vel geom.Vec3, ride geom.Vec2) geom.Vec3 {
	if ride == (geom.Vec2{}) {
		return vel
	}
	shared := geom.Clamp(vel.XY().Dot(ride)/ride.LenSq(), 0, 1)
	return vel.Sub(ride.Scale(shared).WithZ(0))
}

func restrain(p *Params, in *components.Intent, pace float64) {
	if !(pace > 0) {
		in.Move = geom.Vec2{}
		in.Held &^= components.Jump
		return
	}
	p.WalkSpeed = float64(p.WalkSpeed * pace)
	p.SprintSpeed = float64(p.SprintSpeed * pace)
	p.CrouchSpeed = float64(p.CrouchSpeed * pace)
}

// ride carries a walker with its platform, and returns the velocity of that, but for any descent.
func (s Stepper) ride(p Params, at *foretick.Transform, body *components.Body, was footing) geom.Vec3 {
	if was.On == 0 {
		return geom.Vec3{}
	}
	b := s.cylinder(p, body)
	from := at.Pos
	at.Pos = b.carry(s.c.World(), from, was, b.metres(p.StepHeight))
	moved := at.Pos.Sub(from)
	return moved.XY().WithZ(max(moved.Z, 0)).Scale(1 / s.c.Dt()).ClampLen(b.metres(terminalSpeed))
}

func (s Stepper) footing(p Params, at *foretick.Transform, body *components.Body) footing {
	if !body.Grounded {
		return footing{}
	}
	platform := s.cylinder(p, body).platform(at.Pos)
	if platform == nil {
		return footing{}
	}
	return footingOn(s.c.World(), platform)
}

func (s Stepper) cylinder(p Params, state *components.Body) body {
	p = p.scaled(s.solids.scale)
	if state.Crouched {
		return newBody(s.solids, p.Radius, p.CrouchHeight)
	}
	return newBody(s.solids, p.Radius, p.Height)
}
