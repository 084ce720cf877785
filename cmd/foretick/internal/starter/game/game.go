// Package game holds the rules. It draws nothing, so servers and tests need no display.
package game

import (
	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/players"
)

// A Coin is the tag of something to pick up.
type Coin struct{}

const (
	coinCount = 8
	reach     = 0.8 // metres
)

// New builds the game. It is called once for each world.
func New() *foretick.Game {
	g := foretick.NewGame("starter")
	g.AddMode(foretick.Mode{Name: "coins", Bots: 2})
	foretick.Replicate[Coin](g)
	players.Install(g, players.Config{}) // join, possess, input, predicted movement
	g.AddSystem(foretick.Rules, "collect", collect)
	g.AddSystem(foretick.Rules, "scatter", scatter)
	g.SetBot(func(uint64, foretick.Behaviour) foretick.Controls { return players.Control(chase) })
	return g
}

// collect pays for each coin once. Near lists by id, so every machine picks the same taker.
func collect(c *foretick.Context) {
	w := c.World()
	for q := ecs.NewFilter2[Coin, foretick.Transform](w).Query(); q.Next(); {
		_, at := q.Get()
		for _, e := range c.Near(at.Pos, reach, nil) {
			if ecs.Has[players.Pawn](w, e) {
				components.StateOf(w, c.OwnerOf(e)).Score++
				w.Despawn(q.Entity())
				break
			}
		}
	}
}

// scatter replaces the coins that were taken.
func scatter(c *foretick.Context) {
	w, random := c.World(), c.RandomSequence("coins")
	for range coinCount - ecs.NewFilter1[Coin](w).Count() {
		coin := c.Spawn(0)
		ecs.Set(w, coin, Coin{})
		ecs.Set(w, coin, foretick.Transform{Pos: geom.Vec3{X: random.Range(-15, 15), Y: random.Range(-8, 8)}})
	}
}

// chase is a bot that walks to the nearest coin.
func chase(c *foretick.Context, p foretick.PlayerID) players.MoveIntent {
	me := ecs.Get[foretick.Transform](c.World(), players.LocalPawn(c, p))
	var best geom.Vec2
	for q := ecs.NewFilter2[Coin, foretick.Transform](c.World()).Query(); me != nil && q.Next(); {
		_, at := q.Get()
		if way := at.Pos.Sub(me.Pos).XY(); best == (geom.Vec2{}) || way.Len() < best.Len() {
			best = way
		}
	}
	return players.MoveIntent{Move: best.Normalize()}
}
