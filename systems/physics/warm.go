package physics

import (
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/systems/physics/internal/solver"
)

// impulseUnit is the impulse, in a sub-step, that changes two bodies' relative speed by 1 m/s in a tick.
func (s *step) impulseUnit(a, b int32) float64 {
	return s.metre / mul(s.solver.Bodies[a].InvMass+s.solver.Bodies[b].InvMass, float64(s.subSteps))
}

// pieceOf tells a pair with the level from the others that its body has.
func (s *step) pieceOf(p *pair) uint16 {
	if p.wall < 0 {
		return 0
	}
	var d digest
	bounds := &s.walls[p.wall].bounds
	d.add(bounds.Min.X, bounds.Min.Y, bounds.Max.X, bounds.Max.Y)
	return uint16(d >> 48)
}

// recall returns what either of a pair has kept of their contact.
func (s *step) recall(p *pair) solver.Impulses {
	a, b := &s.actors[p.a], &s.actors[p.b]
	kept := b.state.recall(a.entity, s.pieceOf(p))
	if kept == (solver.Impulses{}) && p.wall < 0 {
		kept = reversed(a.state.recall(b.entity, 0))
	}
	return kept
}

// warmStart returns the impulses that a pair ended the last tick with.
func (s *step) warmStart(p *pair) solver.Impulses {
	kept, unit := s.recall(p), s.impulseUnit(p.a, p.b)
	return solver.Impulses{First: mul(kept.First, unit), Second: mul(kept.Second, unit), Friction: mul(kept.Friction, unit)}
}

func (s *state) recall(other ecs.Entity, piece uint16) solver.Impulses {
	for i := range s.Warm {
		if w := &s.Warm[i]; w.Other == other && w.Piece == piece {
			return w.Impulses
		}
	}
	return solver.Impulses{}
}

// reversed is a contact's impulses, seen from its other body.
func reversed(i solver.Impulses) solver.Impulses {
	return solver.Impulses{First: i.Second, Second: i.First, Friction: i.Friction}
}

// keepImpulses stores what the next tick starts from.
func (s *step) keepImpulses() {
	for i := range s.shapes {
		if a := &s.actors[i]; a.solved() && !a.undisturbed {
			a.state.Warm = [warmSlots]warm{}
		}
	}
	for i := range s.pairs {
		if p := &s.pairs[i]; p.contact >= 0 {
			s.keepContact(p)
		}
	}
	s.keepStrains()
}

// keepContact gives a contact to the smaller of its dynamic bodies, which has the fewer neighbours,
// or else to the other. If neither has room, the weakest goes.
func (s *step) keepContact(p *pair) {
	a, b := &s.actors[p.a], &s.actors[p.b]
	applied := s.solver.Contacts[p.contact].Impulses()
	if applied == (solver.Impulses{}) || a.undisturbed || b.undisturbed {
		return
	}
	speed := 1 / s.impulseUnit(p.a, p.b)
	kept := solver.Impulses{
		First: snap(mul(applied.First, speed), impulseStep), Second: snap(mul(applied.Second, speed), impulseStep),
		Friction: snap(mul(applied.Friction, speed), impulseStep),
	}
	slotA, slotB := a.weakestSlot(), b.weakestSlot()
	switch {
	case slotA == nil && slotB == nil:
	case slotB == nil, slotA != nil && (slotA.load() < slotB.load() || slotA.load() == slotB.load() && a.size() < b.size()):
		slotA.replaceIfWeaker(b.entity, 0, reversed(kept))
	default:
		slotB.replaceIfWeaker(a.entity, s.pieceOf(p), kept)
	}
}

func (a *actor) size() float64 { return a.extent + a.hull.Radius }

// weakestSlot is nil for an actor that keeps no impulses.
func (a *actor) weakestSlot() *warm {
	if a.role != dynamic {
		return nil
	}
	weakest := &a.state.Warm[0]
	for i := 1; i < warmSlots && weakest.load() > 0; i++ {
		if slot := &a.state.Warm[i]; slot.load() < weakest.load() {
			weakest = slot
		}
	}
	return weakest
}

func (w *warm) replaceIfWeaker(other ecs.Entity, piece uint16, by solver.Impulses) {
	if w.load() < by.First+by.Second {
		w.Other, w.Piece, w.Impulses = other, piece, by
	}
}
