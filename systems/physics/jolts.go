package physics

import (
	"math"

	"github.com/foretick/foretick/systems/internal/spatial"
)

// Pairs are found once in a tick, so a body's bounds must have room for a bounce or a blow that it has
// yet to get. Its jolt is how far that might move it.
const (
	// maxJolt is in metres. Beyond it, only walls are sure to stop a body before the next tick.
	maxJolt = 1
	// joltKept is the most of a jolt that is passed on, which bounds how far one spreads through a pile.
	joltKept = 0.875
)

// widenBounds has each shape's bounds cover all that it may do in the tick, and fits the tree to them.
func (s *step) widenBounds() {
	s.jolted = s.jolted[:0]
	for i := range int32(len(s.shapes)) {
		s.actors[i].jolt = s.travel(i)
		if s.actors[i].jolt > s.margin/2 {
			s.jolted = append(s.jolted, i)
		}
	}
	if len(s.jolted) > 0 {
		s.tree.Fit(s.bounds)
	}
	// The list grows as blows are passed on.
	for n := 0; n < len(s.jolted); n++ {
		s.passJolt(s.jolted[n])
	}
	for i := range int32(len(s.shapes)) {
		if s.actors[i].role != fixed {
			s.bounds[i] = s.reach(i)
		}
	}
	s.tree.Fit(s.bounds)
}

// travel is how far any part of an actor moves in the tick, if nothing stops it.
func (s *step) travel(i int32) float64 {
	a, b := &s.actors[i], &s.solver.Bodies[i]
	speed := roughLen(b.Vel) + mul(a.extent, math.Abs(b.Spin))
	if a.role == dynamic {
		speed += mul(roughLen(s.gravity), mul(math.Abs(1-a.def.Buoyancy), s.dt))
	}
	return mul(speed, s.dt)
}

// reach is all that an actor may come within the margin of.
func (s *step) reach(i int32) spatial.Rect {
	a, b := &s.actors[i], &s.solver.Bodies[i]
	turning := mul(a.extent, min(mul(math.Abs(b.Spin), s.dt), 2))
	return a.start.Sweep(b.Vel.Scale(s.dt)).Grow(s.margin + max(turning, min(a.jolt, mul(maxJolt, s.metre))))
}

// passJolt raises the jolt of each body in an actor's reach to what an elastic blow from it would give.
func (s *step) passJolt(i int32) {
	const worthPassing = 1.25 // a smaller rise is not passed on again
	striker := &s.actors[i]
	if striker.def.Sensor {
		return
	}
	for _, k := range s.near(s.reach(i)) {
		struck, give := &s.actors[k], s.solver.Bodies[k].InvMass
		if give == 0 || struck.def.Sensor || !striker.meets(&struck.presence) {
			continue
		}
		left := min(mul(striker.jolt, joltKept), striker.jolt-striker.start.Gap(struck.start))
		jolt := min(mul(left+left, give/(s.solver.Bodies[i].InvMass+give)), mul(maxJolt, s.metre))
		if jolt > max(mul(struck.jolt, worthPassing), s.margin/2) {
			s.jolted = append(s.jolted, k)
		}
		struck.jolt = max(struck.jolt, jolt)
	}
}
