package weather

import (
	"encoding/json"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/foretick/foretick/net/transport"
)

func conditioned(t *testing.T, l transport.Link, seed uint64) (*Conditioner, transport.Transport) {
	m := transport.NewMemory()
	return Condition(listen(t, m, "client"), l, seed), listen(t, m, "server")
}

// exchange sends 250 packets each way, 10 ms apart, and returns what arrived.
func exchange(t *testing.T, c *Conditioner, server transport.Transport) (up, down []transport.Packet) {
	for i := range 250 {
		now := epoch.Add(time.Duration(i) * 10 * ms)
		send(t, c, now, server.LocalAddr(), byte(i))
		send(t, server, now, c.LocalAddr(), byte(i))
	}
	end := epoch.Add(time.Minute)
	down = drain(c, end)
	return drain(server, end), down
}

func TestArrivalIsExactHoweverRarelyPolled(t *testing.T) {
	c, server := conditioned(t, transport.Link{RTT: 151 * ms}, 1)
	send(t, c, epoch, server.LocalAddr(), 1)
	if next, ok := c.Next(); !ok || next.Sub(epoch) != 75*ms {
		t.Errorf("next due after %v; want 75ms", next.Sub(epoch))
	}
	if c.Flush(epoch.Add(74 * ms)); len(drain(server, epoch)) != 0 {
		t.Error("a packet came early")
	}
	late := epoch.Add(time.Second)
	c.Flush(late)
	p, _ := server.Receive(late)
	send(t, server, p.At, p.From, 2)
	if p, _ := c.Receive(late); p.At.Sub(epoch) != 151*ms {
		t.Errorf("the round trip took %v; want 151ms", p.At.Sub(epoch))
	}
}

func TestSeedsAndTracesRepeatEveryFate(t *testing.T) {
	bad := transport.Link{RTT: 100 * ms, Loss: 0.2, Dup: 0.1, Reorder: 0.1, Burst: 2}
	c, server := conditioned(t, bad, 7)
	c.Record()
	up, down := exchange(t, c, server)
	n := c.Counts()
	inOrder := slices.IsSortedFunc(up, func(a, b transport.Packet) int { return int(a.Data[0]) - int(b.Data[0]) })
	if n.Sent != 500 || n.Lost < 50 || n.Duplicated == 0 || n.Reordered == 0 || inOrder || len(up)+len(down) != n.Sent-n.Lost+n.Duplicated {
		t.Fatalf("got %+v with %d arrivals, in order: %v", n, len(up)+len(down), inOrder)
	}
	var trace Trace
	text, err := json.Marshal(c.Trace())
	if err != nil || json.Unmarshal(text, &trace) != nil || trace.Up[249].AtMs != 2490 {
		t.Fatalf("the trace did not survive JSON: %v", err)
	}
	same := func(l transport.Link, seed uint64, trace Trace) bool {
		c, server := conditioned(t, l, seed)
		c.Play(trace)
		up2, down2 := exchange(t, c, server)
		return reflect.DeepEqual(up, up2) && reflect.DeepEqual(down, down2)
	}
	if seed, other, played := same(bad, 7, Trace{}), same(bad, 8, Trace{}), same(transport.Link{}, 8, trace); !seed || other || !played {
		t.Errorf("equal with the seed: %v, another seed: %v, the trace: %v; want true, false, true", seed, other, played)
	}
}

func TestCutLosesAndHoldDelays(t *testing.T) {
	c, server := conditioned(t, transport.Link{}, 1)
	c.Cut(true, false)
	if up, down := exchange(t, c, server); len(up) != 0 || len(down) != 250 {
		t.Errorf("cut up: got %d up and %d down", len(up), len(down))
	}
	c.Cut(false, false)
	c.Hold(true, true)
	up, down := exchange(t, c, server)
	if _, due := c.Next(); len(up)+len(down) != 0 || due {
		t.Errorf("held: got %d up and %d down, due: %v", len(up), len(down), due)
	}
	c.Hold(false, false)
	release := epoch.Add(time.Hour)
	got := append(drain(c, release), drain(server, release)...)
	if len(got) != 500 {
		t.Fatalf("released %d packets; want 500", len(got))
	}
	for i, p := range got {
		if p.Data[0] != byte(i%250) || !p.At.Equal(release) {
			t.Fatalf("released packet %d is %+v", i, p)
		}
	}
}

func TestCloseSendsTheGoodbye(t *testing.T) {
	c, server := conditioned(t, transport.Link{RTT: time.Second}, 1)
	send(t, c, epoch, server.LocalAddr(), 1)
	if err := c.Close(); err != nil || len(drain(server, epoch)) != 1 {
		t.Errorf("the held packet was lost; Close gave %v", err)
	}
}

func TestConditionedMemoryAllocatesNothingWhenSteady(t *testing.T) {
	c, server := conditioned(t, transport.Link{RTT: 100 * ms, Jitter: 20 * ms}, 1)
	now, data, echoes := epoch, make([]byte, 100), 0
	step := func() {
		now = now.Add(ms)
		send(t, c, now, server.LocalAddr(), data...)
		for p, ok := server.Receive(now); ok; p, ok = server.Receive(now) {
			send(t, server, now, p.From, p.Data...)
		}
		for _, ok := c.Receive(now); ok; _, ok = c.Receive(now) {
			echoes++
		}
	}
	for range 1000 {
		step()
	}
	if n := testing.AllocsPerRun(1000, step); n != 0 || echoes < 1800 {
		t.Errorf("got %v allocations a step and %d echoes", n, echoes)
	}
}
