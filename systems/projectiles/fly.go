package projectiles

import (
	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/systems/clocks"
	"github.com/foretick/foretick/systems/combat"
)

// clearOfWall is how far, in metres, a projectile stops short of a wall, so that its splash starts outside.
const clearOfWall = 1.0 / 64

// fly moves each projectile. One that has ended goes on the next tick, once Rules have judged its last stretch.
func (t *table) fly(c *foretick.Context) {
	w, now := c.World(), clocks.Motion.Now(c)
	for q := ecs.NewFilter2[Projectile, foretick.Transform](w).Query(); q.Next(); {
		p, at := q.Get()
		kind := t.kinds[p.Kind]
		if kind == nil || now > p.Ends {
			w.Despawn(q.Entity())
			continue
		}
		if kind.Homing {
			steer(c, q.Entity(), p, at)
		}
		step := geom.Direction(at.Yaw, at.Pitch).Scale(kind.Speed * c.Dt())
		p.was = at.Pos
		at.Pos = at.Pos.Add(step)
		if kind.Homing || kind.Lobbed {
			continue
		}
		// An obstacle that it can hit is left for Rules to judge.
		passes := func(obstacle ecs.Entity) bool {
			return obstacle == p.Source || combat.CanBeHit(w, obstacle) && kind.Hits.Includes(c, q.Entity(), obstacle)
		}
		if wall, blocked := combat.Wall(c, p.was, at.Pos, passes); blocked {
			at.Pos = p.was.Add(step.ClampLen(max(0, float64(wall.Fraction*step.Len())-float64(clearOfWall*c.Game().Scale()))))
			p.Ends = now
		}
	}
}

// steer turns a projectile toward its target. It lets go of one that its team has lost sight of,
// since its path would give that one away.
func steer(c *foretick.Context, e ecs.Entity, p *Projectile, at *foretick.Transform) {
	w := c.World()
	target, placed := ecs.Read[foretick.Transform](w, p.target)
	if !placed || !combat.Alive(w, p.target) || !c.EntitySees(e, p.target) {
		return
	}
	level := combat.Nearest(w, p.target, target, at.Pos).Z
	to := target.Pos.XY().WithZ(level).Sub(at.Pos)
	at.Yaw, at.Pitch = to.XY().Angle(), geom.Atan2(to.Z, to.XY().Len())
}
