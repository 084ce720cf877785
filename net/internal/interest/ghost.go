package interest

import (
	"slices"

	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/store"
)

// A ghost is an entity as it was when it was despawned, kept until the next send for the
// events that name it.
type ghost struct {
	facts
	// asked is set if the filter was, which let the viewers in allowed see it.
	asked   bool
	allowed []*Viewer
}

// despawning is called while e is still whole.
func (s *Scene) despawning(e store.Entity) {
	t, row := s.loop.World.Locate(e)
	var g *ghost
	if last := len(s.spare) - 1; last >= 0 {
		g, s.spare = s.spare[last], s.spare[:last]
	} else {
		g = &ghost{}
	}
	g.facts, g.asked = s.reader.read(t, row), s.Filtered() && s.hasSpoken(e)
	g.parent = s.loop.World.Resolve(g.parent)
	s.ghosts[e] = g
	if !g.asked {
		return
	}
	for _, v := range s.viewers {
		if v.passesFilter(e) {
			g.allowed = append(g.allowed, v)
		}
	}
}

// hasSpoken reports whether an event of this tick comes from e, or from what hangs from it.
// Only then is the filter asked in the middle of a tick, when the world may be half changed.
func (s *Scene) hasSpoken(e store.Entity) bool {
	w := s.loop.World
	return slices.ContainsFunc(s.loop.Emitted(), func(ev engine.Event) bool {
		source := w.Resolve(ev.Source)
		for steps := 0; ev.Reach == engine.ToViewers && source != 0 && steps < speakerDepth; steps++ {
			if source == e {
				return true
			}
			source = s.parentNow(source)
		}
		return false
	})
}

// speakerDepth ends a ring of parents. Above it, an ancestor is seen by those who were being sent it.
const speakerDepth = 16

func (s *Scene) parentNow(e store.Entity) store.Entity {
	if child := (*store.ChildOf)(s.loop.World.Peek(e, s.reader.parent)); child != nil {
		return s.loop.World.Resolve(child.Parent)
	}
	return 0
}

// ForgetGhosts ends a send.
func (s *Scene) ForgetGhosts() {
	if len(s.ghosts) == 0 {
		return
	}
	for _, g := range s.ghosts {
		clear(g.allowed)
		g.allowed = g.allowed[:0]
		s.spare = append(s.spare, g)
	}
	clear(s.ghosts)
}

// find returns the facts of an entity that is alive or has just gone, or nil.
func (s *Scene) find(e store.Entity) *facts {
	if it := s.live(e); it != nil {
		return &it.facts
	}
	g := s.ghosts[e]
	if g == nil {
		return nil
	}
	return &g.facts
}
