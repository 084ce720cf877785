package main

import (
	"math"

	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/examples/arena/game"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/systems/abilities"
	"github.com/foretick/foretick/systems/effects"
	"github.com/foretick/foretick/view"
)

// drawLabels draws the bars and names over units.
func (h *hud) drawLabels() {
	h.labels = h.labels[:0]
	for _, u := range h.units {
		unhurtMinion := !u.kind.IsHero() && !u.kind.IsBuilding() && u.health >= u.stats.MaxHealth
		if u.dead || unhurtMinion || !h.Camera.Sees(u.pos, 3) {
			continue
		}
		bar := h.healthBarOf(u)
		if u.kind.IsHero() {
			bar = h.clearOfOthers(u, bar)
			h.drawHeroLabel(u, bar)
		}
		h.drawHealth(u, bar)
	}
	h.flush()
}

// clearOfOthers eases a hero's bar up over the labels already drawn, so that a brawl can be read.
func (h *hud) clearOfOthers(u unit, bar rect) rect {
	const lag = 0.08 // seconds
	free := raised(bar, h.labels)
	h.labels = append(h.labels, free)
	u.lift = geom.Lerp(u.lift, bar.at.Y-free.at.Y, 1-math.Exp(-h.Elapsed/lag))
	bar.at.Y -= math.Round(u.lift)
	return bar
}

// raised returns the lowest place at or above a bar where its label overlaps no other bar's.
func raised(bar rect, others []rect) rect {
	const labelHeight = 29
	for range others {
		for _, other := range others {
			if math.Abs(bar.at.X-other.at.X) < bar.size.X && math.Abs(bar.at.Y-other.at.Y) < labelHeight {
				bar.at.Y = other.at.Y - labelHeight
			}
		}
	}
	return bar
}

func (h *hud) healthBarOf(u unit) rect {
	size, above := xy(28, 3), 0.75
	switch {
	case u.kind.IsHero():
		size, above = xy(64, 7), 1.45
	case u.kind.IsBuilding():
		size, above = xy(84, 7), u.kind.Stats().Radius+0.7
	}
	top := h.Camera.ToScreen(u.pos.Add(u.glide).Sub(xy(0, above)))
	return rect{xy(math.Round(top.X-size.X/2), math.Round(top.Y)), size}
}

func (h *hud) drawHealth(u unit, bar rect) {
	const notchEvery = 100 // of a hero's health
	most, tint := max(u.stats.MaxHealth, 1), colourOf(u.team)
	switch {
	case h.Watches(u.player):
		tint = green
	case u.tags.Has(game.IsFortified):
		tint = grey
	}
	h.fill(bar.grown(1), ink)
	h.gauge(bar, u.ebbing/most, white)
	h.gauge(bar, u.health/most, tint)
	for notch := float64(notchEvery); u.kind.IsHero() && notch < u.health; notch += notchEvery {
		h.batch.Rect(bar.in(math.Round(bar.size.X*notch/most), 0), xy(1, 4), view.Fade(ink, 0.6))
	}
}

func (h *hud) drawHeroLabel(u unit, health rect) {
	mana := rect{health.in(0, health.size.Y+1), xy(health.size.X, 3)}
	if u.stats.MaxMana > 0 && u.team == h.Context.TeamOfPlayer(h.Following) {
		h.fill(mana.grown(1), ink)
		h.gauge(mana, u.stats.Mana/u.stats.MaxMana, azure)
	}
	name, style := nameOf(h.world, u.player), view.Style{Size: 13, Align: view.Center, Bold: true, Shadow: true}
	switch {
	case u.tags.Has(effects.Stunned):
		name, style.Color = "STUNNED", gold
	case u.tags.Has(effects.Silenced):
		name, style.Color = "SILENCED", violet
	}
	h.text(h.Font.Fit(name, h.layout.name, style), health.in(health.size.X/2, -18), style)

	caster, _ := ecs.Read[abilities.Caster](h.world, u.entity)
	casting, channelling, progress := caster.Casting(h.Context)
	if casting == 0 {
		return
	}
	if channelling {
		progress = 1 - progress
	}
	bar := rect{h.Camera.ToScreen(u.pos.Add(xy(0, 1.2))).Sub(xy(28, 0)), xy(56, 5)}
	h.fill(bar.grown(1), ink)
	h.gauge(bar, progress, gold)
	h.text(h.describe(h.Context.Game(), casting).name, bar.in(28, 7), view.Style{Size: 12, Align: view.Center, Color: gold, Shadow: true})
}
