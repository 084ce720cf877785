package arena

import (
	"github.com/foretick/foretick/assets/generate/internal/pack"
	"github.com/foretick/foretick/assets/generate/internal/paint"
)

const (
	cloth paint.Color = 0xf4f4f4 // takes a tint
	steel paint.Color = 0xc6cfdc
	gold  paint.Color = 0xf5c84c
	skin  paint.Color = 0xeab890
	frost paint.Color = 0x9fe8ff
	flame paint.Color = 0xff8a30
)

func square(name, doc string, side int, draw func(paint.Canvas)) pack.Sprite {
	return pack.Centred(name, doc, side, side, draw)
}

func shadow(c paint.Canvas, radius float64) {
	c.Soft(paint.Disc(0, 0, radius), paint.Black.Alpha(40), 0.25)
}

// sword has its hilt at the origin.
func sword(c paint.Canvas, length float64) {
	c.Outlined(paint.Line(-0.18, 0, 0, 0, 0.11), timber)
	c.Outlined(polygon(0, -0.085, length-0.16, -0.085, length, 0, length-0.16, 0.085, 0, 0.085), steel.Shade(35))
	c.Fill(paint.Line(0.05, 0, length-0.2, 0, 0.025), steel.Shade(-25))
	c.Outlined(paint.Line(0, -0.16, 0, 0.16, 0.1), gold)
}

// arrow is 0.9 m long, about the origin.
func arrow(c paint.Canvas, head paint.Color) {
	c.Fill(paint.Line(-0.42, 0, 0.3, 0, 0.05), 0xe6c48e)
	c.Fill(polygon(-0.48, -0.1, -0.32, -0.1, -0.22, 0, -0.32, 0.1, -0.48, 0.1, -0.4, 0), paint.White)
	c.Outlined(polygon(0.2, -0.13, 0.5, 0, 0.2, 0.13), head)
}

func fighters() []pack.Sprite {
	const body, gear = "a body and its shadow, to tint", "over the body"
	return []pack.Sprite{
		square("Knight", body, 160, func(c paint.Canvas) {
			shadow(c, 0.62)
			c.Outlined(polygon(0, -0.36, -0.62, -0.46, -0.74, 0, -0.62, 0.46, 0, 0.36), cloth.Shade(-15))
			c.Outlined(paint.Line(0, -0.3, 0, 0.3, 0.52), cloth)
			c.At(0.38, -0.42, -0.5).Outlined(paint.Rect(-0.14, -0.38, 0.28, 0.76, 0.13), cloth)
		}),
		square("KnightGear", gear, 160, func(c paint.Canvas) {
			sword(c.At(0.3, 0.46, -0.12), 0.9)
			c.At(0.38, -0.42, -0.5).Outlined(paint.Disc(0.08, 0, 0.11), gold)
			c.Outlined(paint.Disc(-0.02, -0.4, 0.19), steel)
			c.Outlined(paint.Disc(-0.02, 0.4, 0.19), steel)
			c.Outlined(paint.Disc(0.05, 0, 0.26), steel.Shade(20))
			c.Fill(paint.Line(0.21, -0.11, 0.21, 0.11, 0.06), paint.Black)
			c.Outlined(paint.Line(-0.3, 0, 0.06, 0, 0.14), gold)
		}),
		square("Ranger", body, 160, func(c paint.Canvas) {
			shadow(c, 0.55)
			c.Outlined(polygon(0, -0.38, -0.55, -0.36, -0.45, -0.15, -0.75, 0, -0.45, 0.15, -0.55, 0.36, 0, 0.38), cloth.Shade(-15))
			c.Outlined(paint.Line(0.05, -0.3, 0.55, -0.08, 0.17), cloth.Shade(-10))
			c.Outlined(paint.Line(0, -0.24, 0, 0.24, 0.44), cloth)
		}),
		square("RangerGear", gear, 160, func(c paint.Canvas) {
			c.Fill(paint.Stroke(0.025, path(0.42, -0.58, 0.25, 0, 0.42, 0.58)...), paint.White)
			c.Outlined(paint.Stroke(0.11, path(0.4, -0.6, 0.58, -0.42, 0.7, -0.15, 0.7, 0.15, 0.58, 0.42, 0.4, 0.6)...), timber.Shade(18))
			arrow(c.At(0.6, 0, 0), steel)
			c.Outlined(paint.Line(-0.45, 0.32, -0.15, 0.2, 0.2), timber)
			c.Outlined(paint.Disc(0.12, 0, 0.18), skin)
			c.Outlined(polygon(0.1, -0.14, -0.08, -0.15, -0.3, 0, -0.08, 0.15, 0.1, 0.14).Grow(0.09), 0x4c9a4a)
		}),
		square("Mage", body, 160, func(c paint.Canvas) {
			shadow(c, 0.6)
			c.At(-0.12, 0, 0).Outlined(star(9, 0.48, 0.55), cloth.Shade(-12))
			c.Outlined(paint.Line(0, 0.3, 0.32, 0.44, 0.24), cloth)
			c.Outlined(paint.Line(0, -0.3, 0.3, -0.36, 0.24), cloth)
		}),
		square("MageGear", gear, 160, func(c paint.Canvas) {
			c.Outlined(paint.Line(-0.3, 0.54, 0.85, 0.4, 0.1), timber)
			c.Soft(paint.Disc(0.9, 0.39, 0.22), frost.Alpha(60), 0.2)
			c.Outlined(paint.Disc(0.9, 0.39, 0.14), frost)
			c.Outlined(paint.Disc(0.42, 0.45, 0.09), skin)
			c.Outlined(paint.Disc(0.43, -0.37, 0.09), skin)
			c.Outlined(paint.Disc(0.04, 0, 0.34), 0x6a48b0)
			c.Fill(paint.Disc(0.02, 0, 0.22), gold)
			c.Outlined(polygon(0.08, -0.08, -0.4, 0.06, 0.08, 0.08).Grow(0.08), 0x8a68d8)
		}),
		square("Footman", "a melee minion, to tint", 96, func(c paint.Canvas) {
			shadow(c, 0.4)
			c.Outlined(paint.Line(0.1, 0.27, 0.55, 0.22, 0.09), cloth.Shade(-35))
			c.Outlined(polygon(0.42, 0.2, 0.38, 0.44, 0.66, 0.42, 0.58, 0.18), cloth)
			c.Outlined(paint.Line(0, -0.17, 0, 0.17, 0.36), cloth.Shade(-22))
			c.Outlined(paint.Disc(0.22, -0.24, 0.17), cloth.Shade(-8))
			c.Outlined(paint.Disc(0.02, 0, 0.19), cloth)
		}),
		square("Caster", "a ranged minion, to tint", 96, func(c paint.Canvas) {
			shadow(c, 0.38)
			c.Outlined(paint.Line(0, 0.22, 0.48, 0.18, 0.08), cloth.Shade(-40))
			c.Outlined(paint.Disc(0.52, 0.18, 0.11), paint.White)
			c.Outlined(polygon(0.08, -0.22, -0.38, 0, 0.08, 0.22).Grow(0.09), cloth.Shade(-22))
			c.Outlined(polygon(0.08, -0.06, -0.16, 0, 0.08, 0.06).Grow(0.11), cloth)
		}),
	}
}

// crystal is cut in facets, lit from the top left.
func crystal(c paint.Canvas, radius float64) {
	c.Fill(star(3, radius, radius).Grow(0.04), cloth.Shade(-65))
	for i, shade := range []int{-42, -32, -16, 0, -6, -26} {
		c.At(0, 0, turn(i, 6)).Fill(polygon(0, 0, radius, 0, radius/2, float64(radius*0.866)), cloth.Shade(shade))
	}
	c.Fill(star(3, radius/2, radius/2), paint.White)
}

func buildings() []pack.Sprite {
	return []pack.Sprite{
		square("Core", "a crystal 3 m wide, to tint", 208, func(c paint.Canvas) {
			shadow(c, 1.45)
			for i := range 6 {
				c.At(0, 0, turn(2*i+1, 12)).Outlined(polygon(0.7, 0, 1.15, -0.24, 1.56, 0, 1.15, 0.24), cloth.Shade(-12))
			}
			crystal(c, 1.1)
		}),
		square("Shop", "a stall, with its counter towards +X", 208, stall),
		square("Tower", "stonework 2 m wide", 160, func(c paint.Canvas) {
			shadow(c.At(0.05, 0.07, 0), 1.08)
			c.Outlined(paint.Rect(-1, -1, 2, 2, 0.3), slate.Shade(-12))
			c.Outlined(paint.Disc(0, 0, 0.92), slate.Shade(12))
			c.Outlined(paint.Disc(0, 0, 0.68), slate.Shade(-38))
			for i := range 8 {
				c.At(0, 0, turn(i, 8)).Outlined(paint.Rect(0.62, -0.19, 0.36, 0.38, 0.04), slate.Shade(48))
			}
		}),
		square("Ruin", "what is left of a tower or a core", 160, func(c paint.Canvas) {
			shadow(c, 1)
			c.Outlined(star(7, 0.75, 0.9), slate.Shade(-30))
			c.Soft(paint.Disc(0, 0, 0.5), paint.Black.Alpha(70), 0.4)
			for i := range 14 {
				reach := float64(35+paint.Noise(i, 2, 60)) / 100
				c.At(0, 0, turn(i, 14)).At(reach, 0, float64(i)).Outlined(paint.Rect(-0.17, -0.12, 0.34, 0.24, 0.04), slate.Shade(paint.Noise(i, 3, 40)-15))
			}
		}),
		square("TowerGem", "over Tower, to tint", 80, func(c paint.Canvas) { crystal(c, 0.5) }),
	}
}

func stall(c paint.Canvas) {
	c.Soft(paint.Rect(-1.05, -1.35, 2.3, 2.8, 0.2), paint.Black.Alpha(40), 0.25)
	c.Outlined(paint.Rect(0.2, -1.25, 0.95, 2.5, 0.06), timber)
	for i, ware := range []paint.Color{0xe8485c, 0x58a8f0, gold, 0x7ad060} {
		c.Outlined(paint.Disc(0.85, float64(11*i-17)/20, 0.16), ware)
	}
	for i := range 7 {
		y := float64(2*i-7) / 5
		stripe := [2]paint.Color{0xe0a030, 0xf8f0dc}[i%2]
		c.Outlined(paint.Rect(-1.1, y, 1.7, 0.42, 0.16), stripe)
		c.Fill(paint.Rect(-1.08, y+0.02, 0.7, 0.38, 0.1), stripe.Shade(-16))
	}
}

func missiles() []pack.Sprite {
	return []pack.Sprite{
		square("Arrow", "0.9 m long", 72, func(c paint.Canvas) { arrow(c, steel) }),
		square("Orb", "a bolt with its tail, to tint", 96, func(c paint.Canvas) {
			c.Soft(polygon(0, -0.18, -0.68, 0, 0, 0.18), paint.White.Alpha(55), 0.12)
			c.Soft(paint.Disc(0, 0, 0.28), paint.White.Alpha(60), 0.2)
			c.Fill(paint.Disc(0, 0, 0.17), paint.White)
		}),
		square("Glow", "a soft disc 1 m wide, to tint", 64, func(c paint.Canvas) { c.Soft(paint.Disc(0, 0, 0.245), paint.White, 0.49) }),
	}
}
