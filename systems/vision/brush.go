package vision

import (
	"fmt"
	"slices"
	"strings"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/level"
	"github.com/foretick/foretick/systems/internal/spatial"
)

const (
	brushClass = "brush"
	// brushCell is the side, in metres, of the cells that patches are filed in.
	brushCell = 8
)

// brush is a world's patches, which never change.
type brush struct {
	patches []patch
	index   spatial.Index
	found   []int32
}

// A patch is the corners of a polygon.
type patch []geom.Vec2

func newBrush(c *foretick.Context, configured [][]geom.Vec2) (*brush, error) {
	b := &brush{}
	for _, corners := range configured {
		b.add(slices.Clone(corners))
	}
	if l := level.Of(c.World()); l != nil {
		for _, layer := range l.Layers() {
			if err := b.addLayer(&layer, c.Game().Scale()); err != nil {
				return nil, err
			}
		}
	}
	b.index.Build(brushCell * c.Game().Scale())
	return b, nil
}

func (b *brush) addLayer(layer *level.Layer, scale float64) error {
	if isBrush(layer.Class) && layer.Kind == level.TileLayer {
		return fmt.Errorf("vision: tile layer %q has class %q, which would hide nothing; draw brush as shapes on an object layer", layer.Name, layer.Class)
	}
	for _, o := range layer.Objects {
		if !isBrush(o.Class) {
			continue
		}
		corners := o.Outline()
		if len(corners) < 3 {
			return fmt.Errorf("vision: brush object %d is a %s, which encloses nothing; draw a rectangle, an ellipse or a polygon", o.ID, o.Shape)
		}
		for i, metres := range corners {
			corners[i] = metres.Scale(scale)
		}
		b.add(corners)
	}
	return nil
}

func isBrush(class string) bool { return strings.EqualFold(class, brushClass) }

func (b *brush) add(p patch) {
	bounds := spatial.Around(p[0], p[0], 0)
	for _, corner := range p {
		bounds = bounds.Union(spatial.Around(corner, corner, 0))
	}
	b.patches = append(b.patches, p)
	b.index.Add(bounds)
}

// around returns the numbers of the patches that a place is in, until the next call.
func (b *brush) around(at geom.Vec2) []int32 {
	b.found = b.index.Query(spatial.Around(at, at, 0), b.found)
	b.found = slices.DeleteFunc(b.found, func(i int32) bool { return !b.patches[i].holds(at) })
	return b.found
}

// admits reports whether an eye may see into a place that is in these patches.
func (b *brush) admits(patches []int32, eye geom.Vec2) bool {
	return len(patches) == 0 || slices.ContainsFunc(patches, func(i int32) bool { return b.patches[i].holds(eye) })
}

// holds counts the sides that a line from the place towards +X crosses.
func (p patch) holds(at geom.Vec2) (inside bool) {
	a := p[len(p)-1]
	for _, b := range p {
		spans := a.Y > at.Y != (b.Y > at.Y)
		if spans && at.X < geom.Lerp(a.X, b.X, (at.Y-a.Y)/(b.Y-a.Y)) {
			inside = !inside
		}
		a = b
	}
	return inside
}
