package agents

import (
	"math"

	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/systems/internal/spatial"
)

const (
	// lookRadii is how far beyond its body, in its own radii, an agent watches for others.
	lookRadii = 3
	// berth widens two bodies when one judges whether it will clear the other.
	berth = 1.125
	// touchRadii is the gap, in an agent's radii, within which another counts as touching it.
	touchRadii = 0.5
	// slop is the overlap, as a share of two radii, that is left alone, so that a crowd comes to rest.
	slop = 1.0 / 32
	// An agent that has been held up for over politeJam reviews starts to push, and by worstJam heeds nobody who can move.
	politeJam, worstJam = 6, 16
	// leastNudge is the least move, in its radii, that a standing agent makes. A crowd that crept would never stop being sent.
	leastNudge = 1.0 / 128
	// How much of an overlap an agent undoes in a tick: with an equal, and if it stands and the other walks.
	evenShare     = 0.4
	standingShare = 0.15
)

func (w *workspace) indexCrowd() {
	w.crowd.Reset()
	radii := 0.0
	for i := range w.units {
		u := &w.units[i]
		w.crowd.Add(spatial.Around(u.pos, u.pos, u.radius))
		radii += u.radius
	}
	w.crowd.Build(2 * (1 + lookRadii) * radii / float64(len(w.units)))
}

// heeds reports whether u gives way to o. A predicted unit heeds only those that its client
// simulates with it, since it knows where the others are too late.
func (u *unit) heeds(o *unit) bool { return u.predictor == nobody || u.predictor == o.predictor }

// A tally adds vectors in fixed point, so the sum is the same in any order.
type tally struct{ x, y int64 }

const tallyOne = 1 << 20

func (t *tally) add(v geom.Vec2) {
	t.x += int64(geom.Clamp(v.X, -tallyOne, tallyOne) * tallyOne)
	t.y += int64(geom.Clamp(v.Y, -tallyOne, tallyOne) * tallyOne)
}

func (t *tally) sum() geom.Vec2 {
	return geom.Vec2{X: float64(t.x), Y: float64(t.y)}.Scale(1.0 / tallyOne)
}

// avoid returns the move that a unit makes among its neighbours, and whether they leave it no nearer place to its goal.
func (w *workspace) avoid(u *unit) (step geom.Vec2, crowded crowding) {
	var swerve, push tally // in strides
	look := float64(lookRadii * u.radius)
	w.found = w.crowd.Query(spatial.Around(u.pos, u.pos, u.radius+look), w.found)
	for _, i := range w.found {
		o := &w.units[i]
		if o == u || !u.heeds(o) {
			continue
		}
		gap := o.pos.Dist(u.pos) - u.radius - o.radius
		if !(gap < look) {
			continue
		}
		courtesy := u.courtesyTo(o)
		swerve.add(u.swerve(o, gap/look).Scale(courtesy))
		push.add(u.push(o, -gap).Scale(courtesy))
		if u.stalled {
			crowded = max(crowded, u.crowdedBy(o, gap))
		}
	}
	pace := u.stride
	if u.wish != (geom.Vec2{}) {
		pace = u.wish.Len() // so that it does not circle a goal that it is about to reach
	}
	step = u.wish.Add(swerve.sum().ClampLen(1).Scale(pace)).ClampLen(pace)
	step = step.Add(push.sum().Scale(u.stride)).ClampLen(u.stride)
	if u.wish == (geom.Vec2{}) && step.Len() < leastNudge*u.radius {
		return geom.Vec2{}, crowded
	}
	return step, crowded
}

// courtesyTo falls from 1 to 0 while u is held up, so that in the end it shoulders its way through.
// Steering alone would leave two in a passage, or one beside a wall, stuck for good.
func (u *unit) courtesyTo(o *unit) float64 {
	r := &u.agent.route
	if o.stride == 0 || r.left == 0 || r.jam <= politeJam {
		return 1
	}
	return float64(worstJam-r.jam) / (worstJam - politeJam)
}

// swerve is how u steers to miss o, harder the nearer and more squarely they would meet. far is
// the gap between them, as a share of how far u looks.
func (u *unit) swerve(o *unit, far float64) geom.Vec2 {
	standing := u.wish == geom.Vec2{}
	if standing && o.heeds(u) {
		return geom.Vec2{} // the one that walks goes round
	}
	offset, closing := o.pos.Sub(u.pos), u.wish.Sub(o.wish)
	course := closing.Normalize()
	ahead, aside := course.Dot(offset), course.Cross(offset)
	reach := float64(berth * (u.radius + o.radius))
	if ahead <= 0 || math.Abs(aside) >= reach {
		return geom.Vec2{}
	}
	if o.wish == (geom.Vec2{}) && u.stopsShortOf(o) {
		return geom.Vec2{}
	}
	away := geom.Vec2{X: -course.Y, Y: course.X}
	if aside > 0 {
		away = away.Scale(-1)
	}
	squareness := math.Sqrt(1 - math.Abs(aside)/reach)
	urgency := float64((1 - max(far, 0)) * squareness * min(closing.Len()/u.stride, 1))
	steer := away.Scale(1.5 * urgency)
	if far <= 0 && !standing {
		// It has met the other, so it stops pressing on.
		toward := offset.Normalize()
		pressing := max(min(toward.Dot(u.wish), toward.Dot(closing)), 0)
		steer = steer.Sub(toward.Scale(0.75 * pressing / u.stride))
	}
	return steer
}

// stopsShortOf reports whether u's route ends before it would touch o.
func (u *unit) stopsShortOf(o *unit) bool {
	r := &u.agent.route
	if r.left != 1 {
		return false
	}
	return u.pos.Dist(r.next()) < u.pos.Dist(o.pos) && r.next().Dist(o.pos) >= u.radius+o.radius
}

// push is how u backs out of an overlap with o.
func (u *unit) push(o *unit, overlap float64) geom.Vec2 {
	overlap -= float64(slop * (u.radius + o.radius))
	if overlap <= 0 {
		return geom.Vec2{}
	}
	share := evenShare
	switch {
	case o.stride == 0 || !o.heeds(u):
		share = 1
	case u.wish == geom.Vec2{} && o.wish != geom.Vec2{}:
		share = standingShare
	}
	return u.awayFrom(o).Scale(share * overlap / u.stride)
}

// awayFrom parts two units on the very same spot along a line that their ids choose.
func (u *unit) awayFrom(o *unit) geom.Vec2 {
	if u.pos != o.pos {
		return u.pos.Sub(o.pos).Normalize()
	}
	const lines = 64
	line := spatial.Mix(uint64(min(u.entity, o.entity)), uint64(max(u.entity, o.entity))<<16) >> 32 % lines
	away := geom.Vec2{X: 1}.Rotate(float64(float64(line) * (2 * math.Pi / lines)))
	if u.entity < o.entity {
		return away.Scale(-1)
	}
	return away
}

// A crowding is why a unit can get no further along its route. Of two, the greater counts.
type crowding uint8

const (
	roomy     crowding = iota
	endTaken           // others stand where the route ends, which may be short of the goal
	goalTaken          // others have arrived at the goal, and fill the ground up to here
)

// crowdedBy says whether o, which u touches, stands on the end of u's route or has settled nearer to the same goal.
func (u *unit) crowdedBy(o *unit, gap float64) crowding {
	a, r := u.agent, &u.agent.route
	if r.left == 0 || gap > touchRadii*u.radius || a.order.within > 0 && r.ending != shortOf {
		return roomy
	}
	reach := u.radius + o.radius
	ahead := o.settled && o.goal.Dist(u.goal) < reach && o.pos.Dist(u.goal) < u.pos.Dist(u.goal)
	switch {
	case ahead && !o.walledOut:
		return goalTaken
	case ahead && r.ending == shortOf, r.left == 1 && o.pos.Dist(r.next()) < reach:
		return endTaken
	}
	return roomy
}
