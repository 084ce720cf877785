package main

import (
	"image/color"
	"math"
	"strconv"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/examples/arena/game"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/view"
)

func shopIsOpen(c *foretick.Context, p foretick.PlayerID) bool {
	hero := players.PawnOf(c.World(), p)
	return !roundIsOver(c.World()) && (game.AtHome(c, hero) || ecs.Has[components.Dead](c.World(), hero))
}

// These are in pixels.
const itemHeight, itemGap, shopHead = 70, 6, 28

// shopGrid is how many items stand side by side, and how wide each is in pixels.
func shopGrid(compact bool) (columns game.Item, width float64) {
	if compact {
		return game.Items / 2, 122
	}
	return game.Items, 128
}

func shopSize(compact bool) geom.Vec2 {
	columns, width := shopGrid(compact)
	return xy(float64(columns)*(width+itemGap)+itemGap, shopHead+float64(game.Items/columns)*(itemHeight+itemGap))
}

// drawShop draws a player's items above a line, and returns their top.
func (h *hud) drawShop(p foretick.PlayerID, bottom float64) float64 {
	columns, width := shopGrid(h.layout.compact)
	size := shopSize(h.layout.compact)
	box := rect{xy(math.Round((h.Camera.Screen.X-size.X)/2), bottom-size.Y), size}
	seat, title, hint := h.seatOf(p), "Shop", "Click, or press 1 to 6"
	if len(h.Watched) > 1 {
		title = "Shop: " + h.name(p, 90, view.Style{Size: 15, Bold: true})
	}
	switch onPad, canPick := seat != nil && seat.onPad, game.CanPick(h.Context, p); {
	case h.Touch.InUse():
		hint = "Tap to buy"
	case onPad && canPick:
		hint = "D-pad and X to buy. Y changes hero"
	case onPad:
		hint = "D-pad and X to buy"
	case canPick:
		hint = "Click, or press 1 to 6. H changes hero"
	}
	h.plate(box)
	h.text(title, box.in(10, 5), view.Style{Size: 15, Bold: true, Color: gold})
	h.text(hint, box.in(size.X-10, 7), view.Style{Size: 12, Color: grey, Align: view.Right})
	for item := range game.Items {
		card := rect{box.in(itemGap+float64(item%columns)*(width+itemGap), shopHead+float64(item/columns)*(itemHeight+itemGap)), xy(width, itemHeight)}
		if p == h.Following {
			h.itemCards[item] = card
		}
		h.drawItemCard(item, card, game.CanBuy(h.Context, p, item) == nil)
		if seat.isOn(int(item), card) {
			h.frame(card, 2, gold)
		}
	}
	return box.at.Y - itemGap
}

func (h *hud) drawItemCard(item game.Item, card rect, available bool) {
	ware, tint, priceTint := item.Ware(), white, gold
	if !available {
		tint = color.NRGBA{140, 146, 160, 255}
		priceTint = tint
	}
	h.fill(card, view.Fade(slate, 0.7))
	h.icon(h.itemIcon(item), rect{card.in(5, 5), xy(42, 42)}, tint)
	h.text(ware.Name, card.in(53, 7), view.Style{Size: 14, Bold: true, Color: tint})
	if !h.Touch.InUse() {
		h.text(strconv.Itoa(int(item)+1), card.in(card.size.X-5, 3), view.Style{Size: 12, Color: gold, Align: view.Right})
	}
	h.drawGold(ware.Price, card.in(53, 27), 14, priceTint)
	h.text(ware.Gives, card.in(5, 52), view.Style{Size: 11, Color: tint})
}
