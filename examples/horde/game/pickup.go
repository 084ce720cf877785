package game

import (
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
)

const (
	pickupLife = 10 * time.Second
	// Within magnet pixels of a miner, a pickup flies to them at pull pixels a second.
	magnet, pull = 50, 200
)

// A Pickup is what a bug left: a gem, or else a heart.
type Pickup struct {
	Heart bool
	Until foretick.Tick `net:"snap"`
}

func drop(c *foretick.Context, pos geom.Vec2) {
	if roll := c.RandomSequence("loot").IntN(100); roll < 16 {
		e := c.Spawn(0)
		ecs.Set(c.World(), e, Pickup{Heart: roll == 0, Until: after(c, pickupLife)})
		ecs.Set(c.World(), e, foretick.Transform{Pos: pos.WithZ(0)})
	}
}

func collect(c *foretick.Context) {
	w := c.World()
	crew, progress := standing(w), ecs.Resource[Progress](w)
	for q := ecs.NewFilter2[Pickup, foretick.Transform](w).Query(); q.Next(); {
		p, at := q.Get()
		var taker ecs.Entity
		way := geom.Vec2{X: magnet}
		for _, m := range crew {
			if to := m.Pos.Sub(at.Pos.XY()); to.LenSq() < way.LenSq() {
				taker, way = m.Entity, to
			}
		}
		switch {
		case taker == 0 && c.Tick() < p.Until:
			continue
		case taker == 0:
		case way.Len() > minerRadius:
			at.Pos = at.Pos.Add(way.ClampLen(pull * c.Dt()).WithZ(0))
			continue
		case p.Heart:
			miner := ecs.Get[Miner](w, taker)
			miner.Hearts = min(miner.Hearts+1, progress.MaxHearts())
		default:
			progress.Gems++
		}
		w.Despawn(q.Entity())
	}
}
