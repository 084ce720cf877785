package level

import (
	"cmp"
	"fmt"
	"math"

	"github.com/foretick/foretick/geom"
)

// Sizes in metres, for shapes that have no property to say otherwise.
const (
	wallHeight    = 3
	coverHeight   = 1
	stepHeight    = 0.25
	lineThickness = 0.125
)

// A solid is one convex piece of the level.
type solid struct {
	shape  convexShape
	bounds geom.Box
}

type convexShape interface {
	geom.Collider
	geom.Outliner
}

// A span is the heights between which something is solid.
type span struct{ bottom, top float64 }

// A shaper turns objects and tiles into solids. After an error it adds nothing.
type shaper struct {
	*Level
	corners, steps int
	err            error
}

func (l *Level) solidify() error {
	s := shaper{Level: l}
	for i := range l.layers {
		layer := &l.layers[i]
		s.addCells(layer)
		for j := 0; j < len(layer.Objects) && s.err == nil; j++ {
			if s.addObject(&layer.Objects[j]); s.err != nil {
				s.err = fmt.Errorf("object %d: %w", layer.Objects[j].ID, s.err)
			}
		}
		if s.err != nil {
			return fmt.Errorf("layer %.80q: %w", layer.Name, s.err)
		}
	}
	return nil
}

// length returns a property in metres from the first list that sets it.
func (s *shaper) length(name string, fallback float64, lists ...Properties) float64 {
	for _, p := range lists {
		if text, ok := p.Lookup(name); ok {
			v := p.Float(name, -1)
			if s.spend(len(text)); v < 0 || v > maxMetres {
				s.err = cmp.Or(s.err, fmt.Errorf("%s is %.40q; it must be from 0 to %d metres", name, text, maxMetres))
			}
			return v
		}
	}
	return fallback
}

// span returns how high something is solid, from its properties, most specific first.
func (s *shaper) span(height float64, lists ...Properties) span {
	for _, p := range lists {
		if text, ok := p.Lookup("solid"); ok {
			s.spend(len(text) / 8) // nothing for a plain true or false
			solid, err := parseBool(text)
			if err != nil {
				s.err = cmp.Or(s.err, fmt.Errorf("solid is %.40q; it must be true or false", text))
			}
			if !solid {
				return span{}
			}
			height = cmp.Or(height, wallHeight)
			break
		}
	}
	bottom := s.length("elevation", 0, lists...)
	return span{bottom, bottom + s.length("height", height, lists...)}
}

func (s *shaper) spend(steps int) {
	if s.err == nil {
		if s.steps += steps; s.steps > maxShapingSteps {
			s.err = overLimit("steps to cut shapes into convex pieces", maxShapingSteps)
		}
	}
}

func (s *shaper) addObject(o *Object) {
	height := classHeight(o.Class)
	if height == 0 && o.Class != "" {
		return // the game makes an entity of it
	}
	tile, _ := s.tile(o.Tile)
	if natural := s.naturalSize(tile); len(tile.shapes) > 0 && natural.X > 0 && natural.Y > 0 {
		scale := geom.Vec2{X: o.Size.X / natural.X, Y: o.Size.Y / natural.Y}
		s.addTileShapes(tile, o.Class, o.Properties, func(p geom.Vec2) geom.Vec2 {
			return o.Center.Add(stretch(flip(p.Sub(natural.Scale(0.5)), o.Tile), scale).Rotate(o.Yaw))
		})
		return
	}
	s.addShape(o, s.span(height, o.Properties), func(p geom.Vec2) geom.Vec2 { return p })
}

// flip applies a cell's flags to a point relative to its tile's centre.
func flip(p geom.Vec2, c Cell) geom.Vec2 {
	if c&FlipDiagonal != 0 {
		p.X, p.Y = p.Y, p.X
	}
	if c&FlipX != 0 {
		p.X = -p.X
	}
	if c&FlipY != 0 {
		p.Y = -p.Y
	}
	return p
}

func (s *shaper) addCells(layer *Layer) {
	if len(layer.Cells) == 0 {
		return
	}
	for y := layer.Area.Min.Y; y < layer.Area.Max.Y && s.err == nil; y++ {
		// A run of wholly solid cells becomes one box.
		var run span
		start := 0
		for x := layer.Area.Min.X; x <= layer.Area.Max.X && s.err == nil; x++ {
			if whole := s.addCell(layer, x, y); whole != run {
				if run.top > run.bottom {
					lo, hi := s.corner(start, y).Add(layer.Offset), s.corner(x, y+1).Add(layer.Offset)
					s.addPrism([]geom.Vec2{lo, {X: hi.X, Y: lo.Y}, hi, {X: lo.X, Y: hi.Y}}, run)
				}
				run, start = whole, x
			}
		}
	}
}

// addCell adds a cell's collision shapes or, if it has none, returns how high the whole cell is solid.
func (s *shaper) addCell(layer *Layer, x, y int) span {
	cell := layer.At(x, y)
	tile, ok := s.tile(cell)
	class := cmp.Or(tile.Class, layer.Class)
	switch {
	case !ok:
		return span{}
	case len(tile.shapes) == 0 && tile.Class != "" && classHeight(class) == 0:
		return s.span(0, tile.Properties) // its class exempts it from the layer's marks
	case len(tile.shapes) == 0:
		return s.span(classHeight(class), tile.Properties, layer.Properties)
	}
	natural := s.naturalSize(tile)
	drawn := flip(natural, cell&FlipDiagonal)
	center := s.corner(x, y+1).Add(layer.Offset).Add(tile.Offset).Add(stretch(drawn, geom.Vec2{X: 0.5, Y: -0.5}))
	s.addTileShapes(tile, class, layer.Properties, func(p geom.Vec2) geom.Vec2 {
		return center.Add(flip(p.Sub(natural.Scale(0.5)), cell))
	})
	return span{}
}

func (s *shaper) addTileShapes(tile Tile, class string, outer Properties, place func(geom.Vec2) geom.Vec2) {
	for i := 0; i < len(tile.shapes) && s.err == nil; i++ {
		shape := &tile.shapes[i]
		height := cmp.Or(classHeight(shape.Class), classHeight(class), wallHeight)
		s.addShape(shape, s.span(height, shape.Properties, outer, tile.Properties), place)
	}
}

func (s *shaper) addShape(o *Object, z span, place func(geom.Vec2) geom.Vec2) {
	if s.spend(ellipseCorners + 4*len(o.Points)); s.err != nil || z.top <= z.bottom {
		return
	}
	if o.Shape == Ellipse {
		center := place(o.Center)
		a := place(o.Center.Add(geom.Vec2{X: o.Size.X}.Scale(0.5))).Dist(center)
		b := place(o.Center.Add(geom.Vec2{Y: o.Size.Y}.Scale(0.5))).Dist(center)
		if o.Size.X == o.Size.Y && a > 0 && math.Abs(a-b) < 1e-9 {
			reach := geom.Vec2{X: a, Y: a}
			s.add(geom.Cylinder{Base: center.WithZ(z.bottom), Radius: a, Height: z.top - z.bottom}, center.Sub(reach), center.Add(reach), z)
			return
		}
	}
	for _, outline := range o.outlines(s.length("thickness", lineThickness, o.Properties)) {
		for i, p := range outline {
			outline[i] = place(p)
		}
		if outline = tidy(outline); outline == nil {
			continue
		}
		if convex(outline) {
			s.addPrism(outline, z)
		} else if s.spend(len(outline) * len(outline)); s.err == nil {
			trapezoids(outline, func(piece []geom.Vec2) { s.addPrism(piece, z) })
		}
	}
}

func (s *shaper) addPrism(points []geom.Vec2, z span) {
	lo, hi := extent(points)
	s.corners += len(points)
	s.add(geom.Prism{Points: points, Bottom: z.bottom, Top: z.top}, lo, hi, z)
}

func (s *shaper) add(shape convexShape, lo, hi geom.Vec2, z span) {
	switch {
	case s.err != nil:
	case len(s.solids) == maxSolids:
		s.err = overLimit("solid pieces", maxSolids)
	case s.corners > maxSolidCorners:
		s.err = overLimit("corners", maxSolidCorners)
	case !(lo.Len()+hi.Len() <= maxNumber):
		s.err = overLimit("metres from the origin", maxNumber)
	default:
		s.solids = append(s.solids, solid{shape, geom.Box{Min: lo.WithZ(z.bottom), Max: hi.WithZ(z.top)}})
		s.bounds.Max.Z = max(s.bounds.Max.Z, z.top)
	}
}
