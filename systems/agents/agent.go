package agents

import (
	"fmt"
	"math"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/geom"
)

const (
	// maxCoordinate bounds a goal, in the game's units.
	maxCoordinate = 1e9
	// maxCorners is how much of a path an agent holds. It searches again for the rest.
	maxCorners = 12
	// sameGoal is how far a goal may move and still be the same one, as a share of the agent's radius.
	sameGoal = 1.0 / 16
	// pathStep is the step, in metres, that goals and corners are kept to.
	pathStep = 1.0 / 1024
)

// A Status says how an agent stands with its order.
type Status uint8

// The statuses.
const (
	Idle      Status = iota // it has no order
	Searching               // it is waiting for a path
	Moving                  // it is following one
	Arrived                 // it is at its goal, or as near as the crowd there allows
	NoWay                   // it cannot reach its goal, and stands at the nearest place that it can
)

// String gives the status in a word or two.
func (s Status) String() string {
	return [...]string{"idle", "searching", "moving", "arrived", "no way", "unknown"}[min(s, NoWay+1)]
}

// An Agent is the component of an entity that MoveSystem walks to its goal. It needs a Transform
// beside it. Simulate or Rules may change its fields and give it orders at any time. A server
// sends it to its owner alone, so on other clients it is zero.
type Agent struct {
	// Speed is in the game's units a second, before any components.Restraint. With zero the
	// agent stands its ground, and others go round it.
	Speed float64 `net:"owner,snap,step=1/1024,min=0,length"`
	// Radius is that of its body, in the game's units. It must be positive.
	Radius float64 `net:"owner,snap,step=1/1024,min=0,max=64,length"`
	// TurnRate is how fast it turns to face its way, in radians a second. Zero means two turns a second.
	TurnRate float64 `net:"owner,snap,step=1/64,min=0"`

	status Status `net:"owner,snap,enum=5"`
	order  order  `net:"owner,snap"`
	route  route  `net:"owner,snap"`
	query  query  `net:"owner,snap"`
	warned bool   `net:"owner,snap"` // of its Radius
}

// An order is what the game last asked for.
type order struct {
	goal   geom.Vec2 `net:"step=1/1024,length"`
	within float64   `net:"step=1/1024,length"`
	// given is set from a call to GoTo or Approach until MoveSystem next runs.
	given bool
}

// A route is the way to a goal.
type route struct {
	// planned is set once it has been found or asked for, and goal is what for.
	planned bool
	goal    geom.Vec2 `net:"step=1/1024,length"`
	// since is when it was asked for, and then when it was found. That sets its place in the queue, and the ticks of its reviews.
	since foretick.Tick `net:"clock=motion"`
	// corners run backwards, so that passing one changes only left.
	corners [maxCorners]geom.Vec2 `net:"step=1/1024,length"`
	left    uint8                 `net:"max=12"`
	ending  ending                `net:"enum=3"`
	// mark is the least distance to the next corner at any review, or zero. At rest it is the
	// distance from the goal at which the agent stopped.
	mark float64 `net:"step=1/1024,length"`
	// jam goes up with each review that finds the agent held up, and down with each other.
	jam uint8 `net:"max=16"`
	// shapedBy is the obstacles that it goes round, or was stopped by.
	shapedBy landmarks
	// patience is how many ticks must pass before a change in those is worth another search. Without
	// it, one obstacle that kept moving would have agents that cannot arrive flood the map for ever.
	patience uint16
}

// landmarks bound the obstacles that a search met, with a digest of all that stood there then.
type landmarks struct {
	area   area
	digest uint32
}

// An ending says where a route's last corner is.
type ending uint8

const (
	atGoal   ending = iota
	shortOf         // at the nearest place to a goal that cannot be reached
	onTheWay        // where another search must take over
)

// A query is a search that has yet to finish. Its result follows from these and the world alone.
type query struct {
	pending bool
	from    geom.Vec2 `net:"step=1/1024,length"`
	// work is how many nodes it has been allowed so far.
	work int32
	met  landmarks
}

// GoTo sends the agent to a place. It is cheap to call on every tick with the same goal, or one
// that moves slowly. It returns an error, and changes nothing, if the goal is not finite or the
// agent has no Radius.
func (a *Agent) GoTo(goal geom.Vec2) error { return a.Approach(goal, 0) }

// Approach is GoTo, but the agent has Arrived once it is within a distance of the goal, such as
// the range of its attack.
func (a *Agent) Approach(goal geom.Vec2, within float64) error {
	switch {
	case !(math.Abs(goal.X) <= maxCoordinate && math.Abs(goal.Y) <= maxCoordinate):
		return fmt.Errorf("agents: cannot go to %v; each coordinate must be a number within %v of zero", goal, maxCoordinate)
	case !(within >= 0 && within <= maxCoordinate):
		return fmt.Errorf("agents: cannot approach to within %v; the distance must be from 0 to %v", within, maxCoordinate)
	case !(a.Radius > 0):
		return fmt.Errorf("agents: cannot send an agent whose Radius is %v; give it a positive one", a.Radius)
	}
	a.order.given = true
	a.order.within = within
	// An approach follows every move of its goal, so that Arrived always means in range.
	moved := goal.Dist(a.order.goal) > sameGoal*a.Radius
	if moved || within > 0 || a.status == Idle {
		a.order.goal = goal
	}
	if a.status == Idle || moved && a.resting() {
		a.status = Searching
	}
	return nil
}

// Stop drops the agent's order. It stands where it is, though others may still nudge it.
func (a *Agent) Stop() {
	a.status = Idle
	a.order = order{}
	a.forgetRoute()
}

// Status says how the agent stands with its order.
func (a *Agent) Status() Status { return a.status }

// Goal returns where the agent was last sent, and false if it is Idle.
func (a *Agent) Goal() (geom.Vec2, bool) { return a.order.goal, a.status != Idle }

// Path appends to list the corners that lie ahead of the agent, the next one first.
func (a *Agent) Path(list []geom.Vec2) []geom.Vec2 {
	for i := int(a.route.left) - 1; i >= 0; i-- {
		list = append(list, a.route.corners[i])
	}
	return list
}

func (a *Agent) resting() bool { return a.status == Arrived || a.status == NoWay }

// forgetRoute leaves the corners as they are, which saves sending them again.
func (a *Agent) forgetRoute() {
	a.route = route{corners: a.route.corners}
	a.query = query{}
}

func (r *route) next() geom.Vec2 { return r.corners[r.left-1] }
