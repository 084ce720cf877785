package level

import (
	"errors"
	"fmt"
	"image"
	"math"
	"slices"

	"github.com/foretick/foretick/geom"
)

// Repeat returns a larger level made of copies of l, so many across and so many
// down. Each copy is as large as Bounds and has every tile and object. The first
// copy keeps its objects' IDs and the others get new ones. An object's property of
// Tiled's type "object" names the object in its own copy, wherever the file states
// that type: JSON does not for the members of a class, nor from the json1 plugin.
func (l *Level) Repeat(across, down int) (*Level, error) {
	big, err := l.repeated(across, down)
	var encoded []byte
	if err == nil {
		encoded, err = big.encode()
	}
	var whole *Level
	if err == nil {
		whole, err = build(l.name, big.format, encoded)
	}
	if err != nil {
		return nil, fmt.Errorf("level: %s repeated %d x %d: %w", l.name, across, down, err)
	}
	return whole, nil
}

func (l *Level) repeated(across, down int) (*content, error) {
	c, one := l.content, l.cells
	if min(across, down) < 1 {
		return nil, errors.New("each count must be at least 1")
	}
	copies, cells, objects := float64(across)*float64(down), 0.0, 0
	for _, layer := range c.layers {
		if objects += len(layer.Objects); layer.Kind == TileLayer {
			cells += float64(float64(one.Dx()) * float64(one.Dy()))
		}
	}
	if copies*max(cells, 1) > maxCells {
		return nil, overLimit("cells", maxCells)
	} else if copies*float64(objects) > maxObjects {
		return nil, overLimit("objects", maxObjects)
	}
	ids := c.numbering()
	if copies*float64(ids.span) > math.MaxUint32 {
		return nil, fmt.Errorf("its object IDs reach %d, which leaves too few for the copies", ids.span)
	}
	big := c
	big.references = nil
	all := image.Rectangle{one.Min, one.Min.Add(image.Pt(one.Dx()*across, one.Dy()*down))}
	big.columns, big.rows = all.Max.X, all.Max.Y
	big.layers = slices.Clone(c.layers)
	for i := range c.layers {
		from, to := &c.layers[i], &big.layers[i]
		if from.Kind == TileLayer {
			to.Area, to.Cells = all, make([]Cell, 0, all.Dx()*all.Dy())
			for y := range all.Dy() {
				for x := range all.Dx() {
					to.Cells = append(to.Cells, from.At(one.Min.X+x%one.Dx(), one.Min.Y+y%one.Dy()))
				}
			}
		}
		to.Objects = nil
		for n := range across * down {
			for _, o := range from.Objects {
				o = o.moved(c.corner(n%across*one.Dx(), n/across*one.Dy()))
				big.references = append(big.references, ids.renumber(&o, n)...)
				to.Objects = append(to.Objects, o)
			}
		}
	}
	return &big, nil
}

func (o Object) moved(by geom.Vec2) Object {
	o.Center, o.Origin = o.Center.Add(by), o.Origin.Add(by)
	o.Points = slices.Clone(o.Points)
	for i, p := range o.Points {
		o.Points[i] = p.Add(by)
	}
	return o
}
