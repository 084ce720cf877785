package main

import (
	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/examples/arena/game"
	"github.com/foretick/foretick/view"
)

// updateTouch works the buttons that give no orders, and hands the other taps to the first seat.
func (s *scene) updateTouch(f *view.Frame) {
	touch, w := &f.Touch, f.Context.World()
	if touch.Tapped(view.Touch{Label: "Scores", Corner: view.TopRight, At: xy(31, 81), Radius: 23}) {
		s.scoresOpen = !s.scoresOpen
	}
	s.scoresOpen = s.scoresOpen && touch.InUse()
	seat := s.seatOf(f.Following)
	if seat == nil || len(f.Devices) == 0 {
		return
	}
	s.offerChat(touch)
	covered := s.scoresOpen || s.chat.Typing() || roundIsOver(w)
	touch.Hidden = covered || s.someoneIsPicking()
	canShop := !touch.Hidden && shopIsOpen(f.Context, seat.player)
	if canShop && touch.Tapped(view.Touch{Label: "Shop", Corner: view.BottomLeft, At: xy(46, 180)}) {
		s.shopping = !s.shopping
	}
	s.shopping = s.shopping && canShop
	seat.keys.heroes.button.Hidden = !game.CanPick(f.Context, seat.player)
	seat.keys.stop.button.Hidden = s.shopping // on a short screen the shop reaches it
	seat.onTouch = touch.InUse()
	if taps := touch.Taps(); len(taps) > 0 && !covered {
		seat.tap, seat.tapped = taps[0], true
	}
}

// offerChat shows a button that begins a message, and then changes who gets it.
func (s *scene) offerChat(touch *view.Touchscreen) {
	button := view.Touch{Label: "Chat", Corner: view.TopRight, At: xy(31, 131), Radius: 23}
	switch {
	case s.chat.Typing() && s.chatToAll:
		button.Label = "To team"
	case s.chat.Typing():
		button.Label = "To all"
	}
	if touch.Tapped(button) {
		s.chatToAll = s.chat.Typing() && !s.chatToAll
		s.chat.Open()
	}
}

// steerByTap takes a tap on the field or the minimap as the mouse's right button.
func (s *seat) steerByTap(c *foretick.Context, hero ecs.Entity) {
	if !s.tapped || s.picking || s.scene.shopping {
		return
	}
	s.channelEnds = 0
	if at, onMinimap := s.scene.minimap.placeAt(s.tap); onMinimap {
		s.pilot.Move(at)
		return
	}
	s.orderAt(c, hero, s.camera.ToWorld(s.tap))
}
