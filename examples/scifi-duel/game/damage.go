package game

import (
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/presets"
	"github.com/foretick/foretick/systems/clocks"
	"github.com/foretick/foretick/systems/match"
)

// Struck is the event of a shot landing. Its source is what it hit, or zero for
// a rock or the capital ship's hull.
type Struck struct {
	Pos geom.Vec2 `net:"step=1/2,min=-255,max=255"`
	By  foretick.PlayerID
	// Serial is the low bits of the launch's tick.
	Serial          uint16
	Heavy, Shielded bool
}

// EventKey names the shot, so a hit that a rollback moves by a tick is not played again.
func (s Struck) EventKey() uint64 {
	key := uint64(s.By)<<17 | uint64(s.Serial)<<1
	if s.Heavy {
		key++
	}
	return key
}

// Destroyed is the event of a ship's end, or with no Victim of a part's. It plays
// once it is confirmed.
type Destroyed struct {
	Pos            geom.Vec2 `net:"step=1/2,min=-255,max=255"`
	Victim, Killer foretick.PlayerID
	Part           PartKind `net:"enum=4"`
}

const (
	boltDamage, torpedoDamage, splashDamage = 6, 42, 18
	turretDamage                            = 9
	knockback                               = 16 // m/s, from a torpedo

	heavyStop, fatalStop = 100 * time.Millisecond, 250 * time.Millisecond
)

func land(c *foretick.Context, b blow, ships []body) {
	amount := float64(boltDamage)
	if b.by == 0 {
		amount = turretDamage
	}
	if b.heavy {
		amount = torpedoDamage
		for _, s := range ships {
			if s.Entity != b.target && Hostile(c, b.by, s.Player) && s.Pos.Dist(b.pos) < BlastRadius {
				hurtShip(c, s.Entity, b, splashDamage)
			}
		}
	}
	event := Struck{Pos: b.pos, By: b.by, Serial: uint16(b.launch), Heavy: b.heavy}
	if w := c.World(); ecs.Has[Part](w, b.target) {
		event.Shielded = hurtPart(c, b, amount)
	} else if ecs.Has[Drive](w, b.target) {
		event.Shielded = hurtShip(c, b.target, b, amount)
	}
	foretick.Emit(c, b.target, foretick.ToAll(), event)
}

// hurtShip reports whether the shield took it all.
func hurtShip(c *foretick.Context, e ecs.Entity, b blow, amount float64) bool {
	w := c.World()
	if ecs.Has[components.Dead](w, e) || match.State(w).Phase > components.Playing {
		return false
	}
	if ecs.Has[Grace](w, e) {
		return true
	}
	ship, drive, pos := ecs.Get[presets.Ship](w, e), ecs.Get[Drive](w, e), ecs.Get[foretick.Transform](w, e).Pos.XY()
	absorbed := min(ship.Shield, amount)
	ship.Shield, ship.Hull = ship.Shield-absorbed, max(0, ship.Hull-(amount-absorbed))
	drive.ShieldAt = Power.Now(c) + c.Ticks(shieldDelay)
	if b.heavy {
		drive.Vel = drive.Vel.Add(pos.Sub(b.pos).Normalize().Scale(knockback))
	}
	fatal := ship.Hull == 0
	// A raid or a melee would never move if each ship's bad luck stopped them all.
	if duel := c.Mode() == Duel; duel && fatal {
		clocks.Hitstop(c, fatalStop, Flight, Guns)
	} else if duel && b.heavy {
		clocks.Hitstop(c, heavyStop, Flight, Guns)
	}
	if fatal {
		victim := c.OwnerOf(e)
		ecs.Set(w, e, components.Dead{Tick: c.Tick(), Victim: victim, Killer: b.by})
		foretick.Emit(c, e, foretick.ToAll(), Destroyed{Pos: pos, Victim: victim, Killer: b.by})
		if fleet := ecs.Resource[Fleet](w); fleet.Reserve > 0 {
			fleet.Reserve--
		}
	}
	return absorbed == amount
}

// hurtPart reports whether a generator turned the blow away.
func hurtPart(c *foretick.Context, b blow, amount float64) bool {
	w := c.World()
	part := ecs.Get[Part](w, b.target)
	if part.Kind == Core && Standing(w, Generator) > 0 {
		return true
	}
	if part.Wrecked || match.State(w).Phase != components.Playing {
		return false
	}
	if part.Health = max(0, part.Health-amount/toughness(w, part.Kind)); part.Health == 0 {
		part.Wrecked = true
		match.AddScore(c, b.by, 1+int(part.Kind))
		foretick.Emit(c, b.target, foretick.ToAll(), Destroyed{Pos: part.At(Seconds(c, Flight.Now(c))), Killer: b.by, Part: part.Kind})
		if part.Kind >= Generator {
			clocks.Hitstop(c, fatalStop, Flight, Guns)
		}
	}
	return false
}
