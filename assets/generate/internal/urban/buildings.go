package urban

import (
	"math"

	"github.com/foretick/foretick/assets/generate/internal/pack"
	"github.com/foretick/foretick/assets/generate/internal/paint"
)

const (
	wallThickness = 0.5
	doorWidth     = 2
)

// solid makes a shape collide and cast a shadow, so that neither can be forgotten.
// The shadow's length tells a player what can be jumped.
func (c *city) solid(x, y, w, h, height float64, round bool) paint.Shape {
	class, shape := "wall", paint.Rect(x, y, w, h, 0.0625)
	if height <= 0.375 {
		class = "step"
	} else if height <= 1.25 {
		class = "cover"
	}
	if round {
		shape = paint.Rect(x, y, w, h, w/2)
	}
	c.Add(pack.Object{Class: class, X: x, Y: y, W: w, H: h, Height: height, Round: round})
	length := min(float64(height*0.22), 1.25)
	c.shadows.Soft(shape.Smear(length, length), paint.Black, 0.1875)
	return shape
}

// raised paints a shape lit from the top left.
func raised(c paint.Canvas, s paint.Shape, color paint.Color) {
	c.Outlined(s, color.Shade(-18))
	inner := s.Grow(-0.046875)
	c.Fill(inner.Move(-0.0625, -0.0625).Within(inner), color.Shade(22))
	c.Fill(inner.Grow(-0.0625), color)
}

// flatRoof is a solid building with a parapet.
func (c *city) flatRoof(x, y, w, h float64, color paint.Color) {
	shape := c.solid(x, y, w, h, 8, false)
	raised(c.top, shape, color.Shade(45))
	c.top.Fill(shape.Edge(0.09375), color.Shade(-75))
	deck := paint.Rect(x, y, w, h, 0).Grow(-0.375)
	c.top.Fill(deck, color.Shade(-38))
	c.top.Texture(deck.Move(0.1875, 0.1875).Within(deck), func(x, y int) paint.Color {
		// Standing seams tell a roof from a floor.
		return color.Shade([16]int{12, -22, -10}[x%16])
	})
}

// pitchedRoof is a solid building with a hipped roof of tiles.
func (c *city) pitchedRoof(x, y, w, h float64, color paint.Color) {
	shape := c.solid(x, y, w, h, 7, false)
	x0, y0, x1, y1 := int(x*32), int(y*32), int((x+w)*32)-1, int((y+h)*32)-1
	c.top.Texture(shape, func(px, py int) paint.Color {
		// The nearest eave decides which slope a pixel is on.
		up := min(px-x0, x1-px, py-y0, y1-py)
		along, light := py, -32
		switch up {
		case py - y0:
			along, light = px, 12
		case y1 - py:
			along, light = px, -20
		case px - x0:
			light = 2
		}
		if along += up / 8 % 2 * 4; up%8 == 7 || along%8 == 0 {
			return color.Shade(light).Shade(-16)
		}
		return color.Shade(light).Shade(paint.Noise(along%32/8, up%32/8, 7) - 3)
	})
	in := float64(min(w, h) / 2)
	left, right, upper, lower := x+in, x+w-in, y+in, y+h-in
	for _, l := range [][4]float64{{x, y, left, upper}, {x + w, y, right, upper}, {x, y + h, left, lower}, {x + w, y + h, right, lower}, {left, upper, right, lower}} {
		c.top.Fill(paint.Line(l[0], l[1], l[2], l[3], 0.16).Within(shape), color.Shade(24))
	}
	c.top.Fill(shape.Edge(0.09375), color.Shade(-68))
}

// fixture is a box on a roof.
func (c *city) fixture(x, y, w, h float64, color paint.Color) {
	box := paint.Rect(x, y, w, h, 0.0625)
	c.top.Soft(box.Smear(0.1875, 0.1875), paint.Black.Alpha(35), 0.125)
	raised(c.top, box, color)
}

func (c *city) airConditioner(x, y float64) {
	c.fixture(x, y, 1.75, 1, 0xb4bac0)
	for _, dx := range []float64{0.5, 1.25} {
		fan := c.top.At(x+dx, y+0.5, 0)
		fan.Outlined(paint.Disc(0, 0, 0.32), 0x3a4048)
		fan.Fill(paint.Line(-0.15, -0.15, 0.15, 0.15, 0.09), 0x8d959e)
		fan.Fill(paint.Line(-0.15, 0.15, 0.15, -0.15, 0.09), 0x8d959e)
	}
}

// glazing is a skylight or a solar panel.
func (c *city) glazing(x, y, w, h float64, color paint.Color) {
	c.fixture(x, y, w, h, 0xc3c9cf)
	c.top.Texture(paint.Rect(x, y, w, h, 0).Grow(-0.125), slabs(color, 16, 16, 0, -30))
}

func (c *city) chimney(x, y float64) {
	c.fixture(x, y, 0.75, 0.75, 0x9c8a7c)
	c.top.Fill(paint.Disc(x+0.375, y+0.375, 0.17), 0x23252b)
}

func (c *city) helipad(x, y float64) {
	pad := c.top.At(x, y, 0)
	pad.Fill(paint.Disc(0, 0, 2.75), 0x39424d)
	pad.Fill(paint.Disc(0, 0, 2.5).Edge(0.1875), yellowPaint)
	for _, bar := range []paint.Shape{paint.Rect(-0.875, -1.125, 0.375, 2.25, 0), paint.Rect(0.5, -1.125, 0.375, 2.25, 0), paint.Rect(-0.5, -0.1875, 1, 0.375, 0)} {
		pad.Fill(bar, roadPaint)
	}
}

// wall runs right from (x, y), or down, with a door starting at each of doors along it.
func (c *city) wall(x, y, length float64, down bool, doors ...float64) {
	part := func(from, to, inset float64) (px, py, w, h float64) {
		if down {
			return x + inset, y + from, wallThickness - (inset + inset), to - from
		}
		return x + from, y + inset, to - from, wallThickness - (inset + inset)
	}
	from := 0.0
	for _, door := range append(doors, length) {
		px, py, w, h := part(from, door, 0)
		c.solid(px, py, w, h, 3.5, false)
		c.walls = append(c.walls, paint.Rect(px, py, w, h, 0))
		if from = door + doorWidth; door < length {
			px, py, w, h = part(door, from, 0)
			c.ground.Outlined(paint.Rect(px, py, w, h, 0), 0xb8a070)
			if px, py, w, h = part(door, from, 0.125); !c.doorless {
				c.Add(pack.Object{Class: "door", X: px, Y: py, W: w, H: h, Height: 3})
			}
		}
	}
}

// paintWalls outlines all walls before it fills any, so that they join.
func (c *city) paintWalls() {
	for _, w := range c.walls {
		c.top.Fill(w.Grow(0.03125), 0x14171f)
	}
	for _, w := range c.walls {
		c.top.Fill(w.Grow(-0.03125), 0x6b7385)
	}
	for _, w := range c.walls {
		c.top.Fill(w.Grow(-0.09375), 0x343a49)
	}
}

// room is a building that can be entered, with doors in its north, east, south and west walls.
func (c *city) room(x, y, w, h float64, floor surface, north, east, south, west []float64) {
	c.pave(x, y, w, h, floor)
	c.wall(x, y, w, false, north...)
	c.wall(x+w-wallThickness, y, h, true, east...)
	c.wall(x, y+h-wallThickness, w, false, south...)
	c.wall(x, y, h, true, west...)
}

// lengthwise returns a canvas centred on a rectangle with X along its longer side, and half of each side.
func (c *city) lengthwise(x, y, w, h float64) (view paint.Canvas, long, short float64) {
	w, h = float64(w/2), float64(h/2)
	if h > w {
		return c.top.At(x+w, y+h, math.Pi/2), h, w
	}
	return c.top.At(x+w, y+h, 0), w, h
}
