package game

import (
	"math"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/presets"
	"github.com/foretick/foretick/systems/combat"
)

// An ItemKind is something to carry.
type ItemKind uint8

// The kinds of item. An ammunition box opens by itself when the rifle has none to spare.
const (
	Medkit ItemKind = iota
	AmmoBox
	FuelCan
	Cash
)

// String is the kind's name for a player.
func (k ItemKind) String() string { return [...]string{"Medkit", "Ammo box", "Fuel can", "Cash"}[k] }

// An Item is a stack of one kind.
type Item struct {
	Kind  ItemKind `net:"snap,enum=4"`
	Count uint16   `net:"snap"`
}

// An Inventory is on a player's controller, so only they are sent it and it outlasts a death.
type Inventory struct {
	Items components.List[Item, [8]Item]
}

// Loot is an item that lies in the street.
type Loot struct{ Item }

// litter is on loot that was dropped. Other loot turns up elsewhere once it is taken.
type litter struct{ GoneAt foretick.Tick }

// The buttons that use a medkit on foot, and a fuel can in a car.
const (
	Heal   = components.Slot3
	Refuel = components.Slot4
)

const (
	walkway  = 4.25 // m from the middle of a street
	canHolds = 50
)

func installInventory(g *foretick.Game) {
	foretick.Replicate[Inventory](g)
	foretick.Replicate[Loot](g)
	foretick.Register[litter](g)
	g.AddSystem(foretick.Start, "place-loot", placeLoot, foretick.If(roaming))
	g.AddSystem(foretick.Rules, "inventory", keepInventories, foretick.If(roaming), foretick.After(combat.DamageSystem))
}

func (v *Inventory) add(kind ItemKind, n int) {
	for _, item := range v.Items.All() {
		if item.Kind == kind {
			item.Count = uint16(min(int(item.Count)+n, math.MaxUint16))
			return
		}
	}
	if n > 0 {
		v.Items.Add(Item{kind, uint16(min(n, math.MaxUint16))})
	}
}

// take removes one of a kind, and reports whether there was one.
func (v *Inventory) take(kind ItemKind) bool {
	for slot, item := range v.Items.All() {
		if item.Kind == kind {
			if item.Count--; item.Count == 0 {
				v.Items.Remove(slot)
			}
			return true
		}
	}
	return false
}

func placeLoot(c *foretick.Context) {
	w, random := c.World(), c.RandomSequence("loot")
	for i := range foretick.SettingsOf[Settings](c).Citizens / 8 {
		e := c.Spawn(0)
		ecs.Set(w, e, foretick.Transform{Pos: gridOf(w).kerbside(walkway, random).Pos})
		ecs.Set(w, e, Loot{Item{ItemKind(i % uint16(Cash)), 1}})
	}
}

func dropWallet(c *foretick.Context, at geom.Vec3) {
	e := c.Spawn(0)
	ecs.Set(c.World(), e, foretick.Transform{Pos: at})
	ecs.Set(c.World(), e, Loot{Item{Cash, uint16(5 + c.RandomSequence("loot").IntN(40))}})
	ecs.Set(c.World(), e, litter{c.Tick() + c.Ticks(time.Minute)})
}

func keepInventories(c *foretick.Context) {
	w := c.World()
	near := ecs.Scratch[[]ecs.Entity](w)
	for _, controller := range sorted(ecs.NewFilter1[players.Controller](w), func(p *players.Controller) bool { return p.Pawn != 0 }) {
		pawn := ecs.Get[players.Controller](w, controller).Pawn
		if ecs.Has[components.Dead](w, pawn) {
			continue
		}
		useItems(c, ecs.Get[Inventory](w, controller), pawn)
		// Nobody crosses the reach of loot between two looks, and each look indexes the city.
		const lookEvery = 6 // ticks
		if c.Tick()%lookEvery != 0 || ecs.Has[Car](w, pawn) {
			continue
		}
		*near = c.Near(ecs.Get[foretick.Transform](w, pawn).Pos, pickupReach, (*near)[:0])
		for _, e := range *near {
			collect(c, controller, pawn, e)
		}
	}
	for q := ecs.NewFilter1[litter](w).Query(); q.Next(); {
		if c.Tick() >= q.Get().GoneAt {
			w.Despawn(q.Entity())
		}
	}
}

func collect(c *foretick.Context, controller, pawn, e ecs.Entity) {
	w := c.World()
	loot, at := ecs.Get[Loot](w, e), ecs.Get[foretick.Transform](w, e)
	// Near still finds what another player took on this tick.
	if loot == nil || at.Pos.Dist(ecs.Get[foretick.Transform](w, pawn).Pos) > pickupReach {
		return
	}
	if ecs.Get[Inventory](w, controller).add(loot.Kind, int(loot.Count)); ecs.Has[litter](w, e) {
		w.Despawn(e)
	} else {
		at.Teleport(gridOf(w).kerbside(walkway, c.RandomSequence("loot")).Pos)
	}
}

func useItems(c *foretick.Context, bag *Inventory, pawn ecs.Entity) {
	w := c.World()
	pressed := ecs.Get[components.Intent](w, pawn).Pressed
	if h := ecs.Get[components.Health](w, pawn); h != nil && pressed.Has(Heal) && h.Current < h.Max && bag.take(Medkit) {
		give(c, pawn, HealthPickup)
	}
	if arms := ecs.Get[combat.Shooter](w, pawn); arms != nil && arms.Slots[rifleSlot].Reserve == 0 && bag.take(AmmoBox) {
		give(c, pawn, AmmoPickup)
	}
	if v := ecs.Get[presets.Vehicle](w, pawn); v != nil && pressed.Has(Refuel) && v.Fuel < v.MaxFuel && bag.take(FuelCan) {
		v.Fuel += canHolds
	}
}
