package interest

import (
	"math"
	"slices"

	"github.com/foretick/foretick/geom"
)

const (
	// eyesPerLeaf is the most eyes that are tried one by one.
	eyesPerLeaf = 8
	// fewMoves is how many eyes of a set may move between two sends before it is built again.
	fewMoves = 4
)

// An eye is a place to see from.
type eye struct {
	pos    geom.Vec3
	radius float64
	index  uint32 // of its entity
}

// A move is where an eye now is, and at least how far it has come since the last send.
type move struct {
	eye
	step float64
}

// eyes are a set of them under a tree of boxes, so that an army costs a query its logarithm.
type eyes struct {
	// all is as of the last build, in the order of the tree. Node n has the children 2n+1
	// and 2n+2, which halve its eyes.
	all   []eye
	nodes []box
	// built is the first Publish to have that build. moves has what has changed in place, for the Publish moved.
	built, moved uint32
	moves        []move

	members []uint32 // entity indexes
	stale   bool
	// lingers has the eyes stay where they were once the last is gone, as a dead player's do.
	lingers bool
}

// A box bounds some eyes, of which radius is the greatest.
type box struct {
	lo, hi geom.Vec3
	radius float64
}

func (b *box) distanceSq(p geom.Vec3) float64 {
	gap := func(lo, hi, v float64) float64 { return max(lo-v, v-hi, 0) }
	return geom.Vec3{X: gap(b.lo.X, b.hi.X, p.X), Y: gap(b.lo.Y, b.hi.Y, p.Y), Z: gap(b.lo.Z, b.hi.Z, p.Z)}.LenSq()
}

func (b box) with(o box) box {
	return box{
		geom.Vec3{X: min(b.lo.X, o.lo.X), Y: min(b.lo.Y, o.lo.Y), Z: min(b.lo.Z, o.lo.Z)},
		geom.Vec3{X: max(b.hi.X, o.hi.X), Y: max(b.hi.Y, o.hi.Y), Z: max(b.hi.Z, o.hi.Z)},
		max(b.radius, o.radius),
	}
}

func (e *eye) box() box { return box{e.pos, e.pos, e.radius} }

func bound(list []eye) box {
	b := list[0].box()
	for i := range list[1:] {
		b = b.with(list[i+1].box())
	}
	return b
}

// A builder is the scratch for arranging eyes.
type builder struct {
	keys []uint64
	eyes []eye
}

// build arranges a set whose all has just been filled, along a Z curve, so that the halves of
// any stretch lie close together.
func (b *builder) build(t *eyes) {
	t.nodes = t.nodes[:0]
	if len(t.all) <= eyesPerLeaf {
		return
	}
	whole := bound(t.all)
	size := whole.hi.Sub(whole.lo)
	scale := math.MaxUint16 / max(size.X, size.Y, 1e-9)
	b.keys, b.eyes = b.keys[:0], append(b.eyes[:0], t.all...)
	for i, e := range t.all {
		at := e.pos.Sub(whole.lo).Scale(scale)
		b.keys = append(b.keys, (spread(uint16(at.X))<<1|spread(uint16(at.Y)))<<32|uint64(i))
	}
	slices.Sort(b.keys)
	for i, key := range b.keys {
		t.all[i] = b.eyes[uint32(key)]
	}
	t.bind(0, t.all)
}

// spread puts a zero before each bit.
func spread(n uint16) uint64 {
	v := uint64(n)
	v = (v | v<<8) & 0x00ff00ff
	v = (v | v<<4) & 0x0f0f0f0f
	v = (v | v<<2) & 0x33333333
	return (v | v<<1) & 0x55555555
}

func (t *eyes) bind(node int, list []eye) box {
	if missing := node + 1 - len(t.nodes); missing > 0 {
		t.nodes = append(t.nodes, make([]box, missing)...)
	}
	var b box
	if len(list) <= eyesPerLeaf {
		b = bound(list)
	} else {
		b = t.bind(2*node+1, list[:len(list)/2]).with(t.bind(2*node+2, list[len(list)/2:]))
	}
	t.nodes[node] = b
	return b
}

// movesOf is what has moved in place for a Publish.
func (t *eyes) movesOf(publish uint32) []move {
	if t.moved != publish {
		return nil
	}
	return t.moves
}

// shift moves one eye in place, and returns its step. It is false if the set is better built again.
func (t *eyes) shift(index uint32, to geom.Vec3, publish uint32) (step float64, ok bool) {
	if t.moved != publish {
		t.moved, t.moves = publish, t.moves[:0]
	}
	m := slices.IndexFunc(t.moves, func(m move) bool { return m.index == index })
	if m < 0 && len(t.moves) == fewMoves {
		return 0, false
	}
	if m < 0 {
		m, t.moves = len(t.moves), append(t.moves, move{})
	}
	at := slices.IndexFunc(t.all, func(e eye) bool { return e.index == index })
	e := &t.all[at]
	step = t.moves[m].step + e.pos.Dist(to)
	e.pos = to
	t.moves[m] = move{*e, step}
	for node, count := 0, len(t.all); len(t.nodes) > 0; {
		t.nodes[node] = t.nodes[node].with(e.box())
		switch {
		case count <= eyesPerLeaf:
			return step, true
		case at < count/2:
			node, count = 2*node+1, count/2
		default:
			node, at, count = 2*node+2, at-count/2, count-count/2
		}
	}
	return step, true
}

// A reach turns an eye's radius into that of a query: scale times it, within least and most.
type reach struct{ scale, least, most float64 }

func (r reach) squared(radius float64) float64 {
	v := max(r.least, min(r.most, radius*r.scale))
	return v * v
}

// within is the reach of a fixed distance.
func within(distance float64) reach { return reach{least: distance, most: distance} }

// sight is the reach of each eye's own radius, up to most, both times slack.
func sight(most, slack float64) reach { return reach{scale: slack, most: most * slack} }

var unlimited = math.Inf(1)

// reaches reports whether any eye does.
func (t *eyes) reaches(p geom.Vec3, r reach) bool { return t.search(0, t.all, p, r) }

func (t *eyes) search(node int, list []eye, p geom.Vec3, r reach) bool {
	if len(t.nodes) > 0 && t.nodes[node].distanceSq(p) > r.squared(t.nodes[node].radius) {
		return false
	}
	if len(list) > eyesPerLeaf {
		return t.search(2*node+1, list[:len(list)/2], p, r) || t.search(2*node+2, list[len(list)/2:], p, r)
	}
	for _, e := range list {
		if e.pos.Sub(p).LenSq() <= r.squared(e.radius) {
			return true
		}
	}
	return false
}
