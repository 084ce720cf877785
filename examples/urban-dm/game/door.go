package game

import (
	"math"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/level"
)

// A Door is a components.Obstacle that the Use button opens and shuts.
type Door struct {
	// ShutsAt is when it next tries to shut. It waits for a clear doorway.
	ShutsAt foretick.Tick `net:"-"`
}

const (
	doorHeight = 3   // m
	doorReach  = 2.2 // m, from its middle
	doorGap    = 0.5 // m, which a body must leave it to shut
	doorStays  = 10 * time.Second
)

func installDoors(g *foretick.Game) {
	foretick.Replicate[Door](g)
	g.AddSystem(foretick.Start, "place-doors", placeDoors)
	g.AddSystem(foretick.Rules, "doors", workDoors)
}

func placeDoors(c *foretick.Context) {
	w := c.World()
	for _, o := range level.Of(w).Objects("door") {
		e, half := c.Spawn(0), o.Size.Scale(0.5)
		ecs.Set(w, e, foretick.Transform{Pos: o.Center.WithZ(0), Yaw: o.Yaw})
		ecs.Set(w, e, components.Obstacle{Box: geom.Box{Min: half.Scale(-1).WithZ(0), Max: half.WithZ(doorHeight)}})
		ecs.Set(w, e, Door{})
	}
}

// DoorNear returns the door that a body at pos would work, or zero.
func DoorNear(w *ecs.World, pos geom.Vec3) (door ecs.Entity) {
	nearest := doorReach
	for q := ecs.NewFilter1[foretick.Transform](w).With(ecs.Type[Door]()).Query(); q.Next(); {
		if d := q.Get().Pos.Dist(pos); d < nearest || d == nearest && q.Entity() < door {
			door, nearest = q.Entity(), d
		}
	}
	return door
}

func workDoors(c *foretick.Context) {
	w := c.World()
	// A press only sets the time, so two on one tick do not undo each other.
	for q := ecs.NewFilter2[components.Intent, foretick.Transform](w).Query(); q.Next(); {
		in, at := q.Get()
		if !in.Pressed.Has(components.Use) {
			continue
		}
		if e := DoorNear(w, at.Pos); e != 0 && ecs.Get[components.Obstacle](w, e).Open {
			ecs.Get[Door](w, e).ShutsAt = 0
		} else if e != 0 {
			ecs.Get[Door](w, e).ShutsAt = c.Tick() + c.Ticks(doorStays)
		}
	}
	for q := ecs.NewFilter3[Door, components.Obstacle, foretick.Transform](w).Query(); q.Next(); {
		door, o, at := q.Get()
		o.Open = c.Tick() < door.ShutsAt || o.Open && inDoorway(w, at, o.Box)
	}
}

func inDoorway(w *ecs.World, door *foretick.Transform, box geom.Box) (blocked bool) {
	for q := living(w).Query(); q.Next(); {
		p := q.Get().Pos.Sub(door.Pos).XY().Rotate(-door.Yaw)
		blocked = blocked || math.Abs(p.X) < box.Max.X+doorGap && math.Abs(p.Y) < box.Max.Y+doorGap
	}
	return blocked
}
