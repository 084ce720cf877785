package tape

import (
	"slices"

	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/store"
)

// departures says of each entity that has lately gone whether it was seen as it went. An event may be
// sampled well after its source, as one is that waits to be confirmed, and a blast may be in no sample.
type departures struct {
	// recent has those since a tick, and older those of the period before.
	recent, older map[store.Entity]bool
	since         engine.Tick
}

func (d *departures) add(l *engine.Loop, e store.Entity, seen bool) {
	if d.recent == nil || l.Now >= d.since+l.Ticks(staleEvents) {
		d.recent, d.older, d.since = map[store.Entity]bool{}, d.recent, l.Now
	}
	d.recent[e] = seen
}

// sawLast is Sees for an entity that has gone. One that no step despawned is seen if the last sample has it.
func (s *sight) sawLast(e store.Entity) bool {
	if seen, known := s.gone.recent[e]; known {
		return seen
	}
	return s.gone.older[e] || s.encoder.Has(e)
}

func (s *sight) despawning(e store.Entity) { s.gone.add(s.loop, e, s.seesGoing(e)) }

// seesGoing is Sees in the middle of a step, where the game's filter cannot be asked.
func (s *sight) seesGoing(e store.Entity) bool {
	l := s.loop
	switch parent := l.ParentOf(e); {
	case s.Seated(l.OwnerOf(e)):
		return true
	case parent != 0 && !l.World.Alive(parent) && !s.sawLast(parent):
		return false
	case l.Def.Visible == nil:
		return s.Sees(e)
	}
	// A rollback despawns it again when it is in the last sample no longer.
	passedFilter := s.encoder.Has(e) || s.sawLast(e)
	return passedFilter && slices.ContainsFunc(s.viewers, func(v viewer) bool { return l.PlayerSees(v.player, e) })
}
