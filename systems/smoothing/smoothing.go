// Package smoothing says where to draw things. A correction puts a body where it
// belongs at once; the body's visual child, a local entity, carries the leftover
// error and lets it decay. The simulation cannot see local entities, so a
// smoothed position never feeds back.
package smoothing

import (
	"cmp"
	"math"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
)

// VisualSystem (Present, before events) places every Visual. Draw after it.
const VisualSystem = "smoothing"

// Config says how a correction looks.
type Config struct {
	// Snap shows each correction as a jump.
	Snap bool
	// HalfLife is how long half of an error takes to go: 35 ms.
	HalfLife time.Duration
	// SnapDistance is the error, in metres, above which it snaps anyway: 3.
	SnapDistance float64
	// Except lists components whose entities get no Visual. A crowd that is never
	// predicted then costs nothing until Drawn asks about one of them.
	Except []ecs.Comp
}

// A Visual is on the local child of each simulation entity that has a
// Transform. Its ecs.ChildOf names that entity, and it goes when that does.
type Visual struct {
	// Transform is where to draw the parent in this update, leftover included.
	foretick.Transform
	// Leftover and LeftoverYaw are what remains of past corrections.
	Leftover    geom.Vec3
	LeftoverYaw float64

	// velocity is that of the parent on screen in the last frame, leftover aside.
	velocity geom.Vec3

	// gap is the part of Leftover that lies between a predicted and an interpolated timeline.
	gap geom.Vec3

	placed, predicted bool
}

// children finds each entity's visual. It is rebuilt on each frame.
type children map[ecs.Entity]ecs.Entity

// renumber keeps the index right for the Input phase, which reads it before the next frame.
func renumber(c *foretick.Context, r foretick.Renumbering) {
	index := ecs.Local[children](c.World())
	renumbered := make(children, len(*index))
	for parent, visual := range *index {
		if now := r.Of(parent); now != 0 {
			renumbered[now] = visual
		}
	}
	*index = renumbered
}

// Install adds smoothing, and has foretick.ReconcileSystem feed it. A game's own
// replacement for that system stays, and calls Absorb itself. If Install is called
// again, the later Config holds.
func Install(g *foretick.Game, c Config) {
	if c.HalfLife < 0 || !(c.SnapDistance >= 0) {
		panic("smoothing: HalfLife and SnapDistance cannot be negative; set Snap to turn smoothing off")
	}
	c.HalfLife, c.SnapDistance = cmp.Or(c.HalfLife, 35*time.Millisecond), cmp.Or(c.SnapDistance, 3)
	config, fresh := foretick.Attached[Config](g)
	*config = c
	if !fresh {
		return
	}
	g.AddSystem(foretick.Present, VisualSystem, config.place, foretick.Before(foretick.EventsSystem))
	foretick.OnRenumber(g, renumber)
	if !g.Replaced(foretick.ReconcileSystem) {
		g.Replace(foretick.ReconcileSystem, func(c *foretick.Context) { Absorb(c, c.Reconcile()) })
	}
}

// Absorb moves corrections into the visuals, so that nothing appears to jump.
// It is for a game that replaces foretick.ReconcileSystem.
func Absorb(c *foretick.Context, corrections []foretick.Correction) {
	config, _ := foretick.Attached[Config](c.Game())
	if len(corrections) == 0 || config.Snap {
		return
	}
	limit := config.SnapDistance * c.Game().Scale()
	w := c.World()
	var room [4]ecs.Entity
	for _, moved := range corrections {
		for _, child := range w.Children(moved.Entity, room[:0]) {
			v := ecs.Get[Visual](w, child)
			if v == nil {
				continue
			}
			v.Leftover, v.LeftoverYaw = v.Leftover.Add(moved.Offset), geom.WrapAngle(v.LeftoverYaw+moved.Yaw)
			if v.Leftover.Dist(v.gap) > limit {
				v.snap()
			}
		}
	}
}

// Of returns the visual child of e as of the last update, or zero. A game can hang
// sprites and lights of its own on it.
func Of(w *ecs.World, e ecs.Entity) ecs.Entity { return (*ecs.Local[children](w))[e] }

// Drawn returns where to draw e, and whether it has a Transform. It belongs to
// the Input and Present phases and to code outside the loop.
func Drawn(c *foretick.Context, e ecs.Entity) (foretick.Transform, bool) {
	if v := ecs.Get[Visual](c.World(), Of(c.World(), e)); v != nil {
		return v.Transform, true
	}
	return foretick.Drawn[foretick.Transform](c, e)
}

func (config *Config) place(c *foretick.Context) {
	w := c.World()
	adopt(w, config.Except)
	keep := geom.Pow(0.5, c.Elapsed()/config.HalfLife.Seconds())
	predicted := ecs.NewMap[foretick.Predicted](w)
	for q := ecs.NewFilter2[Visual, ecs.ChildOf](w).Query(); q.Next(); {
		v, of := q.Get()
		to, _ := foretick.Drawn[foretick.Transform](c, of.Parent)
		mine := predicted.Has(of.Parent)
		switch {
		case !v.placed || config.Snap || to.Teleports != v.Teleports:
			v.snap()
			v.velocity = geom.Vec3{}
		case mine != v.predicted:
			v.changeHands(to, c.Elapsed())
		default:
			v.follow(to.Pos, keep, c.Elapsed(), c.Game().Scale())
		}
		v.Transform, v.placed, v.predicted = to, true, mine
		v.Pos, v.Yaw = to.Pos.Add(v.Leftover), geom.WrapAngle(to.Yaw+v.LeftoverYaw)
	}
}

// adopt gives a visual to each entity that needs one, and to no other.
func adopt(w *ecs.World, except []ecs.Comp) {
	index := ecs.Local[children](w)
	if *index == nil {
		*index = children{}
	}
	clear(*index)
	transforms := ecs.NewMap[foretick.Transform](w)
	for q := ecs.NewFilter2[Visual, ecs.ChildOf](w).Read(); q.Next(); {
		if _, of := q.Get(); transforms.Has(of.Parent) && (*index)[of.Parent] == 0 {
			(*index)[of.Parent] = q.Entity()
		} else {
			w.Despawn(q.Entity())
		}
	}
	for q := ecs.NewFilter1[foretick.Transform](w).Without(except...).Read(); q.Next(); {
		if e := q.Entity(); !ecs.IsLocal(e) && (*index)[e] == 0 {
			child := w.SpawnLocal()
			ecs.Set(w, child, ecs.ChildOf{Parent: e})
			ecs.Set(w, child, Visual{})
			(*index)[e] = child
		}
	}
}

func (v *Visual) snap() { v.Leftover, v.LeftoverYaw, v.gap = geom.Vec3{}, 0, geom.Vec3{} }

// changeHands carries on from the last frame, and leaves over the gap to the new timeline.
func (v *Visual) changeHands(to foretick.Transform, elapsed float64) {
	v.Leftover = v.Pos.Add(v.velocity.Scale(elapsed)).Sub(to.Pos)
	v.LeftoverYaw = geom.AngleDiff(to.Yaw, v.Yaw)
	v.gap = v.Leftover
}

func (v *Visual) follow(to geom.Vec3, keep, elapsed, scale float64) {
	// Absorb has put this frame's corrections in the leftover, so they do not count as movement.
	moved := to.Sub(v.Pos.Sub(v.Leftover))
	if elapsed > 0 {
		v.velocity = moved.Scale(1 / elapsed)
	}
	if v.Leftover == (geom.Vec3{}) && v.LeftoverYaw == 0 {
		v.gap = geom.Vec3{}
		return
	}
	v.decay(moved.Len(), keep, elapsed, scale)
}

func (v *Visual) decay(moved, keep, elapsed, scale float64) {
	const (
		// creep, in m/s and radians a second, ends what halving never would.
		creep = 0.25
		// handOverRate is the least share of a hand-over's gap that closes in a second.
		handOverRate = 2
	)
	shorten := func(offset geom.Vec3, most float64) geom.Vec3 {
		length := offset.Len()
		shrink := min(length*(1-keep), most)
		return offset.ClampLen(max(0, length-max(shrink, creep*scale*elapsed)))
	}
	corrections := shorten(v.Leftover.Sub(v.gap), math.Inf(1))
	// The gap is a round trip of travel. Closing it at half the body's speed makes the
	// body seem to slow or to hurry, never to stop or back up.
	v.gap = shorten(v.gap, max(moved/2, v.gap.Len()*handOverRate*elapsed))
	v.Leftover = v.gap.Add(corrections)
	v.LeftoverYaw *= keep
	v.LeftoverYaw -= geom.Clamp(v.LeftoverYaw, -creep*elapsed, creep*elapsed)
}
