package foretick

import "github.com/foretick/foretick/internal/engine"

// A Phase is one stage of the loop.
type Phase uint8

// String gives the phase's name, such as "Simulate".
func (p Phase) String() string { return engine.Phase(p).String() }

// The phases, in the order in which they run. Only Start, Simulate, Rules and
// Publish may change simulation state.
const (
	// Start runs once, before the first tick, wherever the world has authority.
	Start = Phase(engine.Start)
	// Receive runs in a networked world once packets are read, and reconciles.
	Receive = Phase(engine.Receive)
	// Input runs once a tick wherever a player sits, and samples their controls.
	Input = Phase(engine.Input)
	// Simulate holds all that may be predicted. It runs everywhere, and again in
	// each resimulation. On a predicting client its queries visit only what that
	// client predicts.
	Simulate = Phase(engine.Simulate)
	// Rules runs wherever the world has authority: offline, on the server and on
	// every peer.
	Rules = Phase(engine.Rules)
	// Publish ends every tick. After it the loop rounds what was written and
	// advances the change version.
	Publish = Phase(engine.Publish)
	// Send runs in a networked world before packets leave.
	Send = Phase(engine.Send)
	// Present runs once per update, and writes only to local entities. A write to
	// the simulation, here or in Input, is undone and logged.
	Present = Phase(engine.Present)
)

// The built-in systems, which a game can order its own around, gate or replace.
const (
	// ReconcileSystem (Receive) rolls back and resimulates after a wrong guess.
	ReconcileSystem = engine.ReconcileSystem
	// SampleInputSystem (Input) asks each local player's controls for an input.
	SampleInputSystem = engine.SampleInputSystem
	// RoundInputSystem (Input, last) rounds that input to what the wire carries,
	// so that the client predicts with what the server will get.
	RoundInputSystem = engine.RoundInputSystem
	// PredictedCommandsSystem (Simulate) handles the commands marked as predicted.
	PredictedCommandsSystem = engine.PredictedCommandsSystem
	// CommandsSystem (Rules) handles the other commands.
	CommandsSystem = engine.CommandsSystem
	// EventsSystem (Present) calls the listeners of events and results.
	EventsSystem = engine.EventsSystem
)

// A SystemOption orders a system or says when it runs.
type SystemOption struct{ apply func(*engine.System) }

// Before runs the system ahead of the named ones.
func Before(names ...string) SystemOption {
	return SystemOption{func(s *engine.System) { s.Before = append(s.Before, names...) }}
}

// After runs the system behind the named ones.
func After(names ...string) SystemOption {
	return SystemOption{func(s *engine.System) { s.After = append(s.After, names...) }}
}

// Last runs the system behind all of its phase that are not Last, and not ordered After it.
func Last() SystemOption {
	return SystemOption{func(s *engine.System) { s.Last = true }}
}

// If runs the system only when the condition holds.
func If(condition func(*Context) bool) SystemOption {
	return SystemOption{func(s *engine.System) {
		s.Conditions = append(s.Conditions, func(c *engine.Context) bool { return condition((*Context)(c)) })
	}}
}

// AddSystem adds a system under a name of its own. Systems run in the order in
// which they were added, except as Before and After demand.
func (g *Game) AddSystem(phase Phase, name string, run func(*Context), options ...SystemOption) {
	g.def().AddSystem(&engine.System{Phase: engine.Phase(phase), Name: name, Run: untyped(run)})
	g.Configure(name, options...)
}

// Configure applies more options to a system that exists. With If, that gates it.
func (g *Game) Configure(name string, options ...SystemOption) {
	g.def().Change()
	s := g.def().System(name)
	for _, o := range options {
		o.apply(s)
	}
}

// Replace swaps a system's function, and keeps its name, place and conditions. No
// built-in package's Install undoes that, whether it comes before or after.
func (g *Game) Replace(name string, run func(*Context)) {
	g.def().Change()
	s := g.def().System(name)
	s.Run = untyped(run)
	s.Replaced = true
}

// Replaced reports whether Replace has been called for a system, so that an Install can leave it alone.
func (g *Game) Replaced(name string) bool { return g.def().System(name).Replaced }

// HasSystem reports whether a system of that name was added.
func (g *Game) HasSystem(name string) bool { return g.def().FindSystem(name) != nil }

// Systems lists the names of a phase's systems, in the order in which they were
// added. Give it to Before to run ahead of them all.
func (g *Game) Systems(phase Phase) []string { return g.def().SystemNames(engine.Phase(phase)) }

func untyped(run func(*Context)) func(*engine.Context) {
	if run == nil {
		return nil
	}
	return func(c *engine.Context) { run((*Context)(c)) }
}
