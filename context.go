package foretick

import (
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/layout"
	"github.com/foretick/foretick/internal/store"
	"github.com/foretick/foretick/rng"
)

// A PlayerID names a player for a whole match. It is not a connection: one
// connection can carry several players. It is a uint16, and zero is nobody.
type PlayerID = engine.PlayerID

// A Tick numbers a step of the simulation. The first is 1. It is a uint32, so
// taking a later tick from an earlier one wraps.
type Tick = engine.Tick

// A Join is a player entering the match.
type Join struct {
	// Player is their id from now on.
	Player PlayerID
	// Name is what they are called.
	Name string
	// Bot says that a program plays them.
	Bot bool
	// Payload is what else they bring. Read it with PayloadOf.
	Payload Encoded
	// Account is the one that the host verified, or else that of their machine's
	// play.Identity, or else empty. Players who share a machine share it.
	Account string `json:",omitempty"`
	// Team is the one that a queue has put them on, or zero. It is at most the mode's Teams.
	Team Team `json:",omitempty"`
	// Document is what their account has stored. Read it with accounts.DocumentOf.
	Document Encoded `json:"-"`
}

// Encoded is a value of one of the game's types, as the wire carries it.
type Encoded string

// MarshalText gives it in base64, so that JSON can carry it.
func (e Encoded) MarshalText() ([]byte, error) { return engine.Encoded(e).MarshalText() }

// UnmarshalText undoes MarshalText.
func (e *Encoded) UnmarshalText(text []byte) error { return (*engine.Encoded)(e).UnmarshalText(text) }

// A Context is a system's view of the loop. A method that belongs to certain
// phases panics in the others, naming the system.
type Context engine.Context

func (c *Context) loop() *engine.Loop { return (*engine.Context)(c).Loop() }

// World is the world that the systems work on.
func (c *Context) World() *ecs.World { return (*ecs.World)(c.loop().World) }

// Game is the game that the world runs.
func (c *Context) Game() *Game { return (*Game)(c.loop().Game) }

// Tick is the tick being simulated. In the Input phase it is the tick on which
// the input will execute, and between ticks it is the last one simulated.
func (c *Context) Tick() Tick { return c.loop().Now }

// Dt is the length of a tick in seconds. It never changes.
func (c *Context) Dt() float64 { return c.loop().Dt }

// Ticks converts a duration to the nearest number of ticks. One that would outlast
// any match gives 1<<31 - 1, which can be added to a tick without wrapping.
func (c *Context) Ticks(d time.Duration) Tick { return c.loop().Ticks(d) }

// Phase is the phase that is running. Outside any system it is none of them.
func (c *Context) Phase() Phase { return Phase(c.loop().Phase) }

// RequirePhase panics, naming the running system and the call, unless one of the phases is
// running. Start passes for Rules. It is for a package whose functions belong to certain phases.
func (c *Context) RequirePhase(call string, allowed ...Phase) {
	l := c.loop()
	if slices.Contains(allowed, c.Phase()) || c.Phase() == Start && slices.Contains(allowed, Rules) {
		return
	}
	if len(allowed) == 1 && allowed[0] == Rules {
		l.NeedRules(call)
	}
	names := make([]string, len(allowed))
	for i, phase := range allowed {
		names[i] = phase.String()
	}
	l.Need(false, call, "in the "+strings.Join(names, " or ")+" phase")
}

// Warn reports something that went wrong in a tick and need not end the match. The host logs it
// once the tick is confirmed. It belongs to the simulation.
func (c *Context) Warn(problem error) {
	l := c.loop()
	l.Need(l.Stepping(), "Warn", "in the simulation")
	l.AddProblem(problem)
}

// Mode is the name of the match's mode.
func (c *Context) Mode() string { return c.loop().Setup.Mode }

// Seed is the same on every machine, so anything made from it is known to every player. It
// is a one-way hash of the host's play.Config.Seed, and changes with each travel.
func (c *Context) Seed() uint64 { return c.loop().Setup.Seed }

// Resumed reports whether the match started from a save, which was imported before
// the Start phase. It belongs to that phase.
func (c *Context) Resumed() bool {
	l := c.loop()
	l.Need(l.Phase == engine.Start, "Resumed", "in the Start phase")
	return l.Setup.Resume != nil
}

// Joins lists who joins on this tick. It belongs to Rules.
func (c *Context) Joins() []Join {
	c.loop().NeedRules("Joins")
	return layout.AsTwins[Join](c.loop().Frame.Joins)
}

// Leaves lists who leaves on this tick. It belongs to Rules.
func (c *Context) Leaves() []PlayerID {
	c.loop().NeedRules("Leaves")
	return c.loop().Frame.Leaves
}

// Away reports whether a player's seat is being held for a machine that has crashed or lost
// its link, and since which tick. They are still in the world, and press nothing. It belongs to Rules.
func (c *Context) Away(p PlayerID) (since Tick, away bool) {
	l := c.loop()
	l.NeedRules("Away")
	for _, a := range l.Frame.Away {
		if a.Player == p {
			return a.Since, true
		}
	}
	return 0, false
}

// Absent yields each player who is Away, in order of id, and since which tick. It belongs to Rules.
func (c *Context) Absent() iter.Seq2[PlayerID, Tick] {
	l := c.loop()
	l.NeedRules("Absent")
	return func(yield func(PlayerID, Tick) bool) {
		for _, a := range l.Frame.Away {
			if !yield(a.Player, a.Since) {
				return
			}
		}
	}
}

// LocalPlayers yields the players on this machine. It differs from one machine
// to the next, so the simulation may not ask.
func (c *Context) LocalPlayers() iter.Seq[PlayerID] {
	// This is small enough to inline, so a loop over it allocates nothing.
	return func(yield func(PlayerID) bool) { c.eachLocalPlayer(yield) }
}

func (c *Context) eachLocalPlayer(yield func(PlayerID) bool) {
	l := c.loop()
	l.Need(!l.Stepping(), "LocalPlayers", "in the Input or Present phase")
	for _, s := range l.Seats {
		if l.Shows(s) && !yield(s.Player) {
			return
		}
	}
}

// IsLocal reports whether the player is on this machine. The simulation may not ask.
func (c *Context) IsLocal(p PlayerID) bool {
	l := c.loop()
	l.Need(!l.Stepping(), "IsLocal", "in the Input or Present phase, as does all that asks who is local")
	return l.Seat(p) != nil
}

// Spawn makes an entity that belongs to owner, or to nobody if that is zero.
//
// In the Simulate phase this is a predicted spawn: on the owner's client the
// entity appears at once under a provisional id, becomes the server's when that
// arrives, and goes away if the server never made it.
func (c *Context) Spawn(owner PlayerID) ecs.Entity { return ecs.Entity(c.loop().Spawn(owner)) }

// OwnerOf is the player that e belongs to, or zero.
func (c *Context) OwnerOf(e ecs.Entity) PlayerID { return c.loop().OwnerOf(store.Entity(e)) }

// Random returns the generator keyed by Seed, the stream, the owner and this tick. A client
// draws what the server does, so it is safe to predict, and a player can foresee it.
func (c *Context) Random(stream rng.Stream, owner PlayerID) *rng.Source {
	return c.loop().Random(stream, owner)
}

// RandomSequence returns a generator that carries on from tick to tick and is saved
// with the world. Its seed is kept from a server's clients, so it is the one for a deck or
// for loot. It belongs to Rules. What it gives each caller depends on who drew first, so
// do not draw from it in a query.
func (c *Context) RandomSequence(stream rng.Stream) *rng.Source { return c.loop().Sequence(stream) }

// Kick removes a player's connection, once this tick is confirmed, and tells
// them why. It belongs to Rules.
func (c *Context) Kick(p PlayerID, reason string) { c.effect("Kick", engine.KickEffect, p, reason) }

// EndMatch ends the match for everyone, once this tick is confirmed, with this tick's state
// and events. It wins over a Travel on the same tick. It belongs to Rules.
func (c *Context) EndMatch(reason string) { c.effect("EndMatch", engine.EndEffect, 0, reason) }

func (c *Context) effect(call string, kind engine.EffectKind, p PlayerID, reason string) {
	c.loop().NeedRules(call)
	c.loop().AddEffect(engine.Effect{Kind: kind, Player: p, Reason: engine.Reason(reason)})
}

// A Destination is where a match travels. What is left empty stays as it is,
// except that another mode is played on its own map.
type Destination struct {
	Mode string
	// Map is a name from the host's play.Config.Maps, or BuiltinMap.
	Map      string
	Settings Settings
}

// BuiltinMap names the mode's own map in a Destination.
const BuiltinMap = "builtin"

// Travel ends this world, once this tick is confirmed, and starts a new one on
// every machine. The players join it again with their ids, names, accounts and payloads (see
// SetPayload), as far as its mode has seats, and nothing else carries over.
// It belongs to Rules, and panics on settings that are not the game's.
func (c *Context) Travel(to Destination) {
	l := c.loop()
	l.NeedRules("Travel")
	e := engine.Effect{Kind: engine.TravelEffect, To: engine.Destination{Mode: to.Mode, Map: to.Map}}
	if to.Settings != (Settings{}) {
		var err error
		if e.To.Settings, err = l.Def.EncodeSettings(engine.Boxed(to.Settings)); err != nil {
			panic("foretick: cannot travel: " + err.Error())
		}
	}
	l.AddEffect(e)
}

// SetAdmission opens or closes the match to new players. It starts open. It
// belongs to Rules.
func (c *Context) SetAdmission(open bool) {
	c.loop().NeedRules("SetAdmission")
	ecs.Resource[engine.Admission](c.World()).Closed = !open
}

// Count adds n to a named counter in a local player's report. It belongs to the
// Input and Present phases, which are never run twice.
func (c *Context) Count(p PlayerID, counter string, n int) {
	if c.IsLocal(p) {
		c.loop().Tally(p, counter, n)
	}
}
