package main

import (
	"fmt"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/examples/scifi-duel/game"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/systems/match"
	"github.com/foretick/foretick/view"
)

// rowHeight is in pixels.
const rowHeight = 21

func shorten(name string, most int) string {
	letters := []rune(name)
	if len(letters) <= most {
		return name
	}
	return components.CleanText(name, len(string(letters[:most-1]))) + "…"
}

func (h *hud) wantsScoreboard() bool {
	if !inMelee(h.Frame) {
		return false
	}
	asked := ebiten.IsKeyPressed(ebiten.KeyTab) || slices.ContainsFunc(h.scoreKeys, (*view.Button).Down)
	return asked || match.State(h.world).Phase > components.Playing
}

// drawLeaders lists the first few in the top left corner, and under them whoever plays here.
func (h *hud) drawLeaders() {
	const leaders, width = 5, 190
	at := xy(margin, margin)
	for rank, p := range h.ranking {
		if rank >= leaders && !h.Watches(p.Player) {
			continue
		}
		h.batch.Rect(at, xy(width, rowHeight), ink)
		h.drawRow(at, width, rank, p.Kills)
		at.Y += rowHeight
	}
}

// drawScoreboard lists everyone, in two columns if one would not hold them.
func (h *hud) drawScoreboard() {
	const width, pad, top = 330, 14, 206 // pixels
	columns := 1
	if len(h.ranking) > game.MeleeSeats/2 {
		columns = 2
	}
	rows := (len(h.ranking) + columns - 1) / columns
	size := xy(float64(columns)*(width+pad)+pad, float64(rows+1)*rowHeight+2*pad)
	corner := xy((h.Camera.Screen.X-size.X)/2, top)
	h.batch.Rect(corner, size, view.Fade(void, 0.93))
	for column := range columns {
		at := corner.Add(xy(pad+float64(column)*(width+pad), pad))
		h.drawFigures(at.Add(xy(width, 0)), view.Style{Size: 10, Color: grey}, "KILLS", "DEATHS", "WINS")
		for rank := column * rows; rank < min((column+1)*rows, len(h.ranking)); rank++ {
			at.Y += rowHeight
			p := h.ranking[rank]
			h.drawRow(at, width, rank, p.Kills, p.Deaths, p.Wins)
		}
	}
}

func (h *hud) drawRow(at geom.Vec2, width float64, rank int, figures ...any) {
	p := h.ranking[rank].Player
	own := h.Watches(p)
	if own {
		h.batch.Rect(at, xy(width, rowHeight), view.Fade(colourOf(p), 0.25))
	}
	h.text(fmt.Sprint(rank+1), at.Add(xy(24, 3)), view.Style{Size: 13, Color: grey, Align: view.Right})
	h.text(shorten(game.NameOf(h.world, p), 13), at.Add(xy(34, 2)), view.Style{Size: 14, Bold: own, Color: colourOf(p)})
	h.drawFigures(at.Add(xy(width, 0)), view.Style{Size: 14, Bold: own}, figures...)
}

// drawFigures sets figures in columns that end at a row's right edge.
func (h *hud) drawFigures(edge geom.Vec2, style view.Style, figures ...any) {
	const step = 52 // pixels
	style.Align = view.Right
	for i, figure := range figures {
		h.text(fmt.Sprint(figure), edge.Add(xy(-8-step*float64(len(figures)-1-i), 2)), style)
	}
}
