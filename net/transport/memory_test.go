package transport

import (
	"errors"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"
)

const ms = time.Millisecond

var epoch = time.Unix(1000, 0)

func listen(t *testing.T, m *Memory, name string) Transport {
	t.Helper()
	tr, err := m.Listen(name)
	if err != nil {
		t.Fatal(err)
	}
	return tr
}

func send(t *testing.T, from Transport, now time.Time, to Addr, data ...byte) {
	t.Helper()
	if err := from.Send(now, to, data); err != nil {
		t.Error(err)
	}
}

func drain(tr Transport, now time.Time) (all []Packet) {
	for p, ok := tr.Receive(now); ok; p, ok = tr.Receive(now) {
		p.Data = append([]byte(nil), p.Data...)
		all = append(all, p)
	}
	return all
}

func checkLeaks(t *testing.T) {
	before := goleak.IgnoreCurrent()
	t.Cleanup(func() { goleak.VerifyNone(t, before) })
}

func TestMemoryKeepsOrderUpToItsLimit(t *testing.T) {
	m := NewMemory()
	a, b := listen(t, m, ""), listen(t, m, "")
	send(t, a, epoch, b.LocalAddr(), 9)
	drain(b, epoch) // so that the ring grows from a head other than zero
	for i := range inboxLimit + 10 {
		send(t, a, epoch, b.LocalAddr(), byte(i))
	}
	got := drain(b, epoch.Add(time.Second))
	if len(got) != inboxLimit || len(b.Ready()) != 1 {
		t.Fatalf("got %d packets and %d signals; want %d and 1", len(got), len(b.Ready()), inboxLimit)
	}
	for i, p := range got {
		if p.Data[0] != byte(i) || p.From != a.LocalAddr() || !p.At.Equal(epoch) {
			t.Fatalf("packet %d is %+v", i, p)
		}
	}
}

func TestMemoryNamesItsErrors(t *testing.T) {
	m := NewMemory()
	a := listen(t, m, "a")
	want := func(got, want error) {
		t.Helper()
		if !errors.Is(got, want) {
			t.Errorf("got %v; want %v", got, want)
		}
	}
	_, err := m.Listen("a")
	want(err, ErrPortTaken)
	want(a.Send(epoch, a.LocalAddr(), make([]byte, MaxDatagram+1)), ErrTooLarge)
	want(a.Send(epoch, Addr{}, nil), ErrUnreachable)
	want(a.Send(epoch, NamedAddr("nobody"), nil), nil)
	want(a.Close(), nil)
	heir := listen(t, m, "a")
	want(a.Close(), nil)
	want(a.Send(epoch, heir.LocalAddr(), nil), ErrClosed)
	want(heir.Send(epoch, heir.LocalAddr(), nil), nil)
}

func TestMemoryTakesConcurrentSenders(t *testing.T) {
	m := NewMemory()
	server := listen(t, m, "server")
	var wg sync.WaitGroup
	for range 8 {
		client := listen(t, m, "")
		wg.Go(func() {
			for range 200 {
				send(t, client, epoch, server.LocalAddr(), 1)
			}
		})
	}
	got := len(drain(server, epoch))
	wg.Wait()
	if got += len(drain(server, epoch)); got != 1600 {
		t.Errorf("got %d packets; want 1600", got)
	}
}
