package game

import (
	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/systems/physics"
)

// installCounters puts each local player's kicks, pads and goals in the report, as their own machine showed them.
func installCounters(g *foretick.Game) {
	foretick.OnEvent(g, func(c *foretick.Context, e foretick.Event[physics.BeginEvent]) {
		if ecs.Has[Ball](c.World(), e.Source) {
			count(c, c.OwnerOf(e.Value.Other), "kicks")
		}
	})
	foretick.OnEvent(g, func(c *foretick.Context, e foretick.Event[Refilled]) {
		count(c, c.OwnerOf(e.Value.Car), "pads")
	})
	foretick.OnEvent(g, func(c *foretick.Context, e foretick.Event[Scored]) {
		count(c, e.Value.Scorer, "goals")
	})
}

func count(c *foretick.Context, p foretick.PlayerID, counter string) {
	if c.IsLocal(p) {
		c.Count(p, counter, 1)
	}
}
