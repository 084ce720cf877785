package main

import (
	"math"

	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/examples/arena/game"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/presets"
	"github.com/foretick/foretick/view"
)

// drawSmallPanels is a phone's HUD. It has room for the followed player alone.
func (h *hud) drawSmallPanels() {
	p, box := h.Following, h.layout.pools
	hero, seat := players.PawnOf(h.world, p), h.seatOf(p)
	h.drawMinimap()
	if stats, ok := ecs.Read[presets.Combat](h.world, hero); ok {
		h.plate(box)
		h.drawPools(stats, box.in(5, 5), box.size.X-10)
		if players.ControllerOf(h.world, p) != 0 {
			h.drawGold(game.PurseOf(h.world, p).Gold, box.in(box.size.X-62, 41), 14, gold)
		}
		caption := view.Style{Size: 13, Bold: true}
		h.text(h.name(p, box.size.X-76, caption), box.in(6, 41), caption)
		effects := box.in(0, -26)
		if h.layout.upright {
			effects = box.in(0, box.size.Y+4)
		}
		h.drawEffects(hero, effects)
	}
	if seat != nil {
		for i, cast := range seat.keys.casts {
			icon := rect{at: cast.button.Touch.Center(h.Camera.Screen)}.grown(abilitySide / 2)
			h.fill(icon.grown(2), ink)
			h.drawAbility(p, hero, i+1, icon)
		}
	}
	clear(h.itemCards[:])
	// With no touch screen there is no button to open the shop.
	if seat != nil && shopIsOpen(h.Context, p) && (h.shopping || !h.Touch.InUse()) {
		top := h.layout.sheet.at.Y
		if h.layout.upright {
			top += 16 // the minimap's end
		}
		h.drawShop(p, top+shopSize(true).Y)
		h.drawRefusal(top + shopSize(true).Y + 6)
		return
	}
	h.drawKillFeed()
	h.drawBanner()
	h.drawRefusal(h.layout.chat.Y - 34)
}

// drawSmallPick lays the heroes' cards along a phone's long side.
func (h *hud) drawSmallPick() {
	const gap, head, tallest = 8, 30, 250
	sheet, count := h.layout.sheet, float64(game.Heroes)
	title := "Tap a hero"
	if h.seatOf(h.Following) == nil {
		title = "The round is about to begin"
	}
	h.text(title, xy(h.Camera.Screen.X/2, sheet.at.Y), view.Style{Size: 20, Bold: true, Align: view.Center, Shadow: true})
	size := xy(math.Floor((sheet.size.X+gap)/count-gap), min(sheet.size.Y-head, tallest))
	step := xy(size.X+gap, 0)
	if h.layout.upright {
		size = xy(sheet.size.X, min(math.Floor((sheet.size.Y-head+gap)/count-gap), 160))
		step = xy(0, size.Y+gap)
	}
	for hero := range game.Heroes {
		h.heroCards[hero] = rect{sheet.in(0, head).Add(step.Scale(float64(hero))), size}
		h.drawSmallHeroCard(hero, h.heroCards[hero])
	}
}

func (h *hud) drawSmallHeroCard(hero game.Kind, card rect) {
	const side = 28 // of an icon, in pixels
	stats, team := hero.Stats(), h.Context.TeamOfPlayer(h.Following)
	h.drawHeroPlate(hero, card)
	h.portrait(hero, team, card.in(32, 30), 24)
	h.text(stats.Name, card.in(64, 6), view.Style{Size: 20, Bold: true})
	h.text(roles[hero], card.in(64, 32), view.Style{Size: 13, Color: gold})
	columns := 1
	if h.layout.upright {
		columns = 2
	}
	pitch := xy(card.size.X/2, min(40, (card.size.Y-78)*float64(columns)/abilitySlots))
	for i, id := range stats.Slots[game.AttackSlot+1:] {
		icon := rect{card.in(10+pitch.X*float64(i%columns), 58+pitch.Y*float64(i/columns)), xy(side, side)}
		d := h.describe(h.Context.Game(), id)
		h.icon(h.abilityIcon(id), icon, white)
		h.text(d.name, icon.in(side+6, -1), view.Style{Size: 13, Bold: true})
		h.text(d.price, icon.in(side+6, 14), view.Style{Size: 12, Color: frost})
	}
	h.drawTakers(hero, team, card.in(10, card.size.Y-20), card.size.X-20)
}
