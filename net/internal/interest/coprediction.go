package interest

// These are the lists that PredictedByViewers needs. In a game without it they stay empty.

// coprediction is the entities that viewers predict, as entity indexes.
type coprediction struct {
	// radial are those with a radius, or a parent that may have one, and driven those with an owner.
	radial, driven []uint32
	// anchored is set while places and anchors are followed: always with an InterestRadius, and
	// otherwise from the first radial entity on.
	anchored bool
	drivers  []Driver
}

func (s *Scene) fileCopredicted(index uint32) {
	it := &s.items[index]
	if !it.traits.any(copredicted) {
		return
	}
	if it.predictionRadius > 0 || it.parent != 0 {
		it.radial = enlist(&s.radial, index)
	}
	if it.predicted() {
		it.driven = enlist(&s.driven, index)
	}
}

func (s *Scene) unfileCopredicted(it *item) {
	if it.radial != 0 {
		s.items[delist(&s.radial, it.radial)].radial = it.radial
		it.radial = 0
	}
	if it.driven != 0 {
		s.items[delist(&s.driven, it.driven)].driven = it.driven
		it.driven = 0
	}
}

// startAnchoring reads every entity again, since its place has not been followed.
func (s *Scene) startAnchoring() {
	s.anchored = true
	for index := range s.items {
		if e := s.items[index].entity; e != 0 {
			s.observe(e)
		}
	}
}

// judgeRadial covers what may have crossed its prediction radius, whether it has moved or the
// viewer has. What is not held needs no ruling, so it goes through the shorter of the two lists.
func (v *Viewer) judgeRadial(held []uint32, sc *Scratch) {
	s := v.scene
	candidates := s.radial
	if len(held) < len(candidates) {
		candidates = held
	}
	for _, index := range candidates {
		if index != NotHeld && s.items[index].radial != 0 {
			v.rule(index, sc)
		}
	}
}
