package peer

import (
	"log/slog"
	"slices"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/admit"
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
	endpoint, o := link.NewEndpoint(socket, link.Config{}), match.Options{Log: slog.New(slog.DiscardHandler)}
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
	for range 3 {
		h.members[0].sentAt = time.Time{}
		h.sendTo(h.members[0], now)
		down := slices.Clone(h.writer.Bytes()[1:])
		p.takePacket(down)
		p.sample(p.own.have + 2)
		p.writePacket(false)
		up := slices.Clone(p.writer.Bytes()[1:])
		if !h.takeRecords(h.members[0], up, now, now) || h.sealed != p.own.have {
			f.Fatal("the sound packets were not taken")
		}
		f.Add(down, up, p.Log())
	}
	f.Fuzz(func(t *testing.T, down, up, log []byte) {
		h, p := pair(t, now)
		for i := range 2 {
			p.takePacket(down)
			p.Step(now.Add(time.Duration(i) * 50 * time.Millisecond))
			h.takeRecords(h.members[0], up, now, now)
			h.Step(now.Add(time.Duration(i) * 50 * time.Millisecond))
		}
		heir, voter := NewHub(h.def, h.acceptor, h.options), h.members[0].party
		h.acceptor.CloseWorld()
		h.acceptor.World = heir
		heir.Resume(now, []admit.Voter{{Party: voter, Conn: voter.Conn, Log: log}})
		heir.Step(now)
		if len(p.seats) > 2*maxStreams || p.loop.Tick > 2*maxBurst {
			t.Errorf("the peer has %d seats on tick %d", len(p.seats), p.loop.Tick)
		}
	})
}
