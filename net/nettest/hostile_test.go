package nettest_test

import (
	"runtime"
	"slices"
	"testing"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/net/internal/fixture"
	"github.com/foretick/foretick/net/internal/wire"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/rng"
)

func allocated() uint64 {
	var m runtime.MemStats
	runtime.ReadMemStats(&m)
	return m.TotalAlloc
}

// The bits of a fuzzer's first argument.
const (
	amongPeers = 1 << iota
	reliably
	// asChange lays the bytes over a message that the match has just sent, which gets
	// them past the first checks.
	asChange
)

// nonsense has one end of a sound connection send any message, and then plays on.
func nonsense(f *testing.F, fromHost bool) {
	for kind := wire.KindHello; kind <= wire.KindOver; kind++ {
		f.Add(byte(kind)%4, []byte{byte(kind), '{', '}'})
	}
	f.Add(byte(0), []byte{byte(wire.KindInputs), 0x06, 40, 0, 0, 0xff, 0x13, 0x55})
	f.Add(byte(reliably), append([]byte{byte(wire.KindAdd)}, `{"Players":[{"Name":"x","Payload":"AAAA"}]}`...))
	f.Add(byte(reliably), append([]byte{byte(wire.KindOrder)}, `[{"Player":2,"Ready":true,"Where":{"Address":"host"}}]`...))
	f.Add(byte(reliably|amongPeers), append([]byte{byte(wire.KindEvidence)}, `{"Tick":3,"State":"AAAA"}`...))
	for how := range byte(4) {
		f.Add(asChange|how, []byte{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 4, 0x20})
	}
	f.Fuzz(func(t *testing.T, how byte, msg []byte) {
		c := nettest.Config{Hosted: true, Tune: func(p *foretick.Profile) { p.TickRate, p.SendRate, p.InterestRadius = 30, 30, 300 }}
		if how&amongPeers != 0 {
			c.Model = foretick.Rollback
		}
		before := allocated()
		nettest.Run(t, with(shop), c, func(t *testing.T, m *nettest.Match) {
			victim := wandering(m, near)[0]
			heard := victim.Capture()
			m.Ready()
			m.InRules(func(c *foretick.Context) { fixture.Drift(c, geom.Vec3{X: 60}, geom.Vec2{X: 1}) })
			for range 3 {
				sent := msg
				if all := heard(); how&asChange != 0 {
					sent = slices.Clone(all[len(all)-1])
					sent = append(sent, make([]byte, max(0, len(msg)-len(sent)))...)
					for i, b := range msg {
						sent[i] ^= b
					}
				}
				victim.Inject(sent, fromHost, how&reliably != 0)
				m.Run(70 * ms)
			}
			tick := m.Tick()
			// Peers trust each other's hashes, so a lie there may end their match.
			if m.Run(200 * ms); !fromHost && c.Model == "" && (m.Tick() < tick+4 || m.Host().Status().State != play.Playing) {
				t.Errorf("the host is %+v", m.Host().Status())
			}
			m.Abandon()
		})
		if spent := allocated() - before; spent > 256<<20 {
			t.Errorf("%d bytes cost %d MiB", len(msg), spent>>20)
		}
	})
}

// FuzzClient covers inputs, commands, peers' records and whatever else a guest may say.
func FuzzClient(f *testing.F) { nonsense(f, false) }

// FuzzHost covers snapshots, events, rosters and whatever else a host may say.
func FuzzHost(f *testing.F) { nonsense(f, true) }

func TestJunkAt20000PacketsASecondHarmsNobody(t *testing.T) {
	served(t, fixture.New, func(t *testing.T, m *nettest.Match) {
		a, flood, random := wandering(m, far)[0], m.Flood(), rng.New(1)
		m.Run(3 * sec)
		before, junk := a.Report(), make([]byte, 1200)
		for range 3000 {
			for range 20 {
				for i := range 64 {
					junk[i] = byte(random.Uint64())
				}
				// Half of it looks like the start of a handshake.
				if random.Chance(0.5) {
					copy(junk, []byte{1 + 2*(junk[0]&1), 'F', 'T', 'K', 0, 1})
				}
				flood(junk[:random.Uint64()%1200])
			}
			m.Run(ms)
		}
		dropped := 0
		for _, n := range m.Report().Server.DroppedPackets {
			dropped += n
		}
		if r := a.Report(); r.Corrections+r.PacketsLost > 0 || r.LateInputs > before.LateInputs || r.SnapshotsCompared <= before.SnapshotsCompared || dropped < 40_000 {
			t.Errorf("got %+v, with %d packets dropped", r, dropped)
		}
	})
}

func TestAClientThatNeverAcksCostsTheOthersNothing(t *testing.T) {
	served(t, fixture.New, func(t *testing.T, m *nettest.Match) {
		clients := wandering(m, far, far)
		m.Ready()
		m.InRules(func(c *foretick.Context) {
			for i := range 50 {
				fixture.Drift(c, geom.Vec3{X: float64(i)}, geom.Vec2{Y: 1})
			}
		})
		clients[0].Drop(nettest.Inputs())
		m.Run(long(40 * sec))
		if r := clients[0].Report(); r.DownKbps > 256 || m.Queued() > 64<<10 || clients[1].Report().Corrections > 0 {
			t.Errorf("it is sent %v kbps, %d bytes are queued, and the other has %+v", r.DownKbps, m.Queued(), clients[1].Report())
		}
		clients[0].Release(nettest.Inputs())
		requirePlaying(t, m, 0, clients...)
	})
}

func TestAnOversizedMessageEndsOnlyItsSender(t *testing.T) {
	served(t, fixture.New, func(t *testing.T, m *nettest.Match) {
		clients := wandering(m, far, far)
		m.Ready()
		clients[0].Inject(make([]byte, 1<<20), false, true)
		if m.Run(sec); clients[0].Status().Cause != play.Failed || ecs.Has[fixture.Body](m.Authority(), bodyOf(m, clients[0])) {
			t.Errorf("got %+v", clients[0].Status())
		}
		requirePlaying(t, m, 0, clients[1])
	})
}
