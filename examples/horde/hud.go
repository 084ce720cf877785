package main

import (
	"fmt"
	"math"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/examples/horde/game"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/view"
)

// style is for text of a size on a desktop. On a phone it is smaller, but still legible.
func (w *window) style(size float64, rgb uint32) view.Style {
	return view.Style{Size: max(12, math.Round(size*w.scale())), Color: ink(rgb, 1), Align: view.Center, Bold: size >= 20, Shadow: size >= 30}
}

// text draws a line about its middle, over all that is in the batch.
func (w *window) text(line string, at geom.Vec2, size float64, rgb uint32) {
	w.batch.Flush(w.screen)
	w.font.Draw(w.screen, line, at, w.style(size, rgb))
}

// paragraph is text that wraps to a width.
func (w *window) paragraph(words string, at geom.Vec2, width, size float64, rgb uint32) {
	style := w.style(size, rgb)
	for _, line := range w.font.Wrap(words, width, style) {
		w.text(line, at, size, rgb)
		at.Y += style.Size + 2
	}
}

func (w *window) drawBar(c *foretick.Context) {
	run, progress := ecs.Resource[game.Run](c.World()), ecs.Resource[game.Progress](c.World())
	middle := w.middle()
	w.batch.Rect(xy(0, 0), xy(w.size.X, barHeight), ink(night, 1))
	for i, m := range game.Crew(c.World()) {
		at, room := xy([game.Seats]float64{24, 234, 874, 1084}[m.Seat], 0), 150.0
		if w.compact {
			at, room = xy(20, 30*float64(i)), min(room, middle-120)
		}
		w.batch.Sprite(w.art.Hat, view.Pose{Pos: at.Add(xy(0, 33)), Scale: 0.34, Tint: ink(seatColor(m.Seat), 1)})
		for i := range progress.MaxHearts() {
			heart := view.Pose{Pos: at.Add(xy(34+float64(i)*min(20, room/float64(progress.MaxHearts())), 21)), Scale: 0.65}
			if i >= m.Hearts {
				heart.Tint = ink(stone, 0.5)
			}
			w.batch.Sprite(w.art.Heart, heart)
		}
	}
	w.batch.Sprite(w.art.Gem, view.Pose{Pos: xy(middle+130, 20), Scale: 0.8})
	if run.Stage == game.Wave {
		left, width := max(float64(run.Until)-float64(c.Tick()), 0)*c.Dt(), 180*w.scale()
		w.batch.Rect(xy(middle-width/2, 31), xy(width, 4), ink(card, 1))
		w.batch.Rect(xy(middle-width/2, 31), xy(width*left/float64(foretick.SettingsOf[game.Settings](c).WaveSeconds), 4), ink(gold, 1))
		w.text(fmt.Sprintf("WAVE %d", run.Wave), xy(middle, 4), 20/w.scale(), white)
	}
	if run.Stage == game.Wave && !w.upright() {
		w.text(fmt.Sprintf("%d bugs", ecs.NewFilter1[game.Bug](c.World()).Count()), xy(middle-150*w.scale(), 10), 17, blood)
	}
	w.text(fmt.Sprint(progress.Gems), xy(middle+168, 8), 20/w.scale(), jewel)
}

// drawNotices says what went wrong, and why time is not passing as usual.
func (w *window) drawNotices() {
	line, top := w.notice, w.size.Y-44-w.drawWarning()
	if w.session != nil && line == "" {
		switch status, t := w.session.Status(), w.session.Time(); {
		case status.Reconnecting:
			line = "Reconnecting"
		case status.Stalled:
			line = "Waiting for the network"
		case status.CatchingUp:
			line = "Catching up"
		case t != nil && t.Speed() == 0 && w.thumbs.InUse():
			line = "Paused"
		case t != nil && t.Speed() == 0:
			line = "Paused    P goes on    . steps"
		case t != nil && t.Speed() != 1:
			line = fmt.Sprintf("Speed ×%g", t.Speed())
		}
	}
	if line != "" {
		width := w.font.Width(line, w.style(17, gold)) + 40
		w.batch.Rect(xy(w.middle()-width/2, top), xy(width, 34), ink(night, 0.95))
		w.text(line, xy(w.middle(), top+6), 17, gold)
	}
}

// drawWarning puts the session's warning along the bottom edge, and returns its height.
func (w *window) drawWarning() (height float64) {
	const size, lineHeight, margin = 12, 14, 1
	if w.session == nil {
		return 0
	}
	lines := w.font.Wrap(w.session.Status().Warning, w.size.X-40, view.Style{Size: size})
	if len(lines) == 0 {
		return 0
	}
	height = float64(len(lines))*lineHeight + 2*margin
	top := w.size.Y - height
	w.batch.Rect(xy(0, top), xy(w.size.X, height), ink(night, 0.8))
	for i, line := range lines {
		w.text(line, xy(w.middle(), top+margin+float64(i)*lineHeight), size, gold)
	}
	return height
}
