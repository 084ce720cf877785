package session

import (
	"fmt"
	"runtime/debug"
	"time"

	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/sim"
	"github.com/foretick/foretick/net/internal/admit"
	"github.com/foretick/foretick/net/internal/background"
	"github.com/foretick/foretick/net/internal/match"
)

// Config is what every core is given.
type Config struct {
	// NewGame and Replan may be called on any goroutine.
	NewGame func() *engine.Game
	// Replan makes the decisions for where a match travels, and loads the map.
	Replan  func(g *engine.Game, from *match.Plan, files engine.Map, to engine.Destination) (*match.Plan, engine.Map, error)
	Options match.Options
	Files   *admit.Files
	// Run runs the loading of a world.
	Run background.Runner
}

// built is a world that has been loaded, or why not.
type built struct {
	world *sim.Sim
	err   error
}

// A crash is a panic, and when it is to end the match.
type crash struct {
	err error
	due time.Time
}

// fallible is a world in whose systems there may be a panic.
type fallible interface {
	// Loop is nil for one that runs no systems.
	Loop() *engine.Loop
	// RecordFatal gets the tick that it is in the middle of recorded.
	RecordFatal(now time.Time)
}

// rescues reports whether a system is running in a world, so that a panic would be the game's.
// Under package nettest that is left to fail the test.
func (c *Config) rescues(w fallible) bool {
	return c.Options.Seam == nil && w.Loop() != nil && w.Loop().Running != nil
}

// panicked leaves the tick that a panic has cut short, logs the stack, and names the system.
func (c *Config) panicked(now time.Time, w fallible, cause any) error {
	l := w.Loop()
	err := match.PublicError{Text: fmt.Sprintf("system %q panicked on tick %d", l.Running.Name, l.Now), Cause: fmt.Errorf("%v", cause)}
	c.Options.Log.Error(err.Error(), "stack", string(debug.Stack()))
	if l.Stepping() {
		w.RecordFatal(now)
	}
	l.Abandon()
	return err
}

// catch is deferred by the loading of a world, which may be on a goroutine that nobody else can recover for.
func (c *Config) catch(err *error) {
	if c.Options.Seam != nil {
		return
	}
	if cause := recover(); cause != nil {
		*err = match.PublicError{Text: "the game panicked as it loaded a world", Cause: fmt.Errorf("%v", cause)}
		c.Options.Log.Error((*err).Error(), "stack", string(debug.Stack()))
	}
}
