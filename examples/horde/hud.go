package main

import (
	"fmt"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/examples/horde/game"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/view"
)

const middle = screenWidth / 2

// text draws a line about its middle, over all that is in the batch.
func (w *window) text(line string, at geom.Vec2, size float64, rgb uint32) {
	w.batch.Flush(w.screen)
	w.font.Draw(w.screen, line, at, view.Style{Size: size, Color: ink(rgb, 1), Align: view.Center, Bold: size >= 20, Shadow: size >= 30})
}

func (w *window) drawBar(c *foretick.Context) {
	run, progress := ecs.Resource[game.Run](c.World()), ecs.Resource[game.Progress](c.World())
	w.batch.Rect(xy(0, 0), xy(screenWidth, barHeight), ink(night, 1))
	for _, m := range game.Crew(c.World()) {
		x := [game.Seats]float64{24, 234, 874, 1084}[m.Seat]
		w.batch.Sprite(w.art.Hat, view.Pose{Pos: xy(x, 33), Scale: 0.34, Tint: ink(seatColor(m.Seat), 1)})
		for i := range progress.MaxHearts() {
			heart := view.Pose{Pos: xy(x+34+float64(i)*min(20, 150/float64(progress.MaxHearts())), 21), Scale: 0.65}
			if i >= m.Hearts {
				heart.Tint = ink(stone, 0.5)
			}
			w.batch.Sprite(w.art.Heart, heart)
		}
	}
	w.batch.Sprite(w.art.Gem, view.Pose{Pos: xy(middle+130, 20), Scale: 0.8})
	if run.Stage == game.Wave {
		left := max(float64(run.Until)-float64(c.Tick()), 0) * c.Dt()
		w.batch.Rect(xy(middle-90, 31), xy(180, 4), ink(card, 1))
		w.batch.Rect(xy(middle-90, 31), xy(180*left/float64(foretick.SettingsOf[game.Settings](c).WaveSeconds), 4), ink(gold, 1))
		w.text(fmt.Sprintf("WAVE %d", run.Wave), xy(middle, 4), 20, white)
		w.text(fmt.Sprintf("%d bugs", ecs.NewFilter1[game.Bug](c.World()).Count()), xy(middle-150, 10), 17, blood)
	}
	w.text(fmt.Sprint(progress.Gems), xy(middle+168, 8), 20, jewel)
}

// drawNotices says what went wrong, and why time is not passing as usual.
func (w *window) drawNotices() {
	line, top := w.notice, 676-w.drawWarning()
	if w.session != nil && line == "" {
		switch status, t := w.session.Status(), w.session.Time(); {
		case status.Reconnecting:
			line = "Reconnecting"
		case status.Stalled:
			line = "Waiting for the network"
		case status.CatchingUp:
			line = "Catching up"
		case t != nil && t.Speed() == 0:
			line = "Paused    P goes on    . steps"
		case t != nil && t.Speed() != 1:
			line = fmt.Sprintf("Speed ×%g", t.Speed())
		}
	}
	if line != "" {
		width := w.font.Width(line, view.Style{Size: 17}) + 40
		w.batch.Rect(xy(middle-width/2, top), xy(width, 34), ink(night, 0.95))
		w.text(line, xy(middle, top+6), 17, gold)
	}
}

// drawWarning puts the session's warning along the bottom edge, and returns its height.
func (w *window) drawWarning() (height float64) {
	const size, lineHeight, margin = 12, 14, 1
	if w.session == nil {
		return 0
	}
	lines := w.font.Wrap(w.session.Status().Warning, screenWidth-40, view.Style{Size: size})
	if len(lines) == 0 {
		return 0
	}
	height = float64(len(lines))*lineHeight + 2*margin
	top := screenHeight - height
	w.batch.Rect(xy(0, top), xy(screenWidth, height), ink(night, 0.8))
	for i, line := range lines {
		w.text(line, xy(middle, top+margin+float64(i)*lineHeight), size, gold)
	}
	return height
}
