package interest

import (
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

// despawning is called while e is still whole, and so are its children.
func (s *Scene) despawning(e store.Entity) {
	if s.Filtered() {
		s.askOfSpeakers(e)
	}
	s.haunt(e)
}

// haunt makes an entity's ghost, or brings it up to date.
func (s *Scene) haunt(e store.Entity) *ghost {
	g := s.ghosts[e]
	if g == nil {
		g = s.newGhost()
	}
	g.facts = s.reader.read(s.loop.World.Locate(e))
	g.parent = s.loop.World.Resolve(g.parent)
	s.ghosts[e] = g
	return g
}

func (s *Scene) newGhost() *ghost {
	last := len(s.spare) - 1
	if last < 0 {
		return &ghost{}
	}
	g := s.spare[last]
	s.spare = s.spare[:last]
	return g
}

// askOfSpeakers asks the filter about each source of this tick's events that goes with e, and
// about all in between. Only then is it asked in the middle of a tick, when the world may be
// half changed.
func (s *Scene) askOfSpeakers(e store.Entity) {
	var chain [speakerDepth]store.Entity
	for _, ev := range s.loop.Emitted() {
		source := s.loop.World.Resolve(ev.Source)
		for n := 0; ev.Reach == engine.ToViewers && source != 0 && n < speakerDepth; n++ {
			chain[n] = source
			if source == e {
				s.ask(chain[:n+1])
				break
			}
			source = s.parentNow(source)
		}
	}
}

func (s *Scene) ask(about []store.Entity) {
	for _, e := range about {
		g := s.haunt(e)
		if g.asked {
			continue
		}
		g.asked = true
		for _, v := range s.viewers {
			if v.passesFilter(e) {
				g.allowed = append(g.allowed, v)
			}
		}
	}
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
		g.asked, g.allowed = false, g.allowed[:0]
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
