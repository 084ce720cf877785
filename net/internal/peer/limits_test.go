package peer

import (
	"testing"
	"time"

	"github.com/foretick/foretick/internal/bitio"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/match"
	"github.com/foretick/foretick/net/internal/wire"
)

// The wire has only a tick's low bits, so one that is days old reads as one to come.
func TestALatecomerToAMatchOfTwoDaysBreachesNothing(t *testing.T) {
	now := time.Now()
	h, p := pair(t, now)
	h.sealed, p.late = 48*3600*60, true
	speak := func() bool {
		p.writer.Reset()
		now = now.Add(time.Second / 10)
		p.Step(now)
		kind, body := wire.KindOf(p.writer.Bytes())
		if kind == wire.KindRecords && !h.takeRecords(h.members[0], body, now, now) {
			t.Fatal("the hub would kick it")
		}
		return kind == wire.KindRecords
	}
	speak()
	p.late = false
	if p.begin(h.sealed, 0); !speak() || h.members[0].confirmed != h.sealed {
		t.Errorf("with a state, it is taken to be on tick %d", h.members[0].confirmed)
	}
}

func TestAHubCannotFillAPeersMemory(t *testing.T) {
	for name, abuse := range map[string]func(p *Peer, n int){
		"streams": func(p *Peer, n int) {
			p.enrol(&roster{streams: []*stream{{listing: listing{engine.ConnID(n + 2), 1, open}}}})
		},
		"seats": func(p *Peer, n int) {
			p.enrol(&roster{seats: []seat{{engine.Join{Player: engine.PlayerID(n)}, 1, open, false}}})
		},
		"orders": func(p *Peer, n int) {
			p.enrol(&roster{orders: []order{{Command: engine.Command{Seq: uint32(n), Tick: 9}}}})
		},
		"players": func(p *Peer, n int) {
			var w bitio.Writer
			w.Bool(true)
			w.Int(int64(n), 2)
			p.loop.Def.Input.Write(&w, p.idle)
			w.Bits(0, 2)
			p.take(&stream{}, 1, w.Bytes())
		},
	} {
		_, p := pair(t, time.Now())
		for n := range 5 * maxStreams {
			if abuse(p, n); n == maxStreams && p.uplink.State.Stage == match.Ended {
				t.Errorf("%s: a roster's worth ended it", name)
			}
		}
		if kept := len(p.streams) + len(p.seats) + len(p.orders) + len(p.inputs); kept > 4*maxStreams+1 || p.uplink.State.Err == nil {
			t.Errorf("%s: it keeps %d, and has %v", name, kept, p.uplink.State.Err)
		}
	}
}
