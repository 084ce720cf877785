package view

import "github.com/hajimehoshi/ebiten/v2"

// menuButton does what Esc does.
func menuButton() Touch {
	return Touch{Label: "Menu", Corner: TopRight, At: pixels(31, 31), Radius: 23}
}

// followButton does what F does. It is clear of a replay's bar and buttons.
func followButton() Touch {
	return Touch{Label: "Next player", Corner: BottomLeft, At: pixels(42, barHeight+102)}
}

// updateTouch comes before the menu's update, so the tap that closes the menu is not for the game.
func (l *loop) updateTouch() {
	f := &l.frame
	f.Touch.muted = l.menu != nil && l.menu.open
	f.Touch.Device = nil
	if len(l.devices) > 0 && f.Context != nil && len(f.Session.Players()) > 0 {
		f.Touch.Device = l.devices[0]
	}
	f.Touch.Update(f.Camera.Screen)
}

// drawMenuButton comes last, since a notice may cover all else.
func (l *loop) drawMenuButton(screen *ebiten.Image) {
	t, button := &l.frame.Touch, menuButton()
	if l.menu != nil && t.inUse {
		l.notices.drawTouch(screen, button, button.Center(t.screen), t.pressing(button))
	}
}
