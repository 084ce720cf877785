package agents

import (
	"cmp"
	"math"

	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/systems/internal/spatial"
)

const (
	defaultTurnRate = 4 * math.Pi
	// cutRadii is how near to a corner an agent starts looking for the next, so that a crowd need not all touch it.
	cutRadii = 4
	// maxSlides is how many walls one move may meet before the agent stays put.
	maxSlides = 3
)

// follow sets the move that a unit would make alone.
func (w *workspace) follow(u *unit) {
	a, r := u.agent, &u.agent.route
	u.settled = a.resting() && r.left == 0
	u.walledOut = a.status == NoWay
	u.goal = a.order.goal
	if r.left == 0 || u.stride == 0 {
		return
	}
	if r.left > 1 && w.passesCorner(u) {
		r.left--
		r.mark = 0
	}
	u.wish = r.next().Sub(u.pos).ClampLen(u.stride)
}

func (w *workspace) passesCorner(u *unit) bool {
	r := &u.agent.route
	distance := u.pos.Dist(r.next())
	switch {
	case distance <= skin*w.ground.scale:
		return true
	case distance > cutRadii*u.radius && !u.stalled:
		return false
	}
	return w.ground.clear(u.pos, r.corners[r.left-2], u.radius)
}

// walk moves a unit, and says how it then stands.
func (w *workspace) walk(u *unit) {
	pos, crowded := u.pos, roomy
	if u.stride > 0 {
		var step geom.Vec2
		step, crowded = w.avoid(u)
		pos = w.ground.slide(w.ground.escape(pos, u.radius), step, u.radius)
		u.at.Pos.X, u.at.Pos.Y = pos.X, pos.Y
		w.face(u)
	}
	a, r := u.agent, &u.agent.route
	reached := r.left == 1 && pos.Dist(r.next()) <= 2*skin*w.ground.scale
	if reached || crowded != roomy {
		w.endRoute(u, pos, crowded)
	}
	if a.status != Idle {
		a.status = u.status()
	}
}

func (w *workspace) endRoute(u *unit, pos geom.Vec2, crowded crowding) {
	r := &u.agent.route
	r.left = 0
	r.jam = 0
	r.mark = pos.Dist(r.goal)
	switch {
	case r.ending != onTheWay:
	case crowded == goalTaken:
		r.ending = atGoal
	default:
		r.planned = false
	}
}

func (u *unit) status() Status {
	a, r := u.agent, &u.agent.route
	switch {
	case u.inRange():
		return Arrived
	case r.left > 0:
		return Moving
	case a.query.pending:
		return Searching
	case !r.planned && a.status == Arrived:
		return Arrived // from an Approach that has not been repeated
	case !r.planned:
		return Searching
	case r.ending == shortOf:
		return NoWay
	case r.goal != a.order.goal:
		return Searching
	}
	return Arrived
}

func (w *workspace) face(u *unit) {
	if u.wish.Len() <= skin*w.ground.scale {
		return
	}
	most := float64(cmp.Or(u.agent.TurnRate, defaultTurnRate) * w.dt)
	turn := geom.Clamp(geom.AngleDiff(u.at.Yaw, u.wish.Angle()), -most, most)
	u.at.Yaw = geom.WrapAngle(u.at.Yaw + turn)
}

// slide returns where a body ends if it moves by step, or as near to that as it can. It aims again
// from the start until one whole sweep is clear, so it never ends inside anything.
func (g *ground) slide(from, step geom.Vec2, radius float64) geom.Vec2 {
	if step == (geom.Vec2{}) {
		return from
	}
	for range maxSlides {
		to := g.round(from.Add(step), positionStep)
		hit, blocked := g.sweep(from, to.Sub(from), radius)
		if !blocked {
			return to
		}
		excess := float64(step.Dot(hit.normal) * (1 - hit.fraction))
		step = step.Add(hit.normal.Scale(float64(skin*g.scale) - excess))
	}
	return from
}

// escape pushes a body out of the obstacle that has come down deepest on it.
func (g *ground) escape(pos geom.Vec2, radius float64) geom.Vec2 {
	var deepest contact // its fraction is the overlap, negated
	for _, i := range g.obstacles.Near(spatial.Around(pos, pos, radius)) {
		gap, out := g.obstacles.All[i].Gap(pos)
		if c := (contact{gap - radius, out}); c.fraction < 0 && c.before(deepest) {
			deepest = c
		}
	}
	if deepest.fraction == 0 {
		return pos
	}
	return g.slide(pos, deepest.normal.Scale(float64(skin*g.scale)-deepest.fraction), radius)
}
