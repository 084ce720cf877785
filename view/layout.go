package view

import (
	"math"

	"github.com/foretick/foretick/geom"
)

const (
	// On a desktop the screen is screenHeight pixels high, and as wide as the window's shape makes it.
	screenWidth, screenHeight = 1280, 720
	// shortestSide is the least room, in pixels, that menus and HUDs are laid out for.
	shortestSide = 400
	// widestView is the most that anyone sees along the screen, for each unit across it.
	widestView = 21.0 / 9
)

// desktopScreen has limits that keep a game's layout whole, and a very wide window from seeing further.
func desktopScreen(width, height int) (int, int) {
	return min(max(screenHeight*width/max(height, 1), screenHeight*4/3), screenHeight*widestView), screenHeight
}

// FitScreen returns the size of a screen that fills a display, for ebiten.Game's Layout. Its short
// side has from 400 to 720 pixels, so on a phone one of them is about one of the page's. It reports
// false on a desktop, until that is touched.
func (t *Touchscreen) FitScreen(displayWidth, displayHeight int) (width, height int, ok bool) {
	const longest = 4 // times the short side, which bounds the screen of a display that is a mere strip
	t.start()
	short := float64(min(displayWidth, displayHeight))
	if !t.present || short <= 0 {
		return 0, 0, false
	}
	scale := geom.Clamp(short, shortestSide, screenHeight) / short
	side := func(length int) int { return int(math.Round(scale * min(float64(length), longest*short))) }
	return side(displayWidth), side(displayHeight), true
}

// displayToScreen undoes how Ebitengine shows the screen: as large as fits, in the display's middle.
func displayToScreen(at, display, screen geom.Vec2) geom.Vec2 {
	scale := max(screen.X/max(display.X, 1), screen.Y/max(display.Y, 1))
	return at.Sub(display.Scale(0.5)).Scale(scale).Add(screen.Scale(0.5))
}
