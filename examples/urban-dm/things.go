package main

import (
	"math"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/examples/urban-dm/game"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/systems/smoothing"
	"github.com/foretick/foretick/view"
)

// A slide is how far a door has been drawn open, on its visual child.
type slide struct {
	share float64
	open  bool
}

func (s *scene) animateDoors(f *view.Frame) {
	const seconds = 0.15
	w := f.Context.World()
	for q := ecs.NewFilter2[components.Obstacle, foretick.Transform](w).With(ecs.Type[game.Door]()).Query(); q.Next(); {
		o, at := q.Get()
		visual := smoothing.Of(w, q.Entity())
		door := ecs.Get[slide](w, visual)
		if door == nil {
			ecs.Set(w, visual, slide{open: o.Open})
			continue
		}
		if door.open != o.Open {
			s.playAt(f, soundDoor, 0.7, at.Pos.XY())
		}
		step := -f.Elapsed / seconds
		if door.open = o.Open; door.open {
			step = -step
		}
		door.share = geom.Clamp(door.share+step, 0, 1)
	}
}

// drawDoors draws each door as two leaves that part in the middle.
func (s *scene) drawDoors(f *view.Frame) {
	w := f.Context.World()
	for q := ecs.NewFilter3[slide, smoothing.Visual, ecs.ChildOf](w).Query(); q.Next(); {
		door, at, child := q.Get()
		o := ecs.Get[components.Obstacle](w, child.Parent)
		if o == nil {
			continue
		}
		half, yaw := o.Box.Max.X, at.Yaw
		if o.Box.Max.Y > half {
			half, yaw = o.Box.Max.Y, yaw+math.Pi/2
		}
		leaf := s.sprites.Door
		leaf.Rect.Max.X, leaf.Pivot.X = leaf.Rect.Min.X+leaf.Rect.Dx()/2, 0
		for _, yaw := range []float64{yaw, yaw + math.Pi} {
			s.batch.Sprite(leaf, view.Pose{Pos: at.Pos.XY().Sub(heading(yaw).Scale(half)), Yaw: yaw, Stretch: half * (1 - 0.88*door.share)})
		}
	}
}

func (s *scene) pickupSprite(k game.PickupKind) view.Sprite {
	return [...]view.Sprite{s.sprites.HealthPickup, s.sprites.AmmoPickup, s.sprites.ShotgunPickup, s.sprites.GrenadePickup}[k]
}

func (s *scene) drawPickups(f *view.Frame) {
	c := f.Context
	for q := ecs.NewFilter2[game.Pickup, foretick.Transform](c.World()).Query(); q.Next(); {
		p, at := q.Get()
		pose := view.Pose{Pos: at.Pos.XY(), Scale: 1.05 + 0.06*math.Sin(4*s.clock+at.Pos.X)}
		if p.BackAt != 0 && f.Camera.Sees(pose.Pos, 1) {
			left := geom.Clamp((float64(p.BackAt)-float64(c.Tick()))/float64(c.Ticks(game.PickupAway)), 0, 1)
			s.batch.Arc(pose.Pos, 0.48, -math.Pi/2, 2*math.Pi*(1-left), 0.06, view.Fade(white, 0.55))
			pose.Scale, pose.Tint = 0.8, view.Fade(white, 0.25)
		}
		s.batch.Sprite(s.pickupSprite(p.Kind), pose)
	}
}

func (s *scene) drawGrenades(f *view.Frame) {
	c := f.Context
	for q := ecs.NewFilter1[game.Grenade](c.World()).Query(); q.Next(); {
		at, ok := smoothing.Drawn(c, q.Entity())
		if !ok || q.Get().Spent {
			continue
		}
		pos := at.Pos.XY()
		s.batch.Circle(pos, game.BlastRadius, 0.07, view.Fade(red, 0.45+0.2*math.Sin(22*s.clock)))
		s.batch.Sprite(s.sprites.Shadow, view.Pose{Pos: pos.Add(xy(0.2, 0.3).Scale(at.Pos.Z)), Scale: 0.45})
		s.batch.Sprite(s.sprites.Grenade, view.Pose{Pos: pos, Yaw: 2 * (pos.X + pos.Y), Scale: 1.2 * nearer(2*at.Pos.Z)})
	}
}
