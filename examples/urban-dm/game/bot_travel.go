package game

import (
	"math"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/level"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/systems/combat"
	"github.com/foretick/foretick/systems/motion"
)

// streets is the map of walkable ground that the bots of one world share.
type streets struct {
	nav    *level.Nav
	search level.Search
}

func streetsOf(w *ecs.World) *streets {
	s := ecs.Local[streets](w)
	if s.nav != nil {
		return s
	}
	if block, _ := blockMap(); level.Of(w) == block {
		s.nav = blockNav()
	} else {
		s.nav = newNav(level.Of(w))
	}
	return s
}

func newNav(l *level.Level) *level.Nav { return level.NewNav(l, level.NavConfig{}) }

// A route is the way to where a bot is going.
type route struct {
	path          []geom.Vec2
	next          int
	sprint, stuck bool
	// It plans again on tick stale, or if it is still near mark on tick check.
	stale, check foretick.Tick
	mark         geom.Vec2
	// handAt is when it may next try a door, having had time to hear of the last try.
	handAt foretick.Tick
}

func (b *bot) travel(in *players.MoveInput) {
	const arrived, progress = 0.35, 0.5 // m
	r, here, now := &b.route, b.pos.XY(), b.c.Tick()
	for r.next < len(r.path) && r.path[r.next].Dist(here) < arrived {
		if r.next++; r.next == len(r.path) {
			r.stale = 0
		}
	}
	if now >= r.check {
		if r.mark.Dist(here) < progress {
			r.stale, r.stuck, in.Buttons = 0, r.check != 0, components.Jump
		}
		r.mark, r.check = here, b.later(1, 1.2)
	}
	if now >= r.stale {
		b.plan()
	}
	if r.next < len(r.path) {
		in.Move = r.path[r.next].Sub(here).Normalize()
		b.turn(in.Move.Angle())
	}
	if r.sprint {
		in.Buttons |= components.Sprint
	}
	if !roaming(b.c) && b.every(6) {
		in.Buttons |= components.Jump
	}
	if b.fights {
		b.prepare(in)
	}
}

// prepare opens the door ahead, and reloads while it is quiet.
func (b *bot) prepare(in *players.MoveInput) {
	if door := DoorNear(b.w, b.pos); door != 0 && b.c.Tick() >= b.route.handAt && b.shutAcross(door, b.pos.XY(), b.pos.XY().Add(in.Move.Scale(doorReach))) {
		in.Buttons, b.route.handAt = in.Buttons|components.Use, b.later(0.8, 1)
	}
	if arms := ecs.Get[combat.Shooter](b.w, b.pawn); arms != nil && arms.InHand().Loaded < foretick.TuningOf[Tuning](b.c).Rifle.Magazine/2 && b.every(1) {
		in.Buttons |= components.Reload
	}
}

func (b *bot) shutAcross(door ecs.Entity, from, to geom.Vec2) bool {
	at, o := ecs.Get[foretick.Transform](b.w, door), ecs.Get[components.Obstacle](b.w, door)
	if at == nil || o == nil || o.Open {
		return false
	}
	_, hit := components.Placed{Box: o.Box, Pos: at.Pos, Yaw: at.Yaw}.Ray(from.WithZ(1), to.Sub(from).WithZ(0))
	return hit
}

func (b *bot) plan() {
	if roaming(b.c) {
		b.stroll()
		return
	}
	r, s, here := &b.route, streetsOf(b.w), b.pos.XY()
	goal, ok := b.errand()
	if r.stale = b.later(1.5, 3); !ok {
		goal, _ = s.nav.RandomPoint(here, b.random.Uint64())
		r.stale = b.later(5, 10)
	}
	r.next, r.sprint = 0, b.random.Chance(0.6)
	if r.path, ok = s.nav.Path(&s.search, here, goal, r.path); !ok || !b.fights && b.needsDoor() {
		b.pace()
	}
}

// pace heads for the farthest wall of a few, as a bot that is shut in a room must.
func (b *bot) pace() {
	const tries, longest = 6, 8 // m
	var best geom.Vec3
	solids, body := motion.Solids(b.c), geom.Cylinder{Base: b.pos.Add(geom.Vec3{Z: 0.5}), Radius: foretick.TuningOf[Tuning](b.c).Walker.Radius, Height: 1}
	for range tries {
		way := geom.Direction(b.random.Range(-math.Pi, math.Pi), 0).Scale(longest)
		if hit, ok := solids.Sweep(body, way); ok {
			way = way.Scale(hit.Fraction)
		}
		if way.Len() > best.Len() {
			best = way
		}
	}
	b.route.path, b.route.stale = append(b.route.path[:0], b.pos.Add(best).XY()), b.later(2, 3)
}

func (b *bot) needsDoor() (shut bool) {
	for q := ecs.NewFilter1[Door](b.w).Query(); q.Next(); {
		from := b.pos.XY()
		for _, to := range b.route.path {
			shut, from = shut || b.shutAcross(q.Entity(), from, to), to
		}
	}
	return shut
}

// errand picks the nearest of the pickups that it wants and the other players.
// The more it wants a pickup, the nearer that seems.
func (b *bot) errand() (goal geom.Vec2, ok bool) {
	health, arms, belt := ecs.Get[components.Health](b.w, b.pawn), ecs.Get[combat.Shooter](b.w, b.pawn), ecs.Get[Belt](b.w, b.pawn)
	if !b.fights || health == nil || arms == nil || belt == nil {
		return goal, false
	}
	wants := [...]float64{
		HealthPickup:  3 * (1 - health.Current/health.Max),
		AmmoPickup:    3 * (1 - float64(arms.Slots[rifleSlot].Reserve)/(rifleReserve/2)),
		ShotgunPickup: 1.2 * (1 - float64(arms.Slots[shotgunSlot].Weapon)),
		GrenadePickup: 1 - float64(belt.Grenades)/BeltSize,
	}
	best := 0.0
	consider := func(at geom.Vec3, want float64) {
		if worth := want / (1 + at.Dist(b.pos)); worth > best {
			goal, ok, best = at.XY(), true, worth
		}
	}
	for q := ecs.NewFilter2[Pickup, foretick.Transform](b.w).Query(); q.Next(); {
		if p, at := q.Get(); p.BackAt == 0 {
			consider(at.Pos, wants[p.Kind])
		}
	}
	for q := living(b.w).Query(); q.Next(); {
		if q.Entity() != b.pawn {
			consider(q.Get().Pos, 1)
		}
	}
	return goal, ok
}
