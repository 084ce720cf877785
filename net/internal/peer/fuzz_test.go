package peer

import (
	"log/slog"
	"slices"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/admit"
	"github.com/foretick/foretick/net/internal/background"
	"github.com/foretick/foretick/net/internal/fixture"
	"github.com/foretick/foretick/net/internal/link"
	"github.com/foretick/foretick/net/internal/match"
	"github.com/foretick/foretick/net/internal/stats"
	"github.com/foretick/foretick/net/internal/wire"
	"github.com/foretick/foretick/net/transport"
)

// pair is a hub whose match of two has started, and a peer of the first.
func pair(tb testing.TB, now time.Time) (*Hub, *Peer) {
	g := (*engine.Game)(fixture.New())
	socket, _ := transport.NewMemory().Listen("")
	endpoint, o := link.NewEndpoint(socket, link.Config{}), match.Options{Log: slog.New(slog.DiscardHandler), Run: background.Inline}
	tb.Setenv("TMPDIR", tb.TempDir()) // for the replay of a desync
	settings, _ := g.Def().EncodeSettings(engine.Boxed{})
	plan := &match.Plan{Model: foretick.Rollback, Profile: foretick.Profile{}.Filled(), Settings: settings, Seats: 2}
	a := admit.NewAcceptor(endpoint, g.Def(), admit.Register{Counts: &stats.Host{}, Log: o.Log}, admit.Guard{}, nil)
	a.Offer(now, plan, engine.Map{})
	h := NewHub(g.Def(), a, o)
	a.World = h
	for id := range engine.PlayerID(2) {
		party := &admit.Party{Players: []engine.Join{{Player: id + 1}}}
		a.Parties = append(a.Parties, party)
		a.Attach(now, party, endpoint.Dial(now, socket.LocalAddr()))
		a.Enter(now, party, wire.Ready{})
		h.member(party).packets = warmUp
	}
	h.tryStart(now)
	world, err := o.NewSim(g, plan.Setup(engine.Map{}), false)
	if err != nil {
		tb.Fatal(err)
	}
	p, err := New(world, &match.Uplink{Plan: plan, Conn: h.members[0].conn, Meter: &stats.Meter{}}, o)
	if err != nil {
		tb.Fatal(err)
	}
	p.Welcome(&wire.Welcome{Conn: 1})
	(&match.Local{Join: engine.Join{Player: 1}}).Seat(p.loop)
	return h, p
}

// FuzzPackets gives any packet to a peer and to a hub, and any log to a successor.
func FuzzPackets(f *testing.F) {
	now := time.Now()
	h, p := pair(f, now)
	h.turnPage(now)
	for range 3 {
		m := h.members[0]
		h.writeHead(m)
		down := slices.Clone(m.rest(&h.writer)[1:])
		p.takePacket(down, now)
		p.readPages()
		p.sample(now, p.records.have+2)
		p.writeHead()
		up := slices.Clone(p.rest(&p.writer)[1:])
		if err := h.takePacket(now, m, up); err != nil || h.sealed != p.records.have || h.sealed == 0 {
			f.Fatal("the sound packets were not taken: ", err)
		}
		h.turnPage(now)
		f.Add(down, up, p.Log())
	}
	f.Fuzz(func(t *testing.T, down, up, log []byte) {
		h, p := pair(t, now)
		for i := range 2 {
			p.takePacket(down, now)
			p.Step(now.Add(time.Duration(i) * 50 * time.Millisecond))
			_ = h.takePacket(now, h.members[0], up) // it may be a breach
			h.Step(now.Add(time.Duration(i) * 50 * time.Millisecond))
		}
		heir, voter := NewHub(h.def, h.acceptor, h.options), h.members[0].party
		h.acceptor.CloseWorld()
		h.acceptor.World = heir
		heir.Resume(now, []admit.Voter{{Party: voter, Conn: voter.Conn, Log: log}})
		heir.Step(now)
		if len(p.log.seats) > 4*maxListed || p.loop.Tick > 2*maxBurst {
			t.Errorf("the peer has %d seats on tick %d", len(p.log.seats), p.loop.Tick)
		}
	})
}
