package players

import (
	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/internal/engine"
)

// keepOutOfSaves tells package save what belongs to this match's players. A pawn is
// saved as Spawner.Unpossess would leave it.
func keepOutOfSaves(g *engine.Game, bare bool) {
	isPawn := func(c *engine.Context, e ecs.Entity) bool { return ecs.Has[Pawn]((*foretick.Context)(c).World(), e) }
	engine.Bookkeeping[Controller](g)
	engine.Unsaved[components.PlayerState](g)
	engine.Unsaved[Pawn](g)
	engine.Unsaved[components.Respawn](g)
	engine.OnExport(g, func(c *engine.Context, e ecs.Entity, _ *components.Frozen) bool { return !isPawn(c, e) })
	if !bare {
		engine.OnExport(g, func(c *engine.Context, e ecs.Entity, in *components.Intent) bool {
			if isPawn(c, e) {
				*in = components.Intent{Yaw: in.Yaw, Pitch: in.Pitch}
			}
			return true
		})
	}
	g.Def().Personal = func(c *engine.Context) (list []ecs.Entity) {
		w := (*foretick.Context)(c).World()
		for q := ecs.NewFilter1[components.PlayerState](w).Read(); q.Next(); {
			list = append(list, q.Entity())
		}
		for q := ecs.NewFilter1[Controller](w).Read(); q.Next(); {
			list = append(list, q.Get().Home)
		}
		return list
	}
}
