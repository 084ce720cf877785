package game

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/level"
	"github.com/foretick/foretick/systems/combat"
)

// A PickupKind is what a pickup gives.
type PickupKind uint8

// The kinds of pickup.
const (
	HealthPickup PickupKind = iota
	AmmoPickup
	ShotgunPickup
	GrenadePickup
)

func pickupNames() []string { return []string{"health", "ammo", "shotgun", "grenade"} }

// String is the kind's name in a map.
func (k PickupKind) String() string { return pickupNames()[k] }

// A Pickup goes to the first who walks over it and has a use for it.
type Pickup struct {
	Kind PickupKind `net:"snap,enum=4"`
	// BackAt is when it returns, or zero while it is there.
	BackAt foretick.Tick `net:"snap"`
}

// PickedUp is the event of a player taking the pickup that is its source.
type PickedUp struct {
	Player foretick.PlayerID
	Kind   PickupKind `net:"enum=4"`
}

// PickupAway is how long a pickup takes to return.
const PickupAway = 15 * time.Second

const (
	pickupReach = 1.0 // m
	healing     = 50
)

func installPickups(g *foretick.Game) {
	foretick.Replicate[Pickup](g)
	foretick.DeclareEvent[PickedUp](g, foretick.EventOptions{Wait: true})
	g.OnLoad(checkPickups)
	g.AddSystem(foretick.Start, "place-pickups", placePickups)
	g.AddSystem(foretick.Rules, "pickups", takePickups, foretick.After(combat.DamageSystem))
}

func kindOf(o level.Object) int { return slices.Index(pickupNames(), o.Properties.Text("kind")) }

func checkPickups(c *foretick.Context) error {
	for _, o := range level.Of(c.World()).Objects("pickup") {
		if kindOf(o) < 0 {
			return fmt.Errorf("the map's pickup %d has kind %q; it must be one of %v", o.ID, o.Properties.Text("kind"), pickupNames())
		}
	}
	return nil
}

func placePickups(c *foretick.Context) {
	w := c.World()
	for _, o := range level.Of(w).Objects("pickup") {
		e := c.Spawn(0)
		ecs.Set(w, e, foretick.Transform{Pos: o.Center.WithZ(0)})
		ecs.Set(w, e, Pickup{Kind: PickupKind(kindOf(o))})
	}
}

// A claim is a pawn within reach of a pickup.
type claim struct {
	distance     float64
	pawn, pickup ecs.Entity
}

func takePickups(c *foretick.Context) {
	w := c.World()
	claims := ecs.Scratch[[]claim](w)
	*claims = (*claims)[:0]
	for q := ecs.NewFilter2[Pickup, foretick.Transform](w).Query(); q.Next(); {
		p, at := q.Get()
		if c.Tick() < p.BackAt {
			continue
		}
		p.BackAt = 0
		for pawns := living(w).Query(); pawns.Next(); {
			if d := pawns.Get().Pos.XY().Dist(at.Pos.XY()); d < pickupReach {
				*claims = append(*claims, claim{d, pawns.Entity(), q.Entity()})
			}
		}
	}
	// The nearest wins, and ids settle a tie, whatever order the queries ran in.
	slices.SortFunc(*claims, func(a, b claim) int {
		return cmp.Or(cmp.Compare(a.distance, b.distance), cmp.Compare(a.pawn, b.pawn), cmp.Compare(a.pickup, b.pickup))
	})
	for _, k := range *claims {
		if p := ecs.Get[Pickup](w, k.pickup); p.BackAt == 0 && give(c, k.pawn, p.Kind) {
			p.BackAt = c.Tick() + c.Ticks(PickupAway)
			if p.Kind == HealthPickup {
				giveAdrenaline(c, k.pawn)
			}
			foretick.Emit(c, k.pickup, foretick.ToViewers(), PickedUp{c.OwnerOf(k.pawn), p.Kind})
		}
	}
}

// give reports whether the pawn had a use for it.
func give(c *foretick.Context, pawn ecs.Entity, kind PickupKind) bool {
	w := c.World()
	health, arms, belt := ecs.Get[components.Health](w, pawn), ecs.Get[combat.Shooter](w, pawn), ecs.Get[Belt](w, pawn)
	if health == nil || arms == nil || belt == nil {
		return false
	}
	hadHealth, hadSlots, hadBelt := *health, arms.Slots, *belt
	switch shotgun := &arms.Slots[shotgunSlot]; kind {
	case HealthPickup:
		health.Current = min(health.Current+healing, health.Max)
	case AmmoPickup:
		if arms.Slots[rifleSlot].Reserve = rifleReserve; shotgun.Weapon != 0 {
			shotgun.Reserve = shellReserve
		}
	case ShotgunPickup:
		if shotgun.Weapon == 0 {
			arms.Equipped, arms.Reloading = shotgunSlot, false
		}
		*shotgun = combat.Slot{Weapon: Shotgun, Loaded: foretick.TuningOf[Tuning](c).Shotgun.Magazine, Reserve: shellReserve}
	case GrenadePickup:
		belt.Grenades = BeltSize
	}
	return *health != hadHealth || arms.Slots != hadSlots || *belt != hadBelt
}
