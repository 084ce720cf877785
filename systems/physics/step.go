package physics

import (
	"cmp"
	"math"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/systems/internal/spatial"
	"github.com/foretick/foretick/systems/motion"
	"github.com/foretick/foretick/systems/physics/internal/collide"
	"github.com/foretick/foretick/systems/physics/internal/solver"
)

// A step is the work of one tick. Nothing in it outlasts the tick but its memory.
//
// Invariant: what a body does depends only on what comes within the margin of it, or is joined to
// it, and so on from those. A client that has only part of the world relies on that. Whatever is
// further off may change how much is looked at, but no result, unless a blow outruns its jolt.
type step struct {
	scene
	world    *ecs.World
	gravity  geom.Vec2
	dt       float64
	subSteps int
	// subStep counts those that the batch has taken.
	subStep int32

	// actors, the scene's shapes and the solver's bodies share their indexes. The level follows them.
	actors      []actor
	solver      solver.Solver
	pairs       []pair
	constraints []constraint
	held        []Joints
	pieces      geom.Pieces
	walls       []wall
	ground      struct {
		copied
		member member
		placed placed
	}

	jolted     []int32
	strayed    []float64
	islands    islands
	batches    batches
	colours    colours
	caster     collide.Caster
	guard      guard
	newTouches []int32
	// freed is set once a touch has left a list that was full.
	freed     bool
	newWalls  []ecs.Entity
	newcomers []*actor
	changes   contactChanges
}

// An actor is what the step knows of a shape, beside the solver's body.
type actor struct {
	*placed
	// start is its bounds when the tick began. The scene's have room for all that it may do.
	start spatial.Rect
	// posedAt is the sub-step that its hull is placed for.
	posedAt int32
	// Its pairs are those that it found, and its constraints those that it holds.
	firstPair, endPair             int32
	firstConstraint, endConstraint int32
	// jolt is how far its own speed, or a blow, might move it in this tick.
	jolt float64
	// stepTop is the height from which a walker meets solids. It steps onto what is lower.
	stepTop float64
	// guarded is how far it had moved when it was last known to be on the right side of every wall.
	guarded geom.Vec2

	touches, visitors, none touchList
	onLevel                 bool
	// levelUnknown is set if this world lacks some of the level around it.
	levelUnknown bool
	// jointDigest digests the joints that it holds, and those that are made to it.
	jointDigest digest
	joints      *Joints

	// setting is worked out for a body that sleeps, or may fall asleep on this tick.
	setting uint32
	// asleep is set if it was, and nothing about it has changed. It may still be solved, in case
	// something that is near should touch it.
	asleep bool
	// moving is set for what is solved, and for a kinematic body that has a velocity.
	moving bool
	// driven is set if something other than a body drives it, so that it must not sleep.
	driven bool
	// undisturbed is set once it is known to sleep on.
	undisturbed bool
}

// subStepRate is how many sub-steps a second hold a stack of twenty to under a centimetre.
const subStepRate = 480

func (s *step) run(c *foretick.Context, config Config) {
	w := c.World()
	s.world, s.gravity, s.dt = w, config.Gravity, c.Dt()
	s.subSteps = cmp.Or(config.SubSteps, int(geom.Clamp(math.Round(subStepRate*s.dt), 1, maxSubSteps)))

	equip(c, &s.changes)
	s.reset(c)
	s.lendBodies(c, &s.changes)
	if len(s.members) == 0 && ecs.NewFilter1[state](w).Count() == 0 {
		return
	}
	s.copyObstacles(w)
	s.copyWalkers(w, config.WalkerMass)
	s.arrange(c)

	s.makeActors()
	s.findConstraints(c)
	s.findPairs()
	s.wake()
	s.solve()
	s.rest()
	s.keepImpulses()
	s.trackTouches()
	// These add components, which may move those that the actors point at.
	s.steerWalkers()
	s.keepLargeWallsInView()
}

// makeActors makes an actor and a solver's body for each shape, and for the level.
func (s *step) makeActors() {
	metre := s.metre
	s.solver.Reset(solver.Tuning{
		Step: s.dt / float64(s.subSteps), MaxPush: mul(3, metre), MaxMend: mul(20, metre),
		HardImpact: metre, MaxSpeed: mul(maxSpeed, metre), MaxSpin: maxSpin,
	})
	s.actors, s.subStep = s.actors[:0], 0
	sensed := ecs.NewMap[visitors](s.world)
	for i := range s.shapes {
		a := actor{placed: &s.shapes[i], start: s.bounds[i]}
		a.stepTop = a.bottom
		if a.role == walker {
			s.readWalker(&a)
		} else if a.simulated {
			a.touches.slots = a.state.Touches[:]
		}
		if a.simulated && (a.def.Sensor || a.state.Sensor) {
			a.visitors.slots = sensed.Get(a.entity).Touches[:]
		}
		s.actors = append(s.actors, a)
		s.solver.Bodies = append(s.solver.Bodies, s.bodyOf(&a))
	}
	s.actors = append(s.actors, actor{placed: s.levelShape()})
	s.solver.Bodies = append(s.solver.Bodies, solver.Body{})
}

func (s *step) readWalker(a *actor) {
	if kept := ecs.Get[state](s.world, a.entity); kept != nil {
		a.state = kept
	}
	a.touches.slots = a.state.Touches[:]
	params, _ := ecs.Read[motion.Walker](s.world, a.entity)
	a.stepTop += mul(params.StepHeight, s.metre)
}

func (s *step) bodyOf(a *actor) solver.Body {
	if a.role == fixed {
		return solver.Body{}
	}
	b := solver.Body{Vel: a.vel.Linear, Spin: a.vel.Spin}
	s.solver.Limit(&b)
	if a.role == kinematic {
		return b
	}
	b.InvMass, b.InvInertia = 1/a.def.Mass, a.def.invInertia(a.form)
	if speed := b.Vel.Len(); speed > 0 {
		b.Vel = b.Vel.Scale(s.damp(speed, a.def.Damping, mul(speedStep, s.metre)) / speed)
	}
	b.Spin = math.Copysign(s.damp(math.Abs(b.Spin), a.def.SpinDamping, speedStep), b.Spin)
	return b
}

// damp takes at least one step off a speed, since rounding would undo any less.
func (s *step) damp(speed, damping, step float64) float64 {
	if damping == 0 {
		return speed
	}
	return max(0, min(speed/(1+mul(damping, s.dt)), speed-step))
}

// levelShape stands for the whole of the world's collider in a pair.
func (s *step) levelShape() *placed {
	s.ground.member = member{noMaterial: true, def: &s.ground.def, at: &s.ground.at, vel: &s.ground.vel, state: &s.ground.state}
	s.ground.def.Kind = Static
	s.ground.placed = placed{member: &s.ground.member}
	return &s.ground.placed
}

func (s *step) levelIndex() int32 { return int32(len(s.shapes)) }

// solve takes the bodies through all of the tick's sub-steps, a batch at a time. Any two that are paired or
// joined share a batch, unless the first is fixed and so passes nothing on.
func (s *step) solve() {
	s.islands.reset(len(s.actors))
	s.eachLink(func(*pair) bool { return true }, func(a, b int32) {
		if s.actors[a].role != fixed {
			s.islands.join(a, b)
		}
	})
	s.batches.divide(&s.islands, int32(len(s.shapes)))
	s.strayed = append(s.strayed[:0], make([]float64, len(s.actors))...)
	s.colours.reset(len(s.actors))
	for batch := range s.batches.all {
		s.solveBatch(batch)
	}
	s.closeContacts()
}

func (s *step) solveBatch(batch []int32) {
	s.solver.NextBatch()
	s.subStep = 0
	for _, i := range batch {
		a := &s.actors[i]
		s.addJoints(a)
		if !a.moving {
			continue
		}
		m := solver.Mover{Body: i}
		if a.role == dynamic {
			m.Gain = s.gravity.Scale(mul(1-a.def.Buoyancy, s.solver.Step))
		}
		s.solver.Movers = append(s.solver.Movers, m)
	}
	s.openContacts(batch)
	for {
		s.solver.SubStep()
		s.subStep++
		last := int(s.subStep) == s.subSteps
		s.keepOutOfWalls(last)
		if last {
			break
		}
		s.refreshContacts(batch)
	}
}

// hull returns an actor's, placed where the sub-steps so far have moved it.
func (s *step) hull(i int32) *collide.Hull {
	a := &s.actors[i]
	if !a.moving || a.posedAt == s.subStep {
		return &a.hull
	}
	a.posedAt = s.subStep
	turn, centre := rotationBy(a.at.Yaw+s.solver.Bodies[i].Turned), s.centre(i)
	for k, p := range a.def.Shape.Corners() {
		a.hull.Points[k] = centre.Add(turn.apply(p.Sub(a.centroid)))
	}
	collide.AppendNormals(a.hull.Normals[:0], a.hull.Points)
	return &a.hull
}

func (s *step) centre(i int32) geom.Vec2 { return s.actors[i].centre.Add(s.solver.Bodies[i].Moved) }

// commit writes where a body has come to, and how it moves.
func (s *step) commit(i int32) {
	a, b := &s.actors[i], &s.solver.Bodies[i]
	if b.Turned != 0 {
		a.at.Yaw = snap(geom.WrapAngle(a.at.Yaw+b.Turned), angleStep)
	}
	origin := s.centre(i)
	if a.centroid != (geom.Vec2{}) {
		origin = origin.Sub(a.centroid.Rotate(a.at.Yaw))
	}
	a.at.Pos = snapVec(origin, mul(positionStep, s.metre)).WithZ(a.at.Pos.Z)
	s.solver.Limit(b)
	*a.vel = Velocity{snapVec(b.Vel, mul(speedStep, s.metre)), snap(b.Spin, speedStep)}
}
