package main

import (
	"fmt"
	"math"
	"strings"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/examples/car-ball/game"
	"github.com/foretick/foretick/systems/match"
	"github.com/foretick/foretick/view"
)

// seconds rounds ticks up to whole seconds.
func seconds(c *foretick.Context, ticks foretick.Tick) int {
	return int(math.Ceil(float64(ticks)*c.Dt() - 1e-9))
}

// countdown is the seconds to a kick-off, or zero if the cars are not lined up for one.
func countdown(c *foretick.Context) int {
	schedule := game.ScheduleOf(c.World())
	if !schedule.Holds(c.Tick()) {
		return 0
	}
	return seconds(c, schedule.KickoffAt-c.Tick())
}

// drawBanner says why play has stopped, or that it has just begun.
func (h hud) drawBanner() {
	c := h.Context
	y, scale := 190.0, 1.0
	if h.Compact() {
		y, scale = 130, 0.65
	}
	middle := h.Camera.Screen.X / 2
	schedule := game.ScheduleOf(c.World())
	switch {
	case countdown(c) > 0:
		h.say(fmt.Sprint(countdown(c)), middle, y, 110*scale, white)
	case h.cheering():
		h.say("GOAL!", middle, y, 96*scale, teamColour(h.goal.Team))
		h.say(h.goalCredit(), middle, y+70*scale, 26*scale, white)
	case match.State(c.World()).Phase == components.Intermission:
		h.drawResult(middle)
	case c.Tick() < schedule.LineUpAt && schedule.Overtime:
		h.say("OVERTIME", middle, y, 72*scale, gold)
		h.say("The next goal wins", middle, y+60*scale, 26*scale, white)
	case schedule.InPlay(c.Tick()) && seconds(c, c.Tick()-schedule.KickoffAt) <= 1:
		h.say("GO!", middle, y, 96*scale, gold)
	}
}

func (h hud) goalCredit() string {
	if h.goal.Scorer == 0 {
		return "An own goal"
	}
	return h.name(h.goal.Scorer, 300, 26) + " scores"
}

// drawResult shows the winner, each player's goals, and a local driver's own figures.
func (h hud) drawResult(middle float64) {
	const row = 28
	w := h.Context.World()
	top, width := min(190, h.Camera.Screen.Y-292), min(560, h.Camera.Screen.X-16)
	column := 0.232 * width
	h.panel(middle, top+120, width, 330, view.Fade(ink, 0.88))
	if winner := match.State(w).Winner.Team; winner != 0 {
		h.say(strings.ToUpper(teamName(winner))+" WINS", middle, top, 48, teamColour(winner))
	} else {
		h.say("A DRAW", middle, top, 48, white)
	}
	var listed [game.Orange + 1]float64
	for _, p := range match.Standings(w, nil) {
		line := fmt.Sprintf("%s   %d", h.name(p.Player, 2*column-60, 20), p.Score)
		h.say(line, middle-game.Forward(p.Team)*column, top+70+row*listed[p.Team], 20, teamColour(p.Team))
		listed[p.Team]++
	}
	if h.Context.IsLocal(h.Following) {
		h.say(fmt.Sprintf("Your touches: %d     Your bumps: %d", h.atWhistle.Touches, h.atWhistle.Bumps), middle, top+195, 18, white)
	}
	left, _ := match.Remaining(h.Context)
	h.say(fmt.Sprintf("Rematch in %.0f", math.Ceil(left.Seconds())), middle, top+245, 18, grey)
}
