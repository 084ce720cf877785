package main

import (
	"image/color"
	"math"
	"strconv"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/examples/arena/game"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/presets"
	"github.com/foretick/foretick/systems/abilities"
	"github.com/foretick/foretick/systems/combat"
	"github.com/foretick/foretick/systems/effects"
	"github.com/foretick/foretick/view"
)

// These are in pixels.
const panelWidth, panelHeight, abilitySide = 440, 104, 56

// drawPanels draws the foot of the screen: the minimap, a panel for each watched player, and their shops.
func (h *hud) drawPanels() {
	const pitchX, pitchY = panelWidth + margin, panelHeight + 34
	h.drawMinimap()
	free := h.minimap.area.at.X - margin
	columns := max(1, min(len(h.Watched), int(free/pitchX)))
	width := float64(columns)*pitchX - margin
	left := math.Round(min((h.Camera.Screen.X-width)/2, free-width))
	top := h.corner().Y
	for i, p := range h.Watched {
		box := rect{xy(left+float64(i%columns)*pitchX, h.corner().Y-panelHeight-float64(i/columns)*pitchY), xy(panelWidth, panelHeight)}
		h.drawPanel(p, box)
		top = box.at.Y - 34
	}
	for _, p := range h.Watched {
		if h.Context.IsLocal(p) && shopIsOpen(h.Context, p) {
			top = h.drawShop(p, top)
		}
	}
	h.drawRefusal(top - 34)
	h.flush()
	h.drawTooltip()
}

func (h *hud) drawPanel(p foretick.PlayerID, box rect) {
	hero := players.PawnOf(h.world, p)
	stats, ok := ecs.Read[presets.Combat](h.world, hero)
	if !ok {
		return
	}
	h.plate(box)
	body, _ := ecs.Read[game.Unit](h.world, hero)
	h.portrait(body.Kind, h.Context.TeamOfPlayer(p), box.in(44, 42), 34)
	caption := body.Kind.Stats().Name
	if left, dead := h.respawnIn(p); dead {
		h.batch.Disc(box.in(44, 42), 34, view.Fade(ink, 0.8))
		h.text(whole(left), box.in(44, 25), view.Style{Size: 28, Bold: true, Align: view.Center, Color: red})
	}
	style := view.Style{Size: 13, Bold: true, Align: view.Center}
	if len(h.Watched) > 1 {
		caption = h.name(p, 82, style)
	}
	h.text(caption, box.in(44, 81), style)

	const barWidth = abilitySlots*(abilitySide+6) - 6
	for slot := 1; slot <= abilitySlots; slot++ {
		h.drawAbility(p, hero, slot, rect{box.in(88+float64(slot-1)*(abilitySide+6), 7), xy(abilitySide, abilitySide)})
	}
	h.drawPools(stats, box.in(88, 68), barWidth)
	h.drawPurse(p, box.in(340, 7))
	h.drawEffects(hero, box.in(0, -26))
}

func (h *hud) drawPools(stats presets.Combat, at geom.Vec2, width float64) {
	h.drawPool(rect{at, xy(width, 15)}, stats.Health, stats.MaxHealth, color.NRGBA{52, 160, 76, 255})
	h.drawPool(rect{at.Add(xy(0, 17)), xy(width, 13)}, stats.Mana, stats.MaxMana, azure)
}

func (h *hud) drawPool(bar rect, value, most float64, tint color.NRGBA) {
	h.fill(bar, slate)
	if most > 0 {
		h.gauge(bar, value/most, tint)
		h.text(whole(value)+" / "+whole(most), bar.middle().Sub(xy(0, 7)), view.Style{Size: 12, Bold: true, Align: view.Center, Shadow: true})
	}
}

func (h *hud) drawAbility(p foretick.PlayerID, hero ecs.Entity, slot int, box rect) {
	caster, _ := ecs.Read[abilities.Caster](h.world, hero)
	id := caster.Slots[slot].Ability
	a, ok := abilities.Of(h.Context.Game(), id)
	if !ok {
		return
	}
	stats, _ := ecs.Read[presets.Combat](h.world, hero)
	charges, next := caster.Slots[slot].Charges(h.Context)
	tint, costTint := white, frost
	switch {
	case !combat.Alive(h.world, hero), effects.TagsOf(h.world, hero).Has((effects.Stunned | effects.Silenced) &^ a.Despite):
		tint = color.NRGBA{90, 90, 100, 255}
	case stats.MaxMana > 0 && stats.Mana < manaCost(a): // a spectator is sent no mana
		tint, costTint = color.NRGBA{70, 100, 200, 255}, red
	}
	h.icon(h.abilityIcon(id), box, tint)

	small := view.Style{Size: 12, Bold: true, Shadow: true, Align: view.Right}
	waiting := next.Seconds() / a.Cooldown.Seconds()
	if charges == 0 {
		h.sweep(box, waiting)
		h.text(whole(next.Seconds()), box.middle().Sub(xy(0, 13)), view.Style{Size: 22, Bold: true, Align: view.Center, Shadow: true})
	} else if next > 0 {
		h.gauge(rect{box.in(0, abilitySide-3), xy(abilitySide, 3)}, 1-waiting, gold)
	}
	if a.Charges > 1 {
		h.text("×"+strconv.Itoa(charges), box.in(abilitySide-4, abilitySide-18), small)
	}
	small.Color = costTint
	cost := whole(manaCost(a))
	backing := xy(7*float64(len(cost))+6, 14)
	h.fill(rect{box.in(abilitySide-backing.X, 0), backing}, ink)
	h.text(cost, box.in(abilitySide-3, 0), small)

	seat, key := h.seatOf(p), castKeyNames[slot-1]
	if seat != nil && seat.onPad {
		key = castPadNames[slot-1]
	}
	if seat != nil && seat.aiming == slot {
		h.frame(box, 2, gold)
	}
	if seat != nil && !seat.onPad && !h.layout.compact && box.holds(seat.pointer) {
		h.tooltip = tooltip{id, box}
	}
	if h.Touch.InUse() {
		return
	}
	h.fill(rect{box.in(0, abilitySide-17), xy(8+9*float64(len(key)), 17)}, ink)
	h.text(key, box.in(3, abilitySide-16), view.Style{Size: 13, Bold: true, Color: gold})
}

// sweep darkens the last share of a square, clockwise up to twelve o'clock.
func (h *hud) sweep(box rect, share float64) {
	const eighth = math.Pi / 4
	edge := func(angle float64) geom.Vec2 {
		d := heading(-math.Pi/2 - angle)
		return box.middle().Add(d.Scale(box.size.X / 2 / max(math.Abs(d.X), math.Abs(d.Y))))
	}
	end := 2 * math.Pi * min(share, 1)
	for angle := 0.0; angle < end; angle += eighth {
		h.batch.Polygon(view.Fade(ink, 0.75), box.middle(), edge(angle), edge(min(angle+eighth, end)))
	}
}

// drawPurse draws a player's items and gold, if this machine has them.
func (h *hud) drawPurse(p foretick.PlayerID, at geom.Vec2) {
	const side, pitch = 29, 31
	if players.ControllerOf(h.world, p) == 0 {
		return
	}
	purse := game.PurseOf(h.world, p)
	for item, count := range purse.Owned {
		box := rect{at.Add(xy(float64(item%3)*pitch, float64(item/3)*pitch)), xy(side, side)}
		if count == 0 {
			h.fill(box, view.Fade(slate, 0.6))
			continue
		}
		h.icon(h.itemIcon(game.Item(item)), box, white)
		h.text(strconv.Itoa(int(count)), box.in(side-2, side-14), view.Style{Size: 12, Bold: true, Align: view.Right, Shadow: true})
	}
	h.drawGold(purse.Gold, at.Add(xy(6, 69)), 18, gold)
}

func (h *hud) drawGold(amount uint16, at geom.Vec2, size float64, tint color.NRGBA) {
	h.batch.Disc(at.Add(xy(0.4*size, 0.6*size)), 0.38*size, gold)
	h.batch.Circle(at.Add(xy(0.4*size, 0.6*size)), 0.22*size, 1, flame)
	h.text(strconv.Itoa(int(amount)), at.Add(xy(1.1*size, 0)), view.Style{Size: size, Bold: true, Color: tint})
}

// drawEffects lists the timed effects on a hero, each over a gauge of the time that it has left.
func (h *hud) drawEffects(hero ecs.Entity, at geom.Vec2) {
	const briefest = 500 * time.Millisecond // the fountain's would only flicker
	active, _ := ecs.Read[effects.Active](h.world, hero)
	for _, in := range active.Effects.All() {
		effect, _ := effects.Of(h.Context.Game(), in.Effect)
		left, timed := in.Remaining(h.Context)
		if !timed || effect.Duration < briefest {
			continue
		}
		name, style := effect.Name, view.Style{Size: 13, Bold: true, Color: green}
		if in.Stacks > 1 {
			name += " ×" + strconv.Itoa(int(in.Stacks))
		}
		if effect.Is.Has(effects.Harmful) {
			style.Color = red
		}
		chip := rect{at, xy(math.Ceil(h.Font.Width(name, style))+14, 21)}
		h.fill(chip, ink)
		h.gauge(rect{chip.in(0, 19), xy(chip.size.X, 2)}, left.Seconds()/effect.Duration.Seconds(), style.Color)
		h.text(name, chip.in(7, 2), style)
		at.X += chip.size.X + 4
	}
}

// A tooltip is the ability whose icon is under the pointer in this frame.
type tooltip struct {
	ability abilities.ID
	icon    rect
}

func (h *hud) drawTooltip() {
	const width, height = 330, 84
	if h.tooltip.ability == 0 {
		return
	}
	box := rect{h.tooltip.icon.in((abilitySide-width)/2, -height-14), xy(width, height)}
	h.fill(box, ink)
	h.plate(box)
	h.drawDescription(h.tooltip.ability, box.in(10, 8), width-20)
	h.tooltip = tooltip{}
}
