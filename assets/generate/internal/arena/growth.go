package arena

import (
	"cmp"
	"slices"

	"github.com/foretick/foretick/assets/generate/internal/paint"
	"github.com/foretick/foretick/geom"
)

const (
	leaf paint.Color = 0x2f6e3f
	reed paint.Color = 0x8fbf4a
	rock paint.Color = 0x858a96
)

func (f *field) paintGrowth() {
	f.flowers()
	for _, h := range halves() {
		for _, corners := range brush() {
			f.tallGrass(bounds(h.points(corners)))
		}
		for _, corners := range woods() {
			f.wall(h.points(corners), leaf.Shade(-48), tree)
		}
		for _, corners := range crags() {
			f.wall(h.points(corners), rock.Shade(-48), boulder)
		}
	}
	// Shadows are painted solid and faded together, so that overlaps are no darker.
	for i, v := range f.shadows.Image.Pix {
		f.shadows.Image.Pix[i] = uint8(int(v) * 30 / 100)
	}
}

// flowers grow in the middle of a cell, so that they need few tiles, and only on grass.
func (f *field) flowers() {
	for i := range 700 {
		x, y := paint.Noise(i, 7, width), paint.Noise(i, 8, height)
		if !f.grassy(x, y) {
			continue
		}
		c := f.growth.At(float64(x)+0.5, float64(y)+0.5, turn(i%2, 3))
		for _, p := range path(-0.25, -0.1, 0.2, -0.22, 0.05, 0.25) {
			c.Fill(paint.Disc(p.X, p.Y, 0.09), [3]paint.Color{0xf4f0dc, 0xf2cf5b, 0xc9a0e8}[i%3])
			c.Fill(paint.Disc(p.X, p.Y, 0.035), 0xb9792c)
		}
	}
}

func (f *field) grassy(column, row int) bool {
	for corner := range 4 {
		x, y := 32*column+31*(corner%2), 32*row+31*(corner/2)
		pixel := f.ground.Image.RGBAAt(x, y)
		if pixel.R != uint8(grass(x, y)>>16&255) {
			return false
		}
	}
	return true
}

func (f *field) tallGrass(low, high geom.Vec2) {
	patch := paint.Rect(low.X, low.Y, high.X-low.X, high.Y-low.Y, 0.5)
	f.shadows.Fill(patch.Move(0.125, 0.25), paint.Black)
	f.growth.Fill(patch, reed.Shade(-52))
	for row := range int(2 * (high.Y - low.Y)) {
		for column := range int(2*(high.X-low.X)) - row%2 {
			c := f.growth.At(low.X+float64(2*column+1+row%2)/4, low.Y+float64(row+1)/2, 0)
			for i, lean := range []float64{-0.6, 0.55, -0.05} {
				blade := polygon(-0.1, 0, 0.04, -0.75, 0.1, 0)
				c.At(0, 0, lean).Fill(blade.Grow(0.03), reed.Shade(-50))
				c.At(0, 0, lean).Fill(blade, reed.Shade(12*i-22+paint.Noise(column%2, row%2, 12)))
			}
		}
	}
}

// wall fills a polygon with trees or boulders, which barely overhang it.
func (f *field) wall(corners []geom.Vec2, floor paint.Color, draw func(c paint.Canvas, kind int)) {
	const radius = 1.0
	shape := paint.Polygon(overrun(corners)...)
	f.shadows.Fill(shape.Grow(0.1).Move(0.35, 0.5), paint.Black)
	f.growth.Fill(shape.Grow(-0.15), floor)
	for _, p := range fill(shape, corners) {
		f.shadows.Fill(paint.Disc(p.X+0.4, p.Y+0.6, radius), paint.Black)
		draw(f.growth.At(p.X, p.Y, 0), paint.Noise(int(2*p.X)%12, int(2*p.Y)%12, 6))
	}
}

// overrun moves corners that are on the map's edge beyond it, so that no row of trees lines that edge.
func overrun(corners []geom.Vec2) []geom.Vec2 {
	beyond := func(v, limit float64) float64 {
		switch v {
		case 0:
			return -2
		case limit:
			return limit + 2
		}
		return v
	}
	moved := make([]geom.Vec2, len(corners))
	for i, c := range corners {
		moved[i] = geom.Vec2{X: beyond(c.X, width), Y: beyond(c.Y, height)}
	}
	return moved
}

// fill returns places at the corners of a shape, along its edge and within it, from the top down.
// Those within are on a lattice, so that deep forest shares tiles.
func fill(shape paint.Shape, corners []geom.Vec2) []geom.Vec2 {
	const inset = 0.5
	low, high := bounds(corners)
	var places []geom.Vec2
	plant := func(p geom.Vec2, apart float64) {
		crowds := func(other geom.Vec2) bool { return other.Dist(p) < apart }
		if shape.Depth(p) >= inset && !slices.ContainsFunc(places, crowds) {
			places = append(places, p)
		}
	}
	atCorner := func(p geom.Vec2) bool {
		return slices.ContainsFunc(corners, func(c geom.Vec2) bool { return c.Dist(p) < 0.95 })
	}
	atEdge := func(p geom.Vec2) bool { return shape.Depth(p) < inset+0.25 }
	for _, wanted := range []func(geom.Vec2) bool{atCorner, atEdge} {
		for y := low.Y; y < high.Y; y += 0.25 {
			for x := low.X; x < high.X; x += 0.25 {
				if p := (geom.Vec2{X: x, Y: y}); wanted(p) {
					plant(p, 1.2)
				}
			}
		}
	}
	for row := range height + 1 {
		for column := range 2*width/3 + 1 {
			plant(geom.Vec2{X: float64(6*column+3*(row%2)) / 4, Y: float64(row)}, 0.8)
		}
	}
	slices.SortStableFunc(places, func(a, b geom.Vec2) int { return cmp.Compare(a.Y, b.Y) })
	return places
}

func tree(c paint.Canvas, kind int) {
	color := [6]paint.Color{leaf, leaf, 0x3d7f3c, 0x3d7f3c, 0x276553, 0x5c8a35}[kind]
	crown := func(x, y, spread, radius float64, color paint.Color) {
		c.Fill(paint.Disc(x, y, spread), color)
		for i := range 7 {
			c.At(x, y, turn(6*i+kind, 42)).Fill(paint.Disc(spread, 0, radius), color)
		}
	}
	crown(0, 0, 0.62, 0.45, color.Shade(-55))
	crown(0, 0, 0.62, 0.4, color.Shade(-18))
	crown(-0.1, -0.13, 0.45, 0.31, color)
	crown(-0.2, -0.27, 0.22, 0.19, color.Shade(14))
}

func boulder(c paint.Canvas, kind int) {
	stone := polygon(-1, -0.3, -0.45, -0.95, 0.5, -0.85, 1, -0.1, 0.65, 0.8, -0.5, 0.9)
	color := rock.Shade(3*kind - 8)
	c.At(0, 0, float64(kind)).Outlined(stone, color.Shade(-22))
	c.At(-0.1, -0.16, float64(kind)).Fill(stone.Grow(-0.25), color)
	c.At(-0.2, -0.3, float64(kind)).Fill(stone.Grow(-0.55), color.Shade(18))
	if kind%2 == 0 {
		c.Fill(paint.Line(0.2, 0.42, 0.45, 0.25, 0.26), 0x5f8a4a)
	}
}
