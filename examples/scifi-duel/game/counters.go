package game

import (
	"github.com/foretick/foretick"
)

// installCounters puts each local player's shots and hits in the report, as their own machine showed them.
func installCounters(g *foretick.Game) {
	foretick.OnEvent(g, countShot[Fired])
	foretick.OnEvent(g, countShot[Launched])
	foretick.OnEvent(g, countHit)
}

func countShot[E any](c *foretick.Context, e foretick.Event[E]) {
	shooter := c.OwnerOf(e.Source)
	if c.IsLocal(shooter) {
		c.Count(shooter, "shots", 1)
	}
}

func countHit(c *foretick.Context, e foretick.Event[Struck]) {
	if e.Source != 0 && c.IsLocal(e.Value.By) {
		c.Count(e.Value.By, "hits", 1)
	}
}
