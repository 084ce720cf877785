package players

import (
	"cmp"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/internal/store"
)

// bindings is local, so binding a pawn writes no simulation state.
type bindings map[foretick.PlayerID]ecs.Entity

// LocalPawn returns the pawn that a player on this machine is bound to, or zero.
// It is for controls and presentation; the simulation uses PawnOf.
func LocalPawn(c *foretick.Context, p foretick.PlayerID) ecs.Entity {
	if !c.IsLocal(p) {
		return 0
	}
	if pawn := (*ecs.Local[bindings](c.World()))[p]; isPawnOf(c, pawn, p) {
		return pawn
	}
	return 0
}

func isPawnOf(c *foretick.Context, e ecs.Entity, p foretick.PlayerID) bool {
	return c.OwnerOf(e) == p && ecs.Has[Pawn](c.World(), e)
}

// renumberBindings leaves a pawn whose spawn was undone bound under a dead id, so that OnBind hears of the change.
func renumberBindings(c *foretick.Context, r foretick.Renumbering) {
	bound := *ecs.Local[bindings](c.World())
	for p, pawn := range bound {
		if pawn != 0 {
			bound[p] = cmp.Or(r.Of(pawn), ecs.Entity(store.Gone))
		}
	}
}

func (s *Spawner) bind(c *foretick.Context) {
	bound := ecs.Local[bindings](c.World())
	if *bound == nil {
		*bound = bindings{}
	}
	for p := range c.LocalPlayers() {
		if isPawnOf(c, (*bound)[p], p) {
			continue
		}
		if pawn := PawnOf(c.World(), p); pawn != (*bound)[p] {
			if (*bound)[p] = pawn; s.config.OnBind != nil {
				s.config.OnBind(c, p, pawn)
			}
		}
	}
}
