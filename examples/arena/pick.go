package main

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/examples/arena/game"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/systems/abilities"
	"github.com/foretick/foretick/systems/match"
	"github.com/foretick/foretick/view"
)

var roles = [game.Heroes]string{game.Knight: "Leaps in, and lasts", game.Ranger: "Kills from afar", game.Mage: "Bursts, and heals"}

// wantsPick follows the people here. If there are none, the screen is open throughout the warm-up.
func (h *hud) wantsPick() bool {
	if h.seatOf(h.Following) == nil {
		return match.State(h.world).Phase == components.Warmup
	}
	return h.someoneIsPicking()
}

func (s *scene) someoneIsPicking() bool {
	return slices.ContainsFunc(s.seats, func(one *seat) bool { return one.picking })
}

func (h *hud) drawPick() {
	const gap, top, height = 14, 136, 488
	screen := h.Camera.Screen
	width := math.Floor(min(372, (screen.X-4*gap)/3))
	h.text("Choose your hero", xy(screen.X/2, 82), view.Style{Size: 34, Bold: true, Align: view.Center, Shadow: true})
	for hero := range game.Heroes {
		left := math.Round(screen.X/2 - 1.5*width - gap + float64(hero)*(width+gap))
		h.heroCards[hero] = rect{xy(left, top), xy(width, height)}
		h.drawHeroCard(hero, h.heroCards[hero])
	}
	hint := "Click a hero, or press 1, 2 or 3. Right-click to keep the one that you have."
	switch seat := h.seatOf(h.Following); {
	case seat == nil:
		hint = "The round is about to begin."
	case seat.onPad || len(h.seats) > 1:
		hint = "Choose with the D-pad and X, a click, or 1, 2 or 3."
	}
	h.plate(rect{xy(screen.X/2-300, top+height+12), xy(600, 30)})
	h.text(hint, xy(screen.X/2, top+height+18), view.Style{Size: 15, Align: view.Center, Color: gold})
}

// drawHeroPlate frames the hero that the player has, and any that someone points at.
func (h *hud) drawHeroPlate(hero game.Kind, card rect) {
	h.plate(card)
	if game.ChoiceOf(h.world, h.Following).Hero == hero {
		h.frame(card, 2, colourOf(h.Context.TeamOfPlayer(h.Following)))
	}
	if slices.ContainsFunc(h.seats, func(s *seat) bool { return s.picking && s.isOn(int(hero), card) }) {
		h.frame(card, 3, gold)
	}
}

func (h *hud) drawHeroCard(hero game.Kind, card rect) {
	stats, team := hero.Stats(), h.Context.TeamOfPlayer(h.Following)
	h.drawHeroPlate(hero, card)
	h.portrait(hero, team, card.in(66, 66), 52)
	h.text(stats.Name, card.in(132, 18), view.Style{Size: 28, Bold: true})
	h.text(strconv.Itoa(int(hero)+1), card.in(card.size.X-14, 12), view.Style{Size: 18, Bold: true, Color: gold, Align: view.Right})
	h.text(roles[hero], card.in(132, 54), view.Style{Size: 15, Color: gold})
	attack, _ := abilities.Of(h.Context.Game(), stats.Slots[game.AttackSlot])
	h.text(fmt.Sprintf("%g health, %g armour", stats.Health, stats.Armour), card.in(132, 78), view.Style{Size: 13, Color: grey})
	h.text(fmt.Sprintf("Attacks from %g m", attack.Range), card.in(132, 95), view.Style{Size: 13, Color: grey})
	for i, id := range stats.Slots[game.AttackSlot+1:] {
		icon := rect{card.in(14, 134+80*float64(i)), xy(50, 50)}
		h.icon(h.abilityIcon(id), icon, white)
		h.fill(rect{icon.in(0, 33), xy(17, 17)}, ink)
		h.text(castKeyNames[i], icon.in(3, 34), view.Style{Size: 13, Bold: true, Color: gold})
		h.drawDescription(id, icon.in(60, -2), card.size.X-88)
	}
	h.drawTakers(hero, team, card.in(14, card.size.Y-26), card.size.X-28)
}

// drawTakers names those of a team who have a hero.
func (h *hud) drawTakers(hero game.Kind, team foretick.Team, at geom.Vec2, width float64) {
	const gap = 14 // pixels
	style := view.Style{Size: 14, Bold: true, Color: colourOf(team)}
	takers := slices.DeleteFunc(slices.Clone(h.standings), func(p components.PlayerState) bool {
		return p.Team != team || game.ChoiceOf(h.world, p.Player).Hero != hero
	})
	for _, p := range takers {
		name := h.name(p.Player, (width+gap)/float64(len(takers))-gap, style)
		h.text(name, at, style)
		at.X += h.Font.Width(name, style) + gap
	}
}
