package nettest

import (
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/client"
	"github.com/foretick/foretick/net/internal/match"
	"github.com/foretick/foretick/net/internal/seam"
	"github.com/foretick/foretick/net/internal/session"
	"github.com/foretick/foretick/net/internal/weather"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/net/transport"
)

// A machine is one session.
type machine struct {
	match   *Match
	session *play.Session
	config  play.Config
	cores   session.Driver
	// socket is its own on the match's network, and dialled the name that it joined at.
	socket  transport.Transport
	dialled string
	link    *weather.Conditioner // nil offline
	trace   *weather.Trace
	firstID foretick.PlayerID
	probe
	witness *witness // nil outside a gauntlet

	frames  int
	due     time.Time
	hostDue time.Time
	frame   func(n int) time.Duration
	rules   map[Messages]*rule
	invited bool // as a spectator
	left    bool
	dead    bool
	// forgotten is the last desync that Faults has returned.
	forgotten *foretick.Desync
}

func (m *Match) mustConnect(name string) transport.Transport {
	m.t.Helper()
	socket, err := m.connect(name)
	if err != nil {
		m.t.Fatal(err)
	}
	return socket
}

func (m *Match) newMachine(socket transport.Transport) *machine {
	if m.scratch == "" && m.config.Model.Peers() {
		m.scratch = m.t.TempDir()
	}
	mc := &machine{match: m, socket: socket, rules: map[Messages]*rule{}}
	// Machines are out of step with each other, as real ones are.
	mc.due = time.Now().Add(time.Duration(len(m.machines)*7%16) * time.Millisecond)
	return mc
}

// open starts the machine's session.
func (mc *machine) open(config play.Config, start func(func() *foretick.Game, play.Config) (*play.Session, error)) {
	t := mc.match.t
	t.Helper()
	if outfit := mc.match.outfit; outfit != nil {
		outfit(mc, &config)
	}
	mc.config = config
	seam.Fill(&config, mc, func(d session.Driver) { mc.cores = d })
	var err error
	mc.session, err = start(mc.newGame, config)
	if err != nil {
		t.Fatal(err)
	}
}

// newGame adds the system that runs errands.
func (mc *machine) newGame() *foretick.Game {
	m := mc.match
	g := m.newGame()
	g.AddSystem(foretick.Rules, "nettest", func(c *foretick.Context) {
		for _, e := range m.errands {
			if e.tick == c.Tick() && (e.only == nil || e.only == mc) {
				e.run(c)
			}
		}
	})
	if mc.witness != nil {
		mc.witness.install(g)
	}
	return g
}

// newGuest returns a machine that has yet to join, and what it would join with.
func (m *Match) newGuest(socket transport.Transport, link Link, players int) (*machine, play.Config) {
	mc, n := m.newMachine(socket), len(m.machines)
	mc.firstID, mc.dialled = m.lastID+1, m.hostMachine().name()
	m.lastID += foretick.PlayerID(players)
	if n < len(m.config.Trace.connections) {
		mc.trace = &m.config.Trace.connections[n]
	}
	return mc, play.Config{
		Seed: m.config.Seed*1000 + uint64(n), Link: link, Transport: mc.socket,
		Profiling: m.config.Profiling, Maps: m.config.Maps, Log: m.log(),
	}
}

func (mc *machine) join(config play.Config) {
	mc.match.t.Helper()
	mc.open(config, func(newGame func() *foretick.Game, c play.Config) (*play.Session, error) {
		return play.Join(newGame, mc.dialled, c)
	})
	mc.match.machines = append(mc.match.machines, mc)
}

func (mc *machine) kill() {
	if mc.link != nil {
		mc.link.Cut(true, true)
	}
	mc.left, mc.dead = true, true
}

// restart has a new session with the same players join at a name.
func (mc *machine) restart(socket transport.Transport, at string) *machine {
	m, config := mc.match, mc.config
	again := m.newMachine(socket)
	again.dialled, again.invited = at, mc.invited
	again.firstID = m.lastID + 1 // should its seats not have been held
	m.lastID += foretick.PlayerID(len(config.Players))
	config.Transport, config.Record, config.RecordState = socket, "", ""
	again.join(config)
	for _, c := range m.clients {
		if c.machine == mc {
			c.machine = again
		}
	}
	return again
}

// plan is that of a machine which hosts, or is offline.
func (mc *machine) plan() *match.Plan {
	if h := mc.cores.Host(); h != nil {
		return h.Acceptor().Plan()
	}
	return mc.cores.Offline().View().Plan
}

// outranks reports whether it, and not another, is to be taken for the host.
func (mc *machine) outranks(other *machine) bool {
	return mc.hosting() && (!other.hosting() || mc.cores.Host().Acceptor().Term > other.cores.Host().Acceptor().Term)
}

func (mc *machine) name() string { return mc.socket.LocalAddr().String() }

func (mc *machine) hosting() bool {
	return !mc.dead && mc.cores.Host() != nil && mc.cores.Host().Hosting()
}

// client is nil unless the machine has a world of a server's.
func (mc *machine) client() *client.Client {
	if p := mc.cores.Player(); p != nil {
		return p.Client()
	}
	return nil
}

// loop is the machine's latest world, and its server's if it has one.
func (mc *machine) loop() *engine.Loop {
	if h := mc.cores.Host(); h != nil && h.World() != nil && h.World().Loop() != nil {
		return h.World().Loop()
	}
	if p := mc.cores.Player(); p != nil && p.World() != nil {
		return p.World().Loop()
	}
	if o := mc.cores.Offline(); o != nil {
		return o.World().Loop()
	}
	return nil
}

func (mc *machine) frameTime() time.Duration {
	if mc.frame != nil {
		return mc.frame(mc.frames)
	}
	return time.Duration((mc.frames+1)*1000/60-mc.frames*1000/60) * time.Millisecond
}
