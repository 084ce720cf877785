package store

import (
	"fmt"
	"slices"
	"unsafe"
)

// ChildOf ties an entity to its parent, with which it is despawned.
type ChildOf struct{ Parent Entity }

// A family knows the children of each entity.
type family struct {
	childOf  *Component
	children *Lookup
	doomed   []Entity // a stack, with a run for each despawn under way

	mayHaveOrphans bool // since they were last looked for
	rewinding      bool // a parent that is gone may yet be simulated again
	spareOrphans   bool
}

func (w *World) indexChildren() {
	w.childOf = ComponentOf[ChildOf](w)
	w.children = w.Lookup(w.childOf, nil, func(value unsafe.Pointer) uint64 { return uint64(w.Resolve(*ref(value, 0))) })
	w.children.onFiled = func(child Entity, parent uint64) {
		if w.orphaned(child, Entity(parent)) {
			w.mayHaveOrphans = true
		}
	}
}

// Children appends the direct children of parent to list, as a query would visit them.
func (w *World) Children(parent Entity, list []Entity) []Entity {
	return w.children.All(uint64(w.Resolve(parent)), list)
}

// SpareOrphans leaves in the simulation a child that was given to a parent who was already
// gone, as old replays need.
func (w *World) SpareOrphans() { w.spareOrphans = true }

func refuseLocalParent(child, parent Entity) {
	if IsLocal(parent) && !IsLocal(child) {
		panic(fmt.Sprintf("ecs: a simulation entity cannot be the child of a local one, %v; make the child local too", parent))
	}
}

// destroyChildren removes the children of an entity that has just gone.
func (w *World) destroyChildren(parent Entity) {
	w.children.catchUp()
	start := len(w.doomed)
	w.doomed = w.children.filed.under(uint64(parent), w.doomed)
	following := slices.DeleteFunc(w.doomed[start:], func(child Entity) bool { return !w.follows(child, parent) })
	w.doomed = w.doomed[:start+len(following)]
	w.destroyDoomed(start)
}

// follows reports whether a child goes at once when its parent does.
func (w *World) follows(child, parent Entity) bool {
	switch {
	case IsLocal(child):
		return !w.rewinding || IsLocal(parent)
	case !w.mirror:
		return true
	}
	// In a mirror the authority decides the fate of all that is not being predicted.
	t, _ := w.Locate(child)
	return w.scope.Only != nil && !w.protected(t)
}

// destroyDoomed goes in order of id, which is the same on every machine.
func (w *World) destroyDoomed(start int) {
	end := len(w.doomed)
	slices.Sort(w.doomed[start:end])
	for i := start; i < end; i++ {
		w.destroy(w.doomed[i])
	}
	w.doomed = w.doomed[:start]
}

// orphaned reports whether a child has outlived its parent, and is this world's to remove.
func (w *World) orphaned(child, parent Entity) bool {
	switch {
	case parent == 0 || w.Alive(parent):
		return false
	case IsLocal(child):
		return !w.rewinding || IsLocal(parent)
	}
	// A mirror may merely not have been sent the parent.
	return !w.mirror && !w.spareOrphans
}

// dropOrphans removes the children that were given to a parent who was already gone.
func (w *World) dropOrphans() {
	if w.children.tables == 0 {
		return
	}
	w.children.catchUp()
	if w.mayHaveOrphans {
		w.mayHaveOrphans = false
		w.dropOrphansOf(classSimulation)
		w.dropOrphansOf(classLocal)
	}
}

func (w *World) dropOrphansOf(class class) {
	start := len(w.doomed)
	for _, t := range w.ordered {
		col := t.byID[w.childOf.ID]
		if col == nil || t.class != class {
			continue
		}
		for row, child := range t.Entities {
			if w.orphaned(child, *ref(col.At(row), 0)) {
				w.doomed = append(w.doomed, child)
			}
		}
	}
	w.destroyDoomed(start)
}
