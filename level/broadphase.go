package level

import "github.com/foretick/foretick/geom"

const (
	// finestBucket is the side of a bucket in metres. It doubles until the
	// buckets, and the entries in them, are few enough.
	finestBucket = 2
	maxBuckets   = 1 << 19
	maxEntries   = 1 << 22
)

// A lattice divides the map into squares.
type lattice struct {
	origin        geom.Vec2
	side          float64
	columns, rows int
}

func newLattice(bounds geom.Box, side float64) lattice {
	size := bounds.Max.Sub(bounds.Min)
	return lattice{bounds.Min.XY(), side, int(size.X/side) + 1, int(size.Y/side) + 1}
}

func (g *lattice) count() int64 { return int64(g.columns) * int64(g.rows) }

// square returns the column and row of p, or of the nearest square to it.
func (g *lattice) square(p geom.Vec2) (x, y int) {
	index := func(v float64, n int) int {
		if !(v > 0) { // NaN converts differently on each platform
			return 0
		}
		return int(min(v, float64(n-1)))
	}
	return index((p.X-g.origin.X)/g.side, g.columns), index((p.Y-g.origin.Y)/g.side, g.rows)
}

// A block is a rectangle of squares, with both ends included.
type block struct{ x0, y0, x1, y1 int }

func (b block) holds(x, y int) bool { return x >= b.x0 && x <= b.x1 && y >= b.y0 && y <= b.y1 }

// cover returns the squares within margin of the rectangle with corners a and b.
func (g *lattice) cover(a, b geom.Vec2, margin float64) (r block) {
	r.x0, r.y0 = g.square(geom.Vec2{X: min(a.X, b.X) - margin, Y: min(a.Y, b.Y) - margin})
	r.x1, r.y1 = g.square(geom.Vec2{X: max(a.X, b.X) + margin, Y: max(a.Y, b.Y) + margin})
	return r
}

// A broadphase lists the solids that reach into each square.
type broadphase struct {
	lattice
	starts  []int32 // of each bucket in entries, and then the end
	entries []int32
}

func newBroadphase(bounds geom.Box, solids []solid) broadphase {
	var g broadphase
	under := func(s solid) block { return g.cover(s.bounds.Min.XY(), s.bounds.Max.XY(), 0) }
	for side := float64(finestBucket); g.entries == nil; side += side {
		g.lattice = newLattice(bounds, side)
		var total int64
		for _, s := range solids {
			b := under(s)
			total += int64(b.x1-b.x0+1) * int64(b.y1-b.y0+1)
		}
		if g.count() <= maxBuckets && total <= maxEntries {
			g.starts, g.entries = make([]int32, g.count()+1), make([]int32, total)
		}
	}
	each := func(visit func(bucket, solid int)) {
		for i := len(solids) - 1; i >= 0; i-- {
			b := under(solids[i])
			for y := b.y0; y <= b.y1; y++ {
				for x := b.x0; x <= b.x1; x++ {
					visit(y*g.columns+x, i)
				}
			}
		}
	}
	// A counting sort: find where each bucket ends, then fill it backward.
	each(func(bucket, _ int) { g.starts[bucket]++ })
	for i := 1; i < len(g.starts); i++ {
		g.starts[i] += g.starts[i-1]
	}
	each(func(bucket, solid int) {
		g.starts[bucket]--
		g.entries[g.starts[bucket]] = int32(solid)
	})
	return g
}

func (g *broadphase) bucket(x, y int) []int32 {
	i := y*g.columns + x
	return g.entries[g.starts[i]:g.starts[i+1]]
}
