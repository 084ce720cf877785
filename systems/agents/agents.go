// Package agents walks units to where they are sent: around walls and obstacles, and past each other.
//
// Give an entity a Transform and an [Agent], and call [Agent.GoTo]. An agent that a player owns
// is predicted, so it answers a click at once. docs/agents.md is the guide.
package agents

import (
	"cmp"
	"fmt"
	"math"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/systems/clocks"
)

// MoveSystem (Simulate, after predicted commands) searches for paths, and moves each agent. Order
// a system that gives orders Before it, and they are obeyed on the same tick.
const MoveSystem = "agents"

// maxWork bounds the settings that count nodes. A search takes about 50 bytes for each.
const maxWork = 1 << 20

// Config describes how a game's agents find their way. Lengths are in the game's units, and a
// field left zero takes its default.
type Config struct {
	// Spacing is that of the lattice of nodes on which paths are searched: 0.5 m. A gap is sure
	// to be found if it is this much wider than the agent.
	Spacing float64
	// Ground is the Z that agents walk on. They pass over what is no taller than StepHeight,
	// 0.375 m, and under what is higher than Height, 1.8 m.
	Ground, StepHeight, Height float64
	// WorkPerTick is how many nodes every 100 agents may search in a tick: 2,000. Those that one
	// player predicts share only with each other.
	WorkPerTick int
	// WorkPerSearch is how many nodes one search may take: 65,536. The agent then walks to the
	// nearest place found, and searches again if that was any nearer.
	WorkPerSearch int
}

// Install adds agents to a game. It panics if it is called twice, or if config is out of range.
func Install(g *foretick.Game, config Config) {
	if g.HasSystem(MoveSystem) {
		panic("agents: Install was called twice; a game has one Config for all its agents")
	}
	config = config.filled(g.Scale())
	if err := config.check(g.Scale()); err != nil {
		panic("agents: " + err.Error())
	}
	clocks.Declare(g, clocks.Motion)
	foretick.Replicate[Agent](g)
	foretick.Replicate[components.Obstacle](g)
	foretick.Replicate[components.Dead](g)
	foretick.Replicate[components.Frozen](g)
	foretick.OnSave(g, func(_ *foretick.Context, _ ecs.Entity, a *Agent) bool {
		a.forgetRoute() // the next match may be on another map
		return true
	})
	foretick.AddStatic(g, config, fmt.Append(nil, config))
	g.OnLoad(func(c *foretick.Context) error {
		*workspaceOf(c) = workspace{}
		return nil
	})
	g.AddSystem(foretick.Simulate, MoveSystem, move, foretick.After(foretick.PredictedCommandsSystem), foretick.If(clocks.Motion.Running))
}

func (c Config) filled(scale float64) Config {
	c.Spacing = cmp.Or(c.Spacing, 0.5*scale)
	c.StepHeight = cmp.Or(c.StepHeight, 0.375*scale)
	c.Height = cmp.Or(c.Height, 1.8*scale)
	c.WorkPerTick = cmp.Or(c.WorkPerTick, 2000)
	c.WorkPerSearch = cmp.Or(c.WorkPerSearch, 1<<16)
	return c
}

func (c Config) check(scale float64) error {
	const leastWork = 16
	finest, coarsest := scale/16, 64*scale
	switch {
	case !(c.Spacing >= finest && c.Spacing <= coarsest):
		return fmt.Errorf("Config.Spacing is %v; it must be from %v to %v", c.Spacing, finest, coarsest)
	case !(math.Abs(c.Ground) <= maxCoordinate):
		return fmt.Errorf("Config.Ground is %v; it must be within %v of zero", c.Ground, maxCoordinate)
	case !(c.StepHeight > 0 && c.StepHeight < c.Height && c.Height <= maxCoordinate):
		return fmt.Errorf("Config.StepHeight is %v and Height %v; both must be positive and finite, and StepHeight the less", c.StepHeight, c.Height)
	case c.WorkPerTick < leastWork || c.WorkPerTick > maxWork:
		return fmt.Errorf("Config.WorkPerTick is %d; it must be from %d to %d", c.WorkPerTick, leastWork, maxWork)
	case c.WorkPerSearch < leastWork || c.WorkPerSearch > maxWork:
		return fmt.Errorf("Config.WorkPerSearch is %d; it must be from %d to %d", c.WorkPerSearch, leastWork, maxWork)
	}
	return nil
}
