package arena

import (
	"github.com/foretick/foretick/assets/generate/internal/paint"
	"github.com/foretick/foretick/geom"
)

const (
	meadow paint.Color = 0x5c9147
	earth  paint.Color = 0x8f8355
	flag   paint.Color = 0xaaa28c
	slate  paint.Color = 0x8a90a0
	water  paint.Color = 0x3f9fb8
	timber paint.Color = 0x9a6b3f
)

// grass and the other textures repeat within a few metres, so that they share tiles.
func grass(x, y int) paint.Color {
	blade := paint.Noise(x%96/2, (y+x/2%2*2)%96/4, 26)
	if blade < 2 {
		return meadow.Shade([2]int{9, -10}[blade])
	}
	return meadow
}

// cobbles are irregular stones: each pixel belongs to the nearest of a jittered grid of middles.
func cobbles(x, y int) paint.Color {
	const side, period = 32, 3
	nearest, second, shade := 1<<30, 1<<30, 0
	for i := range 9 {
		column, row := x/side+i%3-1, y/side+i/3-1
		u, v := (column+period)%period, (row+period)%period
		dx := column*side + 3 + paint.Noise(u, v, side-6) - x
		dy := row*side + 3 + paint.Noise(u+9, v, side-6) - y
		d := dx*dx + dy*dy
		if d < nearest {
			second = nearest
			nearest = d
			shade = paint.Noise(u, v+5, 9) - 5
		} else {
			second = min(second, d)
		}
	}
	switch gap := second - nearest; {
	case gap < 50:
		return flag.Shade(-20)
	case gap < 110:
		return flag.Shade(shade - 6)
	}
	return flag.Shade(shade)
}

func slabs(color paint.Color) func(x, y int) paint.Color {
	return func(x, y int) paint.Color {
		x += y / 32 % 2 * 32
		switch {
		case x%64 == 0 || y%32 == 0:
			return color.Shade(-24)
		case x%64 == 1 || y%32 == 1:
			return color.Shade(9)
		}
		return color.Shade(paint.Noise(x%128/64, y%128/32, 8) - 5)
	}
}

func (f *field) paintGround() {
	f.ground.Texture(paint.Rect(0, 0, width, height, 0), grass)
	f.trails(1.75, 0x748b4d)
	f.trails(1.125, earth)
	f.river()
	for _, lane := range lanes() {
		road := paint.Stroke(laneWidth, lane...)
		f.ground.Fill(road.Grow(0.125), flag.Shade(-48))
		f.ground.Fill(road, flag.Shade(-14))
		f.ground.Texture(road.Grow(-0.25), cobbles)
	}
	f.shrine(f.ground.At(width/2, height/2, 0))
	for _, h := range halves() {
		f.bridge(h.point(geom.Vec2{X: 42, Y: 8}))
		f.base(h)
	}
}

// trails are worn through the jungle's passages.
func (f *field) trails(breadth float64, color paint.Color) {
	for _, h := range halves() {
		for _, trail := range [][]geom.Vec2{
			path(20, 24, 27, 24, 29, 21, 31, 19, 31, 11),
			path(31, 19, 34, 20, 40, 22),
			path(27, 24, 28.75, 28.5, 29, 37),
			path(28.75, 28.5, 33, 29.25, 38, 28),
		} {
			f.ground.Fill(paint.Stroke(breadth, h.points(trail)...), color)
		}
	}
}

// river is shallow, and stops nobody.
func (f *field) river() {
	var course []geom.Vec2
	for i := -1; i <= 17; i++ {
		course = append(course, geom.Vec2{X: width/2 + float64(2.5*geom.Sin(turn(i, 16))), Y: float64(3 * i)})
	}
	bed := paint.Stroke(5, course...)
	f.ground.Fill(bed.Grow(0.45), 0xc4b582)
	f.ground.Fill(bed.Grow(0.06), 0xcdeeea)
	for i, inset := range []float64{0.06, 0.55, 1.3} {
		f.ground.Fill(bed.Grow(-inset), water.Shade(16-12*i))
	}
	for i := range 500 {
		p := scatter(i, 1, geom.Vec2{X: 34}, geom.Vec2{X: 46, Y: height})
		switch depth := bed.Depth(p); {
		case depth > 0.7 && i%3 == 0:
			f.ground.Fill(paint.Line(p.X, p.Y, p.X, p.Y+0.6, 0.07), water.Shade(38))
		case depth > 0.3 && depth < 0.7 && i%2 == 0:
			f.ground.Outlined(paint.Disc(p.X, p.Y, 0.22), 0x6db457)
		}
	}
}

// scatter returns the ith of a series of places in a rectangle.
func scatter(i, series int, low, high geom.Vec2) geom.Vec2 {
	return geom.Vec2{
		X: geom.Lerp(low.X, high.X, float64(paint.Noise(i, 2*series, 1000))/1000),
		Y: geom.Lerp(low.Y, high.Y, float64(paint.Noise(i, 2*series+1, 1000))/1000),
	}
}

func (f *field) bridge(at geom.Vec2) {
	c := f.ground.At(at.X, at.Y, 0)
	c.Fill(paint.Rect(-4.125, -3.75, 8.375, 7.875, 0.1), paint.Black.Alpha(35))
	for i := range 16 {
		c.Outlined(paint.Rect(float64(i)/2-4, -3.5, 0.53, 7, 0.03), timber.Shade(paint.Noise(i%4, 1, 16)))
	}
	for _, y := range []float64{-3.6, 3.6} {
		c.Outlined(paint.Line(-4, y, 4, y, 0.34), timber.Shade(-22))
		for x := -4.0; x <= 4; x += 2 {
			c.Outlined(paint.Disc(x, y, 0.27), timber.Shade(15))
		}
	}
}

func (f *field) shrine(c paint.Canvas) {
	c.Fill(paint.Disc(0, 0, 2.3), 0xcdeeea)
	c.Outlined(paint.Disc(0, 0, 2.2), slate)
	c.Fill(paint.Disc(0, 0, 1.8).Edge(0.08), slate.Shade(-30))
	c.Fill(star(8, 0.7, 1.6), slate.Shade(-22))
	c.Fill(star(4, 0.4, 1.6), 0xd9c58a)
}

func (f *field) base(h half) {
	middle := h.point(geom.Vec2{X: 9, Y: 24})
	c := f.ground.At(middle.X, middle.Y, 0)
	paving := [2]paint.Color{0x8494b4, 0xb08c88}[h.team-1]
	yard := paint.Rect(-12.5, -8.5, 25, 17, 5.5)
	c.Fill(yard.Grow(0.125), paving.Shade(-55))
	c.Fill(yard, paving.Shade(22))
	c.Fill(yard.Grow(-0.3), h.color.Shade(-22))
	c.Texture(yard.Grow(-0.55), slabs(paving))

	f.plinth(h, h.point(core()), 3.2)
	f.plinth(h, h.point(shop()), 4.2)
	for _, tower := range h.points(towers()) {
		f.plinth(h, tower, 1.7)
	}
	for _, p := range h.points(spawns()) {
		f.ground.Fill(paint.Disc(p.X, p.Y, 0.7).Edge(0.1), h.color.Shade(55))
	}
}

func (f *field) plinth(h half, at geom.Vec2, radius float64) {
	c := f.ground.At(at.X, at.Y, 0)
	disc := paint.Disc(0, 0, radius)
	c.Outlined(disc, slate.Shade(18))
	for i := range 16 {
		c.At(0, 0, turn(i, 16)).Fill(paint.Line(0, 0, radius-0.05, 0, 0.05), slate.Shade(-25))
	}
	c.Outlined(disc.Grow(-0.35), h.color.Shade(-12))
	c.Fill(disc.Grow(-0.55), slate.Shade(-22))
	c.Fill(star(8, radius/2, radius-0.6), slate.Shade(-8))
}
