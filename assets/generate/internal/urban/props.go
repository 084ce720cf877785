package urban

import (
	"math"

	"github.com/foretick/foretick/assets/generate/internal/paint"
	"github.com/foretick/foretick/geom"
)

const (
	wood  paint.Color = 0xb98a52
	leaf  paint.Color = 0x3f7a45
	glass paint.Color = 0x27384a
)

func (c *city) crate(x, y float64) {
	raised(c.top, c.solid(x, y, 1, 1, 1, false), wood)
	panel := paint.Rect(x+0.1875, y+0.1875, 0.625, 0.625, 0)
	c.top.Texture(panel, slabs(wood.Shade(-24), 32, 4, 0, 18))
	c.top.Fill(paint.Line(x, y, x+1, y+1, 0.14).Within(panel), wood.Shade(8))
	c.top.Fill(paint.Line(x+1, y, x, y+1, 0.14).Within(panel), wood.Shade(8))
}

func (c *city) barrel(x, y float64, color paint.Color) {
	raised(c.top, c.solid(x+0.125, y+0.125, 0.75, 0.75, 1, true), color)
	c.top.Fill(paint.Disc(x+0.5, y+0.5, 0.24).Edge(0.04), color.Shade(-35))
	c.top.Fill(paint.Disc(x+0.58, y+0.43, 0.05), color.Shade(-60))
}

func (c *city) barrier(x, y, w, h float64) {
	raised(c.top, c.solid(x, y, w, h, 1, false), 0xdedbd2)
	view, long, _ := c.lengthwise(x, y, w, h)
	face := paint.Rect(-long, -0.25, long+long, 0.5, 0).Grow(-0.09375)
	for d := -long; d < long; d += 0.5 {
		view.Fill(paint.Line(d, 0.25, d+0.5, -0.25, 0.18).Within(face), 0xd8552f)
	}
}

// ribbed is a metal box: a shipping container, a skip or a rack.
func (c *city) ribbed(x, y, w, h, height float64, color paint.Color) {
	raised(c.top, c.solid(x, y, w, h, height, false), color)
	view, long, short := c.lengthwise(x, y, w, h)
	for d := 0.25 - long; d < long-0.3; d += 0.25 {
		view.Fill(paint.Rect(d, 0.1875-short, 0.0625, short+short-0.375, 0), color.Shade(-24))
	}
}

// furniture is a wooden bench or counter.
func (c *city) furniture(x, y, w, h, height float64) {
	raised(c.top, c.solid(x, y, w, h, height, false), 0x8a5a38)
	view, long, short := c.lengthwise(x, y, w, h)
	for d := 0.25 - short; d < short-0.1; d += 0.25 {
		view.Fill(paint.Rect(0.0625-long, d, long+long-0.125, 0.03125, 0), 0x573823)
	}
}

// shelves are too tall to see over, and stocked with goods.
func (c *city) shelves(x, y, w, h float64) {
	raised(c.top, c.solid(x, y, w, h, 2.5, false), 0x4b525e)
	view, long, _ := c.lengthwise(x, y, w, h)
	goods := []paint.Color{0xd9644a, 0xe8c25a, 0x6fb0c9, 0xe9e4d6, 0x7fb069}
	for d := 0.125 - long; d < long-0.3; d += 0.25 {
		for row, y := range []float64{-0.34375, 0.0625} {
			view.Fill(paint.Rect(d+0.03125, y, 0.1875, 0.28125, 0.03), goods[paint.Noise(int(d*2+16), row, len(goods))])
		}
	}
}

func (c *city) table(x, y float64) {
	raised(c.top, c.solid(x, y, 1.25, 1.25, 0.75, true), 0xe6dfcf)
	c.top.Outlined(paint.Disc(x+0.45, y+0.55, 0.15), paint.White)
	c.top.Outlined(paint.Disc(x+0.83, y+0.75, 0.11), 0xc4573d)
}

// foliage is a ball of leaves, lit from the top left.
func foliage(c paint.Canvas, radius float64, color paint.Color) {
	for tier, share := range []float64{0.68, 0.5, 0.24} {
		lift := float64(float64(tier) * radius * -0.09)
		ink := color.Shade(tier*17 - 24)
		c.Fill(paint.Disc(lift, lift, float64(radius*share)), ink)
		for i := range 9 - 2*tier {
			p := geom.Vec2{X: radius * share}.Rotate(float64(i*44+tier*20) / float64(63-14*tier))
			clump := paint.Disc(p.X+lift, p.Y+lift, float64(radius*0.3))
			c.Fill(clump.Move(0.03, 0.03), ink.Shade(-22))
			c.Fill(clump, ink.Shade(paint.Noise(i, tier, 7)))
		}
	}
}

func (c *city) tree(x, y float64, color paint.Color) {
	c.top.Fill(c.solid(x-1, y-1, 2, 2, 4, true), color.Shade(-62))
	foliage(c.top.At(x, y, 0), 1.0625, color)
}

// planter is a metre wide, and full of shrubs in flower.
func (c *city) planter(x, y, w, h float64) {
	box := c.solid(x, y, w, h, 1, false)
	raised(c.top, box, stone)
	c.top.Fill(box.Grow(-0.15625), 0x33302a)
	view, long, _ := c.lengthwise(x, y, w, h)
	for d := 0.5 - long; d < long-0.25; d += 0.5 {
		foliage(view.At(d, 0, 0), 0.36, leaf.Shade(8))
		view.Fill(paint.Disc(d-0.1, 0.1, 0.05), 0xf2a3b3)
		view.Fill(paint.Disc(d+0.08, -0.12, 0.05), 0xf6e08a)
	}
}

// fountain stands on two steps.
func (c *city) fountain(x, y float64) {
	for i, radius := range []float64{4, 3.25} {
		step := c.solid(x-radius, y-radius, radius+radius, radius+radius, 0.1875*float64(i+1), true)
		c.top.Soft(step.Move(0.0625, 0.0625), paint.Black.Alpha(25), 0.125)
		c.top.Fill(step, stone.Shade(-38))
		c.top.Fill(step.Grow(-0.046875), stone.Shade(i*12-4))
	}
	basin := c.solid(x-2, y-2, 4, 4, 1, true)
	c.top.Soft(basin.Smear(0.1875, 0.1875), paint.Black.Alpha(35), 0.1875)
	raised(c.top, basin, stone.Shade(25))
	water := basin.Grow(-0.3125)
	c.top.Fill(water, 0x2b6485)
	c.top.Fill(water.Move(0.125, 0.125).Within(water), 0x4695b8)
	for i, radius := range []float64{0.9, 1.15, 1.42} {
		c.top.Fill(paint.Disc(x, y, radius).Edge(0.06), paint.White.Alpha(50-i*16))
	}
	raised(c.top, c.solid(x-0.625, y-0.625, 1.25, 1.25, 3, true), stone.Shade(25))
	c.top.Soft(paint.Disc(x, y, 0.28), 0xa5dcef, 0.2)
}

// car parks a car with its centre at (x, y), facing a number of quarter turns from +X.
func (c *city) car(x, y float64, quarters int, color paint.Color) {
	if quarters%2 == 0 {
		c.solid(x-2, y-0.875, 4, 1.75, 1.125, false)
	} else {
		c.solid(x-0.875, y-2, 1.75, 4, 1.125, false)
	}
	view := c.top.At(x, y, float64(quarters)*(math.Pi/2))
	carBody(view, color)
	carTrim(view)
}

func carBody(c paint.Canvas, color paint.Color) {
	for _, y := range []float64{-1, 0.8} {
		c.Outlined(paint.Rect(0.55, y, 0.2, 0.2, 0.06), color) // mirrors
	}
	body := paint.Rect(-2, -0.875, 4, 1.75, 0.42)
	c.Outlined(body, color.Shade(-20))
	c.Soft(body.Grow(-0.17), color, 0.16)
	c.Fill(paint.Line(1.1, -0.4, 1.7, -0.3, 0.04), color.Shade(-14))
	c.Fill(paint.Line(1.1, 0.4, 1.7, 0.3, 0.04), color.Shade(-14))
	c.Fill(paint.Rect(-0.95, -0.55, 1.35, 1.1, 0.15), color.Shade(12))
}

func carTrim(c paint.Canvas) {
	cabin := paint.Rect(-1.4, -0.7, 2.4, 1.4, 0.38)
	c.Fill(paint.Rect(0.42, -0.7, 0.6, 1.4, 0).Within(cabin), glass)
	c.Fill(paint.Rect(-1.4, -0.7, 0.42, 1.4, 0).Within(cabin), glass)
	c.Fill(paint.Line(0.62, -0.4, 0.8, -0.05, 0.1), 0x5f7f9c)
	for _, y := range []float64{-0.64, 0.64} {
		c.Fill(paint.Line(-0.82, y, 0.28, y, 0.1), glass)
		c.Fill(paint.Line(1.76, y, 1.86, float64(y*0.65), 0.14), 0xfff3c4)
		c.Fill(paint.Line(-1.8, y, -1.89, float64(y*0.65), 0.11), 0xd8342c)
	}
}

// bus faces +X, and breaks the sight line down a street.
func (c *city) bus(x, y float64, color paint.Color) {
	body := c.solid(x, y, 8, 2.5, 3, false)
	raised(c.top, body, color)
	c.top.Fill(paint.Rect(x+0.25, y+0.1875, 7.55, 2.125, 0.25), glass)
	c.top.Fill(paint.Rect(x+0.4, y+0.34, 6.85, 1.82, 0.15), 0xe9e7df)
	c.top.Fill(paint.Rect(x+0.4, y+1.125, 6.85, 0.25, 0), color)
	c.airConditioner(x+1, y+0.75)
	c.fixture(x+5, y+0.75, 1, 1, 0xcfd3d6)
}
