package main

import (
	"log/slog"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/examples/car-ball/game"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/view"
)

const (
	goalReplayLength = 3 * time.Second
	// goalReplayWait is how many seconds after a goal its replay starts, so that it ends with the ball in the net.
	goalReplayWait = 0.5
)

// A goalReplay shows the way to a goal again, in slow motion, until play is about to go on.
type goalReplay struct {
	*view.Flashback
	// past is a scene of its own, so that its sparks and marks stay out of the live one.
	past *scene
	// shown is the goalAt of the last goal that has had its replay.
	shown float64
}

func newGoalReplay(live *scene) *goalReplay {
	past := &scene{sprites: live.sprites, batch: live.batch, sounds: live.sounds}
	back := view.NewFlashback(func() *foretick.Game { return past.listen(game.New()) }, goalReplayLength)
	back.Speed = 0.75
	return &goalReplay{Flashback: back, past: past}
}

func (r *goalReplay) update(live *scene, f *view.Frame) {
	if live.cheering() && live.goalAt != r.shown && live.clock >= live.goalAt+goalReplayWait {
		r.shown = live.goalAt
		r.past.reset()
		if err := r.Play(f, goalReplayLength); err != nil {
			slog.Warn("no goal replay", "error", err)
		}
	}
	if countdown(f.Context) == 1 {
		r.Stop()
	}
	r.Size = geom.Vec2{X: 0.36, Y: 0.22}.Scale(f.Camera.Screen.X)
	if then := r.Update(f); then != nil {
		followBall(then)
		r.past.animate(then)
	}
}

func followBall(f *view.Frame) {
	const height, lag = 26, 0.15 // m, and seconds
	f.Camera.Height = height
	if ball, ok := view.PlaceOf(f.Context, game.BallOf(f.Context.World())); ok {
		f.Camera.Follow(f.Camera.Confine(ball, stadium.Scale(-1), stadium), lag, f.Elapsed)
	}
}

func (r *goalReplay) draw(h hud) {
	const border, floor = 3, 50 // pixels
	middle := geom.Vec2{X: h.Camera.Screen.X / 2, Y: h.Camera.Screen.Y - floor - r.Size.Y/2}
	r.Draw(h.screen, middle.Sub(r.Size.Scale(0.5)), func(picture *ebiten.Image, then *view.Frame) {
		h.panel(middle.X, middle.Y, r.Size.X+2*border, r.Size.Y+2*border, teamColour(h.goal.Team))
		r.past.drawWorld(picture, then)
		h.Font.Draw(picture, "REPLAY", geom.Vec2{X: 10, Y: 6}, view.Style{Size: 16, Bold: true, Shadow: true})
	})
}
