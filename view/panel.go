package view

import (
	"image/color"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/foretick/foretick/geom"
)

// A panel draws the window's own furniture, in one set of colours.
type panel struct {
	*Font
	shapes                  *Batch
	back, dim, accent, warn color.NRGBA
}

func newPanel(font *Font) *panel {
	return &panel{
		Font: font, shapes: NewBatch(),
		back: color.NRGBA{12, 16, 24, 235}, dim: color.NRGBA{150, 162, 180, 255},
		accent: color.NRGBA{90, 190, 255, 255}, warn: color.NRGBA{255, 120, 100, 255},
	}
}

func (p *panel) fill(dst *ebiten.Image, at, size geom.Vec2, c color.NRGBA) {
	p.shapes.Rect(at, size, c)
	p.shapes.Flush(dst)
}

// bar draws a progress bar that is full at a share of 1.
func (p *panel) bar(dst *ebiten.Image, at, size geom.Vec2, share float64) {
	p.shapes.Rect(at, size, Fade(p.dim, 0.3))
	p.fill(dst, at, pixels(size.X*geom.Clamp(share, 0, 1), size.Y), p.accent)
}

// veil dims the world or stands in for it, and returns the screen's size.
func (p *panel) veil(screen *ebiten.Image, overWorld bool) geom.Vec2 {
	if !overWorld {
		screen.Fill(color.NRGBA{22, 30, 44, 255})
	}
	size := point(screen.Bounds().Size())
	p.fill(screen, pixels(0, 0), size, p.back)
	return size
}
