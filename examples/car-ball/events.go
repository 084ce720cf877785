package main

import (
	"image/color"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/examples/car-ball/game"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/systems/match"
	"github.com/foretick/foretick/systems/physics"
	"github.com/foretick/foretick/view"
)

// struck plays a contact. Both of its bodies report it, so the ball speaks for
// its own, and of two cars the one with the lower driver.
func (s *scene) struck(f *view.Frame, e foretick.Event[physics.BeginEvent]) {
	const hardest = 25 // m/s
	c := f.Context
	hit := e.Value
	force := min(1, hit.Speed/hardest)
	ofBall := ecs.Has[game.Ball](c.World(), e.Source)
	withCar := ecs.Has[game.Car](c.World(), hit.Other)
	switch {
	case ecs.Has[game.Ball](c.World(), hit.Other):
		return
	case ofBall && withCar:
		s.sounds.PlayAt(f, soundKick, 0.3+0.7*force, hit.Point)
		s.ripple(hit.Point, white, 16*force)
	case withCar && c.OwnerOf(e.Source) < c.OwnerOf(hit.Other):
		s.sounds.PlayAt(f, soundCrash, 0.2+0.7*force, hit.Point)
		s.spark(hit.Point, gold, int(24*force), 16)
	case !withCar:
		s.sounds.PlayAt(f, soundThud, 0.15+0.6*force, hit.Point)
		s.spark(hit.Point, white, int(10*force), 9)
	}
	if f.Watches(c.OwnerOf(e.Source)) || f.Watches(c.OwnerOf(hit.Other)) {
		f.Camera.Shake(0.3 * force)
	}
}

func (s *scene) refilled(f *view.Frame, e foretick.Event[game.Refilled]) {
	if at, ok := view.PlaceOf(f.Context, e.Source); ok {
		s.ripple(at, gold, 7)
	}
	if !f.Watches(f.Context.OwnerOf(e.Value.Car)) {
		return
	}
	volume := 0.25
	if e.Value.Big {
		volume = 0.6
	}
	s.sounds.Play(f, soundPad, volume)
}

func (s *scene) scored(f *view.Frame, e foretick.Event[game.Scored]) {
	s.goal = e.Value
	s.goalAt = s.clock
	tint := teamColour(s.goal.Team)
	s.sounds.Play(f, soundGoal, 0.9)
	f.Camera.Shake(0.8)
	for _, speed := range [...]float64{25, 45, 70} {
		s.ripple(s.goal.At, tint, speed)
	}
	for _, c := range [...]color.NRGBA{tint, gold, white} {
		confetti := view.Particle{Shape: view.ShapeSquare, Pose: view.Pose{Pos: s.goal.At, Tint: c}, Width: 0.4, Life: 2}
		s.sparks.Burst(confetti, view.Spray{Count: 70, Speed: 65, Yaw: s.goal.At.Scale(-1).Angle(), Spread: 1.3})
	}
}

// cheering reports whether a goal is being celebrated.
func (s *scene) cheering() bool {
	return s.goal.Team != 0 && s.clock-s.goalAt < game.Celebration.Seconds()
}

func (s *scene) phaseChanged(f *view.Frame, e foretick.Event[match.PhaseChanged]) {
	if e.Value.Phase == components.Intermission {
		s.sounds.Play(f, soundFinish, 0.7)
		w := f.Context.World()
		s.atWhistle, _ = ecs.Read[game.Car](w, players.PawnOf(w, f.Following))
	}
}

// soundCountdown beeps as the number on the screen changes. That follows from the tick, so it needs no event.
func (s *scene) soundCountdown(f *view.Frame) {
	count := countdown(f.Context)
	switch count {
	case s.counted:
	case 0:
		s.sounds.Play(f, soundGo, 0.4)
	default:
		s.sounds.Play(f, soundBeep, 0.4)
	}
	s.counted = count
}

// ripple starts a ring that spreads at a speed.
func (s *scene) ripple(at geom.Vec2, tint color.NRGBA, speed float64) {
	pose := view.Pose{Pos: at, Scale: 0.5, Tint: view.Fade(tint, 0.8)}
	s.sparks.Add(view.Particle{Shape: view.ShapeRing, Pose: pose, Width: 0.1 + speed/120, Grow: speed, Life: 0.2 + speed/200})
}

func (s *scene) spark(at geom.Vec2, tint color.NRGBA, count int, speed float64) {
	pose := view.Pose{Pos: at, Scale: 0.16, Stretch: 4, Tint: tint}
	s.sparks.Burst(view.Particle{Sprite: s.sprites.Glow, Pose: pose, Life: 0.45}, view.Spray{Count: count, Speed: speed})
}
