package game

import (
	"math"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/systems/physics"
)

// A car's size, in metres, and its speeds, in metres a second.
const (
	CarLength  = 3.0
	CarWidth   = 1.8
	TopSpeed   = 17.0
	BoostSpeed = 26.0

	reverseSpeed = 10.0
)

// FullBoost is what the boost meter holds.
const FullBoost = 100.0

const (
	carMass      = 180.0 // kg
	kickoffBoost = 34.0
	boostBurn    = 30.0 // a second

	// These are in metres a second, each second.
	enginePull = 18.0
	boostPull  = 20.0
	brakePull  = 36.0
	coastDrag  = 6.0

	// wheelRate is how much of full lock the wheels turn through in a second. It takes the edge off a key, and
	// it keeps a car near its guessed path for the round trip in which others have yet to hear of a new input.
	wheelRate = 7.5
)

// A traction is how the tyres hold the road.
type traction struct {
	// side and spin are the shares of a slide, and of an unwanted turn, that they stop in a second.
	side, spin float64
	// turn multiplies the rate of turn.
	turn float64
}

var (
	gripping = traction{side: 20, spin: 14, turn: 1}
	drifting = traction{side: 2.5, spin: 9, turn: 1.5}
	bumped   = traction{side: 1.5, spin: 2, turn: 1}
)

// A Car is a player's pawn.
type Car struct {
	// Wheel is where the front wheels point, from -1 to 1.
	Wheel float64 `net:"step=1/256,view=1/8,min=-1,max=1"`
	// Boost is what is left in the meter.
	Boost float64 `net:"step=1/64,view=1,min=0,max=100"`
	// GripsAt is the tick on which its tyres hold again after a bump.
	GripsAt foretick.Tick `net:"owner,snap"`
	// Boosting and Skidding are for flames and skid marks.
	Boosting, Skidding bool
	// Touches and Bumps are its driver's own figures for the match. Nothing that moves depends on them,
	// so Bumps is private. Touches is not: on a tick that changes a private field, other players wait
	// for the server's events, and would hear every kick late.
	Touches uint16 `net:"owner,snap"`
	Bumps   uint16 `net:"private,snap"`
}

const driveSystem = "drive"

func installCars(g *foretick.Game) {
	foretick.Replicate[Car](g)
	g.AddSystem(foretick.Simulate, driveSystem, driveCars, foretick.Before(physics.StepSystem))
}

func buildCar(c *foretick.Context, _ foretick.PlayerID, car ecs.Entity) {
	const rounding = 0.4 // m, of the corners, so that a glancing touch sends the ball where it looks as if it should
	shape := physics.Box(CarLength-2*rounding, CarWidth-2*rounding)
	shape.Radius = rounding
	w := c.World()
	at, _ := ecs.Read[foretick.Transform](w, car)
	if err := physics.Add(c, car, physics.Body{Shape: shape, Mass: carMass, Friction: 0.1, Restitution: 0.3}, at); err != nil {
		c.Warn(err)
	}
	ecs.Set(w, car, Car{Boost: kickoffBoost})
	ecs.Set(w, car, physics.ContactEvents{LeastSpeed: 3})
	ecs.Set(w, car, foretick.PredictedByViewers{})
}

func driveCars(c *foretick.Context) {
	if ScheduleOf(c.World()).Holds(c.Tick()) {
		return
	}
	for q := ecs.NewFilter3[Car, foretick.Transform, physics.Velocity](c.World()).Query(); q.Next(); {
		car, at, vel := q.Get()
		in := foretick.InputOf[Input](c, c.OwnerOf(q.Entity()))
		car.drive(vel, at.Yaw, in, c.Tick(), c.Dt())
	}
}

// drive applies one tick of the engine, the steering and the tyres. Package physics then moves the car.
func (car *Car) drive(vel *physics.Velocity, yaw float64, in Input, now foretick.Tick, dt float64) {
	const skidSpeed = 4 // m/s sideways
	ahead := heading(yaw)
	right := geom.Vec2{X: -ahead.Y, Y: ahead.X}
	speed := vel.Linear.Dot(ahead)
	slide := vel.Linear.Dot(right)
	tyres := car.traction(in, now)

	car.Wheel = approach(car.Wheel, in.Steer, wheelRate*dt)
	car.Skidding = math.Abs(slide) > skidSpeed
	car.Boosting = in.Boost && car.Boost > 0
	if car.Boosting {
		car.Boost = approach(car.Boost, 0, boostBurn*dt)
		speed = approach(speed, BoostSpeed, boostSpeedUp(speed)*dt)
	} else {
		speed = throttle(speed, in.Throttle, dt)
	}

	wantedSpin := float64(car.Wheel * tyres.turn * turnRate(speed, in.Throttle))
	vel.Spin = geom.Lerp(vel.Spin, wantedSpin, min(1, tyres.spin*dt))
	slide = geom.Lerp(slide, 0, min(1, tyres.side*dt))
	vel.Linear = ahead.Scale(speed).Add(right.Scale(slide))
}

func (car *Car) traction(in Input, now foretick.Tick) traction {
	switch {
	case now < car.GripsAt:
		return bumped
	case in.Handbrake:
		return drifting
	}
	return gripping
}

// boostSpeedUp is the acceleration under boost, to which the engine adds while it can.
func boostSpeedUp(speed float64) float64 {
	if speed < TopSpeed {
		return boostPull + enginePull/2
	}
	return boostPull
}

// throttle returns a car's speed along its nose after a tick with the pedal at a place.
func throttle(speed, pedal, dt float64) float64 {
	wanted := pedal * TopSpeed
	if pedal < 0 {
		wanted = pedal * reverseSpeed
	}
	switch {
	case pedal*speed < 0:
		return approach(speed, wanted, brakePull*dt)
	case math.Abs(wanted) > math.Abs(speed):
		return approach(speed, wanted, enginePull*dt)
	}
	return approach(speed, wanted, coastDrag*dt)
}

// turnRate is in radians a second at full lock.
func turnRate(speed, pedal float64) float64 {
	// A car that pushes against a wall turns as if it crawled, or it could never get off.
	const crawl = 3 // m/s
	if math.Abs(speed) < crawl && pedal != 0 {
		speed = math.Copysign(crawl, pedal)
	}
	return speed / turnRadius(speed)
}

// turnRadius is that of the turning circle, which widens with speed.
func turnRadius(speed float64) float64 {
	const tightest, widening = 2.6, 0.2 // m, and m more for each m/s
	return tightest + float64(widening*math.Abs(speed))
}

// approach moves a value toward another, by at most step.
func approach(from, to, step float64) float64 {
	return geom.Clamp(to, from-float64(step), from+float64(step))
}
