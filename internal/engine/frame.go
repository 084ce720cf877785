package engine

import (
	"encoding/base64"
	"unsafe"

	"github.com/foretick/foretick/internal/store"
)

// A Frame is all that enters the simulation on one tick.
type Frame struct {
	Tick     Tick
	Joins    []Join
	Leaves   []PlayerID
	Away     []Absence     // in order of player
	Inputs   []PlayerInput // in order of player
	Commands []Command
	Sights   []Sight // filled in during the tick, unless it is being replayed
}

// Reset empties the frame for another tick.
func (f *Frame) Reset(tick Tick) {
	f.Tick, f.Joins, f.Leaves, f.Inputs, f.Commands = tick, f.Joins[:0], f.Leaves[:0], f.Inputs[:0], f.Commands[:0]
	f.Away, f.Sights = f.Away[:0], f.Sights[:0]
}

// A Join is a player entering the match.
type Join struct {
	Player PlayerID
	Name   string
	Bot    bool
	// Payload is read with foretick.PayloadOf.
	Payload Encoded
	// Account is the one that the host verified, or else that of their machine's
	// play.Identity, or else empty. Players who share a machine share it.
	Account string `json:",omitempty"`
	// Team is the one that a queue has put them on, or zero. It is at most the mode's Teams.
	Team Team `json:",omitempty"`
	// Document is read with accounts.DocumentOf. Only a frame has it.
	Document Encoded `json:"-"`
}

// MaxAccount bounds an account, in bytes.
const MaxAccount = 256

// An Absence is a player whose seat is held, and the first tick on which it was.
type Absence struct {
	Player PlayerID
	Since  Tick
}

// MaxOutside bounds, in bytes as encoded, a join's payload and a host's command.
const MaxOutside = 1000

// Encoded is a message as the wire has it.
type Encoded string

// MarshalText lets JSON carry it.
func (e Encoded) MarshalText() ([]byte, error) {
	return base64.StdEncoding.AppendEncode(nil, []byte(e)), nil
}

// UnmarshalText implements encoding.TextUnmarshaler.
func (e *Encoded) UnmarshalText(text []byte) error {
	b, err := base64.StdEncoding.AppendDecode(nil, text)
	*e = Encoded(b)
	return err
}

// A Lag is how far behind a tick a player's view was, in LagUnits of a tick.
type Lag uint16

// LagUnits is how many Lag make a tick: at 10 m/s and 60 Hz one is 5 mm.
const LagUnits = 32

// NoLag is what a client sends when it claims no view time.
const NoLag Lag = 0xffff

// Ticks converts to ticks.
func (l Lag) Ticks() float64 { return float64(float64(l) / LagUnits) }

// A PlayerInput is one player's input for a tick.
type PlayerInput struct {
	Player PlayerID
	Lag    Lag
	Value  unsafe.Pointer // at a value of the game's input type
}

// A Command is a request as it was sent.
type Command struct {
	Player PlayerID
	Conn   ConnID
	Kind   int
	Seq    uint32 // numbered per connection, reliable and unreliable apart
	Reply  bool   // the sender wants the result
	Tick   Tick   // the tick it was meant for
	Lag    Lag
	Data   []byte
}

// Output is all that leaves the simulation on one tick. Its byte slices are
// valid until it is used for another.
type Output struct {
	Events  []Event
	Results []Result
	Effects []Effect
	Draws   []Draw
	// Writes and Queries are for the account store.
	Writes  []Write
	Queries []Query
	// Problems are for the host's log.
	Problems []error

	bytes   []byte
	players []PlayerID
}

func (o *Output) reset() {
	o.Events, o.Results, o.Effects, o.Draws = o.Events[:0], o.Results[:0], o.Effects[:0], o.Draws[:0]
	o.Problems, o.bytes, o.players = o.Problems[:0], o.bytes[:0], o.players[:0]
	o.Writes, o.Queries = o.Writes[:0], o.Queries[:0]
}

func (o *Output) keep(b []byte) []byte {
	o.bytes = append(o.bytes, b...)
	return o.bytes[len(o.bytes)-len(b) : len(o.bytes) : len(o.bytes)]
}

// A Reach says who hears an event.
type Reach uint8

// The reaches.
const (
	ToViewers Reach = iota // all who can see the source
	ToOwner
	ToPlayers
	ToAll
	ToTeam       // the event's Team
	ToOwnersTeam // the source's owner and team
)

// An Event is something fleeting that the simulation tells presentation.
type Event struct {
	Kind    int
	Tick    Tick
	Source  store.Entity
	Subject store.Entity // the source's spawn key if it has one, else the source
	Ordinal int          // among this tick's events of the same kind and subject
	Index   int          // among all of this tick's events
	Data    []byte

	Reach       Reach
	Players     []PlayerID // who hear it, but for ToAll; for ToViewers those who hear it anyway
	Predictable bool       // emitted in Simulate, where a client may have emitted it too
	Owner       PlayerID   // of the source
	Team        Team       // of the source, or the one that ToTeam names
	// About is another entity that the event tells of, for its Redact. It is never sent.
	About store.Entity
	// Name is the id that a rollback peer gave it, unless it is keyed.
	Name EventID `json:",omitempty"`

	command name // on a rollback peer, the one whose handler emitted it
}

// A Result answers a command.
type Result struct {
	Conn      ConnID
	Kind      int
	Seq       uint32
	Rejection string       // empty if the handler succeeded
	About     store.Entity // what ErrNotOwner is about
	Data      []byte
}

// An EffectKind is one of the lasting things that Rules can ask of the host.
type EffectKind uint8

// The kinds of effect.
const (
	StrikeEffect EffectKind = iota
	KickEffect
	EndEffect
	TravelEffect
	PayloadEffect
)

// An Effect takes hold once its tick is confirmed.
type Effect struct {
	Kind    EffectKind
	Player  PlayerID
	Reason  string      `json:",omitempty"`
	To      Destination `json:",omitzero"`
	Payload Encoded     `json:",omitempty"`
}

// A Destination is where a match travels. What is empty stays as it is.
type Destination struct {
	Mode, Map string
	Settings  []byte
	Tuning    []byte `json:",omitempty"`
}
