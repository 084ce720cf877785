package main

import (
	"image/color"
	"slices"

	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/level"
	"github.com/foretick/foretick/view"
)

// painted reports whether a level has any picture to draw its tiles with.
func painted(l *level.Level) bool {
	return slices.ContainsFunc(l.Layers(), func(layer level.Layer) bool {
		return slices.ContainsFunc(layer.Cells, func(c level.Cell) bool {
			tile, _ := l.Tile(c)
			_, ok := l.Image(tile.Image)
			return ok
		})
	})
}

// corners returns those of an object's rectangle.
func corners(o level.Object) (list [4]geom.Vec2) {
	for i, corner := range [...]geom.Vec2{xy(-1, -1), xy(1, -1), xy(1, 1), xy(-1, 1)} {
		list[i] = o.Center.Add(xy(corner.X*o.Size.X/2, corner.Y*o.Size.Y/2).Rotate(o.Yaw))
	}
	return list
}

// drawPlan draws a map that has no art yet, so that its walls are not invisible.
func (s *scene) drawPlan() {
	s.batch.Rect(s.level.Bounds().Min.XY(), s.level.Size(), color.NRGBA{66, 72, 84, 255})
	for i, class := range []string{"step", "cover", "wall"} {
		shade := view.Fade(grey, float64(i+1)/3)
		for _, o := range s.level.Objects(class) {
			switch box := corners(o); {
			case len(o.Points) > 0:
				for n, p := range o.Points {
					if n+1 < len(o.Points) || o.Shape == level.Polygon {
						s.batch.Line(p, o.Points[(n+1)%len(o.Points)], 0.15, shade)
					}
				}
			case o.Shape == level.Ellipse && o.Size.X == o.Size.Y:
				s.batch.Circle(o.Center, o.Size.X/2-0.1, 0.2, shade)
			default:
				s.batch.Polygon(shade, box[:]...)
			}
		}
	}
}
