package match

import (
	"log/slog"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/weather"
	"github.com/foretick/foretick/net/transport"
	"github.com/foretick/foretick/save"
)

// Options are what a node takes besides its plan.
type Options struct {
	Record  string // a file for the replay
	Profile bool
	Log     *slog.Logger
	Probe   *Probe // never nil
	// Before is the world that this machine had until its last connection ended.
	Before *engine.Loop
	// Outside is set for the host's server, hub or offline world, and Witness for
	// the one world whose confirmed events go to it.
	Outside, Witness *Outside
}

// NewLoop builds the node's world.
func (o *Options) NewLoop(g *engine.Game, setup engine.Setup, predicting bool) (*engine.Loop, error) {
	if data := setup.Map.Save; len(data) > 0 {
		setup.Resume = func(c *engine.Context) error { return o.resume((*foretick.Context)(c), data) }
	}
	l, err := engine.NewLoop(g, setup, predicting)
	if err != nil {
		return nil, err
	}
	if start := time.Now(); o.Profile {
		l.Clock = func() time.Duration { return time.Since(start) }
	}
	l.OnProblem = problemLog(o.Log)
	if o.Before != nil {
		l.Inherit(o.Before)
	}
	if o.Probe.Looped != nil {
		o.Probe.Looped(l)
	}
	return l, nil
}

func (o *Options) resume(c *foretick.Context, data []byte) error {
	f, err := save.Decode(data)
	if err != nil {
		return err
	}
	report, err := save.Import(c, f)
	if err != nil {
		return err
	}
	o.Log.Info("resumed from a save", "entities", len(report.Entities))
	if len(report.Dropped) > 0 {
		o.Log.Warn("not all of the save was kept", "dropped", report.Dropped)
	}
	return nil
}

// A Class is a sort of message that a probe can tell apart.
type Class uint8

// The classes.
const (
	States Class = iota
	Inputs
	Commands
	Results
	Events
)

// A Probe is how package nettest reaches inside a session. It travels there as
// the session's transport, so that it needs no place in the public API.
type Probe struct {
	transport.Transport

	// Manual is set by a test that drives the session itself, through Pump.
	Manual bool
	// Pump is filled in by the session. It runs what would run in the background.
	Pump func(now time.Time) (next time.Time)
	// Front and Back are filled in too: the session's own node, and its server or hub.
	Front, Back Node
	Door        *Door
	Guest       *Guest // of Front
	// Conditioned is called with the conditioner of the session's own link.
	Conditioned func(*weather.Conditioner)
	// FirstID, unless it returns zero, picks the id of a connection's first player, or of
	// one that it adds.
	FirstID func(from transport.Addr, added bool) engine.PlayerID
	// Invited reports whether a test has asked for the machine at an address to spectate.
	Invited func(from transport.Addr) bool
	// Scratch is a directory for files that the session saves unasked.
	Scratch string

	// Looped is called with each new world.
	Looped func(*engine.Loop)
	// Travelled is called when a world has been left for another, by a host that travels
	// or by a guest with a new connection.
	Travelled func(host bool)
	// Confirmed is called with the hash of each tick that is certain.
	Confirmed func(tick engine.Tick, hash uint64)
	// Sent is called when a server has sent the state of its world.
	Sent func()
	// Received is called with each payload that a client gets.
	Received func([]byte)
	// Gate, if it returns a function for a message, is given the means to deliver
	// it, with twice set to get past the check for duplicates. conn is zero on a client.
	Gate func(conn engine.ConnID, class Class, kind int) func(deliver func(twice bool))
	// Lag replaces the view lag that a client claims.
	Lag func(engine.Lag) engine.Lag
}

func (p *Probe) firstID(from transport.Addr, added bool) engine.PlayerID {
	if p.FirstID == nil {
		return 0
	}
	return p.FirstID(from, added)
}

func (p *Probe) invited(from transport.Addr) bool { return p.Invited != nil && p.Invited(from) }

// Travel tells a test that the world has been left for another.
func (p *Probe) Travel(host bool) {
	if p.Travelled != nil {
		p.Travelled(host)
	}
}

// Intercept is nil unless a test wants to handle this message.
func (p *Probe) Intercept(conn engine.ConnID, class Class, kind int) func(deliver func(twice bool)) {
	if p.Gate == nil {
		return nil
	}
	return p.Gate(conn, class, kind)
}
