package game

import (
	"math"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/systems/clocks"
	"github.com/foretick/foretick/systems/combat"
)

// A Citizen is an NPC. Beside its Transform and hitbox, this is all that clients are told.
type Citizen struct {
	Look    uint8 `net:"snap,enum=16"`
	Fleeing bool
}

// A routine is a citizen's day: it walks to each of its places in turn, and stays a while.
type routine struct {
	Places [3]geom.Vec2 // home, work and an errand, each on a pavement that runs along X
	Next   uint8
	// To is the end of the straight that it is on.
	To geom.Vec2
	// Walkway is how far it keeps from the middle of a street, and Pace its metres a tick.
	Walkway, Pace float64
	Stay          foretick.Tick `net:"duration"`
	LeaveAt       foretick.Tick
	Health        float64
}

// A pace covers whole steps of the wire's 1/64 m between sends. A client then
// foresees each position exactly, and a walk costs the fewest bits.
const (
	strollPace, briskPace, fleePace = 3.0 / 128, 4.0 / 128, 10.0 / 128 // m a tick

	citizenHealth = 30
	earshot       = 22 // m
	flight        = 40 // m
	corpseStays   = 20 * time.Second
)

func installCitizens(g *foretick.Game) {
	foretick.Replicate[Citizen](g)
	foretick.Register[routine](g)
	g.AddSystem(foretick.Start, "place-citizens", placeCitizens, foretick.If(roaming))
	g.AddSystem(foretick.Rules, "citizens-hear", hearGunfire, foretick.If(roaming))
	g.AddSystem(foretick.Rules, "citizens-walk", walkCitizens, foretick.If(roaming))
}

func placeCitizens(c *foretick.Context) {
	const (
		commute, downtown = 90, 35 // m
		// One in so many lives and works downtown.
		townie = 50
	)
	w, grid, random := c.World(), gridOf(c.World()), c.RandomSequence("citizens")
	for i := range int(foretick.SettingsOf[Settings](c).Citizens) {
		r := routine{Walkway: snap(random.Range(4.1, 4.65)), Pace: strollPace, Health: citizenHealth}
		if random.Chance(0.3) {
			r.Pace = briskPace
		}
		centre, reach := grid.anywhere(random), float64(commute)
		if i%townie == 0 {
			centre, reach = grid.middle(), downtown
		}
		pavement := func() geom.Vec2 {
			p := grid.around(centre, reach, random)
			// Nobody lingers on a crossing.
			if math.Abs(p.X-grid.xs.nearest(p.X)) < r.Walkway {
				p.X = grid.xs.beside(p.X, r.Walkway)
			}
			return geom.Vec2{X: p.X, Y: grid.ys.beside(p.Y, r.Walkway)}
		}
		r.Places, r.To = [...]geom.Vec2{pavement(), pavement(), pavement()}, pavement()
		r.Stay = c.Ticks(time.Duration(15+random.IntN(40)) * time.Second)
		if random.Chance(0.36) {
			r.LeaveAt = foretick.Tick(random.IntN(int(r.Stay)))
		}
		at := foretick.Transform{Pos: r.To.WithZ(0)}
		// Some begin on a street that runs along Y, as they will be later in the day.
		if r.LeaveAt == 0 && random.Chance(0.5) {
			r.To.X = grid.xs.beside(r.To.X, r.Walkway)
			at.Pos = geom.Vec3{X: r.To.X, Y: grid.around(centre, reach, random).Y}
			at.Yaw = r.To.Sub(at.Pos.XY()).Angle()
		}
		e := c.Spawn(0)
		ecs.Set(w, e, at)
		ecs.Set(w, e, Citizen{Look: uint8(random.IntN(16))})
		ecs.Set(w, e, r)
		ecs.Set(w, e, components.Hitbox{Radius: 0.375, Height: 1.75})
		ecs.Set(w, e, foretick.OnSchedule{})
	}
}

func walkCitizens(c *foretick.Context) {
	w, grid, now := c.World(), gridOf(c.World()), c.Tick()
	for q := ecs.NewFilter3[routine, Citizen, foretick.Transform](w).Without(ecs.Type[components.Dead]()).Query(); q.Next(); {
		r, who, at := q.Get()
		if now < r.LeaveAt {
			continue
		}
		if at.Pos.XY() == r.To {
			if who.Fleeing {
				who.Fleeing = false
				ecs.Set(w, q.Entity(), foretick.OnSchedule{})
			}
			r.carryOn(grid, at, now)
			continue
		}
		pace := r.Pace
		if who.Fleeing {
			pace = fleePace
		}
		at.Pos.X += geom.Clamp(r.To.X-at.Pos.X, -pace, pace)
		at.Pos.Y += geom.Clamp(r.To.Y-at.Pos.Y, -pace, pace)
	}
	// Someone new moves in where the dead lived.
	for q := ecs.NewFilter4[routine, Citizen, foretick.Transform, components.Dead](w).Query(); q.Next(); {
		if r, who, at, dead := q.Get(); now >= dead.Tick+c.Ticks(corpseStays) {
			r.To, r.Health, *who = r.Places[0], citizenHealth, Citizen{Look: (who.Look + 5) % 16}
			at.Teleport(r.To.WithZ(0))
			ecs.Remove[components.Dead](w, q.Entity())
			ecs.Set(w, q.Entity(), foretick.OnSchedule{})
		}
	}
}

// carryOn picks the next straight: along X, along Y, and along X to the door.
func (r *routine) carryOn(g *grid, at *foretick.Transform, now foretick.Tick) {
	here, goal := r.To, r.Places[r.Next]
	switch corner := g.xs.beside(goal.X, r.Walkway); {
	case here == goal:
		r.Next, r.LeaveAt = (r.Next+1)%uint8(len(r.Places)), now+r.Stay
		return
	case here.Y == goal.Y:
		r.To = goal
	case here.X != corner:
		r.To.X = corner
	default:
		r.To.Y = goal.Y
	}
	at.Yaw = r.To.Sub(here).Angle()
}

func hearGunfire(c *foretick.Context) {
	w, now := c.World(), clocks.Weapons.Now(c)
	noises := append(
		sorted(ecs.NewFilter1[combat.Shooter](w).With(ecs.Type[foretick.Transform]()), func(s *combat.Shooter) bool { return s.FiredAt == now }),
		sorted(ecs.NewFilter1[Grenade](w), func(g *Grenade) bool { return g.BurstAt == c.Tick() })...)
	near := ecs.Scratch[[]ecs.Entity](w)
	for _, noise := range noises {
		from := ecs.Get[foretick.Transform](w, noise).Pos
		*near = c.Near(from, earshot, (*near)[:0])
		for _, e := range *near {
			if scare(w, e, from.XY()) {
				accuse(c, c.OwnerOf(noise), scaring)
			}
		}
	}
}

// scare has a calm citizen run along its pavement, away from a danger.
func scare(w *ecs.World, e ecs.Entity, danger geom.Vec2) bool {
	who := ecs.Get[Citizen](w, e)
	if who == nil || who.Fleeing || ecs.Has[components.Dead](w, e) {
		return false
	}
	r, at, grid := ecs.Get[routine](w, e), ecs.Get[foretick.Transform](w, e), gridOf(w)
	here := at.Pos.XY()
	if here.Y != r.To.Y {
		r.To.Y = grid.ys.beside(here.Y+math.Copysign(flight, here.Y-danger.Y), r.Walkway)
	} else {
		r.To.X = grid.xs.beside(here.X+math.Copysign(flight, here.X-danger.X), r.Walkway)
	}
	who.Fleeing, r.LeaveAt, at.Yaw = true, 0, r.To.Sub(here).Angle()
	ecs.Remove[foretick.OnSchedule](w, e)
	return true
}
