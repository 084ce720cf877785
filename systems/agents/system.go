package agents

import (
	"fmt"
	"math"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/systems/clocks"
	"github.com/foretick/foretick/systems/internal/spatial"
)

// reviewEvery is how often an agent checks that its route still holds.
const reviewEvery = 125 * time.Millisecond

// A workspace is the memory of MoveSystem. Nothing in it changes a result: it is filled again on
// each tick, or keyed by what it was worked out from. So it outlives a rewind, as scratch would not.
type workspace struct {
	ground   ground
	searches searches
	units    []unit
	queue    []*unit
	groups   map[predictor]int // how many units each has
	crowd    spatial.Index
	found    []int32

	now, reviewTicks foretick.Tick
	dt               float64
}

func workspaceOf(c *foretick.Context) *workspace {
	w, _ := foretick.Attached[workspace](c.Game())
	return w
}

// A unit is a living agent during one tick. Its neighbours read only the fields that are set
// before any of them moves, so the order of units changes nothing.
type unit struct {
	entity ecs.Entity
	agent  *Agent
	at     *foretick.Transform

	pos    geom.Vec2
	radius float64
	// stride is the furthest that it may move on this tick, and wish the move that it would make alone.
	stride    float64
	wish      geom.Vec2
	predictor predictor
	// settled is set if it rests at goal, or as near as it can get.
	// walledOut is set if that is because it has no way there.
	settled, walledOut bool
	goal               geom.Vec2
	// stalled is set on the tick of a review that finds it has made little way.
	stalled bool
}

// A predictor says which clients simulate a unit: a player's id, or one of these.
type predictor int32

const (
	nobody   predictor = 0
	everyone predictor = -1
)

func move(c *foretick.Context) {
	w := workspaceOf(c)
	w.gather(c)
	if len(w.units) == 0 {
		return
	}
	w.now = clocks.Motion.Now(c)
	w.dt = c.Dt()
	w.reviewTicks = max(c.Ticks(reviewEvery), 1)
	w.ground.observe(c)
	for i := range w.units {
		w.plan(&w.units[i])
	}
	w.search()
	for i := range w.units {
		w.follow(&w.units[i])
	}
	w.indexCrowd()
	for i := range w.units {
		w.walk(&w.units[i])
	}
}

func (w *workspace) gather(c *foretick.Context) {
	world := c.World()
	dead, frozen := ecs.NewMap[components.Dead](world), ecs.NewMap[components.Frozen](world)
	unpredicted, foreseen := ecs.NewMap[foretick.Unpredicted](world), ecs.NewMap[foretick.AlwaysPredicted](world)
	copredicted := ecs.NewMap[foretick.PredictedByViewers](world)
	w.units = w.units[:0]
	for q := ecs.NewFilter2[foretick.Transform, Agent](world).Query(); q.Next(); {
		e := q.Entity()
		at, a := q.Get()
		if dead.Has(e) {
			a.Stop()
			continue
		}
		if !(a.Radius > 0) {
			warnOfRadius(c, e, a)
			continue
		}
		u := unit{entity: e, agent: a, at: at, pos: at.Pos.XY(), radius: a.Radius}
		stride := float64(a.Speed * components.RestraintOf(c, e).Pace * c.Dt())
		if stride > 0 && !math.IsInf(stride, 0) && !frozen.Has(e) {
			u.stride = stride
		}
		switch owner := c.OwnerOf(e); {
		case owner != 0 && !unpredicted.Has(e):
			u.predictor = predictor(owner)
		case owner == 0 && foreseen.Has(e), copredicted.Has(e) && !unpredicted.Has(e):
			u.predictor = everyone
		}
		w.units = append(w.units, u)
	}
}

func warnOfRadius(c *foretick.Context, e ecs.Entity, a *Agent) {
	if !a.warned {
		a.warned = true
		c.Warn(fmt.Errorf("agents: entity %v will not move, since its Agent's Radius is %v; give it a positive one", e, a.Radius))
	}
}
