package game

import (
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/players"
)

// Crate is the tag of the prize. Its Owner carries it, and so predicts it.
type Crate struct{}

func installCrate(g *foretick.Game) {
	foretick.Replicate[Crate](g)
	g.AddSystem(foretick.Start, "place-crate", func(c *foretick.Context) {
		crate := c.Spawn(0)
		ecs.Set(c.World(), crate, Crate{})
		ecs.Set(c.World(), crate, foretick.Transform{Pos: geom.Vec3{Y: Level[0].Y}})
	})
	g.AddSystem(foretick.Simulate, "carry", carry)
	g.AddSystem(foretick.Rules, "grab", grab)
}

// TheCrate is the game's one crate, or zero on a client that has yet to hear of it.
func TheCrate(w *ecs.World) (crate ecs.Entity) {
	for q := ecs.NewFilter1[Crate](w).Read(); q.Next(); {
		crate = q.Entity()
	}
	return crate
}

// carry keeps the crate over its carrier's head.
func carry(c *foretick.Context) {
	w := c.World()
	for q := ecs.NewFilter3[Crate, foretick.Owner, foretick.Transform](w).Query(); q.Next(); {
		_, owner, at := q.Get()
		if carrier := ecs.Get[foretick.Transform](w, players.PawnOf(w, owner.Player)); carrier != nil {
			at.Pos = carrier.Pos.Sub(geom.Vec3{Y: 1.4})
		}
	}
}

// grab pays the carrier once a second, or gives a loose crate to someone who reaches for it.
func grab(c *foretick.Context) {
	w, crate := c.World(), TheCrate(c.World())
	if carrier := c.OwnerOf(crate); carrier != 0 {
		if c.Tick()%c.Ticks(time.Second) == 0 {
			components.StateOf(w, carrier).Score++
		}
		return
	}
	for _, e := range c.Near(ecs.Get[foretick.Transform](w, crate).Pos, 1, nil) {
		if p := c.OwnerOf(e); ecs.Has[Runner](w, e) && foretick.InputOf[Input](c, p).Grab {
			ecs.Set(w, crate, foretick.Owner{Player: p})
			ecs.Remove[Body](w, crate)
			return
		}
	}
}

// dropCrate tosses the crate up, if p has it. What a leaver still owns would go with them.
func dropCrate(c *foretick.Context, p foretick.PlayerID) {
	if crate := TheCrate(c.World()); c.OwnerOf(crate) == p {
		ecs.Remove[foretick.Owner](c.World(), crate)
		ecs.Set(c.World(), crate, Body{Fall: -jumpSpeed})
	}
}
