// Package game is the rules of Horde: up to four miners hold out in a cave against
// 500 bugs, and spend what they dig up between waves. It counts in pixels, and
// needs no display.
package game

import (
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/systems/clocks"
	"github.com/foretick/foretick/systems/grid"
	"github.com/foretick/foretick/systems/smoothing"
)

// Name is the game's name, which its saves carry.
const Name = "horde"

// Seats is the most players.
const Seats = 4

// fight is the clock of all that stops in the lobby and the shop.
const fight clocks.Clock = "fight"

// Settings are what the host chooses.
type Settings struct {
	// Bugs is how many a wave keeps alive.
	Bugs        int `net:"min=0,max=2000"`
	WaveSeconds int `net:"min=1,max=600"`
}

// DefaultSettings returns those of the full game.
func DefaultSettings() Settings { return Settings{Bugs: 500, WaveSeconds: 30} }

// New returns the game.
func New() *foretick.Game {
	g := foretick.NewGame(Name)
	g.SetScale(Tile)
	// All is on one screen, so interest would hide nothing, and bugs are slow enough for 20 sends a second.
	g.AddMode(foretick.Mode{Name: "survival", Profile: foretick.Profile{Name: "horde", Players: Seats, SendRate: 20, BudgetKbps: 256, BurstKbps: 512}})
	foretick.UseSettings(g, DefaultSettings())
	foretick.UseInput[Input](g)
	foretick.UsePayload[Pick](g)
	g.SetBot(newBot)

	foretick.ReplicateResource[Run](g)
	foretick.ReplicateResource[Progress](g)
	foretick.Replicate[Miner](g)
	foretick.Replicate[Swing](g)
	foretick.Replicate[Bug](g)
	foretick.Replicate[Pickup](g)
	foretick.DeclareEvent[Shot](g, foretick.EventOptions{})
	foretick.DeclareEvent[Checkpoint](g, foretick.EventOptions{})
	foretick.HandleCommand(g, foretick.CommandOptions{}, pick)
	foretick.HandleCommand(g, foretick.CommandOptions{}, ready)
	foretick.HandleCommand(g, foretick.CommandOptions{}, buy)
	foretick.HandleCommand(g, foretick.CommandOptions{FromHost: true}, hurry)

	clocks.Declare(g, fight)
	grid.Install(g, grid.Config{Columns: Columns, Rows: Rows, Outside: Bedrock, Fill: cave, OnEdit: mine})
	players.Install(g, players.Config{
		Bare: true, Place: camp, OnSpawn: equip,
		OnLeave:   func(c *foretick.Context, _ foretick.PlayerID) { checkpoint(c, Left) },
		Smoothing: smoothing.Config{Except: []ecs.Comp{ecs.Type[Bug](), ecs.Type[Pickup](), ecs.Type[grid.Chunk]()}},
	})

	fighting := foretick.If(fight.Running)
	g.AddSystem(foretick.Start, "open-lobby", func(c *foretick.Context) { clocks.Suspend(c, fight) })
	g.AddSystem(foretick.Simulate, "walk", walk, fighting)
	g.AddSystem(foretick.Simulate, "dig", dig, fighting)
	g.AddSystem(foretick.Rules, "crawl", crawl, fighting, foretick.After(grid.EditSystem, players.JoinSystem, foretick.CommandsSystem))
	g.AddSystem(foretick.Rules, "battle", battle, fighting, foretick.After("crawl"))
	g.AddSystem(foretick.Rules, "collect", collect, fighting, foretick.After("battle"))
	g.AddSystem(foretick.Rules, "hatch", hatch, fighting, foretick.After("collect"))
	g.AddSystem(foretick.Rules, "advance", advance, foretick.After("hatch"))
	return g
}

func after(c *foretick.Context, d time.Duration) foretick.Tick { return c.Tick() + c.Ticks(d) }
