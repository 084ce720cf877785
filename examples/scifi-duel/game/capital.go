package game

import (
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/systems/combat"
	"github.com/foretick/foretick/systems/match"
)

// A PartKind says what a part of the capital ship does.
type PartKind uint8

// The kinds of part.
const (
	Turret    PartKind = iota // fires bolts
	Launcher                  // fires torpedoes
	Generator                 // shields the core
	Core                      // ends the raid
)

// A Part is one subsystem of the capital ship. Its place follows from the Flight
// clock, so only damage is ever sent.
type Part struct {
	Kind PartKind `net:"enum=4"`
	// Slot numbers the parts from 0, and Mount is its place on the hull.
	Slot  uint8     `net:"snap"`
	Mount geom.Vec2 `net:"step=1/2,snap"`
	// Health runs from 1 down to 0.
	Health  float64 `net:"step=1/65536,view=1/16,min=0,max=1,snap"`
	Wrecked bool
}

// At is where the part is at a time, in seconds on the Flight clock.
func (p Part) At(seconds float64) geom.Vec2 { return p.Mount.Rotate(CapitalYaw(seconds)) }

// Fleet is the resource that counts how many more ships the raiders can lose.
type Fleet struct {
	Reserve uint8 `net:"snap"`
}

// The sides of a raid, as a round's winner.
const (
	Raiders components.Team = 1
	Capital components.Team = 2
)

// FleetReserve is how many lost ships lose a raid.
const FleetReserve = 12

// PartRadius is in metres.
const PartRadius = 3.6

const (
	// The hull is a capsule about the keel, which runs this many metres each way.
	keelLength, hullRadius = 32, 10
	capitalTurn            = 0.07 // rad/s

	turretRange, turretSpeed     = 80, 72 // m and m/s
	turretReload, launcherReload = 700 * time.Millisecond, 4200 * time.Millisecond
)

// CapitalYaw is the way that the capital ship faces at a time, in seconds on the Flight clock.
func CapitalYaw(seconds float64) float64 { return float64(seconds*capitalTurn) - 1 }

func installCapital(g *foretick.Game) {
	foretick.Replicate[Part](g)
	foretick.ReplicateResource[Fleet](g)
	g.AddSystem(foretick.Rules, "defences", defend, foretick.If(Guns.Running))
}

func buildCapital(c *foretick.Context) {
	w := c.World()
	for q := ecs.NewFilter1[Part](w).Query(); q.Next(); {
		w.Despawn(q.Entity())
	}
	slot := uint8(0)
	mount := func(kind PartKind, x, y float64) {
		e := c.Spawn(0)
		ecs.Set(w, e, Part{Kind: kind, Slot: slot, Mount: geom.Vec2{X: x, Y: y}, Health: 1})
		ecs.Set(w, e, Salvo{})
		slot++
	}
	for _, y := range [...]float64{-hullRadius, hullRadius} {
		mount(Turret, -28, y)
		mount(Generator, -14, y)
		mount(Turret, 0, y)
		mount(Launcher, 14, y)
		mount(Turret, 28, y)
	}
	mount(Turret, keelLength+hullRadius, 0)
	mount(Core, -keelLength-hullRadius, 0)
	ecs.Resource[Fleet](w).Reserve = FleetReserve
}

// Standing counts the parts of a kind that still work.
func Standing(w *ecs.World, kind PartKind) (n int) {
	for q := ecs.NewFilter1[Part](w).Query(); q.Next(); {
		if p := q.Get(); p.Kind == kind && !p.Wrecked {
			n++
		}
	}
	return n
}

// toughness is the damage that wrecks a part. It grows with the number of raiders.
func toughness(w *ecs.World, kind PartKind) float64 {
	raiders := ecs.NewFilter1[components.PlayerState](w).Count()
	return float64([...]int{Turret: 60, Launcher: 90, Generator: 240, Core: 480}[kind] * (1 + raiders))
}

func decideRaid(c *foretick.Context, timeUp bool) (components.Winner, bool) {
	if Standing(c.World(), Core) == 0 {
		return components.Winner{Team: Raiders}, true
	}
	return components.Winner{Team: Capital}, timeUp || ecs.Resource[Fleet](c.World()).Reserve == 0
}

// defend fires each weapon on a beat of its own, so no two go off on one tick.
func defend(c *foretick.Context) {
	w, now := c.World(), Flight.Now(c)
	if c.Mode() != Raid || match.State(w).Phase != components.Playing {
		return
	}
	for q := ecs.NewFilter2[Part, Salvo](w).Query(); q.Next(); {
		part, salvo := q.Get()
		reload := turretReload
		if part.Kind == Launcher {
			reload = launcherReload
		}
		if part.Wrecked || part.Kind > Launcher || (Guns.Now(c)+3*foretick.Tick(part.Slot))%c.Ticks(reload) != 0 {
			continue
		}
		from := part.At(Seconds(c, now))
		way, found := quarry(c, from)
		if from = from.Add(way.Scale(PartRadius)); found && part.Kind == Turret {
			vel := way.Scale(turretSpeed)
			salvo.add(Bolt{Launch: now, From: from, Vel: vel})
			foretick.Emit(c, q.Entity(), foretick.ToViewers(), Fired{vel})
		} else if found {
			ecs.Set(w, c.Spawn(0), Torpedo{Launch: now, From: from, Yaw: way.Angle()})
			foretick.Emit(c, q.Entity(), foretick.ToViewers(), Launched{})
		}
	}
}

// quarry is the way to fire at the nearest ship in plain sight.
func quarry(c *foretick.Context, from geom.Vec2) (way geom.Vec2, found bool) {
	w, solids := c.World(), SolidsOf(c)
	ships, _ := combat.Rewind(c, 0, 0)
	space := ecs.Scratch[workspace](w)
	space.touches = ships.Within(from.WithZ(0), turretRange-ShipRadius, space.touches)
	for _, ship := range space.touches {
		at, _ := ecs.Read[foretick.Transform](w, ship.Target)
		drive, _ := ecs.Read[Drive](w, ship.Target)
		offset := at.Pos.XY().Sub(from)
		way = intercept(offset, drive.Vel, turretSpeed)
		if solids.Open(from.Add(way.Scale(PartRadius)), from.Add(way.Scale(offset.Len()))) {
			return way, true
		}
	}
	return geom.Vec2{}, false
}
