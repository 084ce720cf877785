//go:build !js

package transport

import (
	"errors"
	"testing"
	"time"
)

func TestMergeRepliesByTheRightTransport(t *testing.T) {
	socket, far := udpPair(t)
	m := NewMemory()
	near := listen(t, m, "near")
	both := Merge(socket, listen(t, m, "host"))
	for to, client := range map[Addr]Transport{socket.LocalAddr(): far, NamedAddr("host"): near} {
		woken := both.Ready()
		send(t, client, time.Now(), to, 1)
		<-woken
		p := await(t, both)
		send(t, both, time.Now(), p.From, 2)
		if p := await(t, client); p.From != to || p.Data[0] != 2 {
			t.Errorf("got %+v; want 2 from %v", p, to)
		}
	}
	if err := both.Send(epoch, NamedAddr("nobody"), nil); !errors.Is(err, ErrUnreachable) {
		t.Errorf("got %v; want ErrUnreachable", err)
	}
	if err := both.Close(); err != nil {
		t.Error(err)
	}
	listen(t, m, "host")
}

func TestMergeStarvesNoPart(t *testing.T) {
	m := NewMemory()
	both, client := Merge(listen(t, m, "busy"), listen(t, m, "quiet")), listen(t, m, "")
	for range 50 {
		send(t, client, epoch, NamedAddr("busy"), 0)
	}
	send(t, client, epoch, NamedAddr("quiet"), 1)
	if got := drain(both, epoch); len(got) != 51 || got[1].Data[0] != 1 {
		t.Errorf("got %d packets; want 51, the quiet one second", len(got))
	}
}
