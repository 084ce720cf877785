package players

import (
	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
)

// keepOutOfSaves tells package save what belongs to this match's players. A pawn is
// saved as Spawner.Unpossess would leave it.
func keepOutOfSaves(g *foretick.Game) {
	foretick.NeverSaveEntitiesWith[Controller](g)
	foretick.NeverSave[components.PlayerState](g)
	foretick.NeverSave[components.Away](g)
	foretick.NeverSave[Pawn](g)
	foretick.NeverSave[components.Respawn](g)
	foretick.OnSave(g, func(c *foretick.Context, e ecs.Entity, _ *components.Frozen) bool {
		return !ecs.Has[Pawn](c.World(), e)
	})
	g.NeverSaveEntities(func(c *foretick.Context) (list []ecs.Entity) {
		w := c.World()
		for q := ecs.NewFilter1[components.PlayerState](w).Read(); q.Next(); {
			list = append(list, q.Entity())
		}
		for q := ecs.NewFilter1[Controller](w).Read(); q.Next(); {
			list = append(list, q.Get().Home)
		}
		return list
	})
}
