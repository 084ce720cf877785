package physics

import (
	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/internal/number"
)

// steerWalkers gives each walker that pushed a body, or was struck by one, the velocity that this left
// it. Package motion then moves it, and keeps it out of the body.
func (s *step) steerWalkers() {
	s.newcomers = s.newcomers[:0]
	for i := range s.shapes {
		a := &s.actors[i]
		if a.role != walker {
			continue
		}
		if s.shoved(a) {
			body := ecs.Get[components.Body](s.world, a.entity)
			body.Vel = snapVec(s.solver.Bodies[i].Vel, mul(speedStep, s.metre)).WithZ(body.Vel.Z)
		}
		if !ecs.Has[state](s.world, a.entity) && *a.state != (state{}) {
			s.newcomers = append(s.newcomers, a)
		}
	}
	for _, a := range s.newcomers {
		ecs.Set(s.world, a.entity, *a.state)
	}
}

func knockWalker(c *foretick.Context, e ecs.Entity, impulse geom.Vec2) bool {
	body := ecs.Get[components.Body](c.World(), e)
	if body == nil || !number.Finite(impulse.LenSq()) {
		return false
	}
	body.Vel = body.Vel.Add(impulse.Scale(1 / workspaceOf(c).config.WalkerMass).WithZ(0))
	return true
}

func (s *step) shoved(walker *actor) bool {
	pairs := s.pairsOf(walker)
	for i := range pairs {
		if p := &pairs[i]; p.contact >= 0 && s.solver.Contacts[p.contact].Pushed && s.actors[p.a].def.Kind == Dynamic {
			return true
		}
	}
	return false
}
