package view

import (
	"slices"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/players"
)

// Watches reports whether a player is one of those whose view this is.
func (f *Frame) Watches(p foretick.PlayerID) bool { return slices.Contains(f.Watched, p) }

// Framing returns the rectangle around the watched players' pawns, as they are drawn.
func (f *Frame) Framing() Framing {
	var around Framing
	for _, p := range f.Watched {
		if at, ok := PlaceOf(f.Context, players.PawnOf(f.Context.World(), p)); ok {
			around.Include(at)
		}
	}
	return around
}

// A Framing is a rectangle around the places that a camera should show. The zero value is empty.
type Framing struct {
	low, high geom.Vec2
	filled    bool
}

// Include grows the rectangle to hold a place.
func (f *Framing) Include(p geom.Vec2) {
	if !f.filled {
		*f = Framing{low: p, high: p, filled: true}
	}
	f.low = geom.Vec2{X: min(f.low.X, p.X), Y: min(f.low.Y, p.Y)}
	f.high = geom.Vec2{X: max(f.high.X, p.X), Y: max(f.high.Y, p.Y)}
}

// Empty reports whether it holds no place, as while the watched players have no pawn.
func (f *Framing) Empty() bool { return !f.filled }

// Center is the middle of the rectangle.
func (f *Framing) Center() geom.Vec2 { return f.low.Lerp(f.high, 0.5) }

// Height is the least Camera.Height that shows the rectangle, with a margin on every side.
func (f *Framing) Height(c *Camera, margin float64) float64 {
	return c.heightFor(f.high.Sub(f.low).Add(geom.Vec2{X: 2 * margin, Y: 2 * margin}))
}

// Confine returns the centre nearest to target from which the camera sees nothing outside a
// rectangle, such as a level's bounds. Where the rectangle is smaller than the view, it is centred.
func (c *Camera) Confine(target, low, high geom.Vec2) geom.Vec2 {
	within := func(v, lo, hi, half float64) float64 {
		half = min(half, (hi-lo)/2)
		return geom.Clamp(v, lo+half, hi-half)
	}
	half := c.Screen.Scale(0.5 / c.Zoom())
	return geom.Vec2{X: within(target.X, low.X, high.X, half.X), Y: within(target.Y, low.Y, high.Y, half.Y)}
}
