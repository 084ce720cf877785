package game

import (
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/presets"
	"github.com/foretick/foretick/systems/clocks"
	"github.com/foretick/foretick/systems/combat"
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
	knockback = 16 // m/s, from a torpedo

	heavyStop, fatalStop = 100 * time.Millisecond, 250 * time.Millisecond
)

func land(c *foretick.Context, b blow, ships combat.View) {
	t := foretick.TuningOf[Tuning](c)
	amount := t.Gun.Damage
	if b.by == 0 {
		amount = t.Turret
	}
	if b.heavy {
		amount = t.Torpedo.Damage
		space := ecs.Scratch[workspace](c.World())
		space.touches = ships.Within(b.pos.WithZ(0), BlastRadius-ShipRadius, space.touches)
		for _, ship := range space.touches {
			if ship.Target != b.target && Hostile(c, b.by, c.OwnerOf(ship.Target)) {
				hurtShip(c, ship.Target, b, t.Splash)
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

// hurtShip reports whether the shield can take it all. The blow lands in combat.DamageSystem.
func hurtShip(c *foretick.Context, e ecs.Entity, b blow, amount float64) bool {
	w := c.World()
	if ecs.Has[Grace](w, e) {
		return true
	}
	if match.State(w).Phase > components.Playing || !combat.Damage(c, combat.Blow{Target: e, Attacker: b.by, Amount: amount, From: b.pos.WithZ(0)}) {
		return false
	}
	drive, pos := ecs.Get[Drive](w, e), ecs.Get[foretick.Transform](w, e).Pos.XY()
	drive.ShieldAt = Power.Now(c) + c.Ticks(shieldDelay)
	if b.heavy {
		drive.Vel = drive.Vel.Add(pos.Sub(b.pos).Normalize().Scale(knockback))
		stopDuel(c, heavyStop)
	}
	return ecs.Get[presets.Ship](w, e).Shield >= amount
}

// stopDuel does nothing in a raid or a melee, which would never move if each ship's bad luck stopped them all.
func stopDuel(c *foretick.Context, d time.Duration) {
	if c.Mode() == Duel {
		clocks.Hitstop(c, d, Flight, Guns)
	}
}

func hullOf(w *ecs.World, e ecs.Entity) *float64 {
	if ship := ecs.Get[presets.Ship](w, e); ship != nil {
		return &ship.Hull
	}
	return nil
}

// shield returns what is left of the damage for the hull.
func shield(c *foretick.Context, e ecs.Entity, damage float64) float64 {
	ship := ecs.Get[presets.Ship](c.World(), e)
	absorbed := min(ship.Shield, damage)
	ship.Shield -= absorbed
	return damage - absorbed
}

func wreck(c *foretick.Context, k combat.Killed) {
	w := c.World()
	stopDuel(c, fatalStop)
	foretick.Emit(c, k.Target, foretick.ToAll(), Destroyed{Pos: ecs.Get[foretick.Transform](w, k.Target).Pos.XY(), Victim: k.Victim, Killer: k.Killer})
	if fleet := ecs.Resource[Fleet](w); fleet.Reserve > 0 {
		fleet.Reserve--
	}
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
