package level

import (
	"image"
	"image/color"

	"github.com/foretick/foretick/geom"
)

// A LayerKind says what a layer holds.
type LayerKind string

// The kinds of layer.
const (
	TileLayer   LayerKind = "tile"
	ObjectLayer LayerKind = "object"
)

// A Layer is a grid of tiles or a list of objects, with the offset, opacity,
// tint, visibility, class and properties of its groups already applied.
type Layer struct {
	Kind        LayerKind
	Name, Class string
	Visible     bool
	Opacity     float64
	Tint        color.NRGBA // multiplies the colours of its tiles; opaque white if it has none
	Properties  Properties

	Offset geom.Vec2       // to add to the position of each cell
	Area   image.Rectangle // the columns and rows that hold tiles
	Cells  []Cell          // Area, row by row

	Objects []Object // in file order
	TopDown bool     // draw Objects by rising Origin.Y, and in file order only where that is equal
}

// At returns the cell at a column and row of the map, which is empty outside Area.
func (l *Layer) At(column, row int) Cell {
	if !image.Pt(column, row).In(l.Area) {
		return 0
	}
	return l.Cells[(row-l.Area.Min.Y)*l.Area.Dx()+column-l.Area.Min.X]
}

// Count returns the number of objects, or of cells that are not empty.
func (l *Layer) Count() int {
	n := len(l.Objects)
	for _, c := range l.Cells {
		if c != 0 {
			n++
		}
	}
	return n
}

// A Cell is a tile's number across all tilesets, with flip flags. Zero is empty.
type Cell uint32

// The flip flags of a Cell. To draw a tile, apply the diagonal flip first.
const (
	FlipX        Cell = 1 << 31
	FlipY        Cell = 1 << 30
	FlipDiagonal Cell = 1 << 29 // swaps X and Y
)

// ID returns the tile's number without flags.
func (c Cell) ID() uint32 { return uint32(c) & (1<<28 - 1) }

// A Shape is the form of an object.
type Shape string

// The shapes. A tile object is a Rectangle.
const (
	Rectangle Shape = "rectangle"
	Ellipse   Shape = "ellipse"
	Capsule   Shape = "capsule" // a rectangle whose shorter sides are half circles
	Point     Shape = "point"
	Polygon   Shape = "polygon"
	Polyline  Shape = "polyline"
)

// An Object is something placed on an object layer. Its class and properties
// include those of its template, its tile and its layer.
type Object struct {
	ID          uint32
	Name, Class string
	Shape       Shape
	Center      geom.Vec2
	Origin      geom.Vec2   // the point by which Tiled places it, such as a tile's bottom left corner
	Size        geom.Vec2   // before rotation
	Yaw         float64     // its rotation about Center
	Points      []geom.Vec2 // a polygon's or polyline's corners, where they lie on the map
	Tile        Cell        // the picture of a tile object
	Visible     bool
	Opacity     float64 // from 0 to 1, to multiply by its layer's
	Properties  Properties
}
