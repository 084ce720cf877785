package physics

import (
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/systems/internal/spatial"
	"github.com/foretick/foretick/systems/physics/internal/collide"
)

// A pair is two things that may come near each other in this tick. The actor b found it.
type pair struct {
	a, b int32
	// wall is the piece, if a is the level. contact is the solver's, or negative.
	wall, contact int32
	// live is set if the pair is looked at on this tick, and sensor if it stops nothing.
	live, sensor bool
	// near is set while it needs a contact, and covered if another's makes that needless.
	near, covered bool
	// joined is set if that other contact includes it. Its pair is at the offset leader from this one.
	joined bool
	leader int32
	// touched is set if they touched at any time in the tick. close is set if they end it within the margin.
	touched, close bool

	// slack is how far they can move against each other before they must be measured again.
	slack float64
	// These are how far they had moved when they last were.
	moved            geom.Vec2
	turnedA, turnedB float64
	extentA, extentB float64

	manifold collide.Manifold
	// lead is how much further b has to go to be where the manifold has it.
	lead geom.Vec2
	// speed is the fastest that they were seen to close.
	speed float64
}

// A wall is a piece of the level.
type wall struct {
	hull   collide.Hull
	bounds spatial.Rect
}

// findPairs lists the pairs, grouped by the actor that found them.
func (s *step) findPairs() {
	s.pairs, s.walls = s.pairs[:0], s.walls[:0]
	s.pieces.Reset()
	s.widenBounds()
	for i := range int32(len(s.shapes)) {
		b := &s.actors[i]
		b.firstPair = int32(len(s.pairs))
		if b.role != fixed {
			s.findPairsOf(i)
		}
		b.endPair = int32(len(s.pairs))
	}
}

func (s *step) findPairsOf(i int32) {
	b := &s.actors[i]
	pushes := false
	for _, k := range s.near(s.bounds[i]) {
		a := &s.actors[k]
		found := a.role < b.role || a.role == b.role && k > i
		if found && s.interact(a, b) {
			s.addPair(k, i, -1, &a.start)
			pushes = pushes || a.def.Kind == Dynamic && !a.def.Sensor
		}
	}
	// Package motion stops a walker at walls. The step does so only for one that a body may push into them.
	if b.role == walker && !pushes {
		s.keepOnlySensorPairs(b.firstPair)
		return
	}
	if b.role == kinematic && !b.def.Sensor {
		return
	}
	solid := b.solidPresence()
	s.pieces.Unknown = false
	pieces := s.outline(&solid, s.bounds[i], &s.pieces)
	b.levelUnknown = s.pieces.Unknown
	for _, piece := range pieces {
		w := wall{hull: s.hullAround(piece.Points, piece.Radius)}
		w.bounds = w.hull.Bounds()
		if w.bounds.Overlaps(s.bounds[i]) {
			s.walls = append(s.walls, w)
			s.addPair(s.levelIndex(), i, int32(len(s.walls)-1), &w.bounds)
		}
	}
}

// interact reports whether two actors can touch. The role of b is not the lesser.
func (s *step) interact(a, b *actor) bool {
	if a.def.Sensor || b.def.Sensor {
		return a.def.Sensor != b.def.Sensor && a.meets(&b.presence) && !jointForbidsContact(a, b)
	}
	solid := b.solidPresence()
	return b.role != kinematic && a.role != walker && a.meets(&solid) && !jointForbidsContact(a, b)
}

func (a *actor) solidPresence() presence {
	p := a.presence
	p.bottom = a.stepTop
	return p
}

func (s *step) addPair(a, b, wall int32, bounds *spatial.Rect) {
	first, second := &s.actors[a], &s.actors[b]
	s.pairs = append(s.pairs, pair{
		a: a, b: b, wall: wall, contact: -1, sensor: first.def.Sensor || second.def.Sensor,
		slack: bounds.Gap(second.start) - s.margin, extentA: first.extent, extentB: second.extent,
	})
}

func (s *step) keepOnlySensorPairs(first int32) {
	kept := s.pairs[:first]
	for _, p := range s.pairs[first:] {
		if p.sensor {
			kept = append(kept, p)
		}
	}
	s.pairs = kept
}

func (s *step) pairsOf(a *actor) []pair { return s.pairs[a.firstPair:a.endPair] }

// hullA is the hull of a pair's first side, as it is now.
func (s *step) hullA(p *pair) *collide.Hull {
	if p.wall >= 0 {
		return &s.walls[p.wall].hull
	}
	return s.hull(p.a)
}

// againstWall reports whether the pair's first side is solid, and nothing in this tick can move it.
func (s *step) againstWall(p *pair) bool { return !p.sensor && s.actors[p.a].isWall() }

func (a *actor) isWall() bool { return a.role < dynamic && !a.moving && !a.def.Sensor }
