package combat

import (
	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/internal/placed"
)

// InstallLagCompensation has the game remember its hitboxes and obstacles for as long as a view
// lag can reach, for Rewind. It needs neither guns nor damage, and may be called twice.
func InstallLagCompensation(g *foretick.Game) {
	installed, _ := foretick.Attached[keepsHistory](g)
	if *installed {
		return
	}
	*installed = true
	foretick.Replicate[components.Hitbox](g)
	foretick.Replicate[components.CircleHitbox](g)
	foretick.Replicate[components.BoxHitbox](g)
	foretick.Replicate[components.Obstacle](g)
	foretick.Replicate[components.Dead](g)
	foretick.KeepHistory[proxy](g)
	foretick.KeepHistory[outline](g)
	foretick.KeepHistory[cover](g)
	g.AddSystem(foretick.Publish, HistorySystem, record)
}

type keepsHistory bool

func needHistory(c *foretick.Context, call string) {
	if installed, _ := foretick.Attached[keepsHistory](c.Game()); !*installed {
		panic("combat: " + call + " needs hitboxes; call combat.InstallLagCompensation or combat.Install first")
	}
}

// A proxy is a hitbox as onlookers were told of it. Their steps fit a float32,
// which halves the history of a crowd.
type proxy struct {
	Entity               ecs.Entity
	X, Y, Z              float32
	Radius, Height, Head float32
	Teleports            uint8
}

func (p *proxy) pos() geom.Vec3 { return geom.Vec3{X: float64(p.X), Y: float64(p.Y), Z: float64(p.Z)} }

// An outline is a circle's or a box's hitbox as onlookers were told of it.
type outline struct {
	Entity    ecs.Entity
	Pos       geom.Vec3
	Radius    float64 // of a box, as far as its furthest corner
	Box       geom.Box
	Yaw       float64
	Boxed     bool
	Teleports uint8
}

func circleOutline(e ecs.Entity, pos geom.Vec3, teleports uint8, circle components.CircleHitbox) outline {
	return outline{Entity: e, Pos: pos, Radius: circle.Radius, Teleports: teleports}
}

func boxOutline(e ecs.Entity, at foretick.Transform, hitbox components.BoxHitbox) outline {
	b := hitbox.Box
	return outline{Entity: e, Pos: at.Pos, Radius: placed.Reach(b), Box: b, Yaw: at.Yaw, Boxed: true, Teleports: at.Teleports}
}

// A cover is an obstacle as onlookers were told of it. An open one is not recorded.
type cover struct {
	Entity    ecs.Entity
	Placed    components.Placed
	Teleports uint8
}

// A sample is all that shots can hit, after one tick.
type sample struct {
	proxies  []proxy
	outlines []outline
	covers   []cover
}

// stepTo is how far a hitbox has moved since the sample, or zero if it is new or has teleported.
func (s *sample) stepTo(e ecs.Entity, pos geom.Vec3, teleports uint8) geom.Vec3 {
	for i := range s.proxies {
		if p := &s.proxies[i]; p.Entity == e && p.Teleports == teleports {
			return pos.Sub(p.pos())
		}
	}
	for i := range s.outlines {
		if o := &s.outlines[i]; o.Entity == e && o.Teleports == teleports {
			return pos.Sub(o.Pos)
		}
	}
	return geom.Vec3{}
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
	s.proxies, s.outlines, s.covers = s.proxies[:0], s.outlines[:0], s.covers[:0]
	for q := ecs.NewFilter2[foretick.Transform, components.Hitbox](w).Without(ecs.Type[components.Dead]()).Read(); q.Next(); {
		at, box := q.Get()
		body, _ := bodies.Read(q.Entity())
		s.proxies = append(s.proxies, newProxy(q.Entity(), components.SeenPos(&at, scale), at.Teleports, box, body))
	}
	for q := ecs.NewFilter2[foretick.Transform, components.CircleHitbox](w).Without(ecs.Type[components.Dead]()).Read(); q.Next(); {
		at, circle := q.Get()
		s.outlines = append(s.outlines, circleOutline(q.Entity(), components.SeenPos(&at, scale), at.Teleports, circle))
	}
	for q := ecs.NewFilter2[foretick.Transform, components.BoxHitbox](w).Without(ecs.Type[components.Dead]()).Read(); q.Next(); {
		at, box := q.Get()
		s.outlines = append(s.outlines, boxOutline(q.Entity(), foretick.RoundedForOnlookers(c, at), box))
	}
	for q := ecs.NewFilter2[foretick.Transform, components.Obstacle](w).Read(); q.Next(); {
		if at, o := q.Get(); !o.Open {
			s.covers = append(s.covers, cover{q.Entity(), o.Place(&at, scale), at.Teleports})
		}
	}
	return *s
}

func record(c *foretick.Context) {
	now := present(c)
	foretick.Remember(c, now.proxies...)
	foretick.Remember(c, now.outlines...)
	foretick.Remember(c, now.covers...)
}

func recall(c *foretick.Context, tick foretick.Tick) (s sample, kept bool) {
	if tick == c.Tick() {
		return present(c), true
	}
	s.covers, _ = foretick.Recall[cover](c, tick)
	s.outlines, _ = foretick.Recall[outline](c, tick)
	s.proxies, kept = foretick.Recall[proxy](c, tick)
	return s, kept
}

// drawn samples the world as this frame shows it. The next call, or one of present, reuses the result.
func drawn(c *foretick.Context) sample {
	w := c.World()
	s := ecs.Scratch[sample](w)
	s.proxies, s.outlines, s.covers = s.proxies[:0], s.outlines[:0], s.covers[:0]
	dead := ecs.Type[components.Dead]()
	for q := ecs.NewFilter1[components.Hitbox](w).Without(dead).Read(); q.Next(); {
		if at, ok := foretick.Drawn[foretick.Transform](c, q.Entity()); ok {
			body, _ := ecs.Read[components.Body](w, q.Entity())
			s.proxies = append(s.proxies, newProxy(q.Entity(), at.Pos, 0, q.Get(), body))
		}
	}
	for q := ecs.NewFilter1[components.CircleHitbox](w).Without(dead).Read(); q.Next(); {
		if at, ok := foretick.Drawn[foretick.Transform](c, q.Entity()); ok {
			s.outlines = append(s.outlines, circleOutline(q.Entity(), at.Pos, 0, q.Get()))
		}
	}
	for q := ecs.NewFilter1[components.BoxHitbox](w).Without(dead).Read(); q.Next(); {
		if at, ok := foretick.Drawn[foretick.Transform](c, q.Entity()); ok {
			s.outlines = append(s.outlines, boxOutline(q.Entity(), at, q.Get()))
		}
	}
	for q := ecs.NewFilter1[components.Obstacle](w).Read(); q.Next(); {
		o, _ := foretick.Drawn[components.Obstacle](c, q.Entity())
		if at, ok := foretick.Drawn[foretick.Transform](c, q.Entity()); ok && !o.Open {
			s.covers = append(s.covers, cover{q.Entity(), components.Placed{Box: o.Box, Pos: at.Pos, Yaw: at.Yaw}, 0})
		}
	}
	return *s
}
