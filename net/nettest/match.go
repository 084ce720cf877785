package nettest

import (
	"errors"
	"log/slog"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/net/storage"
	"github.com/foretick/foretick/net/transport"
)

const (
	hostName = "host"
	// patience is the virtual time that joining, converging and the like may take.
	patience = 20 * time.Second
)

// A Match is one match under test. Its time passes only in Run and the methods
// that say that they run it.
type Match struct {
	t       *testing.T
	config  Config
	newGame func() *foretick.Game
	network *transport.Memory
	room    *room // nil unless the machines go through a relay
	scratch string
	// store is nil unless the match has a database. identities counts those that it has given out.
	store      *storage.Store
	identities int
	// outfit, if set, has the last word on each session's config.
	outfit func(*machine, *play.Config)

	host     *machine // the server, the hub, or the one offline session
	judge    *machine // the world with authority; among peers, a spectator
	machines []*machine
	clients  []*Client
	hosting  *Client
	input    reflect.Type
	lastID   foretick.PlayerID
	// quorum is how many players peers start with. It stands once the match has run with a client.
	quorum int
	began  bool
	// world counts the host's travels, as far as they have been seen.
	world int

	errands []errand
	// tampered is set once a desync has been planted.
	tampered bool
	check    *checker
	creep    creep
	sent     func()
	// undelivered has the first event or result of each type that could not arrive whole.
	undelivered []*engine.Undelivered
}

// An errand is a function to run in the Rules of one tick.
type errand struct {
	tick foretick.Tick
	run  func(*foretick.Context)
	only *machine // if not nil, the one world to run it in
}

func (m *Match) open(newGame func() *foretick.Game) {
	m.t.Helper()
	m.newGame, m.network = newGame, transport.NewMemory()
	c := m.config
	m.host = m.newMachine(m.mustConnect(hostName))
	m.input = (*engine.Game)(newGame()).Def().Input.Go
	m.lastID = foretick.PlayerID(c.Bots)
	start := play.Serve
	if c.Model == foretick.Offline {
		start = play.Offline
	}
	config := play.Config{
		Model: c.Model, Mode: c.Mode, Seed: c.Seed, Settings: c.Settings, Map: c.Map, Tune: c.Tune, Seats: c.Seats,
		Bots: c.Bots, Behave: c.Behave, InputDelay: c.InputDelay, Profiling: c.Profiling, Transport: m.host.socket, Maps: c.Maps,
	}
	m.openStore()
	config.Log, config.Store = m.log(), m.store
	if c.Hosted || c.Model == foretick.Offline {
		config.Identity = m.nextIdentity()
	}
	if c.Hosted {
		var seat play.Player
		m.hosting, seat = m.newClient()
		m.hosting.player, m.lastID, config.Players = 1, m.lastID+1, []play.Player{seat}
		if c.Model != foretick.Offline {
			start = play.Host
		}
	}
	if c.Adjust != nil {
		c.Adjust(&config)
	}
	m.judge, m.quorum = m.host, c.Bots
	if !c.Model.Peers() || c.Hosted {
		config.Record, m.host.judging = c.Record, true
	}
	m.host.open(config, start)
	if c.Model == foretick.Offline || c.Hosted {
		m.machines = append(m.machines, m.host)
	} else if c.Model.Peers() {
		m.addJudge()
	}
}

// addJudge adds the spectator whose world is the authority among peers who meet at a dedicated hub.
func (m *Match) addJudge() {
	judge, config := m.newGuest(m.mustConnect(""), Link{}, 0)
	config.Record, config.Password = m.config.Record, m.host.config.Password
	m.judge, judge.judging = judge, true
	judge.join(config)
}

// hostMachine is the one that hosts now, or else the last that did.
func (m *Match) hostMachine() *machine {
	if m.config.Hosted {
		return m.judge
	}
	return m.host
}

// log puts a session's warnings in the test's own output.
func (m *Match) log() *slog.Logger {
	return slog.New(slog.NewTextHandler(m.t.Output(), &slog.HandlerOptions{Level: slog.LevelWarn}))
}

func (m *Match) watch(l *engine.Loop) {
	m.creep.watch(l)
	if m.check != nil {
		m.check.watch(l)
	}
	log := l.OnProblem
	l.OnProblem = func(problem error) {
		log(problem)
		lost, ok := errors.AsType[*engine.Undelivered](problem)
		if ok && !slices.ContainsFunc(m.undelivered, func(u *engine.Undelivered) bool { return u.What == lost.What }) {
			m.undelivered = append(m.undelivered, lost)
		}
	}
}

func (m *Match) close() {
	defer m.room.stopRelay()
	defer m.closeStore()
	if m.t.Failed() && m.outfit == nil {
		m.t.Logf("nettest: the %s model, seed %d", m.config.Model, m.config.Seed)
	}
	for _, mc := range m.sessions() {
		if mc != nil && mc.session != nil {
			lost := mc.session.Status().Reconnecting || mc.dead
			if err := mc.session.Close(); err != nil && !lost {
				m.t.Error(err)
			}
		}
	}
}

// Session is that of the server, the hub or the first host, for play.Submit.
func (m *Match) Session() *play.Session { return m.host.session }

// Model is the match's model.
func (m *Match) Model() foretick.Model { return m.config.Model }

func (m *Match) authority() *engine.Loop {
	m.t.Helper()
	if m.judge.loop() == nil {
		m.RunUntil(patience, func() bool { return m.judge.loop() != nil })
	}
	return m.judge.loop()
}

// Authority is the world that is right: the server's, the offline one, or among
// peers that of a spectator who simulates only confirmed ticks. In a hosted match it
// is the present host's, guesses and all. Do not change it but through InRules.
func (m *Match) Authority() *ecs.World { return (*ecs.World)(m.authority().World) }

// Tick is the tick that Authority is at.
func (m *Match) Tick() foretick.Tick { return m.authority().Tick }

// Hash is that of the whole world after a confirmed tick, or zero if the match has
// not come so far. A server keeps none.
func (m *Match) Hash(tick foretick.Tick) uint64 {
	if hashes := m.judge.confirmed(); int(tick) < len(hashes) {
		return hashes[tick]
	}
	return 0
}

// InRules runs the match until f has run in the Rules phase of one tick. Among
// peers it runs in every world, and again after a rollback, so like any rule it
// must depend on the world alone. A replay does not hold what it did.
func (m *Match) InRules(f func(*foretick.Context)) {
	m.t.Helper()
	m.errand(f, nil)
}

func (m *Match) errand(f func(*foretick.Context), only *machine) {
	m.t.Helper()
	tick := m.newest() + 1
	if m.config.Model.Peers() {
		tick += 16 // the bots' world may be further on still
	}
	if m.errands = append(m.errands, errand{tick, f, only}); only == nil {
		m.reach(tick)
	}
}
