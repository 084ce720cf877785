package main

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/examples/urban-dm/game"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/systems/combat"
	"github.com/foretick/foretick/view"
)

// A killNote is a line of the kill feed. It keeps the names, since a player may leave.
type killNote struct {
	combat.Killed
	at             float64
	killer, victim string
}

// A hitNote is a blow that a watched player landed or took.
type hitNote struct {
	at            float64
	pos, from     geom.Vec2
	taken, unseen bool
}

// A banner is a few large words that soon fade.
type banner struct {
	text string
	at   float64
}

func (h *hud) drawKillFeed() {
	const seconds, lineHeight = 7, 26
	h.kills = slices.DeleteFunc(h.kills, func(k killNote) bool { return h.clock > k.at+seconds })
	for i, k := range h.kills[max(0, len(h.kills)-h.layout.feedLines):] {
		how := "grenade"
		if weapon, ok := combat.WeaponOf(h.Context.Game(), k.Weapon); ok {
			how = weapon.Name
		} else if k.Weapon == game.RunOver {
			how = "car"
		}
		if how = "  " + strings.ToLower(how) + "  "; k.Killer == k.Victim {
			k.killer, how = "", "own"+how[1:]
		}
		name, plain := view.Style{Size: 15, Bold: true}, view.Style{Size: 13, Color: grey}
		k.killer, k.victim = h.Font.Fit(k.killer, h.layout.name, name), h.Font.Fit(k.victim, h.layout.name, name)
		width := h.Font.Width(k.killer+k.victim, name) + h.Font.Width(how, plain) + 20
		at := h.layout.feed.Add(xy(-width, float64(i)*(lineHeight+3)))
		if h.Watches(k.Killer) || h.Watches(k.Victim) {
			h.batch.Rect(at.Sub(xy(3, 0)), xy(3, lineHeight), gold)
		}
		h.box(at, xy(width, lineHeight), ink)
		at, name.Color = at.Add(xy(10, 4)), colourOf(k.Killer)
		at.X += h.text(k.killer, at, name)
		at.X += h.text(how, at.Add(xy(0, 2)), plain)
		name.Color = colourOf(k.Victim)
		h.text(k.victim, at, name)
	}
}

// drawHits draws a marker and a number for each blow landed, and an arc towards each one taken.
func (h *hud) drawHits() {
	const seconds = 0.7
	h.hits = slices.DeleteFunc(h.hits, func(n hitNote) bool { return h.clock > n.at+seconds })
	for _, n := range h.hits {
		age, at := (h.clock-n.at)/seconds, h.Camera.ToScreen(n.pos)
		if n.taken {
			if now, ok := view.PlaceOf(h.Context, players.PawnOf(h.world, h.Following)); ok && len(h.Watched) == 1 {
				at = h.Camera.ToScreen(now)
			}
			from, sweep := n.from.Sub(n.pos).Angle()-0.45, 0.9
			if n.unseen {
				sweep = 2 * math.Pi
			}
			h.batch.Arc(at, 62, from, sweep, 6, view.Fade(red, 1-age))
			continue
		}
		for corner := range 4 {
			out := heading(math.Pi/4 + float64(corner)*math.Pi/2)
			h.batch.Line(at.Add(out.Scale(12+20*age)), at.Add(out.Scale(22+20*age)), 3, view.Fade(white, 1-3*age))
		}
	}
	h.batch.Flush(h.screen)
}

func (h *hud) drawBanner() {
	const seconds = 1.8
	at, loud := xy(h.Camera.Screen.X/2, h.layout.bannerY), view.Style{Size: 34, Bold: true, Align: view.Center, Shadow: true}
	width := 540.0
	if h.layout.compact {
		width, loud.Size = 300, 20
	}
	pawn := players.PawnOf(h.world, h.Following)
	dead := ecs.Get[components.Dead](h.world, pawn)
	if dead == nil || len(h.Watched) > 1 {
		if left := h.banner.at + seconds - h.clock; left > 0 {
			loud.Color = view.Fade(white, 3*left)
			h.text(h.Font.Fit(h.banner.text, width, loud), at, loud)
		}
		return
	}
	h.box(at.Sub(xy(width/2, 12)), xy(width, loud.Size+56), ink)
	if loud.Color = red; dead.Killer == dead.Victim {
		h.text("Killed by your own grenade", at, loud)
	} else {
		h.text(h.Font.Fit("Killed by "+game.NameOf(h.world, dead.Killer), width-24, loud), at, loud)
	}
	if r := ecs.Get[components.Respawn](h.world, pawn); r != nil {
		left := max(0, float64(r.At)-float64(h.Context.Tick())) * h.Context.Dt()
		h.text(fmt.Sprintf("Back in %.1f", left), at.Add(xy(0, loud.Size+10)), view.Style{Size: 18, Align: view.Center})
	}
}
