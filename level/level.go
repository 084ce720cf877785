// Package level reads Tiled maps as the one source of a game's collision, spawn
// points and tiles, sends them to joining players, and finds paths across them.
//
// A Level never changes, so any number of worlds may share one. Its methods
// return its own slices, which callers must not modify. Lengths are in metres
// unless they say pixels. docs/maps.md shows how to mark up a map.
package level

import (
	"image"

	"github.com/foretick/foretick/geom"
)

// A Level is a loaded map. It is a geom.Collider made of the ground at Z 0, the
// map's edges, and its walls, cover and steps.
type Level struct {
	content
	name    string
	cells   image.Rectangle // the columns and rows within bounds
	bounds  geom.Box
	solids  []solid
	index   broadphase
	spawns  []Spawn
	byClass map[string][]Object
	shared  sharedBytes
	ignored []string
}

// content is all that a map says, with every reference to a file resolved. The
// rest of a Level is derived from it.
type content struct {
	format                format // the one that it came in, and is sent on in
	infinite              bool
	leftward, upward      bool // see RenderOrder
	columns, rows         int
	tileWidth, tileHeight int
	pixelsPerMetre        float64
	properties            Properties
	tilesets              []tileset
	layers                []Layer
	images                []picture
	references            []reference
}

// Bounds returns the map's edges: its stated size, grown by whole cells to hold
// every tile and, in an infinite map, every object. Min may then be negative.
// Max.Z is the top of the tallest solid.
func (l *Level) Bounds() geom.Box { return l.bounds }

// Size returns the width and depth of Bounds.
func (l *Level) Size() geom.Vec2 { return l.bounds.Max.Sub(l.bounds.Min).XY() }

// PixelsPerMetre returns the map's scale: its pixels_per_metre property, or else the width of a tile.
func (l *Level) PixelsPerMetre() float64 { return l.pixelsPerMetre }

// GridSize returns the map's size in tiles, as the file states it.
func (l *Level) GridSize() (columns, rows int) { return l.columns, l.rows }

// TileSize returns the size of a cell in pixels.
func (l *Level) TileSize() (width, height int) { return l.tileWidth, l.tileHeight }

// RenderOrder says which of two overlapping tiles in a layer lies on top. Tiles are
// drawn row by row: from the top and from the left, unless upward or leftward is true.
func (l *Level) RenderOrder() (leftward, upward bool) { return l.leftward, l.upward }

// Ignored returns a line for each feature of the map's files that the level leaves
// out, such as parallax, with where it occurs. A level from Decode has no files, and no lines.
func (l *Level) Ignored() []string { return l.ignored }

// Properties returns the map's own custom properties.
func (l *Level) Properties() Properties { return l.properties }

// Layers returns the tile and object layers, bottom first, with groups flattened.
func (l *Level) Layers() []Layer { return l.layers }

// Objects returns the objects of a class, such as "door", in file order.
func (l *Level) Objects(class string) []Object { return l.byClass[class] }

// build derives a Level from its encoded content. Maps from files take this path
// too, so a host and its clients hold the same level under the same limits.
func build(name string, f format, encoded []byte) (*Level, error) {
	l := &Level{name: name, byClass: map[string][]Object{}}
	if err := l.decode(f, encoded); err != nil {
		return nil, err
	}
	if err := l.measure(); err != nil {
		return nil, err
	}
	if err := l.solidify(); err != nil {
		return nil, err
	}
	l.index = newBroadphase(l.bounds, l.solids)
	for _, layer := range l.layers {
		for _, o := range layer.Objects {
			l.byClass[o.Class] = append(l.byClass[o.Class], o)
		}
	}
	if err := l.placeSpawns(); err != nil {
		return nil, err
	}
	return l, nil
}

// metres converts from pixels.
func (c *content) metres(x, y float64) geom.Vec2 {
	return geom.Vec2{X: x / c.pixelsPerMetre, Y: y / c.pixelsPerMetre}
}

// corner returns the top left of a cell.
func (c *content) corner(column, row int) geom.Vec2 {
	return c.metres(float64(column)*float64(c.tileWidth), float64(row)*float64(c.tileHeight))
}
