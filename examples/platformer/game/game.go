// Package game holds the rules of a platformer: hold the crate to score, and
// shoot it out of the others' hands. X runs to the right and Y down, in metres.
package game

import (
	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/players"
)

// An Input is what a player holds down on one tick.
type Input struct {
	Run              int8 `net:"min=-1,max=1"`
	Jump, Grab, Fire bool
}

// New builds the game. It is called once for each world.
func New() *foretick.Game {
	g := foretick.NewGame("platformer")
	g.AddMode(foretick.Mode{Name: "crate", Bots: 2})
	g.SetBot(bot)
	foretick.UseInput[Input](g)
	players.Install(g, players.Config{Bare: true, Place: place, OnSpawn: equip, OnLeave: dropCrate})
	installLift(g)
	installRunners(g)
	installCrate(g)
	installDarts(g)
	return g
}

func place(c *foretick.Context, p foretick.PlayerID) foretick.Transform {
	return foretick.Transform{Pos: geom.Vec3{X: c.Random("place", p).Range(-13, -7), Y: Ledges[0].Y}}
}

func equip(c *foretick.Context, _ foretick.PlayerID, pawn ecs.Entity) {
	ecs.Set(c.World(), pawn, Runner{Facing: 1})
	ecs.Set(c.World(), pawn, Body{})
}
