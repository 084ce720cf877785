package arena

import (
	"github.com/foretick/foretick/assets/generate/internal/pack"
	"github.com/foretick/foretick/assets/generate/internal/paint"
	"github.com/foretick/foretick/geom"
)

// Sizes, in metres.
const (
	width, height = 80, 48
	laneWidth     = 7
	wallHeight    = 4
)

// A half is one team's share of the map. Everything is laid out for team 1, on
// the left, and team 2 gets the same turned about the middle.
type half struct {
	team  int
	color paint.Color
}

func halves() [2]half { return [2]half{{1, 0x4a86e8}, {2, 0xe0524a}} }

func (h half) point(p geom.Vec2) geom.Vec2 {
	if h.team == 1 {
		return p
	}
	return geom.Vec2{X: width - p.X, Y: height - p.Y}
}

func (h half) points(ps []geom.Vec2) []geom.Vec2 {
	turned := make([]geom.Vec2, len(ps))
	for i, p := range ps {
		turned[i] = h.point(p)
	}
	return turned
}

func spawns() []geom.Vec2 { return path(5.5, 24, 5, 21.5, 5, 26.5) }
func shop() geom.Vec2     { return geom.Vec2{X: 2.5, Y: 24} }
func core() geom.Vec2     { return geom.Vec2{X: 12.5, Y: 24} }
func towers() []geom.Vec2 { return path(26, 11.75, 26, 36.25, 18.5, 24) }

func lanes() [2][]geom.Vec2 {
	return [2][]geom.Vec2{
		path(14, 18.5, 16, 12.5, 22, 8, 40, 8, 58, 8, 64, 12.5, 66, 18.5),
		path(14, 29.5, 16, 35.5, 22, 40, 40, 40, 58, 40, 64, 35.5, 66, 29.5),
	}
}

// woods are the walls of trees: the border, then those of the jungle.
func woods() [][]geom.Vec2 {
	return [][]geom.Vec2{
		path(0, 0, 36.5, 0, 36.5, 1.5, 26, 1.5, 19, 3.5, 11.5, 9.5, 9, 15.5, 0, 15.5),
		path(0, 48, 0, 32.5, 9, 32.5, 11.5, 38.5, 19, 44.5, 26, 46.5, 36, 46.5, 36, 48),
		path(22, 16, 28.5, 16, 29, 18.5, 26.5, 20.5, 23, 20),
		path(23, 28, 25.5, 27.5, 27, 29.5, 26.5, 32, 22, 32),
		path(33, 13, 38, 13, 38, 15.5, 35.5, 17.5, 33, 16.5),
	}
}

// crags are the walls of rock.
func crags() [][]geom.Vec2 {
	return [][]geom.Vec2{
		path(30, 23, 32.5, 22, 34, 24.5, 32.5, 27.5, 30, 26.5),
		path(30.75, 31.5, 33, 31, 33.5, 35, 30.75, 35),
	}
}

// brush is pairs of opposite corners.
func brush() [][]geom.Vec2 {
	return [][]geom.Vec2{
		path(31, 1.5, 36, 4.5),
		path(28, 43.5, 33, 46.5),
		path(34.5, 18.5, 37.5, 23.5),
		path(24.5, 22.5, 29.5, 25.5),
		path(27.5, 30, 30.5, 35),
	}
}

// A field is the map being made.
type field struct {
	*pack.Map
	ground, shadows, growth paint.Canvas
}

func newField() *field {
	f := &field{Map: pack.NewMap(width, height)}
	f.ground = f.Layer("ground")
	f.shadows = f.Layer("shadows")
	f.growth = f.Layer("growth")
	f.paintGround()
	f.paintGrowth()
	for _, h := range halves() {
		f.markUp(h)
	}
	for _, lane := range lanes() {
		f.Add(outline("lane", lane, true))
	}
	return f
}

func (f *field) markUp(h half) {
	mark := func(class string, places ...geom.Vec2) {
		for _, p := range h.points(places) {
			f.Add(pack.Object{Class: class, X: p.X, Y: p.Y, Team: h.team})
		}
	}
	mark("spawn", spawns()...)
	mark("shop", shop())
	mark("core", core())
	mark("tower", towers()...)
	for _, corners := range append(woods(), crags()...) {
		wall := outline("wall", h.points(corners), false)
		wall.Height = wallHeight
		f.Add(wall)
	}
	for _, corners := range brush() {
		low, high := bounds(h.points(corners))
		f.Add(pack.Object{Class: "brush", X: low.X, Y: low.Y, W: high.X - low.X, H: high.Y - low.Y})
	}
}

func outline(class string, corners []geom.Vec2, open bool) pack.Object {
	o := pack.Object{Class: class, X: corners[0].X, Y: corners[0].Y, Open: open}
	for _, c := range corners {
		o.Corners = append(o.Corners, c.Sub(corners[0]))
	}
	return o
}

func bounds(points []geom.Vec2) (low, high geom.Vec2) {
	low, high = points[0], points[0]
	for _, p := range points {
		low = geom.Vec2{X: min(low.X, p.X), Y: min(low.Y, p.Y)}
		high = geom.Vec2{X: max(high.X, p.X), Y: max(high.Y, p.Y)}
	}
	return low, high
}
