package main

import (
	"cmp"
	"fmt"
	"image/color"
	"math"
	"slices"

	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/examples/scifi-duel/game"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/systems/match"
	"github.com/foretick/foretick/view"
)

func (h *hud) drawScore() {
	state, at := match.State(h.world), xy(h.layout.scoreX, margin)
	left, timed := match.Remaining(h.Context)
	seconds, clock, caption := int(math.Ceil(left.Seconds())), "–:––", fmt.Sprint("ROUND ", state.Round)
	if timed {
		clock = fmt.Sprintf("%d:%02d", seconds/60, seconds%60)
	}
	switch h.Context.Mode() {
	case game.Raid:
		caption = "UNTIL IT JUMPS"
		h.drawRaid(at)
	case game.Melee:
		h.drawStanding(at)
	default:
		h.drawDuellists(at)
	}
	if state.Phase != components.Playing {
		caption = "NEXT ROUND"
	}
	h.batch.Rect(at.Sub(xy(58, 0)), xy(116, 52), ink)
	h.text(clock, at.Add(xy(0, 3)), view.Style{Size: 26, Bold: true, Align: view.Center})
	h.text(caption, at.Add(xy(0, 34)), view.Style{Size: 11, Color: grey, Align: view.Center})
}

// plaque draws the nth panel out from the clock, left and right in turn, with a row of lamps.
func (h *hud) plaque(top geom.Vec2, n int, title string, colour color.NRGBA, lit, lamps int) {
	width := h.layout.plaqueWidth
	middle := top.Add(xy(float64(n%2*2-1)*(62+width/2+float64(n/2)*(width+4)), 0))
	h.batch.Rect(middle.Sub(xy(width/2, 0)), xy(width, 52), ink)
	step := min(30, (width-20)/float64(lamps))
	for i := range lamps {
		h.bar(middle.Add(xy(step*(float64(i)-float64(lamps)/2)+1.5, 34)), xy(step-3, 7), float64(lit-i), colour)
	}
	style := h.plaqueStyle()
	style.Color = colour
	h.text(h.Font.Fit(title, width-8, style), middle.Add(xy(0, 9)), style)
}

func (h *hud) plaqueStyle() view.Style {
	return view.Style{Size: min(15, h.layout.plaqueWidth/8), Bold: true, Align: view.Center}
}

func (h *hud) drawDuellists(top geom.Vec2) {
	shown := slices.Clone(h.ranking)
	if h.layout.compact && len(shown) > 2 {
		// A phone has room for the leader, and the followed player or else the runner-up.
		shown = []components.PlayerState{shown[0], shown[max(1, h.rankOf(h.Following))]}
	}
	slices.SortFunc(shown, func(a, b components.PlayerState) int { return cmp.Compare(a.Player, b.Player) })
	for i, p := range shown {
		h.plaque(top, i, h.name(p.Player, h.layout.plaqueWidth-8, h.plaqueStyle()), colourOf(p.Player), int(p.Wins), game.WinsNeeded)
	}
}

func (h *hud) drawRaid(top geom.Vec2) {
	h.plaque(top, 0, "RESERVES", green, int(ecs.Resource[game.Fleet](h.world).Reserve), game.FleetReserve)
	orders := "Destroy both shield generators"
	if generators := game.Standing(h.world, game.Generator); generators > 0 {
		h.plaque(top, 1, "GENERATORS", ice, generators, 2)
	} else {
		const lamps = 16
		for q := ecs.NewFilter1[game.Part](h.world).Query(); q.Next(); {
			if q.Get().Kind == game.Core {
				h.plaque(top, 1, "CORE", flame, int(math.Ceil(lamps*q.Get().Health)), lamps)
			}
		}
		orders = "The shield is down: destroy the core at the stern"
	}
	if match.State(h.world).Phase == components.Playing {
		h.text(orders, top.Add(xy(0, 58)), view.Style{Size: 14, Color: gold, Align: view.Center, Shadow: true})
	}
}

func (h *hud) drawBanner() {
	state, colour := match.State(h.world), white
	left, timed := match.Remaining(h.Context)
	dead := ecs.Get[components.Dead](h.world, players.PawnOf(h.world, h.Following))
	loud, quiet := view.Style{Size: h.layout.bannerSize, Bold: true, Align: view.Center, Shadow: true}, view.Style{Size: 18, Color: grey, Align: view.Center, Shadow: true}
	nameWidth := 0.42 * h.layout.bannerWidth
	var title, detail string
	switch winner := state.Winner; {
	case state.Phase == components.Warmup && !timed:
		title, detail = "Waiting for a rival", "Fly freely until one comes"
	case state.Phase == components.Warmup && inMelee(h.Frame):
		title, detail = fmt.Sprint(int(math.Ceil(left.Seconds()))), "The most kills win"
	case state.Phase == components.Warmup:
		title, detail = fmt.Sprint(int(math.Ceil(left.Seconds()))), "Best of three"
	case state.Phase == components.Playing && dead != nil && inMelee(h.Frame):
		title, detail, colour = "Ship lost", "to "+h.name(dead.Killer, nameWidth, quiet), red
	case state.Phase == components.Playing && dead != nil:
		title, colour = "Ship lost", red
	case state.Phase == components.Playing:
		return
	case winner.Team == game.Raiders:
		title, detail, colour = "Capital ship destroyed", "Another is on its way", gold
	case winner.Team == game.Capital:
		title, detail, colour = "The raid has failed", "The fleet regroups", red
	case winner.Player == 0:
		title = "A draw"
	case state.Phase == components.Over:
		title, detail, colour = h.name(winner.Player, nameWidth, loud)+" wins the duel", "A rematch follows", colourOf(winner.Player)
	default:
		title, colour = h.name(winner.Player, nameWidth, loud)+" takes the round", colourOf(winner.Player)
	}
	loud.Color = colour
	h.text(title, h.layout.banner, loud)
	h.text(detail, h.layout.banner.Add(xy(0, loud.Size+12)), quiet)
}
