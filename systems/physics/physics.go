// Package physics is rigid bodies in two dimensions, X and Y. All of its state is in components, so
// bodies are predicted, rolled back, saved and replayed like anything else, with the same bits on
// every platform.
//
// Lengths are in the game's units, masses in kilograms, angles in radians and times in seconds.
// docs/physics.md says which contacts a client predicts exactly.
package physics

import (
	"cmp"
	"fmt"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/systems/clocks"
	"github.com/foretick/foretick/systems/internal/rigid"
	"github.com/foretick/foretick/systems/motion"
)

// StepSystem (Simulate, before walkers move) advances every body by one tick. Push bodies in a
// system before it, and read their contacts in one after it. It pauses with clocks.Motion.
const StepSystem = "physics"

// Config describes a game's physics. The zero value suits a game that is seen from above.
type Config struct {
	// Gravity is an acceleration. For a game that is seen from the side, Y is down.
	Gravity geom.Vec2
	// SubSteps is how many parts a tick is solved in, from 1 to 64. The default makes 480 a second,
	// which is 8 at 60 Hz. Half of that is quicker, but tall stacks sink further and sway.
	SubSteps int
	// WalkerMass is how heavy a walker is when it pushes a body, or is struck by one: 80 kg.
	WalkerMass float64
}

const maxSubSteps = 64

// Install adds rigid bodies to a game, with package motion.
func Install(g *foretick.Game, c Config) {
	if g.HasSystem(StepSystem) {
		panic("physics: Install was called twice; a game has one Config")
	}
	c.WalkerMass = cmp.Or(c.WalkerMass, 80)
	if err := c.check(g.Scale()); err != nil {
		panic("physics: " + err.Error())
	}
	motion.Install(g)
	foretick.Replicate[Body](g)
	foretick.Replicate[Velocity](g)
	foretick.Replicate[Joints](g)
	foretick.Replicate[state](g)
	foretick.Replicate[strains](g)
	foretick.Replicate[visitors](g)
	declareEvents(g)
	// This has a build with another Config refused.
	foretick.AddStatic(g, c, fmt.Append(nil, c))

	work, _ := foretick.Attached[workspace](g)
	work.config = c
	work.solids.walkerMass = c.WalkerMass
	source, _ := foretick.Attached[rigid.Source](g)
	source.List = work.solids.list
	g.AddSystem(foretick.Simulate, StepSystem, work.run, foretick.Before(motion.WalkSystem))
}

func (c Config) check(scale float64) error {
	switch {
	case !within(c.Gravity.Len(), 0, maxSpeed*maxSpeed*scale):
		return fmt.Errorf("Config.Gravity is %v; it must be finite, and at most %d m/s²", c.Gravity, maxSpeed*maxSpeed)
	case c.SubSteps < 0 || c.SubSteps > maxSubSteps:
		return fmt.Errorf("Config.SubSteps is %d; it must be from 1 to %d, or zero for the default", c.SubSteps, maxSubSteps)
	case !within(c.WalkerMass, leastMass, mostMass):
		return fmt.Errorf("Config.WalkerMass is %v; it must be from %v to %v kg", c.WalkerMass, leastMass, mostMass)
	}
	return nil
}

// A workspace is memory that is filled afresh for each use. It is kept with the game, since a
// scratch resource would be allocated again after every rollback.
type workspace struct {
	config Config
	step   step
	space  Space
	solids walkerSolids
}

func workspaceOf(c *foretick.Context) *workspace {
	if !c.Game().HasSystem(StepSystem) {
		panic("physics: the game has no physics; call physics.Install")
	}
	work, _ := foretick.Attached[workspace](c.Game())
	return work
}

func (w *workspace) run(c *foretick.Context) {
	changes := openChanges(c, &w.step.changes)
	if clocks.Motion.Running(c) {
		w.step.run(c, w.config)
		changes.emit(c)
	}
}
