package main

import (
	"math"

	"github.com/foretick/foretick/examples/car-ball/game"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/view"
)

// stadium is the corner of all that the camera may show, in metres from the centre spot.
var stadium = geom.Vec2{X: game.HalfLength + game.GoalDepth + 4, Y: game.HalfWidth + 6}

// moveCamera frames the watched cars and the ball. It pulls back as they part, if need be to the whole
// pitch, so the ball is never off the screen for long.
func moveCamera(f *view.Frame) {
	const closest, margin = 38, 10 // m
	const zoomRate, lag = 2.5, 0.2 // a second, and seconds
	camera := &f.Camera
	shown := f.Framing()
	if ball, ok := view.PlaceOf(f.Context, game.BallOf(f.Context.World())); ok {
		shown.Include(ball)
	}
	var whole view.Framing
	whole.Include(stadium)
	whole.Include(stadium.Scale(-1))
	height := geom.Clamp(shown.Height(camera, margin), closest, whole.Height(camera, 0))
	camera.Height = max(closest, geom.Lerp(height, camera.Height, math.Exp(-zoomRate*f.Elapsed)))
	limit := stadium
	if f.Touch.InUse() && camera.Screen.X > camera.Screen.Y {
		const thumbs = 150 // pixels at each side, which would hide a goal
		limit.X += thumbs / camera.Zoom()
	}
	camera.Follow(camera.Confine(shown.Center(), limit.Scale(-1), limit), lag, f.Elapsed)
}
