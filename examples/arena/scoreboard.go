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
	box := rect{xy(math.Round(h.Camera.Screen.X/2)-width/2-side, margin), xy(width+2*side, height)}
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
	return ebiten.IsKeyPressed(ebiten.KeyTab) || slices.ContainsFunc(h.seats, func(s *seat) bool { return s.keys.scores.down })
}

func (h *hud) drawScoreboard(top float64) {
	const width, head, row, gap = 400, 62, 44, 12
	var sizes [3]int
	for _, p := range h.standings {
		sizes[min(p.Team, 2)]++
	}
	for team := foretick.Team(1); team <= 2; team++ {
		left := math.Round(h.Camera.Screen.X/2) - width - gap/2 + float64(team-1)*(width+gap)
		box, t := rect{xy(left, top), xy(width, head+row*float64(max(sizes[1], sizes[2]))+6)}, h.tallyOf(team)
		h.plate(box)
		h.fill(rect{box.at, xy(width, 3)}, colourOf(team))
		h.text(teamName(team), box.in(14, 10), view.Style{Size: 22, Bold: true, Color: colourOf(team)})
		h.text(fmt.Sprintf("Towers %d, buildings' health %.0f", t.towers, t.buildings), box.in(14, 39), view.Style{Size: 12, Color: grey})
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
	h.text(nameOf(h.world, p.Player), line.in(60, 5), view.Style{Size: 16, Bold: true})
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
	band := rect{xy(0, 96), xy(screen.X, 124)}
	h.fill(band, view.Fade(ink, 0.9))
	h.frame(band, 2, tint)
	h.text(title, band.in(screen.X/2, 6), view.Style{Size: 64, Bold: true, Align: view.Center, Color: tint})
	h.text(h.howItEnded(winner), band.in(screen.X/2, 88), view.Style{Size: 18, Align: view.Center})
	h.drawScoreboard(456)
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
