// Package nettest runs whole matches in virtual time: a server or a hub, and any
// number of clients, over seeded links that delay, lose and reorder real packets.
// A minute of play takes a fraction of a second, and the same seed gives the same run.
//
// Everything goes through package play, as in a real match. Each client is updated
// and presented 60 times a second.
package nettest

import (
	"cmp"
	"os"
	"strconv"
	"testing"
	"testing/synctest"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/net/storage"
	"github.com/foretick/foretick/net/transport"
)

// A Link is how bad one client's way to the server or hub is. [transport.Link] has its fields.
type Link = transport.Link

// Config sets up a match. Its fields are those of play.Config.
type Config struct {
	// Model defaults to the server model, whatever the mode's own is.
	Model foretick.Model
	Mode  string
	// Seed defaults to the environment's FORETICK_SEED, or 1.
	Seed     uint64
	Settings foretick.Settings
	Map      string
	Maps     map[string]string
	Tune     func(*foretick.Profile)
	// Seats is the most players. Peers start with whoever has joined by the first Run.
	Seats      int
	Bots       int
	Behave     foretick.Behaviour
	InputDelay int
	Record     string
	Profiling  bool
	// Hosted has a player host the match, in place of a dedicated server or hub.
	// That player is Match.Host.
	Hosted bool
	// Database gives the first host a store, with the options in Store, and each machine an account.
	// Machines have the same accounts in every match, in the order in which they join.
	Database *storage.Memory
	Store    storage.Options
	// Adjust changes what else the host's play.Config has, such as its Admit.
	Adjust func(*play.Config)
	// Trace gives each packet the fate that it had in an earlier run, in place of
	// what the links would do.
	Trace Trace
}

// Run starts a match and calls body. It fails the test on any of Match.Faults, as when
// a field's step distorts the rate at which it changes. A failure prints the seed.
func Run(t *testing.T, newGame func() *foretick.Game, c Config, body func(t *testing.T, m *Match)) {
	t.Helper()
	c.run(t, newGame, nil, body)
}

func (c Config) run(t *testing.T, newGame func() *foretick.Game, check *checker, body func(*testing.T, *Match)) {
	t.Helper()
	(&Match{config: c, check: check}).run(t, newGame, body)
}

func environmentSeed() uint64 {
	seed, _ := strconv.ParseUint(os.Getenv("FORETICK_SEED"), 10, 64)
	return cmp.Or(seed, 1)
}

func (m *Match) run(t *testing.T, newGame func() *foretick.Game, body func(*testing.T, *Match)) {
	t.Helper()
	c := &m.config
	c.Model, c.Seed = cmp.Or(c.Model, foretick.Server), cmp.Or(c.Seed, environmentSeed())
	synctest.Test(t, func(t *testing.T) {
		t.Helper()
		m.t = t
		defer m.close()
		m.open(newGame)
		body(t, m)
		m.requireNoFaults()
	})
}

// EveryModel is Run once under each model, as subtests.
func EveryModel(t *testing.T, newGame func() *foretick.Game, c Config, body func(t *testing.T, m *Match)) {
	t.Helper()
	for _, c.Model = range foretick.Models() {
		t.Run(string(c.Model), func(t *testing.T) { Run(t, newGame, c, body) })
	}
}

// SyncTest runs body in an offline match that simulates every tick, rolls back, and
// simulates it again. If the two differ it fails the test, naming the first system
// and field. That finds state kept outside the world, clocks and unseeded numbers.
func SyncTest(t *testing.T, newGame func() *foretick.Game, c Config, body func(t *testing.T, m *Match)) {
	t.Helper()
	c.Model = foretick.Offline
	c.run(t, newGame, &checker{}, body)
}

// OrderTest runs body in an offline match that also tries every tick with its
// queries running backwards. If that changes the outcome it fails the test,
// naming the first system and field.
func OrderTest(t *testing.T, newGame func() *foretick.Game, c Config, body func(t *testing.T, m *Match)) {
	t.Helper()
	c.Model = foretick.Offline
	c.run(t, newGame, &checker{order: true}, body)
}
