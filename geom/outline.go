package geom

// An Outliner is a Collider that can list its convex pieces, which is what rigid bodies collide
// with. Every collider in Foretick that can be a world's is one.
type Outliner interface {
	// Outline adds each piece that reaches into a box, once. It may add others. A piece must be
	// the same, and come in the same order, whatever the box. The ground is no piece.
	Outline(within Box, pieces *Pieces)
}

// Pieces collects what an Outliner lists. The zero value is empty.
type Pieces struct {
	All []Convex
	// Unknown is set by an Outliner that lacks some of what it was asked for, as a client may.
	Unknown bool

	points []Vec2
}

// Add appends a copy of a piece.
func (p *Pieces) Add(c Convex) {
	first := len(p.points)
	p.points = append(p.points, c.Points...)
	p.All = append(p.All, Convex{p.points[first:len(p.points):len(p.points)], c.Radius, c.Bottom, c.Top})
}

// Reset empties the list, and keeps its memory.
func (p *Pieces) Reset() {
	p.All = p.All[:0]
	p.Unknown = false
	p.points = p.points[:0]
}

// Outline implements Outliner.
func (c Convex) Outline(_ Box, pieces *Pieces) { pieces.Add(c) }

// Outline implements Outliner.
func (b Box) Outline(_ Box, pieces *Pieces) {
	corners := b.corners()
	pieces.Add(Convex{corners[:], 0, b.Min.Z, b.Max.Z})
}

// Outline implements Outliner.
func (c Cylinder) Outline(_ Box, pieces *Pieces) {
	pieces.Add(Convex{[]Vec2{c.Base.XY()}, c.Radius, c.Base.Z, c.Base.Z + c.Height})
}

// Outline implements Outliner.
func (p Prism) Outline(_ Box, pieces *Pieces) { pieces.Add(Convex{p.Points, 0, p.Bottom, p.Top}) }

// Outline implements Outliner.
func (Floor) Outline(Box, *Pieces) {}
