// Package zoomed is a game whose scale is not a constant.
package zoomed

import (
	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
)

type Raft struct {
	X   float64 `net:"length,step=0.01"`
	Wet float64 `net:"step=0.01"`
}

func NewGame(scale float64) *foretick.Game {
	g := foretick.NewGame("zoomed")
	g.SetScale(scale)
	foretick.RegisterResource[Raft](g)
	g.AddSystem(foretick.Rules, "drift", func(c *foretick.Context) {
		raft := ecs.Resource[Raft](c.World())
		raft.X += float64(0.4 * c.Dt())
		raft.Wet += float64(0.4 * c.Dt()) // want at 60 Hz
	})
	return g
}
