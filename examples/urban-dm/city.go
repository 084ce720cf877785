package main

import (
	"image/color"
	"math"

	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/examples/urban-dm/game"
	"github.com/foretick/foretick/view"
)

// roamHeight is viewHeight in the city, where there is more to see.
const roamHeight = 28

func roaming(f *view.Frame) bool { return f.Context.Mode() == game.Roam }

func paintOf(n uint8) color.NRGBA {
	return [...]color.NRGBA{
		{205, 78, 64, 255}, {70, 125, 190, 255}, {235, 232, 222, 255}, {240, 195, 75, 255},
		{66, 155, 145, 255}, {135, 104, 168, 255}, {120, 128, 140, 255}, {228, 142, 56, 255},
	}[n%8]
}

func (s *scene) itemSprite(k game.ItemKind) view.Sprite {
	return [...]view.Sprite{s.sprites.HealthPickup, s.sprites.AmmoPickup, s.sprites.FuelPickup, s.sprites.CashPickup}[k]
}

func (s *scene) drawCity(f *view.Frame) {
	w, b, art := f.Context.World(), s.batch, &s.sprites
	for seen := range view.OnScreen[game.Citizen](f, 2) {
		e, who, pose := seen.Entity, seen.Value, seen.Pose()
		const stride = 0.4 // m
		if pose.Tint = paintOf(who.Look); ecs.Has[components.Dead](w, e) {
			b.Sprite(art.Corpse, pose)
			continue
		}
		// Citizens walk along the axes, so where one is says how far through its stride it is.
		frame := int(math.Abs(pose.Pos.X+pose.Pos.Y)/stride) % 4
		pose.Scale = 1.2 + 0.15*float64(who.Look/8)
		b.Sprite(art.Shadow, view.Pose{Pos: pose.Pos.Add(xy(0.12, 0.16))})
		b.Sprite([...]view.Sprite{art.Pedestrian0, art.Pedestrian1, art.Pedestrian2, art.Pedestrian3}[frame], pose)
		pose.Tint = white
		if b.Sprite(art.PedestrianHead, pose); who.Fleeing {
			b.Rect(pose.Pos.Sub(xy(0.07, 1.35)), xy(0.14, 0.42), gold)
			b.Rect(pose.Pos.Sub(xy(0.07, 0.84)), xy(0.14, 0.14), gold)
		}
	}
	for loot := range view.OnScreen[game.Loot](f, 1) {
		pose := loot.Pose()
		pose.Scale = 1.05 + 0.06*math.Sin(4*s.clock+pose.Pos.X)
		b.Sprite(s.itemSprite(loot.Value.Kind), pose)
	}
	for seen := range view.OnScreen[game.Car](f, 3) {
		e, car, pose := seen.Entity, seen.Value, seen.Pose()
		b.Sprite(art.CarBody, view.Pose{Pos: pose.Pos.Add(xy(0.22, 0.26)), Yaw: pose.Yaw, Tint: view.Fade(soot, 0.35)})
		body := pose
		if body.Tint = paintOf(car.Paint); ecs.Has[components.Dead](w, e) {
			body.Tint, pose.Tint = color.NRGBA{52, 48, 46, 255}, color.NRGBA{80, 74, 70, 255}
		} else if driver := f.Context.OwnerOf(e); driver != 0 {
			b.Sprite(art.Ring, view.Pose{Pos: pose.Pos, Scale: 2.5, Tint: view.Fade(colourOf(driver), 0.6)})
		}
		b.Sprite(art.CarBody, body)
		b.Sprite(art.CarTrim, pose)
	}
}
