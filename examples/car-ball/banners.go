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
	const y = 190
	c := h.Context
	middle := h.Camera.Screen.X / 2
	schedule := game.ScheduleOf(c.World())
	switch {
	case countdown(c) > 0:
		h.say(fmt.Sprint(countdown(c)), middle, y, 110, white)
	case h.cheering():
		h.say("GOAL!", middle, y, 96, teamColour(h.goal.Team))
		h.say(h.goalCredit(), middle, y+70, 26, white)
	case match.State(c.World()).Phase == components.Intermission:
		h.drawResult(middle)
	case c.Tick() < schedule.LineUpAt && schedule.Overtime:
		h.say("OVERTIME", middle, y, 72, gold)
		h.say("The next goal wins", middle, y+60, 26, white)
	case schedule.InPlay(c.Tick()) && seconds(c, c.Tick()-schedule.KickoffAt) <= 1:
		h.say("GO!", middle, y, 96, gold)
	}
}

func (h hud) goalCredit() string {
	if h.goal.Scorer == 0 {
		return "An own goal"
	}
	return game.NameOf(h.Context.World(), h.goal.Scorer) + " scores"
}

// drawResult shows the winner, each player's goals, and a local driver's own figures.
func (h hud) drawResult(middle float64) {
	const top, column, row = 190, 130, 28
	w := h.Context.World()
	h.panel(middle, top+120, 560, 330, view.Fade(ink, 0.88))
	if winner := match.State(w).Winner.Team; winner != 0 {
		h.say(strings.ToUpper(teamName(winner))+" WINS", middle, top, 48, teamColour(winner))
	} else {
		h.say("A DRAW", middle, top, 48, white)
	}
	var listed [game.Orange + 1]float64
	for _, p := range match.Standings(w, nil) {
		line := fmt.Sprintf("%s   %d", game.NameOf(w, p.Player), p.Score)
		h.say(line, middle-game.Forward(p.Team)*column, top+70+row*listed[p.Team], 20, teamColour(p.Team))
		listed[p.Team]++
	}
	if h.Context.IsLocal(h.Following) {
		h.say(fmt.Sprintf("Your touches: %d     Your bumps: %d", h.atWhistle.Touches, h.atWhistle.Bumps), middle, top+195, 18, white)
	}
	left, _ := match.Remaining(h.Context)
	h.say(fmt.Sprintf("Rematch in %.0f", math.Ceil(left.Seconds())), middle, top+245, 18, grey)
}
