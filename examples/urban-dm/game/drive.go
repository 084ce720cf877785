package game

import (
	"math"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/presets"
	"github.com/foretick/foretick/systems/combat"
)

// RunOver names a car as the weapon of a kill.
const RunOver = Frag + 1

const (
	carRadius, bonnet = 1.0, 1.9 // m

	acceleration, braking, drag = 10, 24, 5 // m/s²
	reverseSpeed                = 6         // m/s
	harmlessSpeed               = 6         // m/s
	boostFactor                 = 1.4
	fuelPerMetre                = 0.03
)

// driveCars is predicted, so it reads nothing but the car, its Intent and the level.
func driveCars(c *foretick.Context) {
	walls := components.Collider(c.World())
	for q := ecs.NewFilter4[foretick.Transform, Car, presets.Vehicle, components.Intent](c.World()).Query(); q.Next(); {
		if at, car, v, in := q.Get(); car.Speed != 0 || in.Move != (geom.Vec2{}) {
			car.steer(at, v, in, c.Dt())
			car.roll(at, v, walls, c.Dt())
		}
	}
}

// steer turns the car towards the stick. A stick that points behind it brakes,
// and then reverses. Sprint boosts, and Jump is the handbrake.
func (car *Car) steer(at *foretick.Transform, v *presets.Vehicle, in *components.Intent, dt float64) {
	const (
		behind               = 2.4    // radians
		tightest, quickest   = 0.3, 3 // radians a metre, and a second
		boostUse, boostRegen = 30, 6  // a second
	)
	throttle, off := min(in.Move.Len(), 1), geom.AngleDiff(at.Yaw, in.Move.Angle())
	want, rate := float64(throttle*v.TopSpeed*geom.Lerp(0.4, 1, v.Engine)), float64(acceleration)
	if math.Abs(off) > behind {
		want, off = float64(-reverseSpeed*throttle), geom.WrapAngle(off+math.Pi)
	}
	if in.Held.Has(components.Sprint) && want > 0 && v.Boost > 0 {
		want, rate, v.Boost = float64(want*boostFactor), 2*acceleration, v.Boost-float64(boostUse*dt)
	} else if !in.Held.Has(components.Sprint) {
		v.Boost += float64(boostRegen * dt)
	}
	switch {
	case in.Held.Has(components.Jump):
		want, rate = 0, braking
	case want*car.Speed < 0:
		rate = braking
	case throttle == 0 || v.Fuel <= 0:
		want, rate = 0, drag
	default:
		v.Fuel -= float64(fuelPerMetre * math.Abs(car.Speed) * dt)
	}
	change := float64(rate * dt)
	car.Speed += geom.Clamp(want-car.Speed, -change, change)
	if throttle > 0 {
		limit := float64(min(tightest*math.Abs(car.Speed), quickest) * v.Grip * geom.Lerp(0.5, 1, v.Tyres) * dt)
		at.Yaw = geom.WrapAngle(at.Yaw + geom.Clamp(off, -limit, limit))
	}
}

// roll moves the car until its bumper or its side meets a wall.
func (car *Car) roll(at *foretick.Transform, v *presets.Vehicle, walls geom.Collider, dt float64) {
	const clearance, rebound = 1.0 / 64, 0.25
	ahead := geom.Direction(at.Yaw, 0)
	step, body := ahead.Scale(float64(car.Speed*dt)), geom.Cylinder{Base: at.Pos.Add(geom.Vec3{Z: 0.1}), Radius: carRadius, Height: 1.3}
	hit, blocked := walls.Sweep(body, step.Add(ahead.Scale(math.Copysign(bonnet-carRadius, car.Speed))))
	if !blocked {
		at.Pos = at.Pos.Add(step)
		return
	}
	into := -float64(ahead.Dot(hit.Normal) * car.Speed)
	if harm := into - harmlessSpeed; harm > 0 {
		v.Health = max(v.Health-harm, min(v.Health, 1))
		v.Engine, v.Tyres = v.Engine-float64(harm/100), v.Tyres-float64(harm/200)
		car.Speed *= -rebound
		return
	}
	// A gentle touch scrapes along the wall.
	step = step.Add(hit.Normal.Scale(float64(into*dt) + clearance)).XY().WithZ(0)
	if _, blocked = walls.Sweep(body, step.Scale(2)); !blocked {
		at.Pos = at.Pos.Add(step)
	}
	car.Speed = geom.Clamp(car.Speed, -harmlessSpeed, harmlessSpeed)
}

// runOver hurts whoever is under the front of a fast car. It leaves the car
// alone, which its driver could not have predicted.
func runOver(c *foretick.Context) {
	const reach, harmPerSpeed = 1.3, 2 // m, and health for each m/s on each tick
	w := c.World()
	near := ecs.Scratch[[]ecs.Entity](w)
	for _, e := range sorted(ecs.NewFilter1[Car](w).With(ecs.Type[players.Pawn]()), func(car *Car) bool { return car.Speed > harmlessSpeed }) {
		at := *ecs.Get[foretick.Transform](w, e)
		blow := combat.Blow{Attacker: c.OwnerOf(e), Weapon: RunOver, Amount: harmPerSpeed * ecs.Get[Car](w, e).Speed, From: at.Pos, By: e}
		*near = c.Near(at.Pos.Add(geom.Direction(at.Yaw, 0)), reach, (*near)[:0])
		for _, blow.Target = range *near {
			if !ecs.Has[Car](w, blow.Target) {
				combat.Damage(c, blow)
			}
		}
	}
}
