package main

import (
	"math"

	"github.com/foretick/foretick/examples/car-ball/game"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/view"
)

// Places on a car, in metres from its middle.
const (
	axle    = 0.92
	track   = 0.78
	exhaust = -game.CarLength / 2
)

// shadowOffset is where the floodlights throw a shadow.
var shadowOffset = geom.Vec2{X: 0.18, Y: 0.24}

// A carLook is what the window remembers of a car.
type carLook struct {
	// marked is where its rear tyres were when they last left a mark, or would have.
	marked [2]geom.Vec2
	// puffAt is when its boost next leaves a puff.
	puffAt float64
}

// onCar turns a place on a car into one on the pitch.
func onCar(car view.Placed[game.Car], x, y float64) geom.Vec2 {
	return car.Pos.Add(geom.Vec2{X: x, Y: y}.Rotate(car.Yaw))
}

func (s *scene) animateCars(f *view.Frame) {
	for car := range view.Each[game.Car](f.Context) {
		look := view.AddLook(f.Context, car.Entity, carLook{})
		s.markGrass(car, look)
		if car.Value.Boosting {
			s.trailBoost(f, car, look)
		}
	}
}

func (s *scene) markGrass(car view.Placed[game.Car], look *carLook) {
	const shortest, longest = 0.5, 4 // m; a longer stride is a line-up, and no skid
	const spriteLength = 0.66        // m
	for i, y := range [...]float64{-track, track} {
		tyre := onCar(car, -axle, y)
		stride := tyre.Sub(look.marked[i])
		if stride.Len() < shortest {
			continue
		}
		if car.Value.Skidding && stride.Len() < longest {
			pose := view.Pose{Pos: tyre.Sub(stride.Scale(0.5)), Yaw: stride.Angle(), Stretch: stride.Len() / spriteLength, Tint: view.Fade(white, 0.3)}
			s.marks.Add(view.Particle{Sprite: s.sprites.Tyre, Pose: pose, Life: 4})
		}
		look.marked[i] = tyre
	}
}

func (s *scene) trailBoost(f *view.Frame, car view.Placed[game.Car], look *carLook) {
	const puffEvery, roarEvery = 0.02, 0.16 // seconds
	if s.clock >= look.puffAt {
		look.puffAt = s.clock + puffEvery
		pose := view.Pose{Pos: onCar(car, exhaust-1, 0), Yaw: car.Yaw, Scale: 0.55, Stretch: 2, Tint: view.Fade(teamColour(f.Context.TeamOf(car.Entity)), 0.7)}
		s.sparks.Add(view.Particle{Sprite: s.sprites.Glow, Pose: pose, Grow: 0.8, Life: 0.4})
	}
	if f.Watches(f.Context.OwnerOf(car.Entity)) && s.clock >= s.roarAt {
		s.roarAt = s.clock + roarEvery
		s.sounds.Play(f, soundBoost, 0.25)
	}
}

func (s *scene) drawCars(f *view.Frame) {
	for car := range view.OnScreen[game.Car](f, 3) {
		s.batch.Sprite(s.sprites.CarShadow, view.Pose{Pos: car.Pos.Add(shadowOffset), Yaw: car.Yaw})
		if f.Watches(f.Context.OwnerOf(car.Entity)) {
			s.batch.Circle(car.Pos, 2.3, 0.12, view.Fade(white, 0.55))
		}
	}
	for car := range view.OnScreen[game.Car](f, 6) {
		s.drawCar(f, car)
	}
}

func (s *scene) drawCar(f *view.Frame, car view.Placed[game.Car]) {
	const fullLock = 0.5 // radians
	if car.Value.Boosting {
		s.drawFlame(car)
	}
	for _, y := range [...]float64{-track, track} {
		s.batch.Sprite(s.sprites.Tyre, view.Pose{Pos: onCar(car, -axle, y), Yaw: car.Yaw})
		s.batch.Sprite(s.sprites.Tyre, view.Pose{Pos: onCar(car, axle, y), Yaw: car.Yaw + fullLock*car.Value.Wheel})
	}
	s.batch.Sprite(s.sprites.CarBody, view.Pose{Pos: car.Pos, Yaw: car.Yaw, Tint: teamColour(f.Context.TeamOf(car.Entity))})
	s.batch.Sprite(s.sprites.CarTrim, car.Pose())
}

func (s *scene) drawFlame(car view.Placed[game.Car]) {
	length := 2.6 + 0.5*math.Sin(55*s.clock+car.Yaw)
	s.batch.Sprite(s.sprites.Glow, view.Pose{Pos: onCar(car, exhaust-1, 0), Yaw: car.Yaw, Stretch: 2, Tint: view.Fade(orange, 0.8)})
	s.batch.Polygon(gold, onCar(car, exhaust, -0.42), onCar(car, exhaust, 0.42), onCar(car, exhaust-length, 0))
	s.batch.Polygon(white, onCar(car, exhaust, -0.22), onCar(car, exhaust, 0.22), onCar(car, exhaust-0.6*length, 0))
}
