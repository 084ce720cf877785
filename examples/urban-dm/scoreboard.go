package main

import (
	"fmt"
	"math"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/examples/urban-dm/game"
	"github.com/foretick/foretick/systems/match"
	"github.com/foretick/foretick/view"
)

// A board is what taps on the Scores button step through.
type board uint8

const (
	noBoard board = iota
	scoreBoard
	topTenBoard
)

// drawClock draws the countdown, between the watched player's score and their best rival's.
func (h *hud) drawClock() {
	const width, height, side = 132, 54, 84
	state, at := match.State(h.world), xy(h.layout.clockX, margin)
	clock, caption := view.Style{Size: 28, Bold: true, Align: view.Center}, view.Style{Size: 12, Color: grey, Align: view.Center}
	left, timed := match.Remaining(h.Context)
	seconds := int(math.Ceil(left.Seconds()))
	time, phase := fmt.Sprintf("%d:%02d", seconds/60, seconds%60), fmt.Sprint("ROUND ", state.Round)
	switch limit := foretick.SettingsOf[game.Settings](h.Context).ScoreLimit; {
	case state.Phase == components.Warmup && !timed:
		phase = "WAITING FOR A RIVAL"
	case state.Phase == components.Warmup:
		phase = "WARM-UP"
	case state.Phase != components.Playing:
		phase = "NEXT ROUND"
	case limit > 0:
		phase = fmt.Sprint("FIRST TO ", limit)
	}
	if !timed {
		time = "–:––"
	} else if seconds <= 10 {
		clock.Color = gold
	}
	h.box(at.Sub(xy(width/2, 0)), xy(width, height), ink)
	h.text(time, at.Add(xy(0, 3)), clock)
	h.text(phase, at.Add(xy(0, 36)), caption)

	for _, mine := range []bool{true, false} {
		i := slices.IndexFunc(h.standings, func(p components.PlayerState) bool { return (p.Player == h.Following) == mine })
		if i < 0 {
			continue
		}
		p, middle := h.standings[i], at.Add(xy((width+side)/2+3, 0))
		if mine {
			middle.X = 2*at.X - middle.X
		}
		h.box(middle.Sub(xy(side/2, 0)), xy(side, height), ink)
		clock.Color = colourOf(p.Player)
		h.text(fmt.Sprint(p.Score), middle.Add(xy(0, 3)), clock)
		h.text(h.name(p.Player, side-8, caption), middle.Add(xy(0, 36)), caption)
	}
}

func roundIsOver(f *view.Frame) bool {
	return match.State(f.Context.World()).Phase > components.Playing
}

func (h *hud) wantsScores() bool {
	// A spectator has no device, and so no button for Tab.
	return slices.ContainsFunc(h.scoreKeys, (*view.Button).Down) || ebiten.IsKeyPressed(ebiten.KeyTab) || h.board == scoreBoard || roundIsOver(h.Frame)
}

func (h *hud) drawScoreboard() {
	const head, leastStep = 84, 13
	screen := h.Camera.Screen
	width, top, room, pitch := 520.0, 110.0, 430.0, 64.0
	if h.layout.compact {
		top = belowClock
		if h.layout.upright {
			width, top, pitch = min(width, screen.X-2*margin), buttonsEnd, 55
		}
		room = h.corner().Y - top - head - 12
	}
	rows := min(len(h.standings), int(room/leastStep))
	step := math.Floor(min(30, room/float64(max(rows, 1))))
	at := xy(screen.X/2-width/2, top)
	h.box(at, xy(width, head+step*float64(rows)+12), darkInk)

	title := view.Style{Size: 26, Bold: true, Align: view.Center}
	words := "Scores"
	if state := match.State(h.world); state.Phase > components.Playing && state.Winner.Player == 0 {
		words = "The round is a draw"
	} else if state.Phase > components.Playing {
		words, title.Color = h.name(state.Winner.Player, width-220, title)+" wins the round", colourOf(state.Winner.Player)
	}
	h.text(words, at.Add(xy(width/2, 14)), title)

	columns := func(y float64, style view.Style, cells ...string) {
		style.Align = view.Right
		for i, cell := range cells {
			h.text(cell, at.Add(xy(width-24-float64(len(cells)-1-i)*pitch, y)), style)
		}
	}
	columns(head-22, view.Style{Size: 12, Color: grey}, "SCORE", "KILLS", "DEATHS", "WINS")
	own := slices.IndexFunc(h.standings, func(p components.PlayerState) bool { return p.Player == h.Following })
	for row := range rows {
		rank := row
		if row == rows-1 {
			rank = max(rank, own) // a list that is cut short ends with the watched player
		}
		p := h.standings[rank]
		y, style := head+float64(row)*step, view.Style{Size: max(11, math.Round(step*0.56))}
		if h.Watches(p.Player) {
			h.box(at.Add(xy(8, y)), xy(width-16, step), view.Fade(white, 0.12))
		}
		y += (step - 1.15*style.Size) / 2
		columns(y, style, fmt.Sprint(p.Score), fmt.Sprint(p.Kills), fmt.Sprint(p.Deaths), fmt.Sprint(p.Wins))
		h.text(fmt.Sprint(rank+1), at.Add(xy(40, y)), view.Style{Size: style.Size, Color: grey, Align: view.Right})
		style.Color, style.Bold = colourOf(p.Player), true
		if end := h.text(h.name(p.Player, width-3*pitch-132, style), at.Add(xy(54, y)), style); p.Bot {
			h.text("bot", at.Add(xy(62+end, y+style.Size-11)), view.Style{Size: 11, Color: grey})
		}
	}
}
