package engine

import (
	"fmt"
	"unsafe"

	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/internal/store"
)

// Remote is what a predicting client knows of the authority's entities.
type Remote interface {
	// Interpolated writes the component as it was at the view time.
	Interpolated(e store.Entity, c *ComponentDef, dst unsafe.Pointer) bool
	// Reported writes the component as the authority last reported it.
	Reported(e store.Entity, c *ComponentDef, dst unsafe.Pointer) bool
	// Tier is how often the authority reports e.
	Tier(e store.Entity) Tier
}

// A Correction is how far a rewind moved an entity.
type Correction struct {
	Entity store.Entity
	// Offset and Yaw lead from where the entity now is to where it was thought to be.
	Offset geom.Vec3
	Yaw    float64
}

type drawing struct {
	// Alpha is how far the drawn frame lies between the last two ticks, and
	// Elapsed the seconds since the frame before.
	Alpha, Elapsed float64
	// Ahead is how many ticks this clock leads the server's or the hub's by,
	// and Latency how many a server's news takes to come.
	Ahead, Latency float64

	presented   uint32 // the version at the last frame
	poses       []pose
	corrections []Correction
}

type pose struct {
	name store.Entity
	Transform
}

// Present runs the Present phase.
func (l *Loop) Present(alpha, elapsed float64) {
	l.Alpha, l.Elapsed = alpha, elapsed
	l.watch(Present, l.Def.schedule[Present], max(l.presented, 1))
	l.presented = l.World.Version()
}

// presentOnly runs one system of the Present phase, in a frame that is not drawn.
func (l *Loop) presentOnly(system string) {
	l.watch(Present, []*System{l.Def.System(system)}, max(l.presented, 1))
}

// watch runs a phase that may only read the simulation. Whatever it wrote there would be on
// this machine alone and in no replay, so it is undone.
func (l *Loop) watch(p Phase, systems []*System, since uint32) {
	l.followTuning(l.Now)
	outer := l.World.SetScope(store.Scope{Watching: true, Since: since})
	l.World.Guard()
	l.run(p, systems)
	if c := l.World.UndoWrites(); c != nil {
		l.ReportProblems(fmt.Errorf("the %v phase wrote to the simulation's %s, which was undone; send a command, or keep the value on a local entity", p, c.Name))
	}
	l.World.SetScope(outer)
}

// Drawn writes e's component to c.Scratch as it should appear in this frame.
func (l *Loop) Drawn(e store.Entity, c *ComponentDef) bool {
	dst, now := c.Scratch, l.World.Peek(e, c.Store)
	if now == nil {
		return false
	}
	copy(c.Bytes(dst), c.Bytes(now))
	if l.Remote != nil && l.World.Peek(e, l.Predicted) == nil {
		l.Remote.Interpolated(e, c, dst)
	} else if before := l.World.Previous(e, c.Store, l.Stepped); before != now {
		c.Blend(dst, before, now, l.Alpha)
	}
	return true
}

// Authoritative writes e's component to c.Scratch as the authority last reported it.
func (l *Loop) Authoritative(e store.Entity, c *ComponentDef) bool {
	dst := c.Scratch
	clear(c.Bytes(dst))
	if l.Remote != nil {
		return l.Remote.Reported(e, c, dst)
	}
	now := l.World.Peek(e, c.Store)
	if now != nil {
		copy(c.Bytes(dst), c.Bytes(now))
	}
	return now != nil
}

// Reconcile runs the predictor, and returns what it moved.
func (l *Loop) Reconcile() []Correction {
	l.Need(l.Phase == Receive, "Reconcile", "in the Receive phase")
	l.corrections = l.corrections[:0]
	if l.Predictor != nil {
		l.Predictor()
	}
	return l.corrections
}

// Correct calls rewind, which must end on the tick it began on, and returns how
// far it moved each simulated entity. On a rollback peer it also renumbers.
func (l *Loop) Correct(rewind func()) []Correction {
	l.poses = l.poses[:0]
	for _, t := range l.World.Tables() {
		col := t.Column(l.Transform)
		if col == nil || t.Local() || l.Predicting && t.Column(l.Predicted) == nil {
			continue
		}
		for row, e := range t.Entities {
			if t.Column(l.SpawnKey) != nil && !l.keepsNames() {
				e = l.Stable(e)
			}
			l.poses = append(l.poses, pose{e, *(*Transform)(col.At(row))})
		}
	}
	var ids store.Renumbering
	if l.keepsNames() {
		ids = l.rollBack(rewind)
	} else {
		rewind()
	}
	start := len(l.corrections)
	for _, was := range l.poses {
		e := l.Find(ids.Of(was.name))
		now := (*Transform)(l.World.Peek(e, l.Transform))
		if l.Predicting && l.World.Peek(e, l.Predicted) == nil {
			continue // it is interpolated from now on, which corrects nothing
		}
		if now != nil && now.Teleports == was.Teleports && (now.Pos != was.Pos || now.Yaw != was.Yaw) {
			l.corrections = append(l.corrections, Correction{e, was.Pos.Sub(now.Pos), geom.AngleDiff(now.Yaw, was.Yaw)})
		}
	}
	return l.corrections[start:]
}
