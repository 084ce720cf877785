package abilities

import (
	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/systems/motion"
)

// leapSkin is how far short of a wall, in metres, a leap stops.
const leapSkin = 1.0 / 16

// leap moves the caster on the level, over whatever is no higher than its step.
func leap(c *foretick.Context, a *Ability, cast Cast) {
	w, scale := c.World(), c.Game().Scale()
	solids := motion.Solids(c)
	at := ecs.Get[foretick.Transform](w, cast.Caster)
	if at == nil {
		return
	}
	way := geom.Direction(cast.Aim.Yaw, 0).Scale(a.Range)
	if a.Target == Point {
		way = cast.Aim.Point.Sub(at.Pos).XY().ClampLen(a.Range).WithZ(0)
	}
	body, step := leaper(c, cast.Caster, at.Pos)
	if wall, blocked := solids.Sweep(body, way); blocked {
		way = way.ClampLen(max(0, float64(way.Len()*wall.Fraction)-float64(leapSkin*scale)))
	}
	body.Base = body.Base.Add(way)
	// A walker lands on a step that is there. Anything else keeps to its own plane.
	if ground, found := solids.Sweep(body, geom.Vec3{Z: -step}); found && ecs.Has[motion.Walker](w, cast.Caster) {
		way.Z = float64(step * (1 - ground.Fraction))
	}
	at.Teleport(at.Pos.Add(way))
}

// leaper is the part of a caster's body that is above a step, and the height of that step. It is
// a walker's own, or else a person's with the width of its hitbox.
func leaper(c *foretick.Context, e ecs.Entity, feet geom.Vec3) (body geom.Cylinder, step float64) {
	w, scale := c.World(), c.Game().Scale()
	walker, walks := ecs.Read[motion.Walker](w, e)
	if !walks {
		walker.Params = motion.DefaultParams()
	}
	if state, _ := ecs.Read[components.Body](w, e); state.Crouched {
		walker.Height = walker.CrouchHeight
	}
	step = float64(walker.StepHeight * scale)
	body = geom.Cylinder{Base: feet.Add(geom.Vec3{Z: step}), Radius: walker.Radius * scale, Height: float64(walker.Height*scale) - step}
	if circle, ok := ecs.Read[components.CircleHitbox](w, e); ok && !walks {
		body.Radius = circle.Radius
	} else if box, ok := ecs.Read[components.Hitbox](w, e); ok && !walks {
		body.Radius = box.Radius
	}
	return body, step
}
