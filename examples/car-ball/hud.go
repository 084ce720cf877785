package main

import (
	"fmt"
	"image/color"
	"math"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/examples/car-ball/game"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/systems/match"
	"github.com/foretick/foretick/view"
)

// A hud draws one frame's gauges and words, in pixels.
type hud struct {
	*scene
	*view.Frame
	screen *ebiten.Image
}

func (h hud) draw() {
	h.drawNames()
	h.drawScore()
	h.drawBoost()
	h.drawKeys()
	h.replay.draw(h)
	h.drawBanner()
}

// say draws a line that is centred on a place.
func (h hud) say(line string, x, y, size float64, c color.NRGBA) {
	style := view.Style{Size: size, Color: c, Align: view.Center, Bold: true, Shadow: true}
	h.Font.Draw(h.screen, line, geom.Vec2{X: x, Y: y - 0.6*size}, style)
}

// name is a player's name, cut to a width at a size of say's.
func (h hud) name(p foretick.PlayerID, width, size float64) string {
	return h.FitName(p, game.NameOf(h.Context.World(), p), width, view.Style{Size: size, Bold: true})
}

// panel draws a rectangle that is centred on a place, under any text that follows.
func (h hud) panel(x, y, width, height float64, c color.NRGBA) {
	h.batch.Rect(geom.Vec2{X: x - width/2, Y: y - height/2}, geom.Vec2{X: width, Y: height}, c)
	h.batch.Flush(h.screen)
}

func (h hud) drawNames() {
	const above = 3.1 // m
	for car := range view.OnScreen[game.Car](h.Frame, above) {
		driver := h.Context.OwnerOf(car.Entity)
		at := h.Camera.ToScreen(car.Pos.Sub(geom.Vec2{Y: above}))
		h.say(h.name(driver, 110, 13), at.X, min(at.Y, h.Camera.ToScreen(car.Pos).Y-20), 13, view.Fade(white, 0.85))
	}
}

func (h hud) drawScore() {
	const y, height, clockWidth, scoreWidth = 32, 44, 112, 68
	w := h.Context.World()
	middle := h.Camera.Screen.X / 2
	state := match.State(w)
	for _, team := range game.Teams() {
		x := middle - game.Forward(team)*(clockWidth+scoreWidth)/2
		h.panel(x, y, scoreWidth, height, teamColour(team))
		h.say(fmt.Sprint(state.Scores[team]), x, y, 30, white)
	}
	schedule := game.ScheduleOf(w)
	left := seconds(h.Context, schedule.Left(h.Context.Tick()))
	if state.Phase != components.Playing {
		left = 0
	}
	tint := white
	if schedule.Overtime || left <= 10 {
		tint = gold
	}
	h.panel(middle, y, clockWidth, height, view.Fade(ink, 0.9))
	h.say(fmt.Sprintf("%d:%02d", left/60, left%60), middle, y, 26, tint)
	if schedule.Overtime {
		h.say("OVERTIME", middle, y+36, 14, gold)
	}
}

// drawBoost draws a dial for each watched player, from the bottom right. On a phone they are
// smaller, and go down from the top left.
func (h hud) drawBoost() {
	const from, sweep = 0.75 * math.Pi, 1.5 * math.Pi
	first, step, scale := h.Camera.Screen.Sub(geom.Vec2{X: 80, Y: 80}), geom.Vec2{X: -130}, 1.0
	if h.Compact() {
		first, step, scale = geom.Vec2{X: 40, Y: 42}, geom.Vec2{Y: 76}, 0.55
	}
	radius, width := 44*scale, 10*scale
	w := h.Context.World()
	for i, p := range h.Watched {
		car, ok := ecs.Read[game.Car](w, players.PawnOf(w, p))
		if !ok {
			continue
		}
		at := first.Add(step.Scale(float64(i)))
		h.batch.Disc(at, radius+14*scale, view.Fade(ink, 0.8))
		h.batch.Arc(at, radius, from, sweep, width, barrier)
		h.batch.Arc(at, radius, from, sweep*car.Boost/game.FullBoost, width, gold)
		h.batch.Flush(h.screen)
		h.say(fmt.Sprint(math.Ceil(car.Boost)), at.X, at.Y-2, 30*scale, white)
		h.say("BOOST", at.X, at.Y+max(38*scale, 28), 12, grey)
	}
}

func (h hud) drawKeys() {
	const keys = "W S  drive     A D  steer     Shift  boost     Space  handbrake     Esc  menu"
	if len(h.Devices) == 0 || h.Compact() {
		return
	}
	style := view.Style{Size: 14, Color: grey}
	width := h.Font.Width(keys, style)
	y := h.Camera.Screen.Y - 24
	h.panel(24+width/2, y, width+24, 28, view.Fade(ink, 0.8))
	h.Font.Draw(h.screen, keys, geom.Vec2{X: 24, Y: y - 8}, style)
}
