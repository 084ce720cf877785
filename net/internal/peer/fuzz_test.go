package peer

import (
	"log/slog"
	"slices"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/fixture"
	"github.com/foretick/foretick/net/internal/link"
	"github.com/foretick/foretick/net/internal/match"
	"github.com/foretick/foretick/net/transport"
)

// pair is a hub whose match of two has started, and a peer of the first.
func pair(tb testing.TB, now time.Time) (*Hub, *Peer) {
	g := (*engine.Game)(fixture.New())
	socket, _ := transport.NewMemory().Listen("")
	endpoint, o := link.NewEndpoint(socket, link.Config{}), match.Options{Log: slog.New(slog.DiscardHandler), Probe: &match.Probe{Scratch: tb.TempDir()}}
	settings, _ := g.Def().EncodeSettings(engine.Boxed{})
	door := match.NewDoor(endpoint, match.Guard{}, o.Probe)
	door.Plan = &match.Plan{Model: foretick.Rollback, Profile: foretick.Profile{}.Filled(), Settings: settings}
	h := NewHub(g.Def(), door, o)
	for id := range engine.ConnID(2) {
		party := &match.Party{ID: id + 1, Conn: endpoint.Dial(now, socket.LocalAddr()), Players: []engine.Join{{Player: engine.PlayerID(id + 1)}}}
		h.enter(now, party, 0).packets = warmUp
	}
	h.tryStart(now)
	guest := match.NewLine(socket, nil, transport.Addr{}, g.Def(), []*match.Local{{}}).Dial(socket.LocalAddr(), link.PublicKey{})
	guest.Plan, guest.Conn = door.Plan, h.members[0].conn
	p, err := New(g, guest, o)
	if err != nil {
		tb.Fatal(err)
	}
	guest.Welcome(door.Welcome(h.members[0].party, 0)[1:], p.loop)
	p.id = 1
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
		if !h.takeRecords(h.members[0], up, now) || h.sealed != p.own.have {
			f.Fatal("the sound packets were not taken")
		}
		f.Add(down, up, p.Log()[0], p.Log()[1])
	}
	f.Fuzz(func(t *testing.T, down, up, head, piece []byte) {
		h, p := pair(t, now)
		for i := range 2 {
			p.takePacket(down)
			p.Update(now.Add(time.Duration(i) * 50 * time.Millisecond))
			h.takeRecords(h.members[0], up, now)
			h.Update(now.Add(time.Duration(i) * 50 * time.Millisecond))
		}
		heir, voter := NewHub(h.def, h.door, h.options), &match.Party{ID: 1, Players: []engine.Join{{Player: 1}}}
		if heir.TakeOver(now, &match.Takeover{Ballots: []match.Ballot{{Conn: p.guest.Conn, Party: voter, Pieces: [][]byte{head, piece}}}}) == nil {
			heir.Update(now)
		}
		if len(p.seats) > 2*maxStreams || p.loop.Tick > 2*maxBurst {
			t.Errorf("the peer has %d seats on tick %d", len(p.seats), p.loop.Tick)
		}
	})
}
