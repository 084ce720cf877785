// Package paint draws smooth shapes, measured in metres, with the same pixels on
// every platform.
package paint

import (
	"image"
	"math"

	"github.com/foretick/foretick/geom"
)

// A Color is 0xRRGGBB, with transparency in the top byte so that plain colours are opaque.
type Color uint32

// Black and White are for shading and lighting.
const (
	Black Color = 0x0b0e18
	White Color = 0xffffff
)

// Alpha returns c at an opacity, in percent.
func (c Color) Alpha(percent int) Color { return c&0xffffff | Color(255-percent*255/100)<<24 }

// Shade returns c, lighter or (if negative) darker by percent.
func (c Color) Shade(percent int) Color {
	toward := White
	if percent < 0 {
		toward, percent = Black, -percent
	}
	out := c & 0xff000000
	for shift := 0; shift < 24; shift += 8 {
		out |= Color((int(c>>shift&255)*(100-percent)+int(toward>>shift&255)*percent)/100) << shift
	}
	return out
}

// A Canvas is a view of an image through a frame of reference.
type Canvas struct {
	Image  *image.RGBA
	scale  float64   // pixels per metre
	origin geom.Vec2 // pixels
	axis   geom.Vec2 // the direction of +X
}

// New returns a clear canvas of a size in pixels.
func New(width, height int, pixelsPerMetre float64) Canvas {
	return Canvas{Image: image.NewRGBA(image.Rect(0, 0, width, height)), scale: pixelsPerMetre, axis: geom.Vec2{X: 1}}
}

// At returns a view of the same image with its origin at (x, y), turned by yaw.
func (c Canvas) At(x, y, yaw float64) Canvas {
	c.origin, c.axis = c.toPixels(geom.Vec2{X: x, Y: y}), c.axis.Rotate(yaw)
	return c
}

func (c Canvas) across() geom.Vec2 { return geom.Vec2{X: -c.axis.Y, Y: c.axis.X} }

func (c Canvas) toPixels(p geom.Vec2) geom.Vec2 {
	return c.origin.Add(c.axis.Scale(p.X).Add(c.across().Scale(p.Y)).Scale(c.scale))
}

// Fill paints s with a crisp edge.
func (c Canvas) Fill(s Shape, color Color) { c.Soft(s, color, 1/c.scale) }

// Outlined paints s with a darker rim, a pixel and a half wide.
func (c Canvas) Outlined(s Shape, color Color) {
	c.Fill(s, color.Shade(-62))
	c.Fill(s.Grow(-1.5/c.scale), color)
}

// Soft paints s with an edge that fades over blur metres.
func (c Canvas) Soft(s Shape, color Color, blur float64) {
	c.cover(s, blur, func(int, int) Color { return color })
}

// Texture paints s with a colour for each pixel of the image.
func (c Canvas) Texture(s Shape, color func(x, y int) Color) { c.cover(s, 1/c.scale, color) }

func (c Canvas) cover(s Shape, blur float64, color func(x, y int) Color) {
	center, reach := c.toPixels(s.center), s.reach.Add(geom.Vec2{X: blur, Y: blur}).Scale(c.scale)
	spread := geom.Vec2{X: math.Abs(c.axis.X), Y: math.Abs(c.axis.Y)}
	rx, ry := reach.Dot(spread)+1, reach.Dot(geom.Vec2{X: spread.Y, Y: spread.X})+1
	area := image.Rect(int(center.X-rx), int(center.Y-ry), int(center.X+rx), int(center.Y+ry)).Intersect(c.Image.Rect)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			p := geom.Vec2{X: float64(x) + 0.5, Y: float64(y) + 0.5}.Sub(center).Scale(1 / c.scale)
			distance := s.distance(geom.Vec2{X: p.Dot(c.axis), Y: p.Dot(c.across())})
			t := min(0.5-distance/blur, 1)
			if t <= 0 {
				// No pixel nearer than the shape's blurred edge can be covered, so skip those.
				x += int(max((distance-blur)*c.scale-1, 0))
				continue
			}
			ink := color(x, y)
			// The small excess keeps a half-covered pixel the same wherever it lies.
			alpha := int(float64(t*t*(3-(t+t))*float64(255-ink>>24)) + 0.501)
			pixel := c.Image.Pix[c.Image.PixOffset(x, y):][:4]
			if alpha == 255 {
				pixel[0], pixel[1], pixel[2], pixel[3] = uint8(ink>>16), uint8(ink>>8), uint8(ink), 255
				continue
			}
			for i, v := range [4]Color{ink >> 16, ink >> 8, ink, 255} {
				pixel[i] = uint8((int(v&255)*alpha + int(pixel[i])*(255-alpha) + 127) / 255)
			}
		}
	}
}

// Noise returns a number in [0, n) that depends only on x and y.
func Noise(x, y, n int) int {
	h := uint32(x)*0x9e3779b1 + uint32(y)*0x85ebca77 + 0x2545f491
	h = (h ^ h>>15) * 0x2c1b3c6d
	h = (h ^ h>>13) * 0x297a2d39
	return int(h >> 8 % uint32(n))
}
