package level

import (
	"fmt"
	"image"
	"math"

	"github.com/foretick/foretick/geom"
)

// cellSlack, in cells, keeps rounding from adding a column for what ends exactly on a grid line.
const cellSlack = 1e-6

// measure finds the bounds.
func (l *Level) measure() error {
	if min(l.columns, l.rows) < 1 || min(l.tileWidth, l.tileHeight) < 1 {
		return fmt.Errorf("is %d x %d tiles of %d x %d pixels; each must be at least 1", l.columns, l.rows, l.tileWidth, l.tileHeight)
	}
	if !(l.pixelsPerMetre >= 0.001) {
		return fmt.Errorf("pixels_per_metre is %v; it must be at least 0.001", l.pixelsPerMetre)
	}
	l.cells = image.Rect(0, 0, l.columns, l.rows)
	for _, layer := range l.layers {
		l.include(layer.Area.Min, layer.Area.Max)
	}
	if l.infinite {
		if err := l.includeContents(); err != nil {
			return err
		}
	}
	l.bounds = geom.Box{Min: l.corner(l.cells.Min.X, l.cells.Min.Y).WithZ(0), Max: l.corner(l.cells.Max.X, l.cells.Max.Y).WithZ(0)}
	if size := l.Size(); max(size.X, size.Y) > maxMetres {
		return overLimit("metres on a side", maxMetres)
	}
	return nil
}

// include is not Rectangle.Union, which would pass over a point or a level line.
func (l *Level) include(lo, hi image.Point) {
	l.cells.Min = image.Pt(min(l.cells.Min.X, lo.X), min(l.cells.Min.Y, lo.Y))
	l.cells.Max = image.Pt(max(l.cells.Max.X, hi.X), max(l.cells.Max.Y, hi.Y))
}

// includeContents grows the cells around every object, and every tile where its layer's offset puts it.
func (l *Level) includeContents() error {
	lo, hi := geom.Vec2{}, geom.Vec2{}
	add := func(points ...geom.Vec2) { lo, hi = extent(append(points, lo, hi)) }
	for _, layer := range l.layers {
		if area := layer.Area; !area.Empty() {
			add(l.corner(area.Min.X, area.Min.Y).Add(layer.Offset), l.corner(area.Max.X, area.Max.Y).Add(layer.Offset))
		}
		for _, o := range layer.Objects {
			add(o.footprint()...)
		}
	}
	cell := l.corner(1, 1)
	x0, y0 := math.Floor(lo.X/cell.X+cellSlack), math.Floor(lo.Y/cell.Y+cellSlack)
	x1, y1 := math.Ceil(hi.X/cell.X-cellSlack), math.Ceil(hi.Y/cell.Y-cellSlack)
	if max(-x0, -y0, x1, y1) > maxNumber {
		return overLimit("cells from the origin", maxNumber)
	}
	l.include(image.Pt(int(x0), int(y0)), image.Pt(int(x1), int(y1)))
	return nil
}

// footprint returns points around the ground that o needs. A spawn point needs room for a person.
func (o *Object) footprint() []geom.Vec2 {
	points := append([]geom.Vec2{o.Center}, o.Points...)
	if len(o.Points) == 0 {
		frame := Object{Shape: Rectangle, Center: o.Center, Size: o.Size, Yaw: o.Yaw}
		points = append(points, frame.outlines(0)[0]...)
	}
	if isSpawn(o.Class) {
		room := geom.Vec2{X: personRadius, Y: personRadius}
		points = append(points, o.Center.Sub(room), o.Center.Add(room))
	}
	return points
}
