package view

import (
	"math"

	"github.com/foretick/foretick/geom"
)

// A Camera looks straight down on the world, with X to the right and Y down.
type Camera struct {
	// Center is the point of the world in the middle of the screen.
	Center geom.Vec2
	// Height is how much of the world fits from the top of the screen to the bottom.
	// With Config.FitDisplay it spans the short side, so an upright phone has the same view, turned.
	Height float64
	// Screen is the screen's size in pixels. A window keeps it up to date.
	Screen geom.Vec2

	fitted       bool // the screen follows the display
	shake, clock float64
	offset       geom.Vec2 // pixels
}

// maxShake is the furthest that a shake moves the picture, as a share of its height.
const maxShake = 0.03

// Zoom is the pixels in one unit of the world.
func (c *Camera) Zoom() float64 { return c.span() / c.Height }

// span is how many pixels Height covers. On a screen that is longer than any desktop's it is more
// than the short side, so that nobody sees further.
func (c *Camera) span() float64 {
	if !c.fitted {
		return c.Screen.Y
	}
	return max(min(c.Screen.X, c.Screen.Y), max(c.Screen.X, c.Screen.Y)/widestView)
}

// Fit sets Height to the least that shows a rectangle of a size, for a game whose whole field is
// always in view.
func (c *Camera) Fit(size geom.Vec2) { c.Height = c.heightFor(size) }

func (c *Camera) heightFor(size geom.Vec2) float64 {
	return max(size.Y*(c.span()/max(c.Screen.Y, 1)), size.X*c.span()/max(c.Screen.X, 1))
}

// ToScreen returns the pixel at which p is drawn.
func (c *Camera) ToScreen(p geom.Vec2) geom.Vec2 {
	return p.Sub(c.Center).Scale(c.Zoom()).Add(c.Screen.Scale(0.5)).Add(c.offset)
}

// ToWorld returns what lies under a pixel. It leaves out shake, which must not
// spoil a player's aim.
func (c *Camera) ToWorld(pixel geom.Vec2) geom.Vec2 {
	return pixel.Sub(c.Screen.Scale(0.5)).Scale(1 / c.Zoom()).Add(c.Center)
}

// Sees reports whether any of a circle may be on the screen.
func (c *Camera) Sees(p geom.Vec2, radius float64) bool {
	reach, d := c.Screen.Scale(0.5/c.Zoom()), p.Sub(c.Center)
	radius += maxShake * c.Height
	return math.Abs(d.X) <= reach.X+radius && math.Abs(d.Y) <= reach.Y+radius
}

// Follow eases Center towards target, covering about two thirds of the way in lag
// seconds at any rate of updates. It cuts to a target that is off the screen.
func (c *Camera) Follow(target geom.Vec2, lag, elapsed float64) {
	if lag <= 0 || !c.Sees(target, 0) {
		c.Center = target
		return
	}
	c.Center = target.Add(c.Center.Sub(target).Scale(math.Exp(-elapsed / lag)))
}

// Shake jolts the picture. A gunshot is about 0.2, and 1 is the most.
func (c *Camera) Shake(strength float64) { c.shake = min(1, max(c.shake, strength)+strength/4) }

// Update advances the shake by elapsed seconds. A window calls it once in each update.
func (c *Camera) Update(elapsed float64) {
	const fadePerSecond = 2.2
	c.clock, c.shake = c.clock+elapsed, max(0, c.shake-fadePerSecond*elapsed)
	reach := c.shake * c.shake * maxShake * c.span()
	c.offset = geom.Vec2{X: math.Sin(c.clock*71) * reach, Y: math.Cos(c.clock*53) * reach}
}
