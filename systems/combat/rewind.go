package combat

import (
	"math"
	"slices"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/internal/placed"
)

// A view is the world as one player was drawing it: a fraction of the way from
// the sample of one tick to that of the next, and in the present for what they predict. It never
// moves the live world.
type view struct {
	player   foretick.PlayerID
	tick     foretick.Tick // of from
	from, to sample
	fraction float64
	lag      float64
	sights   []foretick.Sight
	// now and before are the samples of this tick and the last, if any of the sights is Predicted.
	now, before sample
}

// rewind returns the view of a player who is lag ticks behind, or else the oldest
// that is kept. It fails if no tick since then is kept.
func rewind(c *foretick.Context, p foretick.PlayerID, lag float64) (view, bool) {
	if !(lag > 0) {
		now := present(c)
		return view{player: p, tick: c.Tick(), from: now, to: now}, true
	}
	when := max(float64(c.Tick())-lag, 0)
	v := view{player: p, tick: foretick.Tick(when), fraction: when - math.Floor(when), lag: lag}
	for ; v.tick < c.Tick(); v.tick, v.fraction = v.tick+1, 0 {
		var kept bool
		if v.from, kept = recall(c, v.tick); !kept {
			continue
		}
		if v.to = v.from; v.fraction > 0 {
			v.to, _ = recall(c, v.tick+1)
		}
		return v, true
	}
	return view{}, false
}

// A cone is the ground that a shot may cover.
type cone struct {
	origin, along geom.Vec2
	reach         float64
	spread        float64 // in radians to either side
	width         float64 // to either side, at the origin
}

func (k *cone) near(pos geom.Vec3, radius float64) bool {
	to := pos.XY().Sub(k.origin)
	radius += k.width
	return to.Len() <= k.reach+radius && math.Abs(k.along.Cross(to)) <= radius+float64(to.Len()*k.spread)
}

// look asks where the player drew the distant and the predicted things that bear on a shot:
// those that they drew near its path, and those that were near it at the view time.
func (v *view) look(c *foretick.Context, shooter ecs.Entity, path cone) {
	s, widest := ecs.Scratch[inTheWay](c.World()), 0.0
	s.entities = s.entities[:0]
	for i := range v.from.proxies {
		widest = max(widest, float64(v.from.proxies[i].Radius))
	}
	for i := range v.from.outlines {
		widest = max(widest, v.from.outlines[i].Radius)
	}
	// A metre more covers what moves within the tick.
	widest += c.Game().Scale()
	for i := range v.from.proxies {
		if p := &v.from.proxies[i]; path.near(p.pos(), widest) {
			s.entities = append(s.entities, p.Entity)
		}
	}
	for i := range v.from.outlines {
		if o := &v.from.outlines[i]; path.near(o.Pos, widest) {
			s.entities = append(s.entities, o.Entity)
		}
	}
	for i := range v.from.covers {
		if o := &v.from.covers[i]; path.near(o.Placed.Pos, widest+placed.Reach(o.Placed.Box)) {
			s.entities = append(s.entities, o.Entity)
		}
	}
	s.world, s.shooter, s.path, s.widest = c.World(), shooter, path, widest
	if s.matters == nil {
		s.matters = s.bearsOnShot
	}
	v.sights = c.Sights(v.player, v.lag, s.matters, s.sights[:0])
	s.sights = v.sights
	if slices.ContainsFunc(v.sights, func(s foretick.Sight) bool { return s.Predicted }) {
		v.now = present(c)
		v.before, _ = recall(c, c.Tick()-1)
	}
}

type inTheWay struct {
	world    *ecs.World
	shooter  ecs.Entity
	path     cone
	widest   float64
	entities []ecs.Entity
	sights   []foretick.Sight
	// matters is bearsOnShot, bound once so that a shot allocates nothing.
	matters func(ecs.Entity, geom.Vec3) bool
}

func (s *inTheWay) bearsOnShot(e ecs.Entity, drawn geom.Vec3) bool {
	if e == s.shooter {
		return false // or a replay would store its place with every shot
	}
	obstacle, _ := ecs.Read[components.Obstacle](s.world, e)
	return s.path.near(drawn, s.widest+placed.Reach(obstacle.Box)) || slices.Contains(s.entities, e)
}

// sightOf is nil for an entity that the player drew at the view time.
func (v *view) sightOf(e ecs.Entity) *foretick.Sight {
	for i := range v.sights {
		if v.sights[i].Entity == e {
			return &v.sights[i]
		}
	}
	return nil
}

func predicted(sight *foretick.Sight) bool { return sight != nil && sight.Predicted }

// pose returns where the player drew an entity that was at one place and then at the next.
func (v *view) pose(sight *foretick.Sight, was, next geom.Vec3) geom.Vec3 {
	if sight != nil {
		return sight.Pos
	}
	if was == next {
		return was
	}
	return was.Lerp(next, v.fraction)
}

// A cursor finds each entity of one tick's list among the next tick's. The two list nearly
// everything in the same order, so it seldom searches.
type cursor int

// find is -1 if none of the n is the one.
func (at *cursor) find(n int, isIt func(int) bool) int {
	for tried := range n {
		k := int(*at) + tried
		if k >= n {
			k -= n
		}
		if isIt(k) {
			*at = cursor(k + 1)
			return k
		}
	}
	return -1
}

// gather adds to the scene the hitboxes within reach of origin, but for the shooter's.
func (v *view) gather(s *scene, shooter ecs.Entity, origin geom.Vec3, reach float64) {
	var at cursor
	for i := range v.from.proxies {
		was, later := &v.from.proxies[i], v.to.proxies
		next := was
		if k := at.find(len(later), func(k int) bool { return later[k].Entity == was.Entity }); k >= 0 && later[k].Teleports == was.Teleports {
			next = &later[k]
		}
		if sight := v.sightOf(was.Entity); was.Entity != shooter && !predicted(sight) {
			t := was.at(v.pose(sight, was.pos(), next.pos()))
			t.moved = next.pos().Sub(was.pos())
			s.addTarget(&t, origin, reach)
		}
	}
	at = 0
	for i := range v.from.outlines {
		was, later := &v.from.outlines[i], v.to.outlines
		next := was
		if k := at.find(len(later), func(k int) bool { return later[k].Entity == was.Entity }); k >= 0 && later[k].Teleports == was.Teleports {
			next = &later[k]
		}
		if sight := v.sightOf(was.Entity); was.Entity != shooter && !predicted(sight) {
			t := was.at(v.pose(sight, was.Pos, next.Pos), geom.LerpAngle(was.Yaw, next.Yaw, v.fraction))
			t.moved = next.Pos.Sub(was.Pos)
			s.addTarget(&t, origin, reach)
		}
	}
	v.gatherPredicted(s, origin, reach)
}

func (v *view) gatherPredicted(s *scene, origin geom.Vec3, reach float64) {
	for i := range v.now.proxies {
		if p := &v.now.proxies[i]; predicted(v.sightOf(p.Entity)) {
			t := p.at(p.pos())
			t.moved = v.before.stepTo(p.Entity, p.pos(), p.Teleports)
			s.addTarget(&t, origin, reach)
		}
	}
	for i := range v.now.outlines {
		if o := &v.now.outlines[i]; predicted(v.sightOf(o.Entity)) {
			t := o.at(o.Pos, o.Yaw)
			t.moved = v.before.stepTo(o.Entity, o.Pos, o.Teleports)
			s.addTarget(&t, origin, reach)
		}
	}
}

// gatherCovers adds to the scene each obstacle but the shooter's.
func (v *view) gatherCovers(s *scene, shooter ecs.Entity) {
	var at cursor
	for _, was := range v.from.covers {
		later := v.to.covers
		if k := at.find(len(later), func(k int) bool { return later[k].Entity == was.Entity }); k >= 0 && later[k].Teleports == was.Teleports {
			was.Placed.Pos = was.Placed.Pos.Lerp(later[k].Placed.Pos, v.fraction)
			was.Placed.Yaw = geom.LerpAngle(was.Placed.Yaw, later[k].Placed.Yaw, v.fraction)
		}
		sight := v.sightOf(was.Entity)
		if sight != nil && s.fairCover {
			was.Placed.Pos = sight.Pos
		}
		if was.Entity != shooter && !predicted(sight) {
			s.covers = append(s.covers, was)
		}
	}
	for _, now := range v.now.covers {
		if predicted(v.sightOf(now.Entity)) {
			s.covers = append(s.covers, now)
		}
	}
}
