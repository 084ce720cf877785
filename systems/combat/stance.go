package combat

import (
	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
)

// A stance is where a player's shooter had its eye, and its view.
type stance struct {
	Entity     ecs.Entity
	Eye        geom.Vec3
	Yaw, Pitch float64
}

func recordStances(c *foretick.Context) {
	w := c.World()
	players := ecs.NewFilter2[foretick.Transform, components.Intent](w).With(ecs.Type[Shooter](), ecs.Type[foretick.Owner]())
	for q := players.Read(); q.Next(); {
		at, in := q.Get()
		foretick.Remember(c, stance{q.Entity(), Eye(w, q.Entity(), at.Pos), in.Yaw, in.Pitch})
	}
	// A client runs no Rules to empty the volley, and may simulate this tick again.
	ecs.Scratch[volley](w).tick = 0
}

// recallStance returns a shooter's stance on an earlier tick, or else now.
func recallStance(c *foretick.Context, tick foretick.Tick, now stance) stance {
	if tick < c.Tick() {
		stances, _ := foretick.Recall[stance](c, tick)
		for _, then := range stances {
			if then.Entity == now.Entity {
				return then
			}
		}
	}
	return now
}
