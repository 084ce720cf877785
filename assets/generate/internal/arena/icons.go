package arena

import (
	"github.com/foretick/foretick/assets/generate/internal/pack"
	"github.com/foretick/foretick/assets/generate/internal/paint"
)

const (
	upRight             = -0.785 // radians
	venom   paint.Color = 0x9be84a
	blood   paint.Color = 0xf0485c
)

// icon draws on a plate that reaches 0.72 from its middle.
func icon(name string, plate paint.Color, draw func(paint.Canvas)) pack.Sprite {
	return square("Icon"+name, "an icon", 96, func(c paint.Canvas) {
		frame := paint.Rect(-0.73, -0.73, 1.46, 1.46, 0.16)
		c.Outlined(frame, plate.Shade(25))
		c.Fill(frame.Grow(-0.06), plate.Shade(-45))
		c.Soft(paint.Disc(0, 0, 0.42), plate, 0.5)
		draw(c)
	})
}

func icons() []pack.Sprite {
	const knight, ranger, mage, item paint.Color = 0xa8602c, 0x36804a, 0x5a48b0, 0x56607a
	return []pack.Sprite{
		icon("Cleave", knight, func(c paint.Canvas) {
			c.Fill(paint.Disc(-0.35, 0.35, 0.95).Edge(0.17).Within(paint.Rect(-0.45, -0.7, 1.1, 1.15, 0)), gold.Shade(40))
			sword(c.At(-0.33, 0.33, upRight), 0.95)
		}),
		icon("Charge", knight, func(c paint.Canvas) {
			for i, x := range []float64{-0.4, -0.08, 0.24} {
				c.At(x, 0, 0).Outlined(polygon(-0.18, -0.42, 0.04, -0.42, 0.34, 0, 0.04, 0.42, -0.18, 0.42, 0.1, 0), gold.Shade(35*i-20))
			}
		}),
		icon("Bulwark", knight, func(c paint.Canvas) {
			shield := polygon(0, -0.5, 0.4, -0.36, 0.36, 0.16, 0, 0.52, -0.36, 0.16, -0.4, -0.36)
			c.Outlined(shield.Grow(0.06), gold)
			c.Outlined(shield.Grow(-0.04), steel)
			c.Fill(star(4, 0.1, 0.28), 0x4a6cb0)
		}),
		icon("Quake", knight, func(c paint.Canvas) {
			c.Outlined(star(8, 0.34, 0.62), flame)
			c.Fill(star(8, 0.2, 0.38), gold)
			for i := range 5 {
				c.At(0, 0, turn(i, 5)).Fill(paint.Stroke(0.06, path(0, 0, 0.2, 0.07, 0.34, -0.06, 0.56, 0.03)...), paint.Black)
			}
		}),
		icon("PiercingArrow", ranger, func(c paint.Canvas) {
			c.Fill(paint.Disc(0, 0, 0.34).Edge(0.08), gold)
			c.At(0, 0, upRight).Fill(paint.Line(-0.7, 0, 0.4, 0, 0.08), paint.White)
			c.At(0, 0, upRight).Outlined(polygon(0.3, -0.22, 0.8, 0, 0.3, 0.22, 0.4, 0), paint.White)
		}),
		icon("Tumble", ranger, func(c paint.Canvas) {
			for i := range 2 {
				half := c.At(0, 0, turn(i, 2))
				half.Fill(paint.Disc(0, 0, 0.46).Edge(0.15).Within(paint.Rect(-0.6, -0.6, 1.2, 0.48, 0)), 0xe0f8d0)
				half.Fill(polygon(0.14, -0.14, 0.6, -0.2, 0.42, 0.14), 0xe0f8d0)
			}
		}),
		icon("Venom", ranger, func(c paint.Canvas) {
			c.Fill(polygon(0, -0.58, 0.31, 0, -0.31, 0), venom)
			c.Fill(paint.Disc(0, 0.18, 0.36), venom)
			c.Fill(paint.Line(-0.2, 0.1, -0.1, 0.18, 0.12), paint.Black)
			c.Fill(paint.Line(0.2, 0.1, 0.1, 0.18, 0.12), paint.Black)
		}),
		icon("Barrage", ranger, func(c paint.Canvas) {
			for _, p := range path(-0.36, -0.08, 0, 0.1, 0.36, -0.08) {
				arrow(c.At(p.X, p.Y, 1.571), gold)
			}
		}),
		icon("FrostBolt", mage, func(c paint.Canvas) {
			for i := range 6 {
				arm := c.At(0, 0, turn(i, 6))
				arm.Fill(paint.Line(0, 0, 0.54, 0, 0.08), frost)
				arm.Fill(paint.Stroke(0.06, path(0.45, -0.15, 0.3, 0, 0.45, 0.15)...), frost)
			}
			c.Fill(paint.Disc(0, 0, 0.12), paint.White)
		}),
		icon("Blink", mage, func(c paint.Canvas) {
			c.At(-0.38, 0.38, 0).Fill(star(4, 0.07, 0.22), 0xd8b8ff)
			c.At(-0.36, -0.36, 0).Fill(star(4, 0.04, 0.13), 0xd8b8ff)
			c.At(0.12, -0.1, 0).Fill(star(4, 0.15, 0.52), paint.White)
		}),
		icon("Mend", mage, func(c paint.Canvas) {
			c.Fill(paint.Rect(-0.15, -0.48, 0.3, 0.96, 0.07), 0x8cf5a8)
			c.Fill(paint.Rect(-0.48, -0.15, 0.96, 0.3, 0.07), 0x8cf5a8)
			c.At(0.4, -0.4, 0).Fill(star(4, 0.05, 0.17), paint.White)
		}),
		icon("Meteor", mage, func(c paint.Canvas) {
			fall := c.At(-0.2, 0.2, upRight)
			fall.Fill(polygon(0, -0.36, 0.7, -0.3, 0.5, -0.14, 1.08, 0, 0.5, 0.14, 0.7, 0.3, 0, 0.36), flame)
			fall.Fill(polygon(0, -0.26, 0.66, 0, 0, 0.26), gold)
			fall.Fill(paint.Disc(0, 0, 0.36), flame)
			fall.Outlined(star(4, 0.26, 0.28), 0x7a4434)
		}),
		icon("Blade", item, func(c paint.Canvas) { sword(c.At(-0.3, 0.3, upRight), 1.15) }),
		icon("Boots", item, func(c paint.Canvas) {
			c.Outlined(polygon(-0.3, -0.4, 0.05, -0.4, 0.05, 0.1, 0.42, 0.22, 0.42, 0.38, -0.3, 0.38).Grow(0.07), timber.Shade(15))
			c.Outlined(paint.Rect(-0.42, -0.52, 0.6, 0.22, 0.06), 0xf0e4c8)
			c.Outlined(paint.Rect(-0.39, 0.37, 0.9, 0.14, 0.04), timber.Shade(-35))
		}),
		icon("Plate", item, func(c paint.Canvas) {
			c.Outlined(polygon(-0.4, -0.44, -0.16, -0.48, 0, -0.3, 0.16, -0.48, 0.4, -0.44, 0.3, 0.2, 0.36, 0.5, -0.36, 0.5, -0.3, 0.2), steel)
			c.Outlined(paint.Disc(-0.42, -0.3, 0.17), steel.Shade(30))
			c.Outlined(paint.Disc(0.42, -0.3, 0.17), steel.Shade(30))
			c.Fill(paint.Line(0, -0.26, 0, 0.2, 0.03), steel.Shade(-35))
			c.Outlined(paint.Rect(-0.33, 0.18, 0.66, 0.14, 0.02), gold)
		}),
		icon("Heart", item, func(c paint.Canvas) {
			c.Fill(paint.Disc(-0.23, -0.17, 0.28), blood)
			c.Fill(paint.Disc(0.23, -0.17, 0.28), blood)
			c.Fill(polygon(-0.44, 0.02, 0, -0.17, 0.44, 0.02, 0, 0.5), blood)
			c.Fill(paint.Disc(-0.27, -0.24, 0.09), blood.Shade(70))
		}),
		icon("Tome", item, func(c paint.Canvas) {
			c.Outlined(paint.Rect(-0.38, -0.4, 0.8, 0.92, 0.06), 0xf0e4c8)
			c.Outlined(paint.Rect(-0.42, -0.52, 0.84, 0.9, 0.06), 0x8a58d0)
			c.Fill(paint.Rect(-0.39, -0.49, 0.12, 0.84, 0.03), 0x5a3898)
			c.At(0.06, -0.07, 0).Fill(star(4, 0.09, 0.26), gold)
		}),
		icon("Potion", item, func(c paint.Canvas) {
			flask := paint.Disc(0, 0.17, 0.38)
			c.Outlined(paint.Rect(-0.13, -0.44, 0.26, 0.4, 0.03), 0xd0e8f0)
			c.Outlined(flask, 0xd0e8f0)
			c.Fill(flask.Grow(-0.07).Within(paint.Rect(-1, 0.04, 2, 1, 0)), blood)
			c.Outlined(paint.Rect(-0.16, -0.56, 0.32, 0.17, 0.04), timber)
		}),
	}
}
