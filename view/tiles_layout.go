package view

import (
	"cmp"
	"image"
	"iter"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/internal/seldom"
	"github.com/foretick/foretick/level"
)

// A layout knows where a level's tiles lie and which is over which. It works in
// the map's pixels, and needs no GPU.
type layout struct {
	level  *level.Level
	layers []laidLayer // the visible ones
	extent span        // of the map and all that overhangs its edges
}

type laidLayer struct {
	*level.Layer
	reach   span    // of its largest tiles, from the top left of their cells
	objects []stamp // bottom first
}

// A stamp is one tile to draw.
type stamp struct {
	image  string
	source image.Rectangle
	place  ebiten.GeoM // from the top left of source to the map
	color  ebiten.ColorScale
}

// A span is a rectangle with corners between pixels.
type span struct{ from, to geom.Vec2 }

func (s span) with(p geom.Vec2) span {
	return span{geom.Vec2{X: min(s.from.X, p.X), Y: min(s.from.Y, p.Y)}, geom.Vec2{X: max(s.to.X, p.X), Y: max(s.to.Y, p.Y)}}
}

func (s span) union(o span) span { return s.with(o.from).with(o.to) }

func (s span) overlaps(o span) bool {
	return s.from.X < o.to.X && o.from.X < s.to.X && s.from.Y < o.to.Y && o.from.Y < s.to.Y
}

func (s *stamp) span() span {
	corner := func(x, y int) (p geom.Vec2) {
		p.X, p.Y = s.place.Apply(float64(x), float64(y))
		return p
	}
	size, first := s.source.Size(), corner(0, 0)
	return span{first, first}.with(corner(size.X, 0)).with(corner(0, size.Y)).with(corner(size.X, size.Y))
}

func newLayout(l *level.Level) *layout {
	density, bounds, layers := l.PixelsPerMetre(), l.Bounds(), l.Layers()
	lay := &layout{level: l, extent: span{bounds.Min.XY().Scale(density), bounds.Max.XY().Scale(density)}}
	for i := range layers {
		layer := &layers[i]
		if !layer.Visible {
			continue
		}
		laid := laidLayer{layer, lay.reach(layer), lay.objects(layer)}
		if !layer.Area.Empty() {
			first, last := lay.corner(layer, layer.Area.Min), lay.corner(layer, layer.Area.Max.Sub(image.Pt(1, 1)))
			lay.extent = lay.extent.union(span{first.Add(laid.reach.from), last.Add(laid.reach.to)})
		}
		for _, s := range laid.objects {
			lay.extent = lay.extent.union(s.span())
		}
		lay.layers = append(lay.layers, laid)
	}
	return lay
}

// corner returns the top left of a cell.
func (lay *layout) corner(layer *level.Layer, cell image.Point) geom.Vec2 {
	width, height := lay.level.TileSize()
	onGrid := geom.Vec2{X: float64(cell.X) * float64(width), Y: float64(cell.Y) * float64(height)}
	return onGrid.Add(layer.Offset.Scale(lay.level.PixelsPerMetre()))
}

func (lay *layout) reach(layer *level.Layer) (reach span) {
	var previous level.Cell
	for _, cell := range layer.Cells {
		if cell == previous {
			continue
		}
		previous = cell
		if s, ok := lay.cell(cell); ok {
			reach = reach.union(s.span())
		}
	}
	return reach
}

// centred returns a cell's tile about the origin, and its size, or false if there is nothing to draw.
func (lay *layout) centred(cell level.Cell) (s stamp, tile level.Tile, size geom.Vec2, ok bool) {
	tile, ok = lay.level.Tile(cell)
	if !ok || tile.Source.Empty() {
		return s, tile, size, false
	}
	s = stamp{image: tile.Image, source: tile.Source}
	s.place, size = orient(cell, point(tile.Source.Size()))
	return s, tile, size, true
}

// cell places a tile in a cell whose top left is the origin. Their bottom left corners meet.
func (lay *layout) cell(cell level.Cell) (stamp, bool) {
	s, tile, size, ok := lay.centred(cell)
	_, height := lay.level.TileSize()
	offset := tile.Offset.Scale(lay.level.PixelsPerMetre())
	s.place.Translate(offset.X+size.X/2, offset.Y+float64(height)-size.Y/2)
	return s, ok
}

func (lay *layout) objects(layer *level.Layer) (stamps []stamp) {
	objects, density := slices.Clone(layer.Objects), lay.level.PixelsPerMetre()
	if layer.TopDown {
		seldom.Sort(objects, func(a, b level.Object) int { return cmp.Compare(a.Origin.Y, b.Origin.Y) })
	}
	for _, o := range objects {
		s, _, size, ok := lay.centred(o.Tile)
		if !ok || !o.Visible {
			continue
		}
		s.place.Scale(o.Size.X*density/size.X, o.Size.Y*density/size.Y)
		s.place.Rotate(o.Yaw)
		s.place.Translate(o.Center.X*density, o.Center.Y*density)
		s.color = layerColor(layer)
		s.color.ScaleAlpha(float32(o.Opacity))
		stamps = append(stamps, s)
	}
	return stamps
}

func layerColor(layer *level.Layer) (c ebiten.ColorScale) {
	c.ScaleWithColor(layer.Tint)
	c.ScaleAlpha(float32(layer.Opacity))
	return c
}

// within yields the tiles that touch a rectangle of the map, bottom first.
func (lay *layout) within(r image.Rectangle) iter.Seq[stamp] {
	wanted := span{point(r.Min), point(r.Max)}
	return func(yield func(stamp) bool) {
		for i := range lay.layers {
			layer := &lay.layers[i]
			for _, stamps := range [...]iter.Seq[stamp]{lay.cellsNear(layer, wanted), slices.Values(layer.objects)} {
				for s := range stamps {
					if s.span().overlaps(wanted) && !yield(s) {
						return
					}
				}
			}
		}
	}
}

// cellsNear yields, in the map's render order, the tiles of every cell from which one could reach wanted.
func (lay *layout) cellsNear(layer *laidLayer, wanted span) iter.Seq[stamp] {
	width, height := lay.level.TileSize()
	origin := lay.corner(layer.Layer, image.Point{})
	from, to := wanted.from.Sub(origin).Sub(layer.reach.to), wanted.to.Sub(origin).Sub(layer.reach.from)
	cells := covering(from, to, float64(width), float64(height)).Intersect(layer.Area)
	leftward, upward := lay.level.RenderOrder()
	color := layerColor(layer.Layer)
	return func(yield func(stamp) bool) {
		for row := range cells.Dy() {
			for column := range cells.Dx() {
				at := image.Pt(nth(column, cells.Min.X, cells.Max.X, leftward), nth(row, cells.Min.Y, cells.Max.Y, upward))
				s, ok := lay.cell(layer.At(at.X, at.Y))
				if !ok {
					continue
				}
				corner := lay.corner(layer.Layer, at)
				s.place.Translate(corner.X, corner.Y)
				s.color = color
				if !yield(s) {
					return
				}
			}
		}
	}
}

// nth counts through the numbers from lo up to hi, hi excluded, from either end.
func nth(n, lo, hi int, backward bool) int {
	if backward {
		return hi - 1 - n
	}
	return lo + n
}

// orient centres a tile on the origin and flips it. It also returns its new size.
func orient(cell level.Cell, size geom.Vec2) (ebiten.GeoM, geom.Vec2) {
	var m ebiten.GeoM
	m.Translate(-size.X/2, -size.Y/2)
	if cell&level.FlipDiagonal != 0 {
		var swap ebiten.GeoM
		for i := range 4 {
			swap.SetElement(i/2, i%2, float64(i/2^i%2))
		}
		m.Concat(swap)
		size.X, size.Y = size.Y, size.X
	}
	if cell&level.FlipX != 0 {
		m.Scale(-1, 1)
	}
	if cell&level.FlipY != 0 {
		m.Scale(1, -1)
	}
	return m, size
}
