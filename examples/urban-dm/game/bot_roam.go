package game

import (
	"math"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/presets"
)

// An outing is what a bot remembers of the city, in one body.
type outing struct {
	// car is the one that it is walking to, and prey the citizen that it has picked on.
	car, prey ecs.Entity
	// until is when it gives up on that car, or parks the one that it is in.
	until foretick.Tick
	// way is the direction of the street that it drives along, and to the crossing ahead.
	way, to geom.Vec2
	stalled int // ticks
}

// clear reports whether it could walk a step.
func (b *bot) clear(step geom.Vec2) bool {
	body := geom.Cylinder{Base: b.pos.Add(geom.Vec3{Z: 0.5}), Radius: foretick.TuningOf[Tuning](b.c).Walker.Radius, Height: 1}
	_, blocked := components.Collider(b.w).Sweep(body, step.WithZ(0))
	return !blocked
}

// stroll plans a way to the nearest corner and on along the pavements, towards a player if one is near.
func (b *bot) stroll() {
	const wander, curiosity = 80, 70 // m
	r, g, here := &b.route, gridOf(b.w), b.pos.XY()
	corner := func(p geom.Vec2) geom.Vec2 {
		return geom.Vec2{X: g.xs.beside(p.X, walkway), Y: g.ys.beside(p.Y, walkway)}
	}
	goal, nearest := g.around(here, wander, &b.random), float64(curiosity)
	for q := living(b.w).Query(); q.Next(); {
		if d := q.Get().Pos.Dist(b.pos); b.fights && q.Entity() != b.pawn && d < nearest {
			goal, nearest = g.around(q.Get().Pos.XY(), walkway, &b.random), d
		}
	}
	from, to := corner(here), corner(goal)
	r.path, r.next = append(r.path[:0], from, geom.Vec2{X: to.X, Y: from.Y}, to), 0
	r.stale, r.sprint = b.later(15, 25), b.random.Chance(0.3)
	if r.stuck || !b.clear(from.Sub(here)) {
		b.pace()
	}
	r.stuck = false
}

// victim is the citizen that it means to shoot, if any. It picks on one now and then.
func (b *bot) victim() ecs.Entity {
	o := &b.outing
	if roaming(b.c) && b.every(8) {
		o.prey = 0
		for _, e := range b.c.Near(b.pos, sightY, nil) {
			if ecs.Has[Citizen](b.w, e) && b.random.Chance(0.5) {
				o.prey = e
			}
		}
	}
	if !b.w.Alive(o.prey) || ecs.Has[components.Dead](b.w, o.prey) {
		o.prey = 0
	}
	return o.prey
}

func (b *bot) useItems(in *players.MoveInput) {
	if h := ecs.Get[components.Health](b.w, b.pawn); h != nil && h.Current <= h.Max-healing && b.every(1) {
		in.Buttons |= Heal
	}
	if v := ecs.Get[presets.Vehicle](b.w, b.pawn); v != nil && v.Fuel <= v.MaxFuel-canHolds && b.every(1) {
		in.Buttons |= Refuel
	}
}

// fetchCar sometimes walks to a car and gets in. It reports whether it is doing so.
func (b *bot) fetchCar(in *players.MoveInput) bool {
	const notices = 18 // m
	o := &b.outing
	if o.car == 0 && b.every(10) {
		o.car, o.until = freeCar(b.w, b.pos, notices), b.later(5, 6)
	}
	at := ecs.Get[foretick.Transform](b.w, o.car)
	if at == nil || b.c.Tick() > o.until || !b.clear(at.Pos.Sub(b.pos).XY()) {
		o.car = 0
		return false
	}
	if to := at.Pos.Sub(b.pos).XY(); to.Len() > carReach-1 {
		in.Move = to.Normalize()
		b.turn(to.Angle())
	} else if b.c.Tick() >= b.route.handAt {
		in.Buttons, b.route.handAt = components.Use, b.later(1, 1.2)
	}
	b.route.stale, b.route.check = 0, 0
	return true
}

// drive follows a lane from crossing to crossing, and parks after a while or when it is stuck.
func (b *bot) drive(in *players.MoveInput) {
	const (
		block, turnIn, lookAhead = 24, 5, 6 // m
		patience                 = 120      // ticks
	)
	o, g, here, speed := &b.outing, gridOf(b.w), b.pos.XY(), ecs.Get[Car](b.w, b.pawn).Speed
	crossing := func(p geom.Vec2) geom.Vec2 { return geom.Vec2{X: g.xs.nearest(p.X), Y: g.ys.nearest(p.Y)} }
	if o.until == 0 {
		quarter := math.Round(b.yaw/(math.Pi/2)) * (math.Pi / 2)
		o.until, o.way = b.later(10, 25), geom.Direction(quarter, 0).XY()
		o.to = crossing(here.Add(o.way.Scale(block / 2)))
	}
	if o.to.Sub(here).Dot(o.way) < turnIn {
		if crossing(o.to.Add(o.way.Scale(block))) == o.to || b.random.Chance(0.25) {
			o.way = o.way.Rotate(math.Copysign(math.Pi/2, b.random.Float()-0.5))
		}
		o.to = crossing(o.to.Add(o.way.Scale(block)))
	}
	right := geom.Vec2{X: -o.way.Y, Y: o.way.X}
	in.Move = o.way.Scale(lookAhead).Add(right.Scale(o.to.Sub(here).Dot(right) + lane)).Normalize().Scale(0.45)
	if o.stalled++; b.route.mark.Dist(here) > carReach {
		o.stalled, b.route.mark = 0, here
	}
	if b.c.Tick() > o.until || o.stalled > patience {
		if in.Move, in.Buttons = (geom.Vec2{}), components.Jump; speed == 0 && b.c.Tick() >= b.route.handAt {
			in.Buttons, b.route.handAt = components.Use, b.later(1, 1.2)
		}
	}
}
