package store

// journalSlack is how many entries a journal may hold beyond two for each slot. Past that,
// walking the world is the cheaper way to catch up, and a journal that nobody takes stops growing.
const journalSlack = 1024

// A journal lists the simulation entities whose structure has changed.
type journal struct {
	recording bool // false until it is first taken, and once it has lost track
	entities  []Entity
}

// Journal starts the world's one journal, for TakeJournal.
func (w *World) Journal() { w.journal = &journal{} }

// TakeJournal returns every simulation entity, Globals included, that was spawned, despawned
// or given another set of components since the last call. An entity may be listed more than
// once. If whole is true the journal cannot tell, and the caller must walk the world.
//
// The journal carries on in spare, so pass the list that the last call returned.
func (w *World) TakeJournal(spare []Entity) (entities []Entity, whole bool) {
	j := w.journal
	if j == nil {
		return spare[:0], true
	}
	entities, whole = j.entities, !j.recording
	j.entities = spare[:0]
	j.recording = true
	return entities, whole
}

func (j *journal) note(e Entity, slots int) {
	switch {
	case !j.recording:
	case len(j.entities) >= 2*slots+journalSlack:
		j.loseTrack()
	default:
		j.entities = append(j.entities, e)
	}
}

func (j *journal) loseTrack() {
	j.recording = false
	j.entities = j.entities[:0]
}
