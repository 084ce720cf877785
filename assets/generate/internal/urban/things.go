package urban

import (
	"image"
	"math"

	"github.com/foretick/foretick/assets/generate/internal/pack"
	"github.com/foretick/foretick/assets/generate/internal/paint"
	"github.com/foretick/foretick/geom"
)

func things() []pack.Sprite {
	pickup := func(name string, glow paint.Color, draw func(paint.Canvas)) pack.Sprite {
		return centred(name, "on a glowing disc", 72, func(c paint.Canvas) {
			c.Soft(paint.Disc(0, 0, 0.46), glow.Alpha(60), 0.2)
			c.Fill(paint.Disc(0, 0, 0.43), glow.Shade(-62))
			c.Fill(paint.Disc(0, 0, 0.43).Edge(0.04), glow)
			draw(c)
		})
	}
	return []pack.Sprite{
		pickup("HealthPickup", 0x5fe08a, func(c paint.Canvas) {
			c.Outlined(paint.Rect(-0.27, -0.23, 0.54, 0.46, 0.07), paint.White)
			c.Fill(paint.Rect(-0.15, -0.05, 0.3, 0.1, 0), 0x22a455)
			c.Fill(paint.Rect(-0.05, -0.15, 0.1, 0.3, 0), 0x22a455)
		}),
		pickup("AmmoPickup", 0xf5cd52, func(c paint.Canvas) {
			for _, x := range []float64{-0.17, 0, 0.17} {
				c.Outlined(paint.Line(x, -0.2, x, 0, 0.12), 0xe58f55)
				c.Outlined(paint.Rect(x-0.075, -0.08, 0.15, 0.32, 0.02), 0xffdb6b)
			}
		}),
		pickup("ShotgunPickup", 0xffa052, func(c paint.Canvas) { shotgun(c.At(0, 0, -0.6)) }),
		pickup("GrenadePickup", 0x6cc6f5, func(c paint.Canvas) { grenade(c, 0.22) }),
		pickup("FuelPickup", 0xff7a66, func(c paint.Canvas) {
			c.Outlined(paint.Line(0.1, -0.16, 0.22, -0.26, 0.1), 0xffdb6b)
			c.Outlined(paint.Rect(-0.2, -0.2, 0.38, 0.46, 0.06), 0xe8503c)
			c.Fill(paint.Line(-0.1, -0.07, 0.08, 0.15, 0.04), paint.White)
			c.Fill(paint.Line(-0.1, 0.15, 0.08, -0.07, 0.04), paint.White)
		}),
		pickup("CashPickup", 0xb5e06c, func(c paint.Canvas) {
			c.At(0, 0, -0.35).Outlined(paint.Rect(-0.28, -0.17, 0.56, 0.3, 0.02), 0x6fae5a)
			c.Outlined(paint.Rect(-0.28, -0.12, 0.56, 0.3, 0.02), 0xa9dc8c)
			c.Fill(paint.Disc(0, 0.03, 0.08), 0x3f7a3a)
		}),
		centred("Grenade", "in flight", 32, func(c paint.Canvas) { grenade(c, 0.14) }),
		{Name: "Door", Doc: "2 m by 0.25 m", Width: 128, Height: 16, Pivot: image.Pt(64, 8), Draw: func(c paint.Canvas) {
			c.Outlined(paint.Rect(-1, -0.125, 2, 0.25, 0.03), 0xd9772f)
			for _, x := range []float64{-0.88, 0.18} {
				c.Fill(paint.Rect(x, -0.04, 0.7, 0.08, 0.02), 0xbfe3ef)
			}
			c.Fill(paint.Rect(-0.016, -0.125, 0.032, 0.25, 0), 0x4a2a14)
		}},
		{Name: "MuzzleFlash", Doc: "pivots at the muzzle", Width: 64, Height: 48, Pivot: image.Pt(10, 24), Draw: func(c paint.Canvas) {
			c.Soft(paint.Line(0.16, 0, 0.4, 0, 0.36), paint.Color(0xff9030).Alpha(55), 0.26)
			for _, ray := range [][2]float64{{0, 0.78}, {0.75, 0.4}, {-0.75, 0.4}} {
				spike(c.At(0, 0, ray[0]), ray[1], 0.1, 0xffc94d)
			}
			spike(c, 0.45, 0.06, paint.White)
		}},
		centred("Spark", "where a shot lands", 32, func(c paint.Canvas) {
			for i := range 6 {
				spike(c.At(0, 0, float64(i)*1.05), float64(16+i%2*7)/100, 0.04, 0xffd873)
			}
			c.Soft(paint.Disc(0, 0, 0.05), paint.White, 0.06)
		}),
		centred("Smoke", "to tint and fade", 64, func(c paint.Canvas) { billow(c, 0.21, 0.17, paint.Color(0xe8e8e8).Alpha(60), 0.2) }),
		centred("Crosshair", "in white, edged with black", 40, func(c paint.Canvas) {
			for i := range 4 {
				c.At(0, 0, float64(i)*(math.Pi/2)).Outlined(paint.Line(0.13, 0, 0.26, 0, 0.085), paint.White)
			}
			c.Outlined(paint.Disc(0, 0, 0.045), paint.White)
		}),
		centred("Blast", "1 m in radius", 128, func(c paint.Canvas) {
			billow(c, 0.56, 0.34, paint.Color(0xd9481f).Alpha(85), 0.16)
			billow(c.At(0, 0, 0.4), 0.38, 0.28, 0xff9a2e, 0.16)
			billow(c.At(0, 0, 0.9), 0.2, 0.2, 0xffe07a, 0.16)
			c.Soft(paint.Disc(0, 0, 0.2), paint.White, 0.3)
		}),
		centred("Ring", "1 m in radius, to tint", 128, func(c paint.Canvas) { c.Fill(paint.Disc(0, 0, 0.99).Edge(0.07), paint.White) }),
		{Name: "CarBody", Doc: "4 m by 1.75 m, to tint", Width: 260, Height: 132, Pivot: image.Pt(130, 66), Draw: func(c paint.Canvas) { carBody(c, cloth) }},
		{Name: "CarTrim", Doc: "glass and lamps, over CarBody", Width: 248, Height: 96, Pivot: image.Pt(125, 48), Draw: carTrim},
	}
}

func grenade(c paint.Canvas, radius float64) {
	const olive paint.Color = 0x86a551
	shell, half := paint.Disc(0, 0, radius), float64(radius/2)
	c.Outlined(shell, olive)
	for _, d := range []float64{-radius / 3, radius / 3} {
		c.Fill(paint.Line(d, -radius, d, radius, 0.025).Within(shell), olive.Shade(-45))
		c.Fill(paint.Line(-radius, d, radius, d, 0.025).Within(shell), olive.Shade(-45))
	}
	c.Outlined(paint.Line(0, -radius, half, -radius, 0.11), 0xcfd5dc)
}

// spike tapers from the origin along +X.
func spike(c paint.Canvas, length, radius float64, color paint.Color) {
	for t := 0.0; t < 1; t += 1.0 / 32 {
		c.Fill(paint.Disc(float64(t*length), 0, float64(radius*(1-t))), color)
	}
}

// billow is a ring of puffs round a filled middle.
func billow(c paint.Canvas, ring, puff float64, color paint.Color, blur float64) {
	c.Soft(paint.Disc(0, 0, ring), color, blur)
	for i := range 8 {
		p := geom.Vec2{X: ring * float64(80+paint.Noise(i, 1, 21)) / 100}.Rotate(float64(float64(i) * (math.Pi / 4)))
		c.Soft(paint.Disc(p.X, p.Y, puff), color, blur)
	}
}
