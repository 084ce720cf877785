// Package seam is the one place where package nettest reaches inside a session. Production
// code calls the methods of a *Seam, which is nil outside a test, and then does what is normal.
package seam

import (
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/sim"
	"github.com/foretick/foretick/net/internal/link"
	"github.com/foretick/foretick/net/internal/weather"
	"github.com/foretick/foretick/net/transport"
)

// A Class is a sort of message that a test can tell apart.
type Class uint8

// The classes.
const (
	States Class = iota
	Inputs
	Commands
	Results
	Events
)

// A Gate is given the means to deliver a message, with twice set to get past the check for duplicates.
type Gate func(deliver func(twice bool))

// A Test is what watches and steers a session.
type Test interface {
	// Conditioned is given the conditioner of the session's own link.
	Conditioned(*weather.Conditioner)
	// Key is that of a guest's endpoint. Its order among the others' may decide an election.
	Key() link.Key
	// FirstID, unless it is zero, is the id of a connection's first player, or of one that it adds.
	FirstID(from transport.Addr, added bool) engine.PlayerID
	// Invited reports whether the machine at an address may spectate, whatever the host says.
	Invited(from transport.Addr) bool
	// Quorum is how many players a hub waits for, in place of the planned number.
	Quorum(planned int) int
	// TempDir is for files that the session saves unasked.
	TempDir() string
	// Built is given each new world, and may return what is to hear of its confirmed ticks.
	Built(*engine.Loop) sim.Recorder
	// Sent is called when a server has sent the state of its world.
	Sent()
	// Received is given each message of the model that a guest gets.
	Received([]byte)
	// Intercept is nil for a message that is to be delivered as usual. conn is zero on a client.
	Intercept(conn engine.ConnID, class Class, kind int) Gate
	// Lag is the view lag that a client claims in place of the true one.
	Lag(engine.Lag) engine.Lag
}

// A Seam passes on to a Test, unless it is nil.
type Seam struct{ test Test }

// New returns the seam to a test.
func New(t Test) *Seam { return &Seam{t} }

// Conditioned is Test's.
func (s *Seam) Conditioned(c *weather.Conditioner) {
	if s != nil {
		s.test.Conditioned(c)
	}
}

// Key is Test's, or else a fresh one.
func (s *Seam) Key() link.Key {
	if s == nil {
		return link.NewKey()
	}
	return s.test.Key()
}

// FirstID is Test's.
func (s *Seam) FirstID(from transport.Addr, added bool) engine.PlayerID {
	if s == nil {
		return 0
	}
	return s.test.FirstID(from, added)
}

// Invited is Test's.
func (s *Seam) Invited(from transport.Addr) bool { return s != nil && s.test.Invited(from) }

// Quorum is Test's.
func (s *Seam) Quorum(planned int) int {
	if s == nil {
		return planned
	}
	return s.test.Quorum(planned)
}

// TempDir is Test's, or else empty.
func (s *Seam) TempDir() string {
	if s == nil {
		return ""
	}
	return s.test.TempDir()
}

// Built is Test's.
func (s *Seam) Built(l *engine.Loop) sim.Recorder {
	if s == nil {
		return nil
	}
	return s.test.Built(l)
}

// Sent is Test's.
func (s *Seam) Sent() {
	if s != nil {
		s.test.Sent()
	}
}

// Received is Test's.
func (s *Seam) Received(msg []byte) {
	if s != nil {
		s.test.Received(msg)
	}
}

// Intercept is Test's.
func (s *Seam) Intercept(conn engine.ConnID, class Class, kind int) Gate {
	if s == nil {
		return nil
	}
	return s.test.Intercept(conn, class, kind)
}

// Lag is Test's.
func (s *Seam) Lag(lag engine.Lag) engine.Lag {
	if s == nil {
		return lag
	}
	return s.test.Lag(lag)
}

// A Slot carries a seam in a public config, which embeds it under an unexported name, so
// that it has no place in the API. D is what the session hands the test to be driven by.
type Slot[D any] struct {
	seam   *Seam
	opened func(D)
}

func (s *Slot[D]) slot() *Slot[D] { return s } //nolint:unused // Fill calls it, through a generic interface

// Fill puts a test in the slot of a config. opened is called once the session is built.
func Fill[D any](config interface{ slot() *Slot[D] }, t Test, opened func(D)) {
	*config.slot() = Slot[D]{New(t), opened}
}

// Of is nil unless the slot was filled.
func Of[D any](s Slot[D]) *Seam { return s.seam }

// Opened hands the test, if there is one, the means to drive the session.
func Opened[D any](s Slot[D], driver D) {
	if s.opened != nil {
		s.opened(driver)
	}
}
