package agents

// When an agent needs a new route.

import "github.com/foretick/foretick"

// How far a goal may drift from the one that a route was planned for, as shares of the distance to it.
const (
	driftToAim    = 1.0 / 32 // before a straight walk turns towards it
	driftToSearch = 1.0 / 8  // before a route with corners is searched again
	driftToHalt   = 1.0 / 2  // before the old route is not worth walking meanwhile
)

const (
	// stalledShare is the part of its speed below which an agent counts as held up.
	stalledShare = 0.25
	// jamRelief is how many reviews of being held up one good one makes up for.
	jamRelief = 3
	// strayRadii is how far an agent must be pushed to have lost its place.
	strayRadii = 3
)

func (w *workspace) plan(u *unit) {
	a := u.agent
	if a.status == Idle {
		return
	}
	a.order.goal = w.ground.round(a.order.goal, pathStep)
	given := a.order.given
	a.order.given = false
	if u.inRange() {
		a.forgetRoute()
		return
	}
	if a.resting() && given && u.strayed() {
		a.forgetRoute()
	}
	if a.status == Arrived && !given {
		return
	}
	w.retarget(u)
	age := w.now - a.route.since
	if age > 0 && age%w.reviewTicks == 0 && !a.query.pending {
		w.review(u)
	}
}

// inRange reports whether the unit is as near as an Approach asked.
func (u *unit) inRange() bool {
	o := &u.agent.order
	return o.within > 0 && u.pos.Dist(o.goal) <= o.within
}

func (u *unit) strayed() bool {
	a := u.agent
	if a.status == Arrived && a.order.within > 0 {
		return true
	}
	return u.pos.Dist(a.route.goal) > a.route.mark+float64(strayRadii*u.radius)
}

// retarget follows a goal that is new or has moved.
func (w *workspace) retarget(u *unit) {
	a, r := u.agent, &u.agent.route
	drift, distance := a.order.goal.Dist(r.goal), u.pos.Dist(a.order.goal)
	onLastLeg := r.left <= 1 && r.ending == atGoal
	switch {
	case !r.planned, drift > max(driftToHalt*distance, w.ground.Spacing):
		r.left = 0
		w.replan(u)
	case a.query.pending, drift == 0:
	case drift > max(driftToSearch*distance, w.ground.Spacing), onLastLeg && r.left == 0:
		w.replan(u)
	case onLastLeg && drift > driftToAim*distance:
		w.goStraight(u)
	}
}

// replan gives the unit a straight route, or else asks for a search. It walks its old route meanwhile.
func (w *workspace) replan(u *unit) {
	a := u.agent
	if !a.query.pending {
		a.route.since = w.now
	}
	a.route.planned = true
	a.route.goal = a.order.goal
	a.query = query{pending: true}
	w.goStraight(u)
}

// goStraight gives the unit a route of one leg, if nothing is in the way.
func (w *workspace) goStraight(u *unit) {
	a := u.agent
	if !w.ground.clear(u.pos, a.order.goal, u.radius) {
		return
	}
	a.route = route{planned: true, goal: a.order.goal, since: a.route.since, corners: a.route.corners, left: 1, jam: a.route.jam}
	a.route.corners[0] = a.order.goal
	a.query = query{}
}

// review notices that the way has been barred, or that what the route went round has moved or gone.
func (w *workspace) review(u *unit) {
	r := &u.agent.route
	if r.left > 0 {
		w.judgeProgress(u)
	}
	due := w.now-r.since >= foretick.Tick(r.patience)
	switch {
	case r.left == 0 && r.ending == atGoal:
	case r.left > 0 && w.legBarred(u):
		// A neighbour may be steering it off its way again and again, with some progress in between.
		r.jam = min(r.jam+politeJam, worstJam)
		r.left = 0
		w.replan(u)
	case w.barredAhead(u), due && w.ground.changed(r.shapedBy):
		w.replan(u)
	}
}

// judgeProgress goes by the nearest that the unit has been, so to shuffle to and fro is no progress.
func (w *workspace) judgeProgress(u *unit) {
	r := &u.agent.route
	distance := u.pos.Dist(r.next())
	thrownBack := distance > r.mark+float64(strayRadii*u.radius)
	if r.mark == 0 || u.stride == 0 || thrownBack {
		r.mark = distance
		return
	}
	u.stalled = r.mark-distance < stalledShare*u.stride*float64(w.reviewTicks)
	r.mark = min(r.mark, distance)
	if u.stalled {
		r.jam = min(r.jam+1, worstJam)
	} else {
		r.jam -= min(r.jam, jamRelief)
	}
}

// legBarred overlooks a wall that the unit only brushes, as long as it is sliding past.
func (w *workspace) legBarred(u *unit) bool {
	radius := u.radius
	if !u.stalled {
		radius /= 2
	}
	return !w.ground.clear(u.pos, u.agent.route.next(), radius)
}

func (w *workspace) barredAhead(u *unit) bool {
	g, r := &w.ground, &u.agent.route
	if g.cells == nil && len(g.obstacles.All) == 0 {
		return false
	}
	radius := max(u.radius-float64(skin*g.scale), 0) // a corner is rounded after it is found
	for i := int(r.left) - 1; i > 0; i-- {
		if !g.clear(r.corners[i], r.corners[i-1], radius) {
			return true
		}
	}
	return false
}
