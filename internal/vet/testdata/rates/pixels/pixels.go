// Package pixels is a game with tick rates and a scale of its own.
package pixels

import (
	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/internal/vet/testdata/rates"
)

type Raft struct {
	X, Y      float64 `net:"length,step=1/64"`
	Wet, Worn float64 `net:"step=0.01"`
}

const tile, slow = 32, 20

var Other = rates.NewGame

func NewGame() *foretick.Game {
	g := foretick.NewGame("pixels")
	g.SetScale(tile)
	g.AddMode(foretick.Mode{Name: "slow", Profile: foretick.Profile{TickRate: slow}})
	g.AddMode(foretick.Mode{Name: "fast", Profile: foretick.Profile{TickRate: 40}})
	foretick.Register[Raft](g)
	g.AddSystem(foretick.Rules, "drift", func(c *foretick.Context) {
		raft := ecs.Get[Raft](c.World(), 1)
		raft.X += float64(15 * c.Dt()) // want a rate of 15 a second becomes 20
		raft.Y += float64(20 * c.Dt())
		raft.Wet += float64(0.4 * c.Dt())
		raft.Worn += float64(0.6 * c.Dt()) // want at 40 Hz
	})
	return g
}
