package level

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/level/internal/tiled"
)

func (ld *loader) readObjects(from, place string, raws []tiled.Object, layer *parent) ([]Object, error) {
	if ld.objectCount += len(raws); ld.objectCount > maxObjects {
		return nil, overLimit("objects", maxObjects)
	}
	objects := make([]Object, len(raws))
	for i, raw := range raws {
		if unread := raw.Unread(); len(unread) > 0 {
			ld.ignored.add(fmt.Sprintf("%s: object %d", place, raw.ID), unread...)
		}
		shared, err := ld.applyTemplate(from, &raw)
		if err != nil {
			return nil, fmt.Errorf("object %d: template %.200q: %w", raw.ID, raw.Template, err)
		}
		if objects[i], err = ld.readObject(&raw, shared, layer); err != nil {
			return nil, fmt.Errorf("object %d: %w", raw.ID, err)
		}
	}
	return objects, nil
}

func (ld *loader) readObject(raw *tiled.Object, fromTemplate declarations, layer *parent) (o Object, err error) {
	o = Object{
		ID: raw.ID, Name: orElse(raw.Name, ""), Shape: Rectangle,
		Size: ld.metres(orElse(raw.Width, 0), orElse(raw.Height, 0)),
		Yaw:  geom.WrapAngle(float64(orElse(raw.Rotation, 0) / 180 * math.Pi)),
		Tile: Cell(orElse(raw.GID, 0)), Visible: orElse(raw.Visible, true), Opacity: orElse(raw.Opacity, 1),
	}
	tile, isTile := ld.tile(o.Tile)
	o.Class = className(raw.Type, raw.Class, tile.Class, layer.Class)
	declared, err := ld.readProperties(raw.Properties, fromTemplate, ld.declaredByTile(o.Tile), layer.declared)
	if err != nil {
		return o, err
	}
	o.Properties = declared.flat()
	if layer.Kind == ObjectLayer { // a tile's collision shapes have IDs of their own
		ld.references = append(ld.references, declared.references(o.ID)...)
	}

	// Tiled turns an object about its origin, which is seldom its centre.
	o.Origin = ld.metres(raw.X, raw.Y).Add(layer.Offset)
	toCenter := o.Size.Scale(0.5)
	var points tiled.Points
	switch {
	case isTile:
		o.Size, toCenter = ld.placeTile(o, tile)
	case o.Tile != 0:
		return o, fmt.Errorf("shows tile %d, which is in no tileset", o.Tile.ID())
	case len(raw.Polygon) > 0:
		o.Shape, points = Polygon, raw.Polygon
	case len(raw.Polyline) > 0:
		o.Shape, points = Polyline, raw.Polyline
	case bool(raw.Point):
		o.Shape, o.Size, toCenter = Point, geom.Vec2{}, geom.Vec2{}
	case bool(raw.Ellipse):
		o.Shape = Ellipse
	case bool(raw.Capsule):
		o.Shape = Capsule
	}
	if len(points) > maxCorners {
		return o, overLimit("corners on one object", maxCorners)
	}
	if ld.cornerCount += len(points); ld.cornerCount > maxSolidCorners {
		return o, overLimit("corners", maxSolidCorners)
	}
	for _, p := range points {
		o.Points = append(o.Points, ld.metres(p.X, p.Y))
	}
	if len(points) > 0 {
		lo, hi := extent(o.Points)
		o.Size, toCenter = hi.Sub(lo), lo.Lerp(hi, 0.5)
	}
	for i, p := range o.Points {
		o.Points[i] = o.Origin.Add(p.Rotate(o.Yaw))
	}
	o.Center = o.Origin.Add(toCenter.Rotate(o.Yaw))
	return o, nil
}

// placeTile returns a tile object's size, and its centre relative to its origin.
func (ld *loader) placeTile(o Object, tile Tile) (size, toCenter geom.Vec2) {
	natural := ld.naturalSize(tile)
	size = geom.Vec2{X: cmp.Or(o.Size.X, natural.X), Y: cmp.Or(o.Size.Y, natural.Y)}
	alignment := ld.tilesetFiles[ld.tilesetOf(o.Tile)].alignment
	if alignment == "" || alignment == "unspecified" {
		alignment = "bottomleft"
	}
	away := func(low, high string) float64 {
		switch {
		case strings.Contains(alignment, low):
			return 0.5
		case strings.Contains(alignment, high):
			return -0.5
		}
		return 0
	}
	share := geom.Vec2{X: away("left", "right"), Y: away("top", "bottom")}
	if natural.X > 0 && natural.Y > 0 {
		share = share.Add(geom.Vec2{X: tile.Offset.X / natural.X, Y: tile.Offset.Y / natural.Y})
	}
	return size, stretch(share, size)
}

func (c *content) naturalSize(t Tile) geom.Vec2 {
	return c.metres(float64(t.Source.Dx()), float64(t.Source.Dy()))
}
