package game

import (
	"math"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/systems/combat"
)

// The weapons. A grenade has its own button and takes no slot, so its number only
// names it in a kill.
const (
	Rifle combat.WeaponID = iota + 1
	Shotgun
	Frag
)

const (
	rifleSlot, shotgunSlot     = 0, 1
	rifleReserve, shellReserve = 72, 15
	fullHealth                 = 100
)

func equip(c *foretick.Context, _ foretick.PlayerID, pawn ecs.Entity) {
	w := c.World()
	combat.Arm(c, pawn, combat.Slot{Weapon: Rifle, Loaded: foretick.TuningOf[Tuning](c).Rifle.Magazine, Reserve: rifleReserve})
	ecs.Set(w, pawn, combat.HumanHitbox())
	ecs.Set(w, pawn, components.Health{Current: fullHealth, Max: fullHealth})
	ecs.Set(w, pawn, Belt{Grenades: BeltSize})
	makeFit(w, pawn)
}

// chest is where to aim at a body that stands at pos.
func chest(w *ecs.World, e ecs.Entity, pos geom.Vec3) geom.Vec3 {
	if body := ecs.Get[components.Body](w, e); body != nil && body.Crouched {
		return pos.Add(geom.Vec3{Z: 0.7})
	}
	return pos.Add(geom.Vec3{Z: 1.3})
}

// Elevation is the pitch at which a pawn should fire along yaw: at the chest of
// the first body that way, or else level. A view from above cannot aim up or
// down, and without it a crouch in the open would duck every shot. It is for
// controls, not for the simulation.
func Elevation(c *foretick.Context, pawn ecs.Entity, yaw float64) (pitch float64) {
	// In metres: the width to each side of the line of fire, and a length beyond any weapon's range.
	const lane, reach = 1.2, 100
	w := c.World()
	at := ecs.Get[foretick.Transform](w, pawn)
	if at == nil {
		return 0
	}
	eye, along, nearest := combat.Eye(w, pawn, at.Pos), geom.Direction(yaw, 0).XY(), math.Inf(1)
	for q := ecs.NewFilter1[foretick.Transform](w).With(ecs.Type[components.Hitbox]()).Without(ecs.Type[components.Dead]()).Query(); q.Next(); {
		if q.Get().Pos.Sub(eye).LenSq() > reach*reach {
			continue
		}
		seen, _ := foretick.Drawn[foretick.Transform](c, q.Entity())
		to := chest(w, q.Entity(), seen.Pos).Sub(eye)
		if ahead := along.Dot(to.XY()); q.Entity() != pawn && ahead > 0 && ahead < nearest && math.Abs(along.Cross(to.XY())) < lane {
			nearest, pitch = ahead, geom.Atan2(to.Z, max(ahead, lane))
		}
	}
	return pitch
}
