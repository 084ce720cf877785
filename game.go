// Package foretick is the loop that a game's client and server share.
//
// A game registers its data and systems on a [Game], once. Package play then
// runs it offline, on a server with predicting clients, or between peers, and
// nothing in the game needs to know which.
//
// A tick is a function of the world and a frame: who joined or left, each
// player's input, and commands. Nothing else may reach the Simulate and Rules
// phases, and a system keeps no state of its own between ticks.
//
// An update is one pass of the program's loop, which runs no tick or several, and
// draws one picture. docs/concepts.md defines the other terms.
package foretick

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/text"
)

// A Game is a set of data types and systems. It serves one world, so sessions
// take a function that builds one. Registration panics on a mistake, naming it.
type Game engine.Game

// NewGame returns a game with only the built-in systems. Builds of a game can
// play together if their names, versions and registered data are the same.
func NewGame(name string) *Game { return (*Game)(engine.NewGame(name)) }

func (g *Game) def() *engine.Definition { return (*engine.Game)(g).Def() }

// Name is the name that the game was made with.
func (g *Game) Name() string { return g.def().Name }

// SetVersion declares the version of the game's rules, such as "1.4". A host refuses a joiner
// who has another, and names both. Change it with whatever changes the simulation but not the
// registered data, such as a walking speed. Replays and saves ignore it.
func (g *Game) SetVersion(version string) {
	const longest = 64 // bytes
	g.def().Change()
	if len(version) > longest || !text.Safe(version) {
		panic(fmt.Sprintf("foretick: cannot use %q as the version; give one line of up to %d bytes", version, longest))
	}
	g.def().Version = version
}

// SetScale sets how many of the game's units make a metre; a game that counts
// in pixels might say 32. It scales fields tagged `length`, such as a
// Transform's position, and must come before anything is registered.
func (g *Game) SetScale(unitsPerMetre float64) { g.def().SetScale(unitsPerMetre) }

// Scale is how many of the game's units make a metre.
func (g *Game) Scale() float64 { return g.def().Scale }

// OnLoad adds a function that runs in every world, clients too, once the map
// and settings are known. It is the place to derive static resources.
func (g *Game) OnLoad(load func(*Context) error) {
	g.def().Change()
	g.def().Loaders = append(g.def().Loaders, func(c *engine.Context) error { return load((*Context)(c)) })
}

// Attached returns the game's one T, and whether this call made it. A package
// keeps its configuration there, and so knows if it is installed already.
func Attached[T any](g *Game) (value *T, fresh bool) {
	key := reflect.TypeFor[T]()
	value, ok := g.def().Attached[key].(*T)
	if !ok {
		value = new(T)
		g.def().Attached[key] = value
	}
	return value, !ok
}

// A Model is a way of keeping the players' worlds in step.
type Model string

// The models.
const (
	Offline  Model = "offline"  // one world and no socket
	Server   Model = "server"   // the server decides; clients predict what they own
	Rollback Model = "rollback" // every peer simulates, guessing late inputs
	Delay    Model = "delay"    // every peer simulates, a fixed few ticks behind its input
	Lockstep Model = "lockstep" // as Delay, but the delay follows the slowest link
)

// Models lists every model.
func Models() []Model { return []Model{Offline, Server, Rollback, Delay, Lockstep} }

// MaxPeers is the most players under a model whose Peers is true. Spectators come on top.
const MaxPeers = 32

// Peers reports whether every machine simulates the whole world from shared inputs.
func (m Model) Peers() bool { return m == Rollback || m == Delay || m == Lockstep }

// A Mode is one way to play a game. Systems read its name from Context.Mode.
type Mode struct {
	Name string
	// Model is used unless the host picks another. The default is Server.
	Model     Model
	Profile   Profile
	Crossplay Crossplay
	// Bots is how many join a player who starts the game with no command.
	Bots int
	// Teams, from 2 to 8, lets a queue put players on so many teams of equal size, which Rules
	// find in Join.Team. With zero, nobody can ask for a team.
	Teams int
}

// maxModeTeams is components.MaxTeams.
const maxModeTeams = 8

type modeList []Mode

// AddMode adds a mode. The first is the default.
func (g *Game) AddMode(m Mode) {
	g.def().Change()
	modes, _ := Attached[modeList](g)
	if slices.ContainsFunc(*modes, func(o Mode) bool { return o.Name == m.Name }) {
		panic(fmt.Sprintf("foretick: there is already a mode called %q", m.Name))
	}
	if err := cmp.Or(m.Profile.Filled().Check(), m.Crossplay.Check()); err != nil {
		panic(fmt.Sprintf("foretick: mode %q: %v", m.Name, err))
	}
	if m.Teams < 0 || m.Teams == 1 || m.Teams > maxModeTeams {
		panic(fmt.Sprintf("foretick: mode %q has %d teams; it may have none, or from 2 to %d", m.Name, m.Teams, maxModeTeams))
	}
	*modes = append(*modes, m)
}

// Modes lists the game's modes, with their defaults filled in. A game that adds
// none has one, called "default".
func (g *Game) Modes() []Mode {
	added, _ := Attached[modeList](g)
	modes := slices.Clone(*added)
	if len(modes) == 0 {
		modes = modeList{{Name: "default"}}
	}
	for i := range modes {
		m := &modes[i]
		if m.Profile = m.Profile.Filled(); m.Profile.Offline {
			m.Model = Offline
		} else if m.Model == "" {
			m.Model = Server
		}
	}
	return modes
}
