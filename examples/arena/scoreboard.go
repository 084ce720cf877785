package main

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/examples/arena/game"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/systems/match"
	"github.com/foretick/foretick/view"
)

// A tally is how one team stands.
type tally struct {
	kills, towers int
	// buildings is their health, which decides a round whose time runs out.
	buildings float64
}

func (h *hud) tallyOf(team foretick.Team) (t tally) {
	for _, p := range h.standings {
		if p.Team == game.Rival(team) {
			t.kills += int(p.Deaths)
		}
	}
	for _, u := range h.units {
		if u.team != team || u.dead || !u.kind.IsBuilding() {
			continue
		}
		t.buildings += u.health
		if u.kind == game.Tower {
			t.towers++
		}
	}
	return t
}

// drawClock draws the countdown between the teams' kills, over a gauge of each one's buildings.
func (h *hud) drawClock() {
	const width, side, height = 110, 76, 50
	box := rect{xy(h.layout.clockX-width/2-side, margin), xy(width+2*side, height)}
	large, small := view.Style{Size: 26, Bold: true, Align: view.Center}, view.Style{Size: 11, Color: grey, Align: view.Center}
	left, timed := match.Remaining(h.Context)
	clock := "–:––"
	if timed {
		clock = minutesAndSeconds(left)
	}
	if timed && left <= 10*time.Second {
		large.Color = gold
	}
	h.plate(box)
	h.text(clock, box.in(box.size.X/2, 3), large)
	h.text(h.phaseInWords(), box.in(box.size.X/2, 33), small)
	for team := foretick.Team(1); team <= 2; team++ {
		t, column := h.tallyOf(team), rect{box.in(float64(team-1)*(width+side), 0), xy(side, height)}
		large.Color = colourOf(team)
		h.fill(column, view.Fade(large.Color, 0.14))
		h.text(strconv.Itoa(t.kills), column.in(side/2, 3), large)
		h.text("KILLS", column.in(side/2, 33), small)
		built := game.Core.Stats().Health + float64(len(game.BaseOf(h.world, team).Towers))*game.Tower.Stats().Health
		bar := rect{box.in(float64(team-1)*(box.size.X/2+1), height+3), xy(box.size.X/2-1, 5)}
		h.fill(bar.grown(1), ink)
		h.gauge(bar, t.buildings/built, large.Color)
	}
}

func (h *hud) phaseInWords() string {
	switch phase := match.State(h.world).Phase; {
	case h.Context.Mode() == game.Practice:
		return "PRACTICE"
	case phase == components.Warmup:
		return "GET READY"
	case phase == components.Playing:
		return "BATTLE"
	}
	return "NEXT ROUND"
}

func (h *hud) wantsScores() bool {
	// A spectator has no seat, and so no button for Tab.
	return h.scoresOpen || ebiten.IsKeyPressed(ebiten.KeyTab) || slices.ContainsFunc(h.seats, func(s *seat) bool { return s.keys.scores.down })
}

func (h *hud) drawScoreboard(top float64) {
	const head, row, gap = 62, 44, 12
	var sizes [3]int
	for _, p := range h.standings {
		sizes[min(p.Team, 2)]++
	}
	width, middle, sheet := 400.0, math.Round(h.Camera.Screen.X/2), h.layout.sheet
	if h.layout.compact {
		width, middle = min(width, math.Floor((sheet.size.X-gap)/2)), math.Round(sheet.middle().X)
	}
	height := head + row*float64(max(sizes[1], sizes[2])) + 6
	first, step := xy(middle-width-gap/2, top), xy(width+gap, 0)
	if h.layout.upright {
		width = sheet.size.X
		first, step = xy(sheet.at.X, top), xy(0, height+gap)
	}
	for team := foretick.Team(1); team <= 2; team++ {
		box, t := rect{first.Add(step.Scale(float64(team - 1))), xy(width, height)}, h.tallyOf(team)
		h.plate(box)
		h.fill(rect{box.at, xy(width, 3)}, colourOf(team))
		h.text(teamName(team), box.in(14, 10), view.Style{Size: 22, Bold: true, Color: colourOf(team)})
		buildings := "Towers %d, buildings' health %.0f"
		if width < 360 {
			buildings = "Towers %d, health %.0f"
		}
		h.text(fmt.Sprintf(buildings, t.towers, t.buildings), box.in(14, 39), view.Style{Size: 12, Color: grey})
		h.drawColumns(box.in(width, 39), view.Style{Size: 12, Color: grey}, "KILLS", "DEATHS")
		line := rect{box.in(0, head), xy(width, row)}
		for _, p := range h.standings {
			if p.Team == team {
				h.drawStanding(p, line)
				line.at.Y += row
			}
		}
	}
}

func (h *hud) drawStanding(p components.PlayerState, line rect) {
	hero := game.ChoiceOf(h.world, p.Player).Hero
	if h.Watches(p.Player) {
		h.fill(line, view.Fade(white, 0.1))
	}
	h.portrait(hero, p.Team, line.in(32, line.size.Y/2), 18)
	style := view.Style{Size: 16, Bold: true}
	h.text(h.name(p.Player, line.size.X-184, style), line.in(60, 5), style)
	h.text(hero.Stats().Name, line.in(60, 25), view.Style{Size: 12, Color: grey})
	h.drawColumns(line.in(line.size.X, 11), view.Style{Size: 18}, strconv.Itoa(int(p.Kills)), strconv.Itoa(int(p.Deaths)))
}

// drawColumns is given the right end of a row.
func (h *hud) drawColumns(end geom.Vec2, style view.Style, kills, deaths string) {
	style.Align = view.Center
	h.text(kills, end.Sub(xy(104, 0)), style)
	h.text(deaths, end.Sub(xy(40, 0)), style)
}

func (h *hud) drawResult() {
	winner, screen := match.State(h.world).Winner.Team, h.Camera.Screen
	title, tint := teamName(winner)+" wins", colourOf(winner)
	switch watched := h.sight.team(); {
	case winner == 0:
		title = "A draw"
	case watched == 0 || len(h.Session.Players()) == 0:
	case watched == winner:
		title, tint = "Victory", gold
	default:
		title = "Defeat"
	}
	band, loud, quiet, scores := rect{xy(0, 96), xy(screen.X, 124)}, 64.0, 18.0, 456.0
	if h.layout.compact {
		band, loud, quiet = rect{h.layout.sheet.at, xy(h.layout.sheet.size.X, 62)}, 28, 14
		scores = band.at.Y + band.size.Y + 10
	}
	h.fill(band, view.Fade(ink, 0.9))
	h.frame(band, 2, tint)
	h.text(title, band.in(band.size.X/2, 6), view.Style{Size: loud, Bold: true, Align: view.Center, Color: tint})
	h.text(h.howItEnded(winner), band.in(band.size.X/2, 0.68*band.size.Y), view.Style{Size: quiet, Align: view.Center})
	h.drawScoreboard(scores)
}

func (h *hud) howItEnded(winner foretick.Team) string {
	switch {
	case winner == 0:
		return "Neither team came out ahead."
	case slices.ContainsFunc(h.units, func(u unit) bool { return u.kind == game.Core && u.dead }):
		return teamName(winner) + " broke " + teamName(game.Rival(winner)) + "'s core."
	}
	return "Time is up, and " + teamName(winner) + "'s buildings have more health."
}
