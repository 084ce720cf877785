package game

import (
	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/presets"
)

// Armament says when, on the Guns clock, a ship's weapons are next ready.
type Armament struct {
	GunAt, TorpedoAt foretick.Tick `net:"owner,snap"`
	// Firing is set on the tick that the gun goes off.
	Firing bool `net:"-"`
}

// A Torpedo is its launch and nothing else. Its place follows from the Flight
// clock, so in flight nothing about it is sent or corrected.
type Torpedo struct {
	Launch foretick.Tick `net:"snap"`
	From   geom.Vec2     `net:"step=1/16,snap"`
	Yaw    float64       `net:"angle=12,snap"`
}

// At is where the torpedo is at an age in seconds.
func (t Torpedo) At(age float64) geom.Vec2 {
	return t.From.Add(Heading(t.Yaw).Scale(torpedoFlown(age)))
}

// torpedoFlown is how many metres a torpedo has gone at an age in seconds.
func torpedoFlown(age float64) float64 {
	return float64(age * (torpedoSpeed + float64(torpedoThrust/2*age)))
}

// A Bolt is one shot of a gun.
type Bolt struct {
	// Launch is on the Flight clock, and is zero once the bolt is spent.
	Launch foretick.Tick
	// Lag is how many ticks in the past its shooter saw the other ships.
	Lag       float64
	From, Vel geom.Vec2
}

// At is where the bolt is at an age in seconds.
func (b Bolt) At(age float64) geom.Vec2 { return b.From.Add(b.Vel.Scale(age)) }

// A Salvo is the bolts that a ship or a turret has in flight. There are too many
// to replicate, so a world without authority has none, and draws them from Fired.
type Salvo struct {
	Bolts [6]Bolt
}

// add replaces a spent bolt, or else the oldest.
func (s *Salvo) add(b Bolt) {
	oldest := 0
	for i := range s.Bolts {
		if s.Bolts[i].Launch < s.Bolts[oldest].Launch {
			oldest = i
		}
	}
	s.Bolts[oldest] = b
}

// Fired is the event of its source's gun going off.
type Fired struct {
	Vel geom.Vec2 `net:"step=1,min=-255,max=255"`
}

// Launched is the event of its source releasing a torpedo.
type Launched struct{}

// These are for those who draw weapons. Lives are in seconds.
const (
	BoltLife    = 1.1
	TorpedoLife = 2.6
	BlastRadius = 8 // m
)

const (
	boltSpeed                   = 105    // m/s, on top of the ship's
	torpedoSpeed, torpedoThrust = 42, 44 // m/s and m/s²
)

func installWeapons(g *foretick.Game) {
	foretick.Replicate[Armament](g)
	foretick.Replicate[Torpedo](g)
	foretick.Register[Salvo](g)
	foretick.DeclareEvent[Fired](g, foretick.EventOptions{})
	foretick.DeclareEvent[Launched](g, foretick.EventOptions{})
	g.AddSystem(foretick.Simulate, "triggers", pullTriggers, foretick.If(Guns.Running))
	g.AddSystem(foretick.Rules, "bolts", releaseBolts, foretick.If(Guns.Running))
}

func muzzle(at *foretick.Transform, drive *Drive) (from, vel geom.Vec2) {
	nose := Heading(at.Yaw)
	return at.Pos.XY().Add(nose.Scale(ShipRadius)), drive.Vel.Add(nose.Scale(boltSpeed))
}

func pullTriggers(c *foretick.Context) {
	w, now, t := c.World(), Guns.Now(c), foretick.TuningOf[Tuning](c)
	for q := ecs.NewFilter4[Armament, presets.Ship, Drive, foretick.Transform](w).Query(); q.Next(); {
		arms, ship, drive, at := q.Get()
		in, _ := orders(c, q.Entity())
		from, vel := muzzle(at, drive)
		if in.Torpedo && now >= arms.TorpedoAt && ship.Reactor >= t.Torpedo.Cost {
			arms.TorpedoAt, ship.Reactor = now+c.Ticks(t.Torpedo.Reload), ship.Reactor-t.Torpedo.Cost
			ecs.Set(w, c.Spawn(c.OwnerOf(q.Entity())), Torpedo{Launch: Flight.Now(c), From: from, Yaw: at.Yaw})
			foretick.Emit(c, q.Entity(), foretick.ToViewers(), Launched{})
		}
		if arms.Firing = in.Fire && now >= arms.GunAt && ship.Reactor >= t.Gun.Cost; arms.Firing {
			arms.GunAt, ship.Reactor = now+c.Ticks(t.Gun.Reload), ship.Reactor-t.Gun.Cost
			foretick.Emit(c, q.Entity(), foretick.ToViewers(), Fired{vel})
		}
	}
}

func releaseBolts(c *foretick.Context) {
	for q := ecs.NewFilter4[Armament, Salvo, Drive, foretick.Transform](c.World()).Query(); q.Next(); {
		if arms, salvo, drive, at := q.Get(); arms.Firing {
			from, vel := muzzle(at, drive)
			salvo.add(Bolt{Launch: Flight.Now(c), Lag: c.ViewLag(c.OwnerOf(q.Entity())), From: from, Vel: vel})
		}
	}
}

// intercept is the way to send a shot at a speed to meet a target that is at offset and drifts by vel.
func intercept(offset, vel geom.Vec2, speed float64) geom.Vec2 {
	aim := offset
	for range 3 {
		aim = offset.Add(vel.Scale(aim.Len() / speed))
	}
	return aim.Normalize()
}
