//go:build !js

package transport

import (
	"errors"
	"testing"
	"time"
)

// A counter is a transport that takes batches, and counts them.
type counter struct {
	Transport
	batches int
}

func (c *counter) SendBatch(now time.Time, batch []Datagram) {
	c.batches++
	SendBatch(c.Transport, now, batch)
}

func TestABatchArrivesInOrderAroundThoseThatFail(t *testing.T) {
	server, client := udpPair(t)
	batch := make([]Datagram, 150)
	for i := range batch {
		batch[i] = Datagram{To: client.LocalAddr(), Data: []byte{byte(i)}, Err: ErrClosed}
	}
	batch[10].Data = make([]byte, MaxDatagram+1)
	batch[70].To = NamedAddr("nobody")
	failures := map[int]error{10: ErrTooLarge, 70: ErrUnreachable}
	SendBatch(server, epoch, batch)
	for i, d := range batch {
		if !errors.Is(d.Err, failures[i]) {
			t.Fatalf("datagram %d got %v; want %v", i, d.Err, failures[i])
		}
		if d.Err != nil {
			continue
		}
		if p := await(t, client); int(p.Data[0]) != i || p.From != server.LocalAddr() {
			t.Fatalf("got %v from %v; want [%d]", p.Data, p.From, i)
		}
	}
	if n := testing.AllocsPerRun(5, func() { SendBatch(server, epoch, batch[:10]) }); n != 0 {
		t.Errorf("got %v allocations a batch; want 0", n)
	}
}

func TestMergePassesEachRunOfABatchToItsPart(t *testing.T) {
	server, client := udpPair(t)
	memory := NewMemory()
	inside, _ := memory.Listen("inside")
	guest, _ := memory.Listen("guest")
	outside := &counter{Transport: server}
	far, near := client.LocalAddr(), guest.LocalAddr()
	var batch []Datagram
	for i, to := range []Addr{far, far, near, far, NamedAddr("nobody")} {
		batch = append(batch, Datagram{To: to, Data: []byte{byte(i)}})
	}
	SendBatch(Merge(inside, outside), epoch, batch)
	for i, to := range []Transport{client, client, guest, client} {
		if p := await(t, to); int(p.Data[0]) != i || batch[i].Err != nil {
			t.Errorf("datagram %d came as %v, with error %v", i, p.Data, batch[i].Err)
		}
	}
	if !errors.Is(batch[4].Err, ErrUnreachable) || outside.batches != 2 {
		t.Errorf("got %v, and %d batches; want ErrUnreachable and 2", batch[4].Err, outside.batches)
	}
}
