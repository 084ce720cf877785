package tape

import (
	"unsafe"

	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/schema"
	"github.com/foretick/foretick/internal/store"
)

// These bound the world that a scene can make: its bytes of components, and its different sets of them.
const (
	maxWorldBytes = 256 << 20
	maxTables     = 1 << 14
)

// A Place is where one of a scene's types goes in a build. With no Def it is dropped.
type Place struct {
	Def *engine.ComponentDef
	// Write puts lanes in a value of Def's type, and may alter them.
	Write func(lanes []int64, value unsafe.Pointer)
}

// SetLanes is the Write of a type that has not changed.
func SetLanes(t *schema.Type) func([]int64, unsafe.Pointer) {
	return func(lanes []int64, value unsafe.Pointer) {
		for i, lane := range lanes {
			t.Fields[i].SetLane(value, lane)
		}
	}
}

// A Stage shows a scene in a world that simulates nothing.
type Stage struct {
	Scene
	Loop *engine.Loop
	// Places are by the scene's types.
	Places []Place

	// from and to are the times of the last two samples that were shown.
	from, to   float64
	registered store.Mask
	lanes      []int64
}

// NewStage takes over a world, and empties it of all but its resources.
func NewStage(l *engine.Loop, layouts []Layout, places []Place) *Stage {
	s := &Stage{Scene: Scene{Layouts: layouts}, Loop: l, Places: places}
	for _, def := range l.Def.Components {
		s.registered.Set(def.Store)
	}
	s.despawnAbsent()
	l.World.Mirror()
	return s
}

// Due reports whether a clock, in ticks, has reached the sample that is shown, and so calls for the next.
func (s *Stage) Due(clock float64) bool { return clock >= s.to }

// Alpha is how far a clock lies between the last two samples.
func (s *Stage) Alpha(clock float64) float64 {
	if clock >= s.to {
		return 1
	}
	return max(0, (clock-s.from)/(s.to-s.from))
}

// Jump is Show after a jump in time. Nothing is drawn on its way from where it was.
func (s *Stage) Jump(sample *Sample) error {
	err := s.Show(sample)
	s.Loop.Forget()
	s.Loop.Stepped = 0
	return err
}

// Show makes the world hold the scene, which has read this sample last.
func (s *Stage) Show(sample *Sample) error {
	w := s.Loop.World
	w.Flush()
	count, err := s.writeItems()
	if err == nil && count != w.Len() {
		s.despawnAbsent()
	}
	s.Loop.Arrive(sample.Tick)
	s.from, s.to = s.to, sample.Time()
	return err
}

// writeItems counts the scene's entities.
func (s *Stage) writeItems() (count int, err error) {
	w, size := s.Loop.World, 0
	for i := range s.Items {
		it := &s.Items[i]
		if it.Entity == 0 {
			continue
		}
		if it.Entity != store.Globals {
			count++
		}
		for k := range it.Parts {
			if def := s.defOf(it, k); def != nil {
				size += int(def.Store.Size)
			}
		}
		if size > maxWorldBytes || len(w.Tables()) > maxTables {
			return 0, ErrTooLarge
		}
		if whole := it.reshaped || !w.Alive(it.Entity); whole || it.changed {
			s.write(it, whole)
		}
	}
	return count, nil
}

// defOf is the component or resource that an item's kth part is in this build, or nil.
func (s *Stage) defOf(it *Item, k int) *engine.ComponentDef {
	def := s.Places[it.Parts[k].Type].Def
	if def == nil || def.Resource != (it.Entity == store.Globals) {
		return nil
	}
	return def
}

func (s *Stage) write(it *Item, whole bool) {
	if whole && it.Entity != store.Globals {
		s.shape(it)
	}
	for k := range it.Parts {
		p := &it.Parts[k]
		if def := s.defOf(it, k); def != nil && (whole || p.Changed) {
			s.writePart(p, s.Loop.World.Get(it.Entity, def.Store))
		}
		p.Changed = false
	}
	it.reshaped, it.changed = false, false
}

// writePart has no value to write to if a garbled scene has an entity twice.
func (s *Stage) writePart(p *Part, value unsafe.Pointer) {
	if value != nil {
		s.lanes = p.Lanes(s.lanes[:0])
		s.Places[p.Type].Write(s.lanes, value)
	}
}

// shape gives an item's entity its components, and no others that are registered.
func (s *Stage) shape(it *Item) {
	var set store.Mask
	for k := range it.Parts {
		if def := s.defOf(it, k); def != nil {
			set.Set(def.Store)
		}
	}
	if w := s.Loop.World; w.Alive(it.Entity) {
		w.Reshape(it.Entity, set, s.registered)
	} else {
		w.InsertWith(it.Entity, set)
	}
}

func (s *Stage) despawnAbsent() {
	w, present := s.Loop.World, make(map[store.Entity]bool, len(s.Items))
	for i := range s.Items {
		present[s.Items[i].Entity] = true
	}
	var absent []store.Entity
	for _, t := range w.Tables() {
		for _, e := range t.Entities {
			if !t.Local() && !present[e] {
				absent = append(absent, e)
			}
		}
	}
	for _, e := range absent {
		w.Despawn(e)
	}
}
