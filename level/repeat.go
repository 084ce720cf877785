package level

import (
	"errors"
	"fmt"
	"image"
	"slices"

	"github.com/foretick/foretick/geom"
)

// Repeat returns a larger level made of copies of l, so many across and so many
// down. Every tile and object is copied, and the objects are numbered afresh. A
// tile outside GridSize is left out.
func (l *Level) Repeat(across, down int) (*Level, error) {
	big, err := l.repeated(across, down)
	var encoded []byte
	if err == nil {
		encoded, err = big.encode()
	}
	var whole *Level
	if err == nil {
		whole, err = build(l.name, encoded)
	}
	if err != nil {
		return nil, fmt.Errorf("level: %s repeated %d x %d: %w", l.name, across, down, err)
	}
	return whole, nil
}

func (c content) repeated(across, down int) (*content, error) {
	if min(across, down) < 1 {
		return nil, errors.New("each count must be at least 1")
	}
	copies, cells, objects := float64(across)*float64(down), 0, 0
	for _, layer := range c.layers {
		if objects += len(layer.Objects); layer.Kind == TileLayer {
			cells += c.columns * c.rows
		}
	}
	if copies*float64(max(cells, 1)) > maxCells {
		return nil, overLimit("cells", maxCells)
	} else if copies*float64(objects) > maxObjects {
		return nil, overLimit("objects", maxObjects)
	}
	big, lastID := c, uint32(0)
	big.columns, big.rows, big.layers = c.columns*across, c.rows*down, slices.Clone(c.layers)
	for i := range c.layers {
		from, to := &c.layers[i], &big.layers[i]
		if from.Kind == TileLayer {
			to.Area, to.Cells = image.Rect(0, 0, big.columns, big.rows), make([]Cell, 0, big.columns*big.rows)
			for y := range big.rows {
				for x := range big.columns {
					to.Cells = append(to.Cells, from.At(x%c.columns, y%c.rows))
				}
			}
		}
		to.Objects = nil
		for n := range across * down {
			for _, o := range from.Objects {
				lastID++
				to.Objects = append(to.Objects, o.moved(lastID, c.corner(n%across*c.columns, n/across*c.rows)))
			}
		}
	}
	return &big, nil
}

func (o Object) moved(id uint32, by geom.Vec2) Object {
	o.ID, o.Center, o.Points = id, o.Center.Add(by), slices.Clone(o.Points)
	for i, p := range o.Points {
		o.Points[i] = p.Add(by)
	}
	return o
}
