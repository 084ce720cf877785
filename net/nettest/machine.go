package nettest

import (
	"slices"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/match"
	"github.com/foretick/foretick/net/internal/weather"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/net/transport"
)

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
	invited bool // as a spectator
	left    bool
	dead    bool
	backDue time.Time
}

func (mc *machine) hosting() bool {
	return !mc.dead && mc.probe.Back != nil && mc.probe.Back.State().Stage != match.Ended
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
	mc.probe.Invited = func(from transport.Addr) bool {
		return slices.ContainsFunc(m.machines, func(mc *machine) bool { return mc.invited && mc.probe.LocalAddr() == from })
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
	config.Log = m.log()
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

func (mc *machine) loop() *engine.Loop {
	if node := mc.probe.Back; node != nil && node.Loop() != nil {
		return node.Loop()
	}
	if mc.probe.Front != nil {
		return mc.probe.Front.Loop()
	}
	return nil
}

func (mc *machine) frameTime() time.Duration {
	if mc.frame != nil {
		return mc.frame(mc.frames)
	}
	return time.Duration((mc.frames+1)*1000/60-mc.frames*1000/60) * time.Millisecond
}
