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

// These are in pixels.
const rowHeight, figureWidth = 21, 52

func meleeIsOver(f *view.Frame) bool {
	return inMelee(f) && match.State(f.Context.World()).Phase > components.Playing
}

func (h *hud) wantsScoreboard() bool {
	// A spectator has no device, and so no button for Tab.
	asked := slices.ContainsFunc(h.scoreKeys, (*view.Button).Down) || ebiten.IsKeyPressed(ebiten.KeyTab) || h.scoresOpen
	return asked && inMelee(h.Frame) || meleeIsOver(h.Frame)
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

// drawScoreboard lists everyone, in two columns if one would not hold them. Where a phone has
// no room for all, the last row is the followed player's.
func (h *hud) drawScoreboard() {
	const width, pad = 330, 14 // pixels
	screen, top := h.Camera.Screen, 206.0
	if h.layout.compact {
		top = belowScore + 12
	}
	columns := 1
	most := int((screen.Y-top-2*pad)/rowHeight) - 1
	if len(h.ranking) > min(most, game.MeleeSeats/2) && screen.X > 2*width+3*pad {
		columns = 2
	}
	rows := min(most, (len(h.ranking)+columns-1)/columns)
	listed := min(columns*rows, len(h.ranking))
	size := xy(float64(columns)*(width+pad)+pad, float64(rows+1)*rowHeight+2*pad)
	corner := xy((screen.X-size.X)/2, top)
	h.batch.Rect(corner, size, view.Fade(void, 0.93))
	for column := range columns {
		at := corner.Add(xy(pad+float64(column)*(width+pad), pad))
		h.drawFigures(at.Add(xy(width, 0)), view.Style{Size: 11, Color: grey}, "KILLS", "DEATHS", "WINS")
		for row := column * rows; row < min((column+1)*rows, listed); row++ {
			rank := row
			if row == listed-1 {
				rank = max(rank, h.rankOf(h.Following))
			}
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
	style := view.Style{Size: 14, Bold: own, Color: colourOf(p)}
	h.text(h.name(p, width-22-figureWidth*float64(len(figures)), style), at.Add(xy(34, 2)), style)
	h.drawFigures(at.Add(xy(width, 0)), view.Style{Size: 14, Bold: own}, figures...)
}

// drawFigures sets figures in columns that end at a row's right edge.
func (h *hud) drawFigures(edge geom.Vec2, style view.Style, figures ...any) {
	style.Align = view.Right
	for i, figure := range figures {
		h.text(fmt.Sprint(figure), edge.Add(xy(-8-figureWidth*float64(len(figures)-1-i), 2)), style)
	}
}
