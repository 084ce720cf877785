// Package spatial finds what is near a place on the ground plane, for the packages of systems.
package spatial

import (
	"math"
	"math/bits"
	"slices"

	"github.com/foretick/foretick/geom"
)

// maxCells is the most cells that one rectangle is filed in. A larger one is tried by every query.
const maxCells = 64

// A Rect is a rectangle with its sides along the axes, edges included.
type Rect struct{ Min, Max geom.Vec2 }

// Around returns the smallest Rect that holds all within margin of the segment from a to b.
func Around(a, b geom.Vec2, margin float64) Rect {
	return Rect{
		Min: geom.Vec2{X: min(a.X, b.X) - margin, Y: min(a.Y, b.Y) - margin},
		Max: geom.Vec2{X: max(a.X, b.X) + margin, Y: max(a.Y, b.Y) + margin},
	}
}

// Overlaps reports whether r and o share a point.
func (r Rect) Overlaps(o Rect) bool {
	return r.Min.X <= o.Max.X && o.Min.X <= r.Max.X && r.Min.Y <= o.Max.Y && o.Min.Y <= r.Max.Y
}

// Union returns the smallest Rect that holds both.
func (r Rect) Union(o Rect) Rect {
	return Rect{
		Min: geom.Vec2{X: min(r.Min.X, o.Min.X), Y: min(r.Min.Y, o.Min.Y)},
		Max: geom.Vec2{X: max(r.Max.X, o.Max.X), Y: max(r.Max.Y, o.Max.Y)},
	}
}

// Grow moves each side out by margin.
func (r Rect) Grow(margin float64) Rect {
	by := geom.Vec2{X: margin, Y: margin}
	return Rect{r.Min.Sub(by), r.Max.Add(by)}
}

// Shift moves r by delta.
func (r Rect) Shift(delta geom.Vec2) Rect { return Rect{r.Min.Add(delta), r.Max.Add(delta)} }

// Sweep is all that r covers as it moves by delta.
func (r Rect) Sweep(delta geom.Vec2) Rect { return r.Union(r.Shift(delta)) }

// Gap is at most the distance between the two, and negative if they overlap.
func (r Rect) Gap(o Rect) float64 {
	return max(r.Min.X-o.Max.X, o.Min.X-r.Max.X, r.Min.Y-o.Max.Y, o.Min.Y-r.Max.Y)
}

// An Index is a hash grid of rectangles, numbered from 0 as they were added. Fill it with Reset,
// Add and Build. Once it has grown to its job it allocates nothing.
type Index struct {
	rects   []Rect
	perSide float64 // cells to a unit
	entries []entry
	heads   []int32 // of each bucket's chain, counted from 1
	large   []int32
}

type entry struct {
	x, y       int32
	item, next int32
	// firstX and firstY are the item's lowest cell.
	firstX, firstY int32
}

// A span is a block of cells, with both ends in it.
type span struct{ x0, y0, x1, y1 int32 }

func (s span) count() int64 { return int64(s.x1-s.x0+1) * int64(s.y1-s.y0+1) }

// Reset empties the index.
func (x *Index) Reset() { x.rects = x.rects[:0] }

// Add appends a rectangle.
func (x *Index) Add(r Rect) { x.rects = append(x.rects, r) }

// Build files the rectangles in cells of this side, which changes the speed of a query and not what it finds.
func (x *Index) Build(side float64) {
	x.perSide = 1 / side
	x.entries = x.entries[:0]
	x.large = x.large[:0]
	for i, r := range x.rects {
		x.file(int32(i), x.span(r))
	}
	buckets := 2 << bits.Len(uint(len(x.entries)))
	x.heads = slices.Grow(x.heads[:0], buckets)[:buckets]
	clear(x.heads)
	for i := range x.entries {
		e := &x.entries[i]
		head := x.head(e.x, e.y)
		e.next = *head
		*head = int32(i + 1)
	}
}

func (x *Index) file(item int32, s span) {
	if s.count() > maxCells {
		x.large = append(x.large, item)
		return
	}
	for row := s.y0; row <= s.y1; row++ {
		for column := s.x0; column <= s.x1; column++ {
			x.entries = append(x.entries, entry{x: column, y: row, item: item, firstX: s.x0, firstY: s.y0})
		}
	}
}

// Query returns, in found[:0] and in no useful order, the number of each rectangle that overlaps r.
func (x *Index) Query(r Rect, found []int32) []int32 {
	found = found[:0]
	s := x.span(r)
	if s.count() >= int64(len(x.rects)) {
		for i := range x.rects {
			if x.rects[i].Overlaps(r) {
				found = append(found, int32(i))
			}
		}
		return found
	}
	for _, item := range x.large {
		if x.rects[item].Overlaps(r) {
			found = append(found, item)
		}
	}
	for row := s.y0; row <= s.y1; row++ {
		for column := s.x0; column <= s.x1; column++ {
			found = x.queryCell(column, row, s, r, found)
		}
	}
	return found
}

func (x *Index) queryCell(column, row int32, s span, r Rect, found []int32) []int32 {
	for i := *x.head(column, row); i != 0; i = x.entries[i-1].next {
		e := &x.entries[i-1]
		if e.x != column || e.y != row {
			continue
		}
		// An item is reported from the lowest cell that it shares with the query, and so once.
		lowest := column == max(s.x0, e.firstX) && row == max(s.y0, e.firstY)
		if lowest && x.rects[e.item].Overlaps(r) {
			found = append(found, e.item)
		}
	}
	return found
}

func (x *Index) head(column, row int32) *int32 {
	hash := (uint32(column)*0x9e3779b1 + uint32(row)*0x85ebca77) >> 8
	return &x.heads[hash&uint32(len(x.heads)-1)]
}

func (x *Index) span(r Rect) span {
	return span{Floor(r.Min.X * x.perSide), Floor(r.Min.Y * x.perSide), Floor(r.Max.X * x.perSide), Floor(r.Max.Y * x.perSide)}
}

// Floor rounds down to within 2^24 of zero. The limit keeps the conversion the same on every platform, NaN included.
func Floor(v float64) int32 {
	const limit = 1 << 24
	switch {
	case v >= limit:
		return limit
	case v > -limit:
		return int32(math.Floor(v))
	}
	return -limit
}
