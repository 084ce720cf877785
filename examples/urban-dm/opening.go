package main

import (
	"fmt"
	"image/color"
	"math"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/examples/urban-dm/game"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/systems/match"
	"github.com/foretick/foretick/view"
)

// openingCue is how far the opening is between two of its frames, from 0 to 1 and eased.
// With no opening on, every cue is over.
func openingCue(f *view.Frame, from, to float64) float64 {
	head := game.Opening.Playhead(f.Context)
	if !head.Active() {
		return 1
	}
	return (1 - math.Cos(math.Pi*geom.Clamp((head.Frame-from)/(to-from), 0, 1))) / 2
}

// swoop brings the camera down from over the rooftops to where play has it.
func (s *scene) swoop(f *view.Frame) {
	const climb = 2.1
	aloft, camera, bounds := 1-openingCue(f, 25, 125), &f.Camera, s.level.Bounds()
	from := bounds.Min.Add(bounds.Max).Scale(0.5).XY()
	camera.Center = camera.Center.Add(from.Sub(camera.Center).ClampLen(12).Scale(aloft))
	camera.Height *= math.Pow(climb, aloft)
}

// drawOpening draws the title between black bars, and reports whether it still covers the HUD.
func (h *hud) drawOpening() bool {
	const bar, band = 84, 116
	screen, black := h.Camera.Screen, color.NRGBA{A: 255}
	depth := bar * (1 - openingCue(h.Frame, 115, game.OpeningFrames))
	if depth == 0 {
		return false
	}
	title, motto := fmt.Sprint("ROUND ", match.State(h.world).Round), "Every one for themselves"
	if settings := foretick.SettingsOf[game.Settings](h.Context); roaming(h.Frame) {
		title, motto = "THE CITY", fmt.Sprint(settings.Citizens, " people live here. Mind how you treat them.")
	} else if settings.ScoreLimit > 0 {
		motto = fmt.Sprint("First to ", settings.ScoreLimit, " takes the block")
	}
	h.batch.Rect(geom.Vec2{}, screen, view.Fade(black, 1-openingCue(h.Frame, 0, 14)))
	h.batch.Rect(geom.Vec2{}, xy(screen.X, depth), black)
	h.box(xy(0, screen.Y-depth), xy(screen.X, depth), black)

	// The title slides in from the left, and out again.
	width, indent, small := 540.0, 64.0, 19.0
	if h.layout.upright {
		width, indent, small = screen.X-2*margin, margin, 15
	}
	at := xy(-(width+20)*(1-openingCue(h.Frame, 6, 28)+openingCue(h.Frame, 100, 122)), screen.Y-bar-band-28)
	h.batch.Rect(at, xy(width, band), darkInk)
	h.box(at.Add(xy(width, 0)), xy(8, band), gold)
	h.text(title, at.Add(xy(indent, 8)), view.Style{Size: 60, Bold: true})
	h.text(motto, at.Add(xy(indent+2, 80)), view.Style{Size: small, Color: gold})
	return depth > bar/2
}
