package collide

import (
	"math"
	"math/bits"
	"slices"

	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/systems/internal/spatial"
)

// Key places a point on a curve that keeps near points together: the Morton code of its cell.
func Key(p geom.Vec2, cell float64) uint64 {
	return spread(column(p.X/cell)) | spread(column(p.Y/cell))<<1
}

// column has its edges away from round numbers, where things tend to rest.
func column(x float64) uint32 {
	const offset, most = 0.37, 1 << 30
	return uint32(int64(math.Floor(geom.Clamp(x+offset, -most, most))) + most)
}

// spread puts a zero between each two bits.
func spread(x uint32) uint64 {
	v := uint64(x)
	v = (v | v<<16) & 0x0000ffff0000ffff
	v = (v | v<<8) & 0x00ff00ff00ff00ff
	v = (v | v<<4) & 0x0f0f0f0f0f0f0f0f
	v = (v | v<<2) & 0x3333333333333333
	return (v | v<<1) & 0x5555555555555555
}

// A Tree finds which of many rectangles overlap another. It is quick enough to build on each tick.
type Tree struct {
	// nodes are in depth-first order, so a branch's first child follows it.
	nodes []node
}

type node struct {
	bounds spatial.Rect
	after  int32 // the node that follows all of this one's descendants
	item   int32 // negative for a branch
}

// Build takes the Key of each item, in ascending order. Fit must follow.
func (t *Tree) Build(keys []uint64) {
	t.nodes = t.nodes[:0]
	if len(keys) > 0 {
		t.add(keys, 0)
	}
}

func (t *Tree) add(keys []uint64, first int) {
	at := len(t.nodes)
	t.nodes = append(t.nodes, node{item: int32(first)})
	if len(keys) > 1 {
		half := split(keys)
		t.nodes[at].item = -1
		t.add(keys[:half], first)
		t.add(keys[half:], first+half)
	}
	t.nodes[at].after = int32(len(t.nodes))
}

// split divides keys at the highest bit in which they differ.
func split(keys []uint64) int {
	last := keys[len(keys)-1]
	if keys[0] == last {
		return len(keys) / 2
	}
	lower := bits.Len64(keys[0]^last) - 1
	half, _ := slices.BinarySearch(keys, last>>lower<<lower)
	return half
}

// Fit gives each item its rectangle.
func (t *Tree) Fit(bounds []spatial.Rect) {
	for i := len(t.nodes) - 1; i >= 0; i-- {
		n := &t.nodes[i]
		if n.item >= 0 {
			n.bounds = bounds[n.item]
			continue
		}
		first := &t.nodes[i+1]
		n.bounds = first.bounds.Union(t.nodes[first.after].bounds)
	}
}

// Query appends to list, in ascending order, the items that overlap r.
func (t *Tree) Query(r spatial.Rect, list []int32) []int32 {
	for i := 0; i < len(t.nodes); {
		n := &t.nodes[i]
		if !n.bounds.Overlaps(r) {
			i = int(n.after)
			continue
		}
		if n.item >= 0 {
			list = append(list, n.item)
		}
		i++
	}
	return list
}
