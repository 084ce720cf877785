package horde

import (
	"github.com/foretick/foretick/assets/generate/internal/pack"
	"github.com/foretick/foretick/assets/generate/internal/paint"
	"github.com/foretick/foretick/geom"
)

const (
	stone paint.Color = 0x6b5d78
	gem   paint.Color = 0x5ff2e0
	brass paint.Color = 0xffcf5a
	iron  paint.Color = 0xaab4c8
	blood paint.Color = 0xff4f6a
)

// crystal paints a cut gem that is size from its middle to its tip.
func crystal(c paint.Canvas, size float64) {
	wide := float64(size * 0.7)
	top, left, right := geom.Vec2{Y: -size}, geom.Vec2{X: -wide}, geom.Vec2{X: wide}
	c.Outlined(paint.Polygon(top, right, geom.Vec2{Y: size}, left), gem.Shade(-15))
	c.Fill(paint.Polygon(top, geom.Vec2{}, left).Grow(-0.02), gem.Shade(65))
}

func heart(c paint.Canvas, size float64) {
	at := func(v float64) float64 { return float64(v * size) }
	parts := []paint.Shape{
		paint.Disc(at(-0.42), at(-0.3), at(0.48)), paint.Disc(at(0.42), at(-0.3), at(0.48)),
		paint.Polygon(geom.Vec2{X: at(-0.8)}, geom.Vec2{Y: at(-0.3)}, geom.Vec2{X: at(0.8)}, geom.Vec2{Y: at(0.85)}),
	}
	for _, p := range parts {
		c.Fill(p.Grow(0.04), blood.Shade(-62))
	}
	for _, p := range parts {
		c.Fill(p, blood)
	}
	c.Fill(paint.Disc(at(-0.48), at(-0.42), at(0.15)), blood.Shade(70))
}

func cave() []pack.Sprite {
	block := paint.Rect(-0.56, -0.56, 1.12, 1.12, 0.2)
	return []pack.Sprite{
		square("Glow", "a soft disc, to tint", 64, func(c paint.Canvas) { c.Soft(paint.Disc(0, 0, 0.39), paint.White, 0.78) }),
		square("Block", "a cell's outline, to tint; neighbours merge", 48, func(c paint.Canvas) { c.Fill(block, paint.White) }),
		square("Rock", "a cell's face, over Block", 48, func(c paint.Canvas) {
			c.Fill(paint.Rect(-0.42, -0.4, 0.55, 0.42, 0.16), stone.Shade(9))
			c.Fill(paint.Rect(-0.05, 0.1, 0.45, 0.3, 0.13), stone.Shade(-12))
			c.Fill(paint.Disc(0.3, -0.22, 0.07), stone.Shade(-20))
			c.Fill(paint.Disc(-0.28, 0.26, 0.06), stone.Shade(18))
		}),
		square("Cracks", "over Rock", 48, func(c paint.Canvas) {
			for i := range 5 {
				arm := c.At(0, 0, float64(i)*1.3)
				arm.Fill(paint.Line(0, 0, 0.24, 0.08, 0.1), paint.Black)
				arm.Fill(paint.Line(0.24, 0.08, 0.46, -0.04, 0.06), paint.Black)
			}
		}),
		square("Ore", "over Rock", 48, func(c paint.Canvas) {
			crystal(c.At(-0.18, -0.1, -0.4), 0.3)
			crystal(c.At(0.2, 0.16, 0.6), 0.24)
		}),
		square("Pebbles", "on the floor, to tint", 48, func(c paint.Canvas) {
			c.Fill(paint.Line(-0.3, -0.2, -0.2, -0.22, 0.16), paint.White)
			c.Fill(paint.Disc(0.25, 0.05, 0.06), paint.White)
			c.Fill(paint.Disc(-0.05, 0.3, 0.045), paint.White)
		}),
		square("Splat", "what is left of a bug, to tint", 48, func(c paint.Canvas) {
			c.Fill(paint.Disc(0, 0, 0.26), paint.White)
			for i := range 6 {
				c.At(0, 0, float64(i)*1.1).Fill(paint.Line(0.1, 0, float64(25+paint.Noise(i, 3, 25))/100, 0, 0.13), paint.White)
			}
		}),
		square("Gem", "a pickup", 32, func(c paint.Canvas) { crystal(c, 0.36) }),
		square("Heart", "a pickup", 32, func(c paint.Canvas) { heart(c, 0.36) }),
	}
}

// bug paints one that is size from its middle to its tail, with its legs swung one way or the other.
func bug(shell paint.Color, size, slim, stride float64) func(paint.Canvas) {
	return func(c paint.Canvas) {
		at := func(v float64) float64 { return float64(v * size) }
		c.Soft(paint.Disc(0, 0, at(1)), paint.Black.Alpha(45), at(0.8))
		for leg, x := range []float64{-0.5, 0, 0.5} {
			for _, side := range []float64{-1, 1} {
				swing := float64(stride * side * float64(leg%2*2-1))
				c.Fill(paint.Line(at(x/2), 0, at(float64(x*1.6)+swing), at(side*1.15), 0.07), shell.Shade(-35))
			}
		}
		c.Outlined(paint.Disc(at(0.7), 0, at(0.48)), shell.Shade(-35))
		c.Outlined(paint.Line(at(slim/2-0.9), 0, at(0.4)-at(slim/2)+at(0.1), 0, at(slim)), shell)
		c.Fill(paint.Line(at(-0.7), 0, at(0.2), 0, 0.04), shell.Shade(-45))
		c.Fill(paint.Line(at(-0.45), at(-slim/4), at(-0.1), at(-slim/4), at(0.18)), shell.Shade(45))
		c.Fill(paint.Disc(at(0.88), at(-0.22), 0.045), 0xfff6b0)
		c.Fill(paint.Disc(at(0.88), at(0.22), 0.045), 0xfff6b0)
	}
}

func creatures() (list []pack.Sprite) {
	for i, step := range []string{"A", "B"} {
		stride := []float64{0.25, -0.25}[i]
		list = append(list,
			square("Mite"+step, "in mid stride", 44, bug(0xe8553d, 0.36, 1.4, stride)),
			square("Runner"+step, "in mid stride", 44, bug(0xb9e04a, 0.38, 0.9, stride)),
			square("Beetle"+step, "in mid stride", 68, bug(0xb067f0, 0.56, 1.6, stride)))
	}
	return append(list,
		square("Miner", "seen from above, to tint", 56, func(c paint.Canvas) {
			c.Outlined(paint.Rect(-0.55, -0.3, 0.4, 0.6, 0.1), 0x909090)
			c.Outlined(paint.Line(0, -0.36, 0, 0.36, 0.46), 0xc8c8c8)
			c.Outlined(paint.Disc(0.08, 0, 0.36), paint.White)
			c.Fill(paint.Line(-0.16, 0, 0.3, 0, 0.1), 0xc0c0c0)
		}),
		square("Lamp", "over Miner", 56, func(c paint.Canvas) { c.Outlined(paint.Line(0.44, -0.05, 0.44, 0.05, 0.22), 0xfffbd0) }),
		square("Pickaxe", "held at the pivot", 80, func(c paint.Canvas) {
			c.Outlined(paint.Line(0.1, 0, 0.8, 0, 0.15), 0xb98048)
			c.Outlined(paint.Polygon(geom.Vec2{X: 0.62, Y: -0.42}, geom.Vec2{X: 0.95}, geom.Vec2{X: 0.62, Y: 0.42}, geom.Vec2{X: 0.7}), iron.Shade(40))
		}))
}

func portraits() []pack.Sprite {
	tool := func(name string, draw func(paint.Canvas)) pack.Sprite {
		return square(name, "a class's portrait, over Face and Hat", 160, func(c paint.Canvas) { draw(c.At(0, 1.25, -0.15)) })
	}
	return []pack.Sprite{
		square("Face", "of a portrait", 160, func(c paint.Canvas) {
			c.Outlined(paint.Rect(-1.35, 0.7, 2.7, 1.2, 0.55), 0x4a5470)
			c.Outlined(paint.Disc(0, 0.2, 0.95), 0x9c5a34)
			c.Fill(paint.Rect(-0.72, -0.7, 1.44, 1.05, 0.4), 0xf2be96)
			c.Fill(paint.Disc(-0.34, -0.12, 0.1), paint.Black)
			c.Fill(paint.Disc(0.34, -0.12, 0.1), paint.Black)
			c.Fill(paint.Disc(0, 0.2, 0.2), 0xe0937a)
			c.Fill(paint.Line(-0.18, 0.6, 0.18, 0.6, 0.08), 0x4a2414)
		}),
		square("Hat", "over Face, to tint", 160, func(c paint.Canvas) { hat(c.At(0, -0.55, 0), 0xe0e0e0) }),
		tool("Gun", func(c paint.Canvas) {
			c.Outlined(paint.Rect(0, -0.22, 1.6, 0.18, 0.04), iron)
			c.Outlined(paint.Rect(0, -0.02, 1.6, 0.18, 0.04), iron)
			c.Outlined(paint.Rect(-1.3, -0.3, 1.6, 0.55, 0.15), iron.Shade(-35))
			c.Outlined(paint.Disc(-0.3, 0.15, 0.36), brass)
		}),
		tool("Lance", func(c paint.Canvas) {
			c.Outlined(paint.Line(-1.7, 0, 1, 0, 0.22), iron)
			crystal(c.At(1.3, 0, 1.5708), 0.55)
		}),
		tool("Sprayer", func(c paint.Canvas) {
			c.Outlined(paint.Polygon(geom.Vec2{Y: -0.1}, geom.Vec2{X: 1.5, Y: -0.5}, geom.Vec2{X: 1.5, Y: 0.5}, geom.Vec2{Y: 0.1}), brass)
			c.Outlined(paint.Line(-1.1, 0, -0.1, 0, 0.7), 0xe8553d)
		}),
	}
}

func hat(c paint.Canvas, color paint.Color) {
	c.Outlined(paint.Disc(0, 0, 1).Within(paint.Rect(-2, -2, 4, 2.1, 0)), color)
	c.Outlined(paint.Line(-1.08, 0.05, 1.08, 0.05, 0.26), color.Shade(-15))
	c.Outlined(paint.Disc(0, -0.48, 0.32), color.Shade(-45))
	c.Fill(paint.Disc(0, -0.48, 0.22), paint.White)
}

func icons() []pack.Sprite {
	const doc = "an upgrade's icon"
	return []pack.Sprite{
		square("Powder", doc, 104, func(c paint.Canvas) {
			c.Fill(paint.Line(0.3, -0.5, 0.7, -0.85, 0.12), 0xd8c090)
			c.Outlined(paint.Disc(-0.1, 0.25, 0.85), 0x59627e)
			c.Fill(paint.Disc(-0.4, -0.05, 0.18), iron)
			c.Soft(paint.Disc(0.75, -0.88, 0.24), brass, 0.2)
		}),
		square("Trigger", doc, 104, func(c paint.Canvas) {
			c.Outlined(paint.Polygon(geom.Vec2{X: 0.4, Y: -1.15}, geom.Vec2{X: 0.15, Y: -0.25}, geom.Vec2{X: 0.75, Y: -0.2},
				geom.Vec2{X: -0.4, Y: 1.15}, geom.Vec2{X: -0.15, Y: 0.25}, geom.Vec2{X: -0.75, Y: 0.2}), brass)
		}),
		square("Boots", doc, 104, func(c paint.Canvas) {
			c.Outlined(paint.Rect(-0.8, 0, 1.8, 0.85, 0.4), 0xb98048)
			c.Outlined(paint.Rect(-0.8, -0.95, 0.95, 1.75, 0.12), 0xb98048)
			c.Outlined(paint.Rect(-0.88, -1, 1.11, 0.35, 0.12), 0xe8d8b8)
			c.Outlined(paint.Rect(-0.85, 0.7, 1.9, 0.28, 0.1), 0x59627e)
		}),
		square("Helmet", doc, 104, func(c paint.Canvas) { hat(c.At(0, 0.45, 0), brass) }),
	}
}
