package scifi

import (
	"math"

	"github.com/foretick/foretick/assets/generate/internal/pack"
	"github.com/foretick/foretick/assets/generate/internal/paint"
)

const (
	steel paint.Color = 0x566178
	ember paint.Color = 0xff6a4a
	ice   paint.Color = 0x6fe3ff
)

func craft() []pack.Sprite {
	return []pack.Sprite{
		pack.Centred("Wings", "of a fighter, to tint", 72, 64, func(c paint.Canvas) {
			c.Outlined(mirrored(1.4, 0.4, -0.5, 1.7, 0.9, 2.1, 0.9, 2.4, -2.2, 2.7, -1.5, 1.3, -2, 0.4), 0xf0f0f0)
			c.Fill(mirrored(0.4, 0.4, -1.1, 1.5, -1.3, 1.2, -1.6, 0.4), 0x9a9a9a)
		}),
		pack.Centred("Fuselage", "over Wings", 72, 32, func(c paint.Canvas) {
			for _, y := range []float64{-0.95, 0.15} {
				c.Outlined(paint.Rect(-2.6, y, 1.8, 0.8, 0.2), steel.Shade(20))
			}
			body := mirrored(3.1, 0.1, 1.3, 0.65, -1.2, 0.8, -2, 0.4)
			c.Outlined(body, 0xe4eaf5)
			c.Fill(paint.Rect(-3, 0, 7, 1, 0).Within(body), paint.Black.Alpha(22))
			c.Outlined(paint.Line(0.2, 0, 1.2, 0, 0.75), 0x2a78b8)
			c.Fill(paint.Line(0.7, -0.1, 1.2, -0.08, 0.16), 0xd5f4ff)
		}),
		pack.Centred("Torpedo", "in flight", 36, 16, func(c paint.Canvas) {
			c.Outlined(mirrored(-0.4, 0.2, -1.4, 0.65, -1.2, 0.2), steel.Shade(30))
			c.Outlined(paint.Line(-0.9, 0, 1, 0, 0.75), paint.White)
			c.Fill(paint.Disc(1, 0, 0.28), ember)
		}),
	}
}

func capital() []pack.Sprite {
	part := func(name string, draw func(paint.Canvas)) pack.Sprite {
		return pack.Centred(name, "on the capital ship, 3.6 m in radius", 112, 84, func(c paint.Canvas) {
			c.Outlined(paint.Disc(0, 0, 3.6), steel.Shade(-35))
			c.Fill(paint.Disc(0, 0, 3.3).Edge(0.3), steel.Shade(25))
			draw(c)
		})
	}
	dynamo := func(glow paint.Color, vanes int) func(paint.Canvas) {
		return func(c paint.Canvas) {
			c.Soft(paint.Disc(0, 0, 2.3), glow, 1.4)
			c.Soft(paint.Disc(0, 0, 1), paint.White, 1.2)
			for i := range vanes {
				c.At(0, 0, float64(2*math.Pi*float64(i)/float64(vanes))).Outlined(paint.Rect(1.6, -0.4, 1.7, 0.8, 0.15), steel)
			}
		}
	}
	return []pack.Sprite{
		pack.Centred("Capital", "its hull, 84 m by 20 m", 944, 232, hull),
		part("Turret", func(c paint.Canvas) {
			for _, y := range []float64{-1, 0.3} {
				c.Outlined(paint.Rect(0, y, 4.9, 0.7, 0.1), 0xc3cad9)
			}
			c.Outlined(mirrored(2, 1.3, 0.6, 2.2, -1.6, 2, -2.3, 1), steel.Shade(30))
			c.Outlined(paint.Line(-0.3, -0.8, -0.3, 0.8, 0.9), ember)
		}),
		part("Launcher", func(c paint.Canvas) {
			c.Outlined(paint.Rect(-2.2, -2.2, 4.4, 4.4, 0.5), steel.Shade(20))
			for _, y := range []float64{-1.3, 0, 1.3} {
				c.Outlined(paint.Line(-1.2, y, 2.2, y, 0.95), 0xe4eaf5)
				c.Fill(paint.Disc(2.2, y, 0.38), ember)
			}
		}),
		part("Generator", dynamo(ice, 3)),
		part("Core", dynamo(0xffb13d, 8)),
	}
}

func hull(c paint.Canvas) {
	whole := paint.Line(-32, 0, 32, 0, 20)
	c.Outlined(whole, steel.Shade(-25))
	for x := range 21 {
		for y := range 6 {
			plate := paint.Rect(float64(4*x-42), float64(3*y-9), 3.8, 2.8, 0.2)
			c.Fill(plate.Within(whole.Grow(-0.9)), steel.Shade(paint.Noise(x, y, 22)-16))
		}
	}
	for _, x := range []float64{-22, -8, 6, 20} {
		c.Outlined(paint.Rect(x, -9.8, 2, 19.6, 0.3), steel.Shade(-35))
		c.Fill(paint.Rect(x+0.6, -9, 0.8, 18, 0), ember.Shade(-25))
	}
	deck := mirrored(37, 1, 24, 3.6, -8, 4.4, -12, 5.8, -30, 5.8, -36, 2.5)
	c.Soft(deck.Grow(0.5), paint.Black.Alpha(65), 1.6)
	c.Outlined(deck, steel.Shade(22))
	c.Fill(paint.Rect(-40, 0, 80, 7, 0).Within(deck), paint.Black.Alpha(16))
	c.Outlined(paint.Rect(-38, -0.8, 66, 1.6, 0.5), steel.Shade(-45))
	c.Soft(paint.Line(-37, 0, 27, 0, 0.5), 0xffb13d, 0.4)
	for x := -8; x < 22; x++ {
		for y := -1; y <= 1; y += 2 {
			if paint.Noise(x, y, 3) > 0 {
				c.Fill(paint.Rect(float64(x), float64(2*y)-0.2, 0.55, 0.4, 0), 0xffe9b0)
			}
		}
	}
	bridge := mirrored(-14, 1.6, -17, 4, -26, 4, -28, 2)
	c.Soft(bridge.Grow(0.4), paint.Black.Alpha(60), 1.2)
	c.Outlined(bridge, steel.Shade(48))
	c.Outlined(mirrored(-15, 1.3, -17.2, 3.1, -18.2, 3.1, -16.2, 1.1), ice)
	c.Outlined(paint.Disc(-23, 0, 2), steel.Shade(10))
}
