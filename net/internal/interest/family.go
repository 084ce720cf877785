package interest

import "github.com/foretick/foretick/internal/store"

// link puts an item among its parent's children.
func (s *Scene) link(index uint32) {
	parent := s.items[index].parent
	if parent == 0 || !s.loop.World.Alive(parent) {
		return
	}
	above := s.at(store.Index(parent))
	it := &s.items[index]
	it.linkedTo, it.nextSibling = store.Index(parent)+1, above.firstChild
	if above.firstChild != 0 {
		s.items[above.firstChild-1].previousSibling = index + 1
	}
	above.firstChild = index + 1
}

func (s *Scene) unlink(index uint32) {
	it := &s.items[index]
	switch {
	case it.linkedTo == 0:
		return
	case it.previousSibling != 0:
		s.items[it.previousSibling-1].nextSibling = it.nextSibling
	default:
		s.items[it.linkedTo-1].firstChild = it.nextSibling
	}
	if it.nextSibling != 0 {
		s.items[it.nextSibling-1].previousSibling = it.previousSibling
	}
	it.linkedTo, it.nextSibling, it.previousSibling = 0, 0, 0
}

// passDown brings descendants in line with what has changed above them. It stops where
// nothing changes, so a ring of parents ends too.
func (s *Scene) passDown() {
	for _, index := range s.pending {
		s.inherit(index)
	}
	for len(s.pending) > 0 {
		last := len(s.pending) - 1
		parent := &s.items[s.pending[last]]
		s.pending = s.pending[:last]
		for next := parent.firstChild; next != 0; next = s.items[next-1].nextSibling {
			child := &s.items[next-1]
			changed := s.inherit(next - 1)
			if parent.restated && !child.restated {
				s.restate(next - 1)
			} else if changed {
				s.touch(next - 1)
				s.pending = append(s.pending, next-1)
			}
		}
	}
}

// inherit reports whether anything has changed.
func (s *Scene) inherit(index uint32) bool {
	it := &s.items[index]
	pos, traits, lead := it.pos, it.traits, it.lead
	if parent := s.live(it.parent); parent != nil {
		it.inherit(&parent.facts)
	} else if it.entity != 0 {
		it.inherit(nil)
	}
	return it.pos != pos || it.traits != traits || it.lead != lead
}
