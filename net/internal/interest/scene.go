// Package interest decides who sees what on a server.
//
// A Scene follows the few facts of each entity that bear on it: place, owner, team, parent and
// tags. A Viewer is one client. Viewer.judge is the one rule, for state and for events alike.
// The grid and the lists of what was touched only spare it the entities whose verdict cannot
// have changed.
package interest

import (
	"errors"
	"reflect"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/store"
)

// hysteresis is how much further than it was first seen a thing stays in view.
const hysteresis = 1.05

// predictionHysteresis is the same for staying predicted. It is wider, since each change costs a
// whole record and a rewind.
const predictionHysteresis = 1.2

// ranges are a profile's radii in the game's units.
type ranges struct{ interest, critical, important, schedule float64 }

// A Scene is a server's world as interest needs it. Viewers only read it, so they may scan at once.
type Scene struct {
	loop   *engine.Loop
	ranges ranges
	reader reader
	warned bool // of a Vision

	version  uint32
	items    []item   // by entity index
	touched  []uint32 // since the last Publish
	routines int      // how many are OnSchedule
	pending  []uint32 // whose facts have yet to reach their descendants

	// published counts the calls to Publish.
	published uint32
	grid      grid
	sides
	coprediction
	ghosts  map[store.Entity]*ghost
	spare   []*ghost
	viewers []*Viewer
}

// NewScene follows l's world. It has nothing in it until Observe is told of everything.
func NewScene(l *engine.Loop, p foretick.Profile) *Scene {
	scale, t := l.Def.Scale, p.Tiers
	s := &Scene{
		loop: l, reader: newReader(l), ghosts: map[store.Entity]*ghost{},
		ranges: ranges{p.InterestRadius * scale, t.CriticalRadius * scale, t.ImportantRadius * scale, t.ScheduleRadius * scale},
	}
	s.anchored = s.Ranged()
	s.grid.side = s.ranges.interest / 2
	s.players = map[engine.PlayerID]*player{}
	l.BeforeDespawn = s.despawning
	return s
}

// Ranged reports whether distance limits what is seen.
func (s *Scene) Ranged() bool { return s.ranges.interest > 0 }

// Filtered reports whether viewers call the game's filter, which they may not do at once.
func (s *Scene) Filtered() bool { return s.loop.Def.Visible != nil }

// Observe brings the facts up to the tick just stepped, for judging. restructured lists what
// was spawned, despawned or given other components since the last call.
func (s *Scene) Observe(restructured []store.Entity) {
	w := s.loop.World
	s.observeTeams()
	for _, e := range restructured {
		s.observe(e)
	}
	for _, t := range w.Tables() {
		if len(t.Entities) > 0 && !t.Local() {
			s.observeTable(t)
		}
	}
	if len(s.radial) > 0 && !s.anchored {
		s.startAnchoring()
	}
	s.passDown()
	s.refreshEyes()
	s.version = w.Version()
}

func (s *Scene) observeTable(t *store.Table) {
	if col := t.Column(s.loop.Transform); col != nil {
		for row, stamp := range changes(t, col, s.version) {
			if stamp > s.version {
				s.move(store.Index(t.Entities[row]), (*engine.Transform)(col.At(row)).Pos)
			}
		}
	}
	for _, c := range s.reader.valued {
		for row, stamp := range changes(t, t.Column(c), s.version) {
			if stamp > s.version {
				s.observe(t.Entities[row])
			}
		}
	}
}

// changes is the stamps of a column's rows, or none if no row has changed since a version.
func changes(t *store.Table, col *store.Column, since uint32) []uint32 {
	if col == nil || col.Stamps(since) == nil {
		return nil
	}
	return col.Stamps(since)[:len(t.Entities)]
}

// observe reads all the facts of an entity, or notes that it is gone.
func (s *Scene) observe(e store.Entity) {
	index := store.Index(e)
	it := s.at(index)
	t, row := s.loop.World.Locate(e)
	if t == nil && it.entity != e {
		return
	}
	s.unfile(index)
	s.unfileCopredicted(it)
	s.unlink(index)
	if it.traits.any(scheduled) {
		s.routines--
	}
	it.facts = facts{}
	if t != nil {
		it.facts = s.reader.read(t, row)
		s.warnOfVision(it)
		s.link(index)
		s.file(index)
		s.fileCopredicted(index)
	}
	if s.items[index].traits.any(scheduled) {
		s.routines++
	}
	s.restate(index)
}

var errVisionUnused = errors.New("an entity has a Vision, which hides nothing, since the mode has no InterestRadius; give its profile one, or make it Shared and install package vision")

func (s *Scene) warnOfVision(it *item) {
	piercesFog := s.loop.Def.Fog != nil && it.vision.Shared
	if it.traits.any(hasVision) && !s.Ranged() && !piercesFog && !s.warned {
		s.warned = true
		s.loop.ReportProblems(errVisionUnused)
	}
}

// at makes room for an index. Pointers to other items do not outlast it.
func (s *Scene) at(index uint32) *item {
	if missing := int(index) + 1 - len(s.items); missing > 0 {
		s.items = append(s.items, make([]item, missing)...)
	}
	return &s.items[index]
}

func (s *Scene) move(index uint32, pos geom.Vec3) {
	it := &s.items[index]
	if it.pos == pos || !s.anchored {
		return
	}
	it.pos = pos
	if s.Ranged() {
		s.touch(index)
	}
	s.eyeMoved(it)
	if it.firstChild != 0 {
		s.pending = append(s.pending, index)
	}
}

// touch has those who see an entity judge it at the next send.
func (s *Scene) touch(index uint32) {
	if it := &s.items[index]; !it.touched {
		it.touched = true
		s.touched = append(s.touched, index)
	}
}

// restate is touch for a change of more than place, which bears on all that hangs from the entity.
func (s *Scene) restate(index uint32) {
	s.touch(index)
	s.items[index].restated = true
	s.pending = append(s.pending, index)
}

// Publish files all that was touched, for the viewers to scan. Each must before the next call.
// changed lists the entities whose state has, the first forAll of them in what anyone is sent. If
// the scene is Ranged, those who see one rule on it.
func (s *Scene) Publish(changed []uint32, forAll int) {
	for i := 0; i < len(changed) && s.Ranged(); i++ {
		s.touch(changed[i])
		it := &s.items[changed[i]]
		it.changed = it.changed || i < forAll
	}
	s.published++
	s.strayed = 0
	s.grid.begin(s.published, s.items)
	for _, index := range s.touched {
		it := &s.items[index]
		s.grid.place(index, s.items, s.Ranged())
		if it.owner != 0 {
			s.players[it.owner].touch(index, s.published)
		}
		it.touched, it.restated, it.changed = false, false, false
	}
	s.touched = s.touched[:0]
	s.forgetPlayers()
}

// live is nil unless e was alive when last observed.
func (s *Scene) live(e store.Entity) *item {
	if i := uint(store.Index(e)); e != 0 && i < uint(len(s.items)) && s.items[i].entity == e {
		return &s.items[i]
	}
	return nil
}

func componentOf[T any](l *engine.Loop) *store.Component {
	return l.Def.Component(reflect.TypeFor[T]()).Store
}
