package main

import (
	"math"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/examples/urban-dm/game"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/view"
)

// A slide is how far a door has been drawn open.
type slide struct {
	share float64
	open  bool
}

func (s *scene) animateDoors(f *view.Frame) {
	const seconds = 0.15
	for at := range view.Each[game.Door](f.Context) {
		o, _ := ecs.Read[components.Obstacle](f.Context.World(), at.Entity)
		door := view.AddLook(f.Context, at.Entity, slide{open: o.Open})
		if door.open != o.Open {
			s.sounds.PlayOn(f, soundDoor, 0.7, at.Entity)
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
	for at := range view.Each[game.Door](f.Context) {
		o, _ := ecs.Read[components.Obstacle](f.Context.World(), at.Entity)
		door := view.LookOf[slide](f.Context, at.Entity)
		if door == nil {
			continue
		}
		half, yaw := o.Box.Max.X, at.Yaw
		if o.Box.Max.Y > half {
			half, yaw = o.Box.Max.Y, yaw+math.Pi/2
		}
		leaf := s.sprites.Door
		leaf.Rect.Max.X, leaf.Pivot.X = leaf.Rect.Min.X+leaf.Rect.Dx()/2, 0
		for _, yaw := range []float64{yaw, yaw + math.Pi} {
			s.batch.Sprite(leaf, view.Pose{Pos: at.Pos.Sub(heading(yaw).Scale(half)), Yaw: yaw, Stretch: half * (1 - 0.88*door.share)})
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
	for at := range view.Each[game.Grenade](f.Context) {
		if at.Value.Spent {
			continue
		}
		pos := at.Pos
		s.batch.Circle(pos, game.BlastRadius, 0.07, view.Fade(red, 0.45+0.2*math.Sin(22*s.clock)))
		s.batch.Sprite(s.sprites.Shadow, view.Pose{Pos: pos.Add(xy(0.2, 0.3).Scale(at.Z)), Scale: 0.45})
		s.batch.Sprite(s.sprites.Grenade, view.Pose{Pos: pos, Yaw: 2 * (pos.X + pos.Y), Scale: 1.2 * nearer(2*at.Z)})
	}
}
