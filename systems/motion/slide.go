package motion

import (
	"slices"

	"github.com/foretick/foretick/geom"
)

const (
	// maxWalls is how many walls one slide may meet before the body stays put.
	maxWalls = 4
	// lookAhead is how far, in metres, a sliding body feels for the next wall.
	lookAhead = 0.05
)

// A wall is a line that the body's centre keeps to one side of: the places p,
// relative to the start of the slide, where p·normal >= offset.
type wall struct {
	normal geom.Vec2
	offset float64
	// yields is set for a rigid body. The walker keeps its velocity against one, and pushes with it.
	yields bool
}

func (w wall) clearance(p geom.Vec2) float64 { return p.Dot(w.normal) - w.offset }

// slide moves the body by vel*dt, or as near to that as walls allow. It does
// not advance to each contact, which would leave it off the grid and touching.
// It re-aims from the start until one whole sweep to a grid point is clear.
func (b body) slide(from geom.Vec3, vel geom.Vec2, dt float64) (to geom.Vec3, left geom.Vec2, blocked bool) {
	want := vel.Scale(dt)
	aim := want
	var met [maxWalls]wall
	for n := range met {
		to = geom.Vec3{X: b.snap(from.X + aim.X), Y: b.snap(from.Y + aim.Y), Z: from.Z}
		delta := to.Sub(from)
		w, ok := b.wallAlong(from, geom.Vec2{}, delta.XY())
		if !ok && n == 1 {
			// In a blunt corner, sliding along one wall ends within the other's
			// skin without touching it, and the two would take turns to push.
			w, ok = b.wallAlong(to, delta.XY(), clip(want, met[:1]).Normalize().Scale(b.metres(lookAhead)))
			ok = ok && w.clearance(aim) < -b.metres(grid/4)
		}
		if !ok {
			return to, stop(vel, met[:n]), n > 0
		}
		met[n] = w
		if aim, ok = b.nearest(want, met[:n+1]); !ok {
			return from, stop(vel, met[:n+1]), true
		}
	}
	return from, geom.Vec2{}, true
}

// wallAlong returns the first wall on a move from at, which is offset from the start of the slide.
func (b body) wallAlong(at geom.Vec3, offset, move geom.Vec2) (wall, bool) {
	hit, ok := b.sweep(at, move.WithZ(0))
	if !ok {
		return wall{}, false
	}
	normal := hit.Normal.XY().Normalize()
	yields := b.moving != nil && b.moving.yields
	return wall{normal, offset.Add(move.Scale(hit.Fraction)).Dot(normal) + b.metres(skin), yields}, true
}

// nearest returns the point closest to want that lies on the newest wall and
// respects the others. It fails when the body is as deep in a corner as it can go.
func (b body) nearest(want geom.Vec2, walls []wall) (geom.Vec2, bool) {
	newest := walls[len(walls)-1]
	aim := want.Sub(newest.normal.Scale(newest.clearance(want)))
	along := geom.Vec2{X: -newest.normal.Y, Y: newest.normal.X}
	cornered := false
	for _, w := range walls[:len(walls)-1] {
		if c := w.clearance(aim); c < -b.metres(grid/4) {
			aim = aim.Sub(along.Scale(c / along.Dot(w.normal)))
			cornered = true
		}
	}
	// Creeping into a corner by less than the skin would only make the body
	// tremble. Walls that face each other meet far away or, as NaN, nowhere.
	length := want.Len()
	return aim, !cornered || aim.Dot(want) > b.metres(skin)*length && aim.Len() <= length+b.metres(2*skin)
}

// stop is clip for the walls that do not yield.
func stop(vel geom.Vec2, walls []wall) geom.Vec2 {
	return clip(vel, slices.DeleteFunc(walls, func(w wall) bool { return w.yields }))
}

// clip returns the velocity closest to vel that enters none of the walls.
func clip(vel geom.Vec2, walls []wall) geom.Vec2 {
	if !enters(vel, walls) {
		return vel
	}
	for _, w := range walls {
		into := vel.Dot(w.normal)
		if along := vel.Sub(w.normal.Scale(into)); into < 0 && !enters(along, walls) {
			return along
		}
	}
	return geom.Vec2{}
}

func enters(vel geom.Vec2, walls []wall) bool {
	for _, w := range walls {
		if vel.Dot(w.normal) < -1e-9 {
			return true
		}
	}
	return false
}
