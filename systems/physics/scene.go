package physics

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/systems/internal/spatial"
	"github.com/foretick/foretick/systems/physics/internal/collide"
)

// A scene is the members of a world, placed and indexed. They are in an order that follows from where
// they are, and not from their ids. So the result of a step is the same however they were spawned,
// and on a client where one still has a provisional id.
type scene struct {
	memberList
	shapes []placed
	// bounds has a rectangle for each shape, to which the tree is fitted.
	bounds []spatial.Rect
	tree   collide.Tree
	level  geom.Outliner

	order  []sortKey
	keys   []uint64
	points []geom.Vec2
	index  map[ecs.Entity]int32
	found  []int32
}

// A placed is a member in the world's axes.
type placed struct {
	*member
	hull   collide.Hull
	centre geom.Vec2 // of mass
	presence
}

// A presence is what decides whether two things can meet, apart from their outlines.
type presence struct {
	bottom, top   float64
	layer, ignore Layers
}

func (p *presence) meets(o *presence) bool {
	return p.ignore&o.layer == 0 && o.ignore&p.layer == 0 && p.bottom < o.top && o.bottom < p.top
}

type sortKey struct {
	key    uint64
	member int32
}

// arrange places the members.
func (s *scene) arrange(c *foretick.Context) {
	s.level = outlinerOf(c.World())
	s.sort()
	s.shapes, s.bounds, s.keys, s.points = s.shapes[:0], s.bounds[:0], s.keys[:0], s.points[:0]
	for _, o := range s.order {
		s.shapes = append(s.shapes, s.place(&s.members[o.member]))
		s.bounds = append(s.bounds, s.shapes[len(s.shapes)-1].hull.Bounds())
		s.keys = append(s.keys, o.key)
	}
	s.tree.Build(s.keys)
	clear(s.index)
}

func outlinerOf(w *ecs.World) geom.Outliner {
	collider := components.Collider(w)
	outliner, ok := collider.(geom.Outliner)
	if !ok {
		panic(fmt.Sprintf("physics: the world's collider, a %T, cannot stop rigid bodies; give it the method of geom.Outliner", collider))
	}
	return outliner
}

// sort goes by coarse cells first, so that bodies at rest do not change places.
func (s *scene) sort() {
	s.order = s.order[:0]
	for i := range s.members {
		s.order = append(s.order, sortKey{collide.Key(s.members[i].origin(), s.metre/4), int32(i)})
	}
	slices.SortFunc(s.order, func(x, y sortKey) int {
		if x.key != y.key {
			return cmp.Compare(x.key, y.key)
		}
		a, b := &s.members[x.member], &s.members[y.member]
		return cmp.Or(
			cmp.Compare(a.at.Pos.Y, b.at.Pos.Y), cmp.Compare(a.at.Pos.X, b.at.Pos.X), cmp.Compare(a.at.Yaw, b.at.Yaw),
			cmp.Compare(a.extent, b.extent), cmp.Compare(a.inner, b.inner), cmp.Compare(a.def.Mass, b.def.Mass),
			cmp.Compare(a.vel.Linear.X, b.vel.Linear.X), cmp.Compare(a.vel.Linear.Y, b.vel.Linear.Y), cmp.Compare(a.at.Pos.Z, b.at.Pos.Z),
			cmp.Compare(a.entity, b.entity),
		)
	})
}

func (s *scene) place(m *member) placed {
	turn := rotationBy(m.at.Yaw)
	p := placed{member: m, centre: m.origin().Add(turn.apply(m.centroid))}
	p.presence = presence{m.at.Pos.Z, m.at.Pos.Z + m.def.height(s.metre), m.def.layer(), m.def.Ignore}
	p.hull = s.hullOf(&m.def.Shape, m.origin(), turn)
	return p
}

// hullOf places a shape, in memory that lasts until the scene is next arranged.
func (s *scene) hullOf(shape *Shape, origin geom.Vec2, turn rotation) collide.Hull {
	first := len(s.points)
	for _, p := range shape.Corners() {
		s.points = append(s.points, origin.Add(turn.apply(p)))
	}
	return s.hullAround(s.points[first:], shape.Radius)
}

func (s *scene) hullAround(points []geom.Vec2, radius float64) collide.Hull {
	first := len(s.points)
	s.points = collide.AppendNormals(s.points, points)
	return collide.Hull{Points: points, Normals: s.points[first:], Radius: radius}
}

// find returns the index of an entity's shape.
func (s *scene) find(e ecs.Entity) (int32, bool) {
	if s.index == nil {
		s.index = map[ecs.Entity]int32{}
	}
	if len(s.index) == 0 {
		for i := range s.shapes {
			s.index[s.shapes[i].entity] = int32(i)
		}
	}
	i, ok := s.index[e]
	return i, ok
}

// near lists the shapes whose bounds overlap r, in order, until the next call.
func (s *scene) near(r spatial.Rect) []int32 {
	s.found = s.tree.Query(r, s.found[:0])
	return s.found
}

// outline adds to pieces those of the level that something may meet within r, and returns them.
func (s *scene) outline(p *presence, r spatial.Rect, pieces *geom.Pieces) []geom.Convex {
	if p.ignore&LevelLayer != 0 {
		return nil
	}
	first := len(pieces.All)
	s.level.Outline(geom.Box{Min: r.Min.WithZ(p.bottom), Max: r.Max.WithZ(p.top)}, pieces)
	return slices.DeleteFunc(pieces.All[first:], func(piece geom.Convex) bool {
		return len(piece.Points) == 0 || piece.Top <= p.bottom || piece.Bottom >= p.top
	})
}
