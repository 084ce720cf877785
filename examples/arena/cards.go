package main

import (
	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/examples/arena/game"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/systems/match"
)

// choose works the pick screen or the shop, whichever is open.
func (s *seat) choose(c *foretick.Context) {
	s.togglePick(c)
	switch {
	case s.picking:
		if i, chosen := s.chosenCard(s.scene.heroCards[:]); chosen {
			s.picking = false
			send(c, s, game.Pick{Hero: game.Kind(i)})
		}
	case s.scene.someoneIsPicking(): // the pick screen covers the shop
	case shopIsOpen(c, s.player):
		if i, chosen := s.chosenCard(s.scene.itemCards[:]); chosen {
			s.buy(c, game.Item(i))
		}
	}
}

// togglePick opens the pick screen for each warm-up, and closes it for a player who walks off.
func (s *seat) togglePick(c *foretick.Context) {
	was := s.warmingUp
	s.warmingUp = match.State(c.World()).Phase == components.Warmup
	switch {
	case s.warmingUp && !was:
		s.picking = true
	case was && !s.warmingUp && len(s.scene.seats) > 1:
		s.picking = false // one who dawdles must not keep the field from the others
	case s.warmingUp && s.picking && s.keys.order.pressed:
		send(c, s, game.Pick{Hero: game.ChoiceOf(c.World(), s.player).Hero})
		s.picking = false
	case !game.CanPick(c, s.player), s.keys.order.pressed, s.stick != (geom.Vec2{}) && !s.warmingUp:
		s.picking = false
	case s.keys.heroes.pressed:
		s.picking = !s.picking
	}
}

// chosenCard returns the card that the player has taken on this tick: by its number, a click, a tap or the gamepad.
func (s *seat) chosenCard(cards []rect) (int, bool) {
	if s.keys.previous.pressed {
		s.cursor += len(cards) - 1
	}
	if s.keys.next.pressed {
		s.cursor++
	}
	s.cursor %= len(cards)
	for i, card := range cards {
		if s.tapped && card.holds(s.tap) {
			s.tapped = false // it is no order to walk there
			return i, true
		}
		if s.keys.cards[i].pressed || s.keys.click.pressed && card.holds(s.pointer) {
			return i, true
		}
	}
	return s.cursor, s.keys.confirm.pressed
}

// isOn reports whether the player's pointer or cursor is on a card. A nil seat is on none.
func (s *seat) isOn(i int, card rect) bool {
	switch {
	case s == nil, s.onTouch:
		return false
	case s.onPad:
		return s.cursor == i
	}
	return card.holds(s.pointer)
}

// buy asks first, so that a refusal need not wait for the server.
func (s *seat) buy(c *foretick.Context, item game.Item) {
	if err := game.CanBuy(c, s.player, item); err != nil {
		s.scene.refuse(err)
		return
	}
	send(c, s, game.Buy{Item: item})
}

func send[C any](c *foretick.Context, from *seat, command C) {
	if _, err := foretick.SendCommand(c, from.player, command); err != nil {
		from.scene.refuse(err)
	}
}
