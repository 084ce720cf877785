package game

import (
	"math"
	"slices"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/presets"
	"github.com/foretick/foretick/systems/attributes"
	"github.com/foretick/foretick/systems/combat"
)

// A Car is a body to possess. Its fuel and condition are its presets.Vehicle.
type Car struct {
	Paint uint8 `net:"snap,enum=8"`
	// Speed is in m/s, and negative in reverse.
	Speed float64 `net:"step=1/256,owner"`
}

// upkeep is what only the rules know of a car.
type upkeep struct {
	// Cruise is its metres a tick while it is part of the traffic.
	Cruise geom.Vec2
	// CalmAt is when its encounter ends.
	CalmAt foretick.Tick
}

const (
	lane, parking  = 1.0, 2.875 // m from the middle of a street
	trafficPace    = 8.0 / 64   // m a tick
	carReach       = 3.5        // m
	encounterLasts = 10 * time.Second
	wreckStays     = 30 * time.Second
)

func installCars(g *foretick.Game) {
	foretick.Replicate[Car](g)
	foretick.Register[upkeep](g)
	attributes.Install[presets.Vehicle](g)
	inCity := foretick.If(roaming)
	g.AddSystem(foretick.Start, "place-cars", placeCars, inCity)
	g.AddSystem(foretick.Simulate, "drive", driveCars, inCity, foretick.After(players.IntentSystem))
	g.AddSystem(foretick.Rules, "car-doors", changeSeats, inCity)
	g.AddSystem(foretick.Rules, "traffic", runTraffic, inCity)
	g.AddSystem(foretick.Rules, "run-over", runOver, inCity, foretick.Before(combat.DamageSystem))
}

func placeCars(c *foretick.Context) {
	w, random := c.World(), c.RandomSequence("cars")
	var taken []geom.Vec3
	for i := range foretick.SettingsOf[Settings](c).Citizens * 3 / 10 {
		at, u, moving := gridOf(w).kerbside(parking, random), upkeep{}, i%4 == 0
		if moving {
			at = gridOf(w).kerbside(lane, random)
			ahead := geom.Direction(at.Yaw, 0)
			u.Cruise = geom.Vec2{X: math.Round(ahead.X), Y: math.Round(ahead.Y)}.Scale(trafficPace)
		}
		if slices.ContainsFunc(taken, func(p geom.Vec3) bool { return p.Sub(at.Pos).LenSq() < 25 }) {
			continue
		}
		taken = append(taken, at.Pos)
		e := c.Spawn(0)
		ecs.Set(w, e, at)
		ecs.Set(w, e, Car{Paint: uint8(random.IntN(8))})
		ecs.Set(w, e, u)
		ecs.Set(w, e, presets.NewVehicle())
		ecs.Set(w, e, components.Hitbox{Radius: 1.25, Height: 1.5})
		tag[foretick.OnSchedule](w, e, moving)
	}
}

// CarNear returns the nearest car within reach that is free to take, or zero.
func CarNear(w *ecs.World, pos geom.Vec3) ecs.Entity { return freeCar(w, pos, carReach) }

func freeCar(w *ecs.World, pos geom.Vec3, reach float64) (car ecs.Entity) {
	free := ecs.NewFilter1[foretick.Transform](w).With(ecs.Type[Car]()).Without(ecs.Type[players.Pawn](), ecs.Type[components.Dead]())
	for q := free.Query(); q.Next(); {
		if d := q.Get().Pos.Dist(pos); d < reach || d == reach && q.Entity() < car {
			car, reach = q.Entity(), d
		}
	}
	return car
}

func changeSeats(c *foretick.Context) {
	w := c.World()
	able := ecs.NewFilter1[components.Intent](w).With(ecs.Type[players.Pawn]()).Without(ecs.Type[components.Dead]())
	for _, pawn := range sorted(able, func(in *components.Intent) bool { return in.Pressed.Has(components.Use) }) {
		if ecs.Has[Car](w, pawn) {
			getOut(c, pawn)
		} else if car := CarNear(w, ecs.Get[foretick.Transform](w, pawn).Pos); car != 0 {
			getIn(c, pawn, car)
		}
	}
}

// getIn keeps the driver's body, with its health and weapons, but nowhere and sent to nobody.
func getIn(c *foretick.Context, body, car ecs.Entity) {
	w, p := c.World(), c.OwnerOf(body)
	if u := ecs.Get[upkeep](w, car); u.Cruise != (geom.Vec2{}) {
		u.Cruise = geom.Vec2{}
		ecs.Remove[foretick.OnSchedule](w, car)
		accuse(c, p, carjacking)
	}
	players.SpawnerOf(c.Game()).Possess(c, p, car)
	ecs.Remove[foretick.Transform](w, body)
	ecs.Set(w, body, foretick.OwnerOnly{})
}

func getOut(c *foretick.Context, car ecs.Entity) {
	const door = 1.5 // m
	w, p := c.World(), c.OwnerOf(car)
	at, body := *ecs.Get[foretick.Transform](w, car), ecs.Get[players.Controller](w, players.ControllerOf(w, p)).Home
	step := geom.Direction(at.Yaw-math.Pi/2, 0).Scale(door)
	if _, blocked := components.Collider(w).Sweep(geom.Cylinder{Base: at.Pos.Add(geom.Vec3{Z: 0.1}), Radius: 0.5, Height: 1.7}, step); !blocked {
		at.Pos = at.Pos.Add(step)
	}
	ecs.Remove[foretick.OwnerOnly](w, body)
	ecs.Set(w, body, at)
	ecs.Set(w, body, components.Body{Grounded: true})
	players.SpawnerOf(c.Game()).Possess(c, p, body)
}

// runTraffic moves the cars that nobody has taken, tags those in an encounter, and replaces wrecks.
func runTraffic(c *foretick.Context) {
	w, grid, now := c.World(), gridOf(c.World()), c.Tick()
	people := ecs.Scratch[[]geom.Vec2](w)
	*people = (*people)[:0]
	for q := living(w).Query(); q.Next(); {
		*people = append(*people, q.Get().Pos.XY())
		if u := ecs.Get[upkeep](w, q.Entity()); u != nil {
			u.CalmAt = now + c.Ticks(encounterLasts)
		}
	}
	for q := ecs.NewFilter2[upkeep, foretick.Transform](w).Without(ecs.Type[components.Dead]()).Query(); q.Next(); {
		u, at := q.Get()
		if u.CalmAt != 0 {
			if tag[foretick.InEncounter](w, q.Entity(), now < u.CalmAt); now >= u.CalmAt {
				u.CalmAt = 0
			}
		}
		if u.Cruise != (geom.Vec2{}) {
			cruise(grid, at, u.Cruise, *people)
		}
	}
	wrecks := ecs.NewFilter1[components.Dead](w).With(ecs.Type[Car]()).Without(ecs.Type[players.Pawn]())
	for _, e := range sorted(wrecks, func(d *components.Dead) bool { return now >= d.Tick+c.Ticks(wreckStays) }) {
		at, spot := ecs.Get[foretick.Transform](w, e), grid.kerbside(parking, c.RandomSequence("cars"))
		at.Teleport(spot.Pos)
		at.Yaw, ecs.Get[upkeep](w, e).Cruise = spot.Yaw, geom.Vec2{}
		ecs.Set(w, e, presets.NewVehicle())
		ecs.Remove[components.Dead](w, e)
		ecs.Remove[foretick.OnSchedule](w, e)
	}
}

// cruise waits for a player who is in the way, and on leaving the city comes in at the other side.
func cruise(g *grid, at *foretick.Transform, step geom.Vec2, people []geom.Vec2) {
	const gap, width = 5, 1.5 // m
	here, ahead := at.Pos.XY(), step.Scale(1/trafficPace)
	for _, p := range people {
		if to := p.Sub(here); ahead.Dot(to) > 0 && ahead.Dot(to) < gap && math.Abs(ahead.Cross(to)) < width {
			return
		}
	}
	wrap := func(r roads, v float64) float64 {
		if v > r.last()+parking {
			return r[0]
		} else if v < r[0]-parking {
			return r.last()
		}
		return v
	}
	here = here.Add(step)
	if at.Pos = here.WithZ(0); wrap(g.xs, here.X) != here.X || wrap(g.ys, here.Y) != here.Y {
		at.Teleport(geom.Vec3{X: wrap(g.xs, here.X), Y: wrap(g.ys, here.Y)})
	}
}
