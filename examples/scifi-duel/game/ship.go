package game

import (
	"math"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/presets"
	"github.com/foretick/foretick/systems/attributes"
)

// A Drive is a ship's motion. Its hull, shield and reactor are in a presets.Ship.
type Drive struct {
	Vel geom.Vec2 `net:"step=1/64,owner"`
	// ShieldAt is when, on the Power clock, the shield starts to recharge.
	ShieldAt foretick.Tick `net:"owner,snap"`
	Boosting bool
}

// Bumped is the event of a ship bouncing off something.
type Bumped struct{}

// ShipRadius is in metres.
const ShipRadius = 2.4

const (
	turnRate    = 5.5 // rad/s
	sideThrust  = 30  // m/s², in any direction
	mainThrust  = 16  // m/s² more, along the nose
	boostThrust = 75  // m/s², along the nose
	// Above cruise, in m/s, a ship that is not boosting sheds speed at governor m/s².
	cruise, topSpeed, governor = 34, 58, 60
	rebound                    = 1.55 // one, plus the share of its speed that a bounce returns

	reactorRate, boostDrain = 19, 48 // a second
	shieldDelay             = 3 * time.Second
)

func installShips(g *foretick.Game) {
	attributes.Install[presets.Ship](g)
	foretick.Replicate[Drive](g)
	foretick.DeclareEvent[Bumped](g, foretick.EventOptions{})
	g.AddSystem(foretick.Simulate, "recharge", recharge, foretick.If(Power.Running))
	g.AddSystem(foretick.Simulate, "fly", fly, foretick.If(Flight.Running))
}

func equip(c *foretick.Context, _ foretick.PlayerID, pawn ecs.Entity) {
	w, ship := c.World(), presets.NewShip()
	ship.Shield, ship.MaxShield, ship.ShieldRegen = 80, 80, 14
	ecs.Set(w, pawn, ship)
	ecs.Set(w, pawn, Drive{})
	ecs.Set(w, pawn, components.CircleHitbox{Radius: ShipRadius})
	ecs.Set(w, pawn, Armament{})
	ecs.Set(w, pawn, Salvo{})
	if c.Mode() == Melee {
		refitForMelee(c, pawn)
	}
}

// orders returns a ship's input, and false if it is a wreck or the round is over.
func orders(c *foretick.Context, ship ecs.Entity) (Input, bool) {
	if w := c.World(); ecs.Has[components.Dead](w, ship) || ecs.Has[components.Frozen](w, ship) {
		return Input{Brake: true}, false
	}
	return foretick.InputOf[Input](c, c.OwnerOf(ship)), true
}

func recharge(c *foretick.Context) {
	now := Power.Now(c)
	for q := ecs.NewFilter2[presets.Ship, Drive](c.World()).Without(ecs.Type[components.Dead]()).Query(); q.Next(); {
		ship, drive := q.Get()
		ship.Reactor = min(ship.MaxReactor, ship.Reactor+float64(reactorRate*c.Dt()))
		// The shield returns in pulses, since every change to it is sent to everyone.
		if pulse := max(1, c.Ticks(time.Second/2)); now >= drive.ShieldAt && now%pulse == 0 {
			ship.Shield = min(ship.MaxShield, ship.Shield+float64(ship.ShieldRegen*Seconds(c, pulse)))
		}
	}
}

// fly reads only a ship's own state and input, and solids that follow from the
// seed and the tick. A client therefore predicts it exactly, bounces included.
func fly(c *foretick.Context) {
	solids, dt := SolidsOf(c), c.Dt()
	for q := ecs.NewFilter3[foretick.Transform, Drive, presets.Ship](c.World()).Query(); q.Next(); {
		at, drive, ship := q.Get()
		in, piloted := orders(c, q.Entity())
		if limit := float64(turnRate * dt); piloted {
			at.Yaw = geom.WrapAngle(at.Yaw + geom.Clamp(geom.AngleDiff(at.Yaw, in.Aim), -limit, limit))
		}
		// A boost takes a reserve to light, so that an empty reactor does not stutter.
		const reserve = 15
		drain := float64(boostDrain * dt)
		if drive.Boosting = in.Boost && ship.Reactor >= drain && (drive.Boosting || ship.Reactor >= reserve); drive.Boosting {
			ship.Reactor -= drain
		}
		drive.accelerate(in, Heading(at.Yaw), dt)
		pos, bumped := drive.collide(solids, at.Pos.XY().Add(drive.Vel.Scale(dt)))
		at.Pos = pos.WithZ(0)
		drive.dither(c.Tick())
		if bumped {
			foretick.Emit(c, q.Entity(), foretick.ToOwner(), Bumped{})
		}
	}
}

func (d *Drive) accelerate(in Input, nose geom.Vec2, dt float64) {
	stick := in.Thrust.ClampLen(1)
	push := stick.Scale(sideThrust).Add(nose.Scale(mainThrust * max(0, stick.Dot(nose))))
	if in.Brake {
		push = d.Vel.Scale(-1 / dt).ClampLen(sideThrust + mainThrust)
	}
	limit := max(cruise, d.Vel.Len()-float64(governor*dt))
	if d.Boosting {
		push, limit = push.Add(nose.Scale(boostThrust)), topSpeed
	}
	d.Vel = d.Vel.Add(push.Scale(dt)).ClampLen(limit)
}

// dither rounds the velocity to its step, at a threshold that moves with the tick. Rounding to the
// nearest errs the same way on every tick of a light, steady thrust, and bends it by up to 6%.
func (d *Drive) dither(tick foretick.Tick) {
	const steps, cycle = 64, 8 // in a m/s, as in Vel's tag, and ticks
	bias := float64((float64(3*tick%cycle) + 0.5) / cycle)
	scaled := d.Vel.Scale(steps)
	d.Vel = geom.Vec2{X: math.Floor(scaled.X + bias), Y: math.Floor(scaled.Y + bias)}.Scale(1.0 / steps)
}

// collide keeps a ship out of solids and inside the rim, and reports a hard bounce.
func (d *Drive) collide(s Solids, pos geom.Vec2) (geom.Vec2, bool) {
	const hard = 8 // m/s
	gap, out := s.Nearest(pos)
	if rim := s.Radius - pos.Len(); rim < gap {
		gap, out = rim, pos.Normalize().Scale(-1)
	}
	if gap >= ShipRadius {
		return pos, false
	}
	closing := max(0, -d.Vel.Dot(out))
	d.Vel = d.Vel.Add(out.Scale(rebound * closing))
	return pos.Add(out.Scale(ShipRadius - gap)), closing > hard
}
