// Package match holds what the network models share: the plan of a match, the
// way in for a connection, recording and counting.
package match

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/link"
)

const (
	// ViewAllowance is the view lag allowed beyond the round trip, for
	// interpolation and input lead.
	ViewAllowance = 150 * time.Millisecond
	// MaxPeers is the most seats under the peer models.
	MaxPeers = 8
	// MaxStrikes is how many breaches of the protocol earn a kick.
	MaxStrikes = 3
	// MaxInputDelay is in ticks.
	MaxInputDelay = 60

	maxMapSize = 64 << 20
)

// A Plan is what the host has decided, and tells each who joins.
type Plan struct {
	Model   foretick.Model
	Mode    string
	Profile foretick.Profile
	// Seed is the one that every machine knows, and Secret the one that it comes from.
	Seed, Secret uint64
	Settings     []byte
	MapHash      uint64
	MapSize      int
	// SaveSize is that of the save that peers start from, which follows the map.
	SaveSize int
	// Seats is the most players, and Quorum how many peers wait for.
	Seats, Quorum int
	// InputDelay is in ticks. Zero follows the links, and a negative one is none.
	InputDelay int

	Crossplay foretick.Crossplay
	Device    foretick.Device // the first host's
	// Migrates says that a guest may take over. Private and Guarded say that the host
	// asks for a password, and has an admission hook.
	Migrates, Private, Guarded bool
	// Alone lets the last guest take over with no majority.
	Alone bool
	// Spectators is the host's yes to those with no player, in a mode that hides anything.
	Spectators bool
}

// Secrets are what a server leaves out of the plan that it offers.
type Secrets struct {
	Seed uint64
	// Settings are nil unless some of their fields are tagged `owner` or `-`.
	Settings []byte
}

// SetSecret seeds the match.
func (p *Plan) SetSecret(def *engine.Definition, secret uint64) {
	p.Secret, p.Seed = secret, def.PublicSeed(secret)
}

// split returns the plan as a guest may know it, and what a successor needs besides.
func (p Plan) split(def *engine.Definition) (offer Plan, kept Secrets) {
	kept.Seed = p.Secret
	if p.Model.Peers() {
		return p, kept
	}
	p.Secret = 0
	if def.Settings.Secretive() {
		kept.Settings, p.Settings = p.Settings, def.Settings.Withheld(p.Settings, false)
	}
	return p, kept
}

// With is the reverse of split.
func (p Plan) With(kept Secrets) *Plan {
	p.Secret = kept.Seed
	if kept.Settings != nil {
		p.Settings = kept.Settings
	}
	return &p
}

// SetMap names the map by its content.
func (p *Plan) SetMap(m engine.Map) {
	if p.MapHash, p.MapSize, p.SaveSize = xxh3.Hash(m.Bytes), len(m.Bytes), 0; p.Model.Peers() {
		p.SaveSize = len(m.Save)
	}
}

// Connections is the most that a host takes. Spectators and those still joining have
// one but no seat.
func (p *Plan) Connections() int { return 2*p.Seats + 64 }

func (p *Plan) hasMap(data []byte) bool {
	return len(data) == p.MapSize && xxh3.Hash(data) == p.MapHash
}

func (p *Plan) check() error {
	if p.Model != foretick.Server && !p.Model.Peers() {
		return fmt.Errorf("unknown model %q", p.Model)
	}
	if p.MapSize < 0 || p.MapSize > maxMapSize || p.SaveSize < 0 || p.SaveSize > maxMapSize {
		return errors.New("its map is too large")
	}
	if CleanLine(p.Mode) != p.Mode {
		return errors.New("the name of its mode cannot be printed")
	}
	if p.Seats < 1 || p.Seats > p.Profile.Players || p.InputDelay > MaxInputDelay {
		return errors.New("its seats or its input delay are out of range")
	}
	return p.Profile.Check()
}

// Setup is what a world of this match is built from.
func (p *Plan) Setup(m engine.Map) engine.Setup {
	s := engine.Setup{Seed: p.Seed, Secret: p.Secret, Mode: p.Mode, TickRate: p.Profile.TickRate, Settings: p.Settings, Map: m}
	if p.Model == foretick.Server && p.Profile.RewindWindow > 0 {
		s.MaxLag = p.Lag(p.Profile.RewindWindow + ViewAllowance)
	}
	return s
}

// Ticks converts a duration.
func (p *Plan) Ticks(d time.Duration) float64 { return d.Seconds() * float64(p.Profile.TickRate) }

// Duration converts ticks, rounding up to a whole millisecond.
func (p *Plan) Duration(ticks float64) time.Duration {
	return time.Duration(math.Ceil(ticks*1000/float64(p.Profile.TickRate)-1e-6)) * time.Millisecond
}

// Lag converts a duration.
func (p *Plan) Lag(d time.Duration) engine.Lag { return engine.Lag(p.Ticks(d)*engine.LagUnits + 0.5) }

// Name is what a player is called who asks for name.
func Name(name string, p engine.PlayerID, bot bool) string {
	switch {
	case name != "":
		return name
	case bot:
		return fmt.Sprint("Bot ", p)
	}
	return fmt.Sprint("Player ", p)
}

// A Stage is how far a node has come.
type Stage uint8

// The stages.
const (
	Connecting Stage = iota
	Loading
	Waiting
	Playing
	Ended
)

// State is what a node says of itself.
type State struct {
	Stage    Stage
	Progress float64
	Stalled  bool
	// Once it has ended, Err is nil for a clean end, and Reason is for the player.
	Reason string
	Err    error
	// Travel is set when the rules have asked for that, and the node has stopped.
	Travel *engine.Destination
}

// Finish ends the node cleanly, unless it has ended.
func (s *State) Finish(reason string) {
	if s.Stage != Ended {
		*s = State{Stage: Ended, Reason: reason}
	}
}

// Fail ends the node with an error, unless it has ended.
func (s *State) Fail(err error) {
	if s.Stage != Ended {
		*s = State{Stage: Ended, Reason: err.Error(), Err: err}
	}
}

// Closed ends the node as its connection did.
func (s *State) Closed(err *link.Error) {
	if err.Cause == link.Finished {
		s.Finish(cmp.Or(err.Detail, err.Cause.String()))
	} else {
		s.Fail(err)
	}
}

// HandedOver is the Reason of a host whose match goes on under another.
const HandedOver = "the host has handed over"

// Over reports whether the node's world has come to an orderly end.
func (s *State) Over() bool {
	return s.Stage == Ended && s.Err == nil && s.Reason != HandedOver || s.Is(link.Travelled)
}

// Is reports whether the node ended with a link's error of one of these causes.
func (s *State) Is(causes ...link.Cause) bool {
	e, ok := errors.AsType[*link.Error](s.Err)
	return ok && slices.Contains(causes, e.Cause)
}

// Cause is what to tell the other side of a node that has ended.
func (s *State) Cause(clean link.Cause) (link.Cause, string) {
	if s.Err == nil {
		return clean, s.Reason
	}
	if _, ok := errors.AsType[*foretick.Desync](s.Err); ok {
		return link.Desync, s.Reason
	}
	if e, ok := errors.AsType[*link.Error](s.Err); ok {
		return e.Cause, e.Detail
	}
	// Any other error may hold a path, an address or what a panic printed.
	if told, ok := errors.AsType[PublicError](s.Err); ok {
		return link.Failed, told.Text
	}
	return link.Failed, "the other machine met an error, and has the cause"
}

// A PublicError is an error of which other machines may read the Text.
type PublicError struct {
	Text string
	// Cause, if there is one, is for this machine alone.
	Cause error
}

// Error gives both.
func (t PublicError) Error() string {
	if t.Cause == nil {
		return t.Text
	}
	return t.Text + ": " + t.Cause.Error()
}

// Unwrap returns the cause.
func (t PublicError) Unwrap() error { return t.Cause }

// A Node is one machine's part in a match. It starts no goroutine.
type Node interface {
	// Update receives, ticks and sends.
	Update(now time.Time)
	// Next is when Update should next be called.
	Next(now time.Time) time.Time
	// Loop is nil for a node that simulates nothing.
	Loop() *engine.Loop
	// State may be ended from outside. Close must follow.
	State() *State
	// Close says goodbye and finishes the recording. It may be called again.
	Close(now time.Time)
	// Report fills in what the node has counted.
	Report(*foretick.Report)
}

// A Viewer is a node that someone can watch.
type Viewer interface {
	Node
	// Alpha is how far the present lies between the last two ticks.
	Alpha() float64
}

// SortCommands orders a frame's commands by player, so that how players are
// spread over machines makes no difference.
func SortCommands(commands []engine.Command) {
	slices.SortStableFunc(commands, func(a, b engine.Command) int { return cmp.Compare(a.Player, b.Player) })
}
