// Package game holds the rules of a platformer: hold the crate to score, and
// shoot it out of the others' hands. X runs to the right and Y down, in metres.
package game

import (
	"github.com/foretick/foretick"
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
	foretick.HandleCommand(g, foretick.CommandOptions{}, goHome)
	return g
}
