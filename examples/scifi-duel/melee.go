package main

import (
	"fmt"
	"slices"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/examples/scifi-duel/game"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/view"
)

func inMelee(f *view.Frame) bool { return f.Context.Mode() == game.Melee }

// rankOf counts from 0, and is negative for a player who is not in the match.
func (s *scene) rankOf(p foretick.PlayerID) int {
	return slices.IndexFunc(s.ranking, func(state components.PlayerState) bool { return state.Player == p })
}

// leads reports whether a player is first, and has scored.
func (s *scene) leads(p foretick.PlayerID) bool {
	return len(s.ranking) > 0 && s.ranking[0].Player == p && s.ranking[0].Score > 0
}

// drawStanding puts the followed player's place and kills on either side of the clock.
func (h *hud) drawStanding(top geom.Vec2) {
	const width, out = 96, 110 // pixels
	rank := h.rankOf(h.Following)
	if rank < 0 {
		return
	}
	figure := func(x float64, value any, caption string) {
		h.batch.Rect(top.Add(xy(x-width/2, 0)), xy(width, 52), ink)
		h.text(fmt.Sprint(value), top.Add(xy(x, 3)), view.Style{Size: 26, Bold: true, Color: colourOf(h.Following), Align: view.Center})
		h.text(caption, top.Add(xy(x, 34)), view.Style{Size: 11, Color: grey, Align: view.Center})
	}
	figure(-out, rank+1, fmt.Sprint("PLACE OF ", len(h.ranking)))
	figure(out, h.ranking[rank].Kills, "KILLS")
}

// drawRadar maps the whole arena. The leader has a gold ring.
func (h *hud) drawRadar() {
	arena, radius := game.ArenaOf(h.world), h.layout.radarRadius
	middle, scale := h.layout.radar, radius/arena.Radius
	h.batch.Disc(middle, radius, void)
	h.batch.Circle(middle, radius, 1, view.Fade(ice, 0.45))
	for _, r := range arena.Rocks {
		h.batch.Disc(middle.Add(r.Pos.Scale(scale)), r.Radius*scale, view.Fade(soot, 0.7))
	}
	for _, p := range h.ranking {
		pawn := players.PawnOf(h.world, p.Player)
		pos, there := h.placeOf(h.Frame, pawn)
		if !there || ecs.Has[components.Dead](h.world, pawn) {
			continue
		}
		at := middle.Add(pos.Scale(scale))
		h.batch.Disc(at, 2.2, colourOf(p.Player))
		if h.Watches(p.Player) {
			h.batch.Circle(at, 5.5, 1.5, white)
		} else if h.leads(p.Player) {
			h.batch.Circle(at, 5, 1.2, gold)
		}
	}
}

// drawKill tells of the player's own kill, which the news scrolls away too soon to show.
func (h *hud) drawKill() {
	const lasts = 2 // seconds
	left := h.kill.at + lasts - h.clock
	if left > 0 {
		style := view.Style{Size: 24, Bold: true, Color: view.Fade(h.kill.colour, min(1, 2*left)), Align: view.Center, Shadow: true}
		h.text(h.Font.Fit("Destroyed "+h.kill.victim, 0.9*h.layout.bannerWidth, style), h.layout.kill, style)
	}
}
