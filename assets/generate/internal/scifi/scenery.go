package scifi

import (
	"fmt"
	"math"

	"github.com/foretick/foretick/assets/generate/internal/pack"
	"github.com/foretick/foretick/assets/generate/internal/paint"
	"github.com/foretick/foretick/geom"
)

func scenery() []pack.Sprite {
	list := []pack.Sprite{
		pack.Centred("Nebula", "to tint and enlarge", 192, 192, nebula),
		pack.Centred("Planet", "10 m in radius", 256, 256, planet),
	}
	for i := range 3 {
		list = append(list, pack.Centred(fmt.Sprint("Rock", i), "7 m in radius, lit from the top left", 172, 172, func(c paint.Canvas) { rock(c, i) }))
	}
	return list
}

// cloud is smooth noise from 0 to 1, whose largest features are cell pixels across.
func cloud(x, y, cell int) (sum float64) {
	for weight := 0.5; cell >= 2; cell, weight = cell/2, weight/2 {
		ease := func(n int) float64 {
			t := float64(n%cell) / float64(cell)
			return float64(t * t * (3 - (t + t)))
		}
		at := func(dx, dy int) float64 { return float64(paint.Noise(x/cell+dx, y/cell+dy+cell, 1000)) / 1000 }
		sum += float64(weight * geom.Lerp(geom.Lerp(at(0, 0), at(1, 0), ease(x)), geom.Lerp(at(0, 1), at(1, 1), ease(x)), ease(y)))
	}
	return sum
}

func nebula(c paint.Canvas) {
	c.Texture(paint.Disc(0, 0, 8.6), func(x, y int) paint.Color {
		edge := max(0, 1-geom.Vec2{X: float64(x - 96), Y: float64(y - 96)}.Len()/94)
		return paint.White.Alpha(int(geom.Clamp(330*edge*(cloud(x, y, 32)-0.22), 0, 100)))
	})
}

func planet(c paint.Canvas) {
	globe := paint.Disc(0, 0, 10)
	c.Soft(globe.Grow(0.2), ice.Alpha(35), 1.4)
	c.Texture(globe, func(x, y int) paint.Color {
		return paint.Color(0x3c6f9e).Shade(int(110*cloud(x/5, y+x/3+int(24*cloud(x, y, 32)), 32)) - 50)
	})
	for i := range 12 {
		d := float64(i)
		c.Fill(globe.Grow(0.1).Within(paint.Disc(-5, -5, 10+float64(0.55*d)).Grow(30).Edge(30)), paint.Black.Alpha(18))
	}
}

func rock(c paint.Canvas, seed int) {
	const sides, stone = 15, paint.Color(0x7d746f)
	var corners []geom.Vec2
	for i := range sides {
		corners = append(corners, geom.Vec2{X: float64(655+paint.Noise(i, seed, 90)) / 100}.Rotate(float64(2*math.Pi*float64(i)/sides)))
	}
	whole := paint.Polygon(corners...)
	c.Texture(whole, func(x, y int) paint.Color { return stone.Shade(int(60*cloud(x+200*seed, y, 32)) - 28) })
	for i := range 9 {
		at := geom.Vec2{X: float64(15+paint.Noise(i, seed+7, 38)) / 10}.Rotate(float64(2.4 * float64(i+seed)))
		pit := paint.Disc(at.X, at.Y, float64(4+paint.Noise(i, seed+9, 10))/10)
		c.Soft(pit.Move(0.15, 0.15).Grow(0.1), paint.White.Alpha(22), 0.25)
		c.Fill(pit, stone.Shade(-48))
		c.Soft(pit.Move(0.35, 0.35).Within(pit), stone.Shade(-20), 0.25)
	}
	// Each face between the rim and the top is as bright as it is turned to the light.
	for i, a := range corners {
		b := corners[(i+1)%sides]
		lit, face := int(-32*a.Add(b).Normalize().Dot(geom.Vec2{X: 1, Y: 1})), paint.Polygon(a, b, b.Scale(0.74), a.Scale(0.74))
		if lit > 0 {
			c.Fill(face, paint.White.Alpha(lit/2))
		} else {
			c.Fill(face, paint.Black.Alpha(-3*lit/2))
		}
	}
	c.Soft(paint.Disc(4, 4, 7).Within(whole.Grow(-0.6)), paint.Black.Alpha(35), 2.5)
	c.Fill(whole.Edge(0.14), stone.Shade(-70))
}

func lights() []pack.Sprite {
	return []pack.Sprite{
		pack.Centred("Glow", "2 m in radius, to tint", 48, 48, func(c paint.Canvas) { c.Soft(paint.Disc(0, 0, 1), paint.White, 2) }),
		pack.Centred("Bubble", "a shield, 4 m in radius, to tint", 96, 96, func(c paint.Canvas) {
			c.Fill(paint.Disc(0, 0, 4), paint.White.Alpha(14))
			c.Soft(paint.Disc(0, 0, 3.8).Edge(0.5), paint.White.Alpha(60), 0.7)
			c.Fill(paint.Disc(0, 0, 4).Edge(0.14), paint.White)
		}),
		pack.Centred("Flare", "a star of light, to tint", 64, 64, func(c paint.Canvas) {
			c.Soft(paint.Disc(0, 0, 0.8), paint.White, 1.4)
			for _, yaw := range []float64{0, math.Pi / 2} {
				c.At(0, 0, yaw).Soft(mirrored(2.8, 0, 0, 0.2, -2.8, 0), paint.White, 0.15)
			}
		}),
	}
}
