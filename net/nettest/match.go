package nettest

import (
	"errors"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/match"
	"github.com/foretick/foretick/net/internal/peer"
	"github.com/foretick/foretick/net/internal/weather"
	"github.com/foretick/foretick/net/play"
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
	scratch string

	host     *machine // the server, the relay, or the one offline session
	judge    *machine // the world with authority; among peers, a spectator
	machines []*machine
	clients  []*Client
	hosting  *Client
	input    reflect.Type
	lastID   foretick.PlayerID
	began    bool

	errands []errand
	check   *checker
	creep   creep
	sent    func()
}

// An errand is a function to run in the Rules of one tick.
type errand struct {
	tick foretick.Tick
	run  func(*foretick.Context)
	only *machine // if not nil, the one world to run it in
}

// A machine is one session.
type machine struct {
	session *play.Session
	probe   match.Probe
	link    *weather.Conditioner // nil offline
	firstID foretick.PlayerID
	hashes  []uint64 // by tick, of those confirmed
	frames  int
	due     time.Time
	frame   func(n int) time.Duration
	rules   map[Messages]*rule
	left    bool
	dead    bool
	backDue time.Time
}

func (mc *machine) hosting() bool {
	return !mc.dead && mc.probe.Back != nil && mc.probe.Back.State().Stage != match.Ended
}

func (m *Match) open(newGame func() *foretick.Game) {
	m.t.Helper()
	m.newGame, m.network = newGame, transport.NewMemory()
	c := m.config
	m.host = m.newMachine(hostName)
	m.input = (*engine.Game)(newGame()).Def().Input.Go
	m.host.probe.Gate, m.lastID = m.gateOnServer, foretick.PlayerID(c.Bots)
	m.host.probe.Conditioned = func(link *weather.Conditioner) { m.host.link = link }
	start := play.Serve
	if c.Model == foretick.Offline {
		start = play.Offline
	}
	config := play.Config{
		Model: c.Model, Mode: c.Mode, Seed: c.Seed, Settings: c.Settings, Map: c.Map, Tune: c.Tune, Seats: c.Seats,
		Bots: c.Bots, Behave: c.Behave, InputDelay: c.InputDelay, Profiling: c.Profiling, Transport: &m.host.probe, Maps: c.Maps,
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
	if m.judge = m.host; !c.Model.Peers() || c.Hosted {
		config.Record, m.host.probe.Looped = c.Record, m.watch
	}
	var err error
	if m.host.session, err = start(m.gameOf(m.host), config); err != nil {
		m.t.Fatal(err)
	}
	if c.Model == foretick.Offline || c.Hosted {
		m.machines = append(m.machines, m.host)
	} else if c.Model.Peers() {
		m.judge = m.dial(Link{}, 0, func(config *play.Config, probe *match.Probe) { config.Record, probe.Looped = c.Record, m.watch })
	}
}

func (m *Match) watch(l *engine.Loop) {
	if l.Predicting {
		return
	}
	if m.creep.watch(l); m.check != nil {
		m.check.watch(l)
	}
}

func (m *Match) newMachine(name string) *machine {
	t, err := m.network.Listen(name)
	if err != nil {
		m.t.Fatal(err)
	}
	if m.scratch == "" && m.config.Model.Peers() {
		m.scratch = m.t.TempDir()
	}
	mc := &machine{probe: match.Probe{Transport: t, Manual: true, Scratch: m.scratch}, rules: map[Messages]*rule{}}
	// Machines are out of step with each other, as real ones are.
	mc.due = time.Now().Add(time.Duration(len(m.machines)*7%16) * time.Millisecond)
	mc.probe.FirstID = func(from transport.Addr, added bool) engine.PlayerID {
		if added {
			m.lastID++
			return m.lastID
		}
		if i := slices.IndexFunc(m.machines, func(mc *machine) bool { return mc.probe.LocalAddr() == from }); i >= 0 {
			return m.machines[i].firstID
		}
		return 0
	}
	mc.probe.Sent = func() {
		if m.sent != nil {
			m.sent()
		}
	}
	mc.probe.Travelled = func(host bool) {
		if mc.hashes = nil; host {
			m.errands = nil
		}
	}
	if m.config.Model != foretick.Server {
		mc.probe.Confirmed = func(tick engine.Tick, hash uint64) {
			mc.hashes = append(mc.hashes, make([]uint64, max(0, int(tick)+1-len(mc.hashes)))...)
			mc.hashes[tick] = hash
		}
	}
	return mc
}

// gameOf adds the system that runs errands.
func (m *Match) gameOf(mc *machine) func() *foretick.Game {
	return func() *foretick.Game {
		g := m.newGame()
		g.AddSystem(foretick.Rules, "nettest", func(c *foretick.Context) {
			for _, e := range m.errands {
				if e.tick == c.Tick() && (e.only == nil || e.only == mc) {
					e.run(c)
				}
			}
		})
		return g
	}
}

func (m *Match) dial(link Link, players int, adjust func(*play.Config, *match.Probe)) *machine {
	m.t.Helper()
	mc, n := m.newMachine(""), len(m.machines)
	mc.probe.Gate, mc.firstID = mc.gate, m.lastID+1
	m.lastID += foretick.PlayerID(players)
	mc.probe.Conditioned = func(link *weather.Conditioner) {
		if mc.link = link; n < len(m.config.Trace.connections) {
			link.Play(m.config.Trace.connections[n])
		}
		link.Record()
	}
	config := play.Config{Seed: m.config.Seed*1000 + uint64(n), Players: make([]play.Player, players), Link: link, Transport: &mc.probe, Profiling: m.config.Profiling, Maps: m.config.Maps}
	if adjust != nil {
		adjust(&config, &mc.probe)
	}
	var err error
	if mc.session, err = play.Join(m.gameOf(mc), hostName, config); err != nil {
		m.t.Fatal(err)
	}
	m.machines = append(m.machines, mc)
	return mc
}

func (m *Match) close() {
	if m.t.Failed() {
		m.t.Logf("nettest: the %s model, seed %d", m.config.Model, m.config.Seed)
	}
	for _, mc := range append([]*machine{m.host}, m.machines...) {
		if mc != nil && mc.session != nil {
			lost := mc.session.Status().Reconnecting
			if err := mc.session.Close(); err != nil && !lost {
				m.t.Error(err)
			}
		}
	}
}

// Session is that of the server, the relay or the first host, for play.Submit.
func (m *Match) Session() *play.Session { return m.host.session }

// Model is the match's model.
func (m *Match) Model() foretick.Model { return m.config.Model }

func (mc *machine) loop() *engine.Loop {
	if node := mc.probe.Back; node != nil && node.Loop() != nil {
		return node.Loop()
	}
	if mc.probe.Front != nil {
		return mc.probe.Front.Loop()
	}
	return nil
}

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
	if int(tick) < len(m.judge.hashes) {
		return m.judge.hashes[tick]
	}
	return 0
}

// Run lets virtual time pass.
func (m *Match) Run(d time.Duration) {
	m.advance(d, func() bool { return false })
}

// RunUntil runs the match until done reports true, and fails the test if that
// takes longer than limit.
func (m *Match) RunUntil(limit time.Duration, done func() bool) {
	m.t.Helper()
	if !m.advance(limit, done) {
		m.t.Fatalf("nettest: it had not happened after %v%s", limit, m.ends())
	}
}

// ends lists the sessions that have failed.
func (m *Match) ends() (list string) {
	for _, mc := range append([]*machine{m.host}, m.machines...) {
		if err := mc.session.Status().Err; err != nil {
			list += "; a session ended: " + err.Error()
		}
	}
	return list
}

func (m *Match) advance(limit time.Duration, done func() bool) bool {
	if hub, ok := m.host.probe.Back.(*peer.Hub); ok && !m.began {
		hub.Quorum = m.config.Bots
		for _, c := range m.clients {
			if !c.spectator && c.joining == nil {
				hub.Quorum++
			}
		}
		hub.Quorum = min(hub.Quorum, hub.Seats())
		m.began = len(m.clients) > 0
	}
	// KCP reads the clock in milliseconds, so finer steps would not repeat.
	for end := time.Now().Add(limit.Round(time.Millisecond)); !done(); {
		now := time.Now()
		if !now.Before(end) {
			return false
		}
		next := m.moment(now)
		if next.After(end) {
			next = end
		}
		time.Sleep(max(next.Sub(now)+time.Millisecond-1, time.Millisecond).Truncate(time.Millisecond))
	}
	return true
}

// moment runs all that is due, and returns when more will be.
func (m *Match) moment(now time.Time) (next time.Time) {
	next = now.Add(time.Second)
	earliest := func(t time.Time) {
		if t.Before(next) {
			next = t
		}
	}
	for _, mc := range m.machines {
		if mc.dead {
			if mc.link != nil {
				mc.link.Flush(now) // what it had sent is still on its way
			}
			continue
		}
		if !now.Before(mc.due) {
			mc.session.Update(now)
			mc.frames++
			mc.due = now.Add(mc.frameTime())
		}
		earliest(mc.due)
	}
	peers, backs := m.config.Model.Peers(), m.machines
	if !m.config.Hosted {
		backs = []*machine{m.host}
	}
	for _, back := range backs {
		if back.dead || back.probe.Back == nil {
			continue
		}
		if peers || !now.Before(back.backDue) {
			for _, mc := range m.machines {
				mc.link.Flush(now)
			}
			back.backDue = back.probe.Pump(now)
		}
		if earliest(back.backDue); peers {
			// A hub forwards on arrival.
			earliest(now.Add(2 * time.Millisecond))
		}
		if m.config.Hosted && back.hosting() && !m.judge.hosting() {
			m.judge = back
		}
	}
	return next
}

func (mc *machine) frameTime() time.Duration {
	if mc.frame != nil {
		return mc.frame(mc.frames)
	}
	return time.Duration((mc.frames+1)*1000/60-mc.frames*1000/60) * time.Millisecond
}

// Ready runs the match until everyone who has joined is in it, and has heard so.
// It fails the test if one is refused.
func (m *Match) Ready() {
	m.t.Helper()
	m.RunUntil(patience, func() bool {
		for _, mc := range m.machines {
			if s := mc.session.Status(); mc.dead {
				continue
			} else if s.State == play.Ended && mc.session.Context() == nil && !mc.left {
				m.t.Fatalf("nettest: a client could not join: %s", s.Reason)
			} else if s.State < play.Playing || s.State == play.Playing && mc.session.Context() == nil {
				return false
			}
		}
		return true
	})
	m.reach(m.newest() + 1)
}

// newest is the furthest tick that any world with authority has simulated.
func (m *Match) newest() foretick.Tick {
	tick := m.Tick()
	for _, mc := range m.machines {
		if l := mc.loop(); l != nil && !l.Predicting && !mc.dead {
			tick = max(tick, l.Tick)
		}
	}
	return tick
}

func (m *Match) reach(tick foretick.Tick) {
	m.t.Helper()
	l := m.authority()
	m.RunUntil(patience, func() bool {
		return m.Tick() >= tick || m.authority() != l || m.judge.session.Status().State == play.Ended
	})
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
		tick += match.MaxPeers + 8 // the bots' world may be further on still
	}
	if m.errands = append(m.errands, errand{tick, f, only}); only == nil {
		m.reach(tick)
	}
}

// Report is the server's or relay's report, with a line for every client.
func (m *Match) Report() foretick.Report {
	r := m.host.session.Report()
	if m.config.Model == foretick.Offline {
		return r
	}
	if m.config.Hosted {
		r = m.judge.session.Report()
		r.Players = nil
	} else if m.judge != m.host {
		judged := m.judge.session.Report()
		r.Ticks, r.StateHash, r.Systems = judged.Ticks, judged.StateHash, judged.Systems
	}
	for _, mc := range m.machines {
		own := mc.session.Report()
		if r.Players = append(r.Players, own.Players...); r.Desync == nil {
			r.Desync = own.Desync
		}
	}
	return r
}

// Faults returns, and forgets, what the match's checks have found so far: a
// *foretick.Desync from a sync or order test, and each field whose writes are
// always rounded away. Any that are left when the body returns fail the test.
func (m *Match) Faults() []error {
	faults := m.creep.faults()
	if m.check != nil && m.check.found != nil {
		faults, m.check.found = slices.Insert(faults, 0, error(m.check.found)), nil
	}
	return faults
}

// RequireBudget fails the test if a client was sent more than these rates, on
// average or in any one second.
func (m *Match) RequireBudget(meanKbps, peakKbps float64) {
	m.t.Helper()
	for _, p := range m.Report().Players {
		if p.DownKbps > meanKbps || p.DownPeakKbps > peakKbps {
			m.t.Errorf("nettest: player %d was sent %.1f kbps, and %.1f at the peak; the budget is %v and %v. Config.Profiling has the report say where it went",
				p.ID, p.DownKbps, p.DownPeakKbps, meanKbps, peakKbps)
		}
	}
}

var errNoClient = errors.New("nettest: no client is playing, so there is nothing to converge")
