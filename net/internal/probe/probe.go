// Package probe is what the cores tell an inspector, and what it may ask of them. It has only
// types, so a program with no inspector links none of one.
package probe

import (
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/schema"
	"github.com/foretick/foretick/internal/sim"
	"github.com/foretick/foretick/internal/state"
	"github.com/foretick/foretick/internal/store"
)

// A Probe hears what happens to one world, on the goroutine that steps it.
type Probe interface {
	sim.Observer
	// Predicted follows a tick that a server's client has stepped for the first time, with the commands that it sent.
	Predicted(sent []engine.Command)
	// Heard is an event that such a client has had from its server.
	Heard(engine.Event)
	// RolledBack follows the simulating again of so many ticks, up to the present.
	RolledBack(depth int)
	Corrected(*Correction)
	Desynced(*Desync)
	// Lost counts more packets, in either direction.
	Lost(packets int)
	// Replicates gives the probe of a server, or of its client, the means to ask what is sent.
	Replicates(Clients)
}

// Of is nil unless a world has a probe.
func Of(world *sim.Sim) Probe {
	p, _ := world.Observer.(Probe)
	return p
}

// A Correction is a snapshot that showed a client's prediction to be wrong.
type Correction struct {
	// Tick is the snapshot's. Agreed is that of the one before, from which the prediction went on.
	Tick, Agreed engine.Tick
	Fields       []Misprediction
	// More counts the fields that are left out.
	More int
	// Inputs are those of the client's own players, on the ticks after Agreed.
	Inputs []Input
}

// A Misprediction is one field that differed.
type Misprediction struct {
	// Name is how the client knew the entity: by its spawn key, if it has one.
	Entity, Name store.Entity
	// Field is nil if it is about whether the component exists, and Component if the entity does.
	// The lanes are then 1 for present and 0 for absent.
	Component         *engine.ComponentDef
	Field             *schema.Field
	Predicted, Actual int64
}

// An Input is a player's, as it lies in memory.
type Input struct {
	Tick   engine.Tick
	Player engine.PlayerID
	Value  []byte
}

// A Desync is two worlds that should have been the same after a tick.
type Desync struct {
	Tick engine.Tick
	// Other names who has There. Cause is what else is known, if anything.
	Other, Cause string
	// Here and There are nil if only hashes were compared.
	Here, There *state.Image
	// Earliest says that the two agreed on the tick before. Before is this world then, if it is at hand.
	Earliest bool
	Before   *sim.Image
}

// LossTicks is how many ticks a guest lets pass between two counts of lost packets. Each takes the link's lock.
const LossTicks = 16

// A LossCount turns a connection's running total of lost packets into news.
type LossCount struct{ told int }

// Tell passes on what has been lost since the last call. A total that falls is a new connection's.
func (c *LossCount) Tell(p Probe, total int) {
	if total > c.told {
		p.Lost(total - c.told)
	}
	c.told = total
}
