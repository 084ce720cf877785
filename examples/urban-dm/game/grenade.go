package game

import (
	"slices"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/systems/combat"
	"github.com/foretick/foretick/systems/motion"
)

// A Belt holds a pawn's grenades.
type Belt struct {
	Grenades uint8         `net:"owner,snap"`
	ReadyAt  foretick.Tick `net:"owner,snap"`
}

// A Grenade belongs to its thrower, whose client therefore predicts it from the
// throw to the bang. Only the damage waits for the authority.
type Grenade struct {
	Vel     geom.Vec3     `net:"step=1/256,owner"`
	BurstAt foretick.Tick `net:"snap"`
	Spent   bool
}

// Exploded is the event of a grenade going off.
type Exploded struct {
	Pos geom.Vec3 `net:"step=1/16"`
}

// BeltSize is how many grenades a pawn carries, and BlastRadius how many metres one reaches.
const (
	BeltSize    = 2
	BlastRadius = 4.5
)

const (
	blastDamage = 150
	fuse        = 1400 * time.Millisecond
	throwEvery  = 800 * time.Millisecond
	// linger keeps a spent grenade until onlookers, who draw the past, have seen it go off.
	linger = 500 * time.Millisecond

	grenadeRadius  = 0.1  // m
	grenadeGravity = 20   // m/s²
	throwLift      = 4.5  // m/s, which clears cover but no wall
	speedPerMetre  = 1.05 // m/s, so that it bounces to rest at about the reach asked for
	// These are the shares of its speed that a bounce keeps, into and along the surface.
	bounceBack, bounceAlong = 0.4, 0.55
)

func installGrenades(g *foretick.Game) {
	foretick.Replicate[Belt](g)
	foretick.Replicate[Grenade](g)
	foretick.DeclareEvent[Exploded](g, foretick.EventOptions{})
	g.AddSystem(foretick.Simulate, "grenade-flight", flyGrenades, foretick.After(motion.WalkSystem))
	g.AddSystem(foretick.Simulate, "grenade-throw", throwGrenades, foretick.After("grenade-flight"))
	g.AddSystem(foretick.Rules, "grenade-blast", blastGrenades, foretick.Before(combat.DamageSystem))
}

func throwGrenades(c *foretick.Context) {
	w := c.World()
	for q := ecs.NewFilter3[Belt, components.Intent, foretick.Transform](w).Query(); q.Next(); {
		belt, in, at := q.Get()
		if !in.Pressed.Has(Throw) || belt.Grenades == 0 || c.Tick() < belt.ReadyAt {
			continue
		}
		belt.Grenades, belt.ReadyAt = belt.Grenades-1, c.Tick()+c.Ticks(throwEvery)
		thrower := c.OwnerOf(q.Entity())
		speed := float64(foretick.InputOf[Input](c, thrower).Reach * speedPerMetre)
		e := c.Spawn(thrower)
		ecs.Set(w, e, foretick.Transform{Pos: combat.Eye(w, q.Entity(), at.Pos)})
		ecs.Set(w, e, Grenade{Vel: geom.Direction(in.Yaw, 0).XY().Scale(speed).WithZ(throwLift), BurstAt: c.Tick() + c.Ticks(fuse)})
	}
}

func flyGrenades(c *foretick.Context) {
	solids := motion.Solids(c)
	for q := ecs.NewFilter2[Grenade, foretick.Transform](c.World()).Query(); q.Next(); {
		switch g, at := q.Get(); {
		case c.Tick() < g.BurstAt:
			at.Pos, g.Vel = bounce(solids, at.Pos, g.Vel, c.Dt())
		case !g.Spent:
			g.Spent = true
			foretick.Emit(c, q.Entity(), foretick.ToViewers(), Exploded{at.Pos})
		}
	}
}

// bounce moves a grenade by one tick.
func bounce(solids geom.Collider, pos, vel geom.Vec3, dt float64) (geom.Vec3, geom.Vec3) {
	// clearance is more than a position is rounded by, so it never ends inside what it hit.
	const clearance = 1.0 / 256
	vel.Z -= float64(grenadeGravity * dt)
	step := vel.Scale(dt)
	hit, ok := solids.Sweep(geom.Cylinder{Base: pos, Radius: grenadeRadius, Height: 2 * grenadeRadius}, step)
	if !ok {
		return pos.Add(step), vel
	}
	into := hit.Normal.Scale(vel.Dot(hit.Normal))
	return pos.Add(step.Scale(hit.Fraction)).Add(hit.Normal.Scale(clearance)), vel.Sub(into).Scale(bounceAlong).Sub(into.Scale(bounceBack))
}

func blastGrenades(c *foretick.Context) {
	w := c.World()
	var bursting []ecs.Entity
	for q := ecs.NewFilter1[Grenade](w).Query(); q.Next(); {
		if at := q.Get().BurstAt; c.Tick() == at {
			bursting = append(bursting, q.Entity())
		} else if c.Tick() >= at+c.Ticks(linger) {
			w.Despawn(q.Entity())
		}
	}
	slices.Sort(bursting)
	for _, e := range bursting {
		from := ecs.Get[foretick.Transform](w, e).Pos.Add(geom.Vec3{Z: grenadeRadius})
		combat.Blast(c, combat.Blow{Attacker: c.OwnerOf(e), Weapon: Frag, Amount: blastDamage, From: from, By: e}, BlastRadius)
	}
}
