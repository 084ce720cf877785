package main

import (
	"fmt"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/examples/urban-dm/game"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/view"
)

func (s *scene) topTenChanged(_ *view.Frame, e foretick.Event[game.TopTen]) { s.topTen = e.Value.Rows }

// topTenWidth is in pixels.
const topTenWidth = 190

// drawTopTen draws the best careers. Those who are in this match have their colours.
func (h *hud) drawTopTen(at geom.Vec2) {
	const width, head, step = topTenWidth, 28, 19
	if len(h.topTen) == 0 {
		return
	}
	h.box(at, xy(width, head+step*float64(len(h.topTen))+6), ink)
	caption := view.Style{Size: 12, Color: grey}
	h.text("TOP TEN", at.Add(xy(10, 8)), view.Style{Size: 12, Bold: true, Color: gold})
	caption.Align = view.Right
	h.text("ALL KILLS", at.Add(xy(width-10, 8)), caption)
	for i, row := range h.topTen {
		y, style := head+step*float64(i), view.Style{Size: 14}
		if row.Player != 0 {
			style.Color, style.Bold = colourOf(row.Player), true
		}
		h.text(fmt.Sprint(row.Rank), at.Add(xy(26, y+1)), caption)
		h.text(h.Font.Fit(row.Name, 100, style), at.Add(xy(34, y)), style)
		style.Align = view.Right
		h.text(fmt.Sprint(row.Score), at.Add(xy(width-10, y)), style)
	}
}
