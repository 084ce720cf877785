package level

import (
	"slices"

	"github.com/foretick/foretick/geom"
)

// edgeDepth is how far, in metres, the piece beyond each of the map's edges reaches.
const edgeDepth = 1024

// Outline implements geom.Outliner.
func (l *Level) Outline(within geom.Box, pieces *geom.Pieces) {
	l.outlineEdges(within, pieces)
	var room [64]int32
	found := room[:0]
	b := l.index.cover(within.Min.XY(), within.Max.XY(), 0)
	for y := b.y0; y <= b.y1; y++ {
		for x := b.x0; x <= b.x1; x++ {
			for _, id := range l.index.bucket(x, y) {
				if s := &l.solids[id]; touches(&s.bounds, &within) && l.firstMeets(s, b, x, y) {
					found = append(found, id)
				}
			}
		}
	}
	slices.Sort(found)
	for _, id := range found {
		l.solids[id].shape.Outline(within, pieces)
	}
}

// firstMeets reports whether a square is the first of a block that a solid is filed in.
func (l *Level) firstMeets(s *solid, b block, x, y int) bool {
	firstX, firstY := l.index.square(s.bounds.Min.XY())
	return x == max(firstX, b.x0) && y == max(firstY, b.y0)
}

func (l *Level) outlineEdges(within geom.Box, pieces *geom.Pieces) {
	depth := geom.Vec2{X: edgeDepth, Y: edgeDepth}
	around := geom.Box{Min: l.bounds.Min.XY().Sub(depth).WithZ(-maxNumber), Max: l.bounds.Max.XY().Add(depth).WithZ(maxNumber)}
	edges := [...]geom.Box{around, around, around, around}
	edges[0].Max.X = l.bounds.Min.X
	edges[1].Min.X = l.bounds.Max.X
	edges[2].Max.Y = l.bounds.Min.Y
	edges[3].Min.Y = l.bounds.Max.Y
	for i := range edges {
		if touches(&edges[i], &within) {
			edges[i].Outline(within, pieces)
		}
	}
}
