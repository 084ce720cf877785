package combat

import (
	"math"
	"slices"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
)

// A proxy is a hitbox as onlookers were told of it. Their steps fit a float32,
// which halves the history of a crowd.
type proxy struct {
	Entity               ecs.Entity
	X, Y, Z              float32
	Radius, Height, Head float32
	Teleports            uint8
}

func (p *proxy) pos() geom.Vec3 { return geom.Vec3{X: float64(p.X), Y: float64(p.Y), Z: float64(p.Z)} }

// A cover is an obstacle as onlookers were told of it. An open one is not recorded.
type cover struct {
	Entity    ecs.Entity
	Placed    components.Placed
	Teleports uint8
}

// A stance is where a player's shooter had its eye, and its view.
type stance struct {
	Entity     ecs.Entity
	Eye        geom.Vec3
	Yaw, Pitch float64
}

// A sample is all that shots can hit, after one tick.
type sample struct {
	proxies []proxy
	covers  []cover
}

func heightOf(box components.Hitbox, body components.Body) float64 {
	if body.Crouched && box.CrouchHeight > 0 {
		return box.CrouchHeight
	}
	return box.Height
}

func newProxy(e ecs.Entity, pos geom.Vec3, teleports uint8, box components.Hitbox, body components.Body) proxy {
	return proxy{
		e, float32(pos.X), float32(pos.Y), float32(pos.Z),
		float32(box.Radius), float32(heightOf(box, body)), float32(box.Head), teleports,
	}
}

// present samples the live world. The next call reuses the result.
func present(c *foretick.Context) sample {
	w, scale := c.World(), c.Game().Scale()
	s, bodies := ecs.Scratch[sample](w), ecs.NewMap[components.Body](w)
	s.proxies, s.covers = s.proxies[:0], s.covers[:0]
	for q := ecs.NewFilter2[foretick.Transform, components.Hitbox](w).Without(ecs.Type[components.Dead]()).Read(); q.Next(); {
		at, box := q.Get()
		body, _ := bodies.Read(q.Entity())
		s.proxies = append(s.proxies, newProxy(q.Entity(), components.SeenPos(&at, scale), at.Teleports, box, body))
	}
	for q := ecs.NewFilter2[foretick.Transform, components.Obstacle](w).Read(); q.Next(); {
		if at, o := q.Get(); !o.Open {
			s.covers = append(s.covers, cover{q.Entity(), o.Place(&at, scale), at.Teleports})
		}
	}
	return *s
}

func record(c *foretick.Context) {
	w, now := c.World(), present(c)
	foretick.Remember(c, now.proxies...)
	foretick.Remember(c, now.covers...)
	players := ecs.NewFilter2[foretick.Transform, components.Intent](w).With(ecs.Type[Shooter](), ecs.Type[foretick.Owner]())
	for q := players.Read(); q.Next(); {
		at, in := q.Get()
		foretick.Remember(c, stance{q.Entity(), Eye(w, q.Entity(), at.Pos), in.Yaw, in.Pitch})
	}
	// A client runs no Rules to empty the volley, and may simulate this tick again.
	ecs.Scratch[volley](w).tick = 0
}

// recallStance returns a shooter's stance on an earlier tick, or else now.
func recallStance(c *foretick.Context, tick foretick.Tick, now stance) stance {
	if tick < c.Tick() {
		stances, _ := foretick.Recall[stance](c, tick)
		for _, then := range stances {
			if then.Entity == now.Entity {
				return then
			}
		}
	}
	return now
}

// A view is the world as one player was drawing it: a fraction of the way from
// the sample of one tick to that of the next. It never touches the live world.
type view struct {
	player   foretick.PlayerID
	tick     foretick.Tick // of from
	from, to sample
	fraction float64
	lag      float64
	sights   []foretick.Sight
}

// rewind returns the view of a player who is lag ticks behind, or else the oldest
// that is kept. It fails if no tick since then is kept.
func rewind(c *foretick.Context, p foretick.PlayerID, lag float64) (view, bool) {
	if lag <= 0 {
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

func recall(c *foretick.Context, tick foretick.Tick) (s sample, kept bool) {
	if tick == c.Tick() {
		return present(c), true
	}
	s.covers, _ = foretick.Recall[cover](c, tick)
	s.proxies, kept = foretick.Recall[proxy](c, tick)
	return s, kept
}

// look asks where the player drew the distant targets that bear on a shot: those
// that they drew near its path, and those that truly were.
func (v *view) look(c *foretick.Context, shot Shot, weapon *Weapon) {
	along, spread := geom.Direction(shot.Yaw, 0).XY(), min(weapon.Spread, math.Pi/2)
	near := func(pos geom.Vec3, radius float64) bool {
		to := pos.Sub(shot.Origin).XY()
		return to.Len() <= weapon.Range+radius && math.Abs(along.Cross(to)) <= radius+float64(to.Len()*spread)
	}
	s, widest := ecs.Scratch[inTheWay](c.World()), 0.0
	s.entities = s.entities[:0]
	for i := range v.from.proxies {
		widest = max(widest, float64(v.from.proxies[i].Radius))
	}
	// A metre more covers what moves within the tick.
	widest += c.Game().Scale()
	for i := range v.from.proxies {
		if p := &v.from.proxies[i]; near(p.pos(), widest) {
			s.entities = append(s.entities, p.Entity)
		}
	}
	v.sights = c.Sights(v.player, v.lag, func(e ecs.Entity, drawn geom.Vec3) bool {
		return near(drawn, widest) || slices.Contains(s.entities, e)
	}, s.sights[:0])
	s.sights = v.sights
}

type inTheWay struct {
	entities []ecs.Entity
	sights   []foretick.Sight
}

// pose returns where the player drew a target, given its proxies on either side
// of the view time. next is nil if it was gone by the second.
func (v *view) pose(was, next *proxy) geom.Vec3 {
	for _, s := range v.sights {
		if s.Entity == was.Entity {
			return s.Pos
		}
	}
	if next == nil || next.Teleports != was.Teleports {
		return was.pos()
	}
	return was.pos().Lerp(next.pos(), v.fraction)
}

// gather fills the scene with what lies within reach of origin, but for the shooter.
func (v *view) gather(s *scene, shooter ecs.Entity, origin geom.Vec3, reach float64) {
	at := 0
	for i := range v.from.proxies {
		was := &v.from.proxies[i]
		var next *proxy
		// Two ticks list nearly everything in the same order, so this seldom searches.
		for n := range v.to.proxies {
			k := at + n
			if k >= len(v.to.proxies) {
				k -= len(v.to.proxies)
			}
			if v.to.proxies[k].Entity == was.Entity {
				next, at = &v.to.proxies[k], k+1
				break
			}
		}
		if was.Entity != shooter {
			s.addTarget(was, v.pose(was, next), origin, reach)
		}
	}
	for _, was := range v.from.covers {
		for _, next := range v.to.covers {
			if next.Entity == was.Entity && next.Teleports == was.Teleports {
				was.Placed.Pos = was.Placed.Pos.Lerp(next.Placed.Pos, v.fraction)
				was.Placed.Yaw = geom.LerpAngle(was.Placed.Yaw, next.Placed.Yaw, v.fraction)
			}
		}
		if was.Entity != shooter {
			s.covers = append(s.covers, was)
		}
	}
}
