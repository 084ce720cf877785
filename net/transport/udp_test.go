//go:build !js

package transport

import (
	"errors"
	"strings"
	"testing"
	"time"
)

func udpPair(t *testing.T) (server, client Transport) {
	t.Helper()
	checkLeaks(t)
	server, err := ListenUDP("127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	client, to, err := DialUDP(server.LocalAddr().String())
	if err != nil || to != server.LocalAddr() {
		t.Fatalf("dialled %v, %v; want %v", to, err, server.LocalAddr())
	}
	t.Cleanup(func() {
		if err := errors.Join(server.Close(), client.Close()); err != nil {
			t.Error(err)
		}
	})
	return server, client
}

func await(t *testing.T, tr Transport) Packet {
	t.Helper()
	for {
		if p, ok := tr.Receive(time.Now()); ok {
			return p
		}
		select {
		case <-tr.Ready():
		case <-time.After(5 * time.Second):
			t.Fatal("no packet came")
		}
	}
}

func TestUDPOutlivesAPeerAndFreesItsPort(t *testing.T) {
	server, client := udpPair(t)
	address, start := server.LocalAddr().String(), time.Now()
	send(t, client, start, server.LocalAddr(), make([]byte, MaxDatagram)...)
	p := await(t, server)
	if len(p.Data) != MaxDatagram || p.From != client.LocalAddr() || p.From.Host() != "127.0.0.1" || p.At.Before(start) {
		t.Fatalf("got %d bytes from %v at %v", len(p.Data), p.From, p.At)
	}
	if _, err := ListenUDP(address); !errors.Is(err, ErrPortTaken) {
		t.Errorf("got %v; want ErrPortTaken", err)
	}
	if err := server.Close(); err != nil {
		t.Fatal(err)
	}
	if err := server.Send(start, p.From, nil); !errors.Is(err, ErrClosed) {
		t.Errorf("got %v; want ErrClosed", err)
	}
	send(t, client, start, server.LocalAddr(), 1) // draws an ICMP error
	heir, err := ListenUDP(address)
	if err != nil {
		t.Fatal(err)
	}
	send(t, heir, start, client.LocalAddr(), 2)
	if p := await(t, client); p.Data[0] != 2 {
		t.Errorf("got %v; want [2]", p.Data)
	}
	if err := heir.Close(); err != nil {
		t.Error(err)
	}
}

func TestBadAddressesGetOneLine(t *testing.T) {
	for _, address := range []string{"", "7777", "127.0.0.1", "127.0.0.1:99999", "a\nb"} {
		_, listenErr := ListenUDP(address)
		_, _, dialErr := DialUDP(address)
		for _, err := range []error{listenErr, dialErr} {
			if !errors.Is(err, ErrBadAddress) || strings.Contains(err.Error(), "\n") {
				t.Errorf("%q: got %v; want ErrBadAddress on one line", address, err)
			}
		}
	}
	if _, _, err := DialUDP("127.0.0.1:0"); !errors.Is(err, ErrBadAddress) {
		t.Errorf("port 0: got %v; want ErrBadAddress", err)
	}
}

func TestUDPAllocatesNothingPerPacket(t *testing.T) {
	server, client := udpPair(t)
	data, deadline := make([]byte, 100), time.After(10*time.Second)
	if n := testing.AllocsPerRun(200, func() {
		send(t, client, epoch, server.LocalAddr(), data...)
		select {
		case <-server.Ready():
			server.Receive(epoch)
		case <-deadline:
			t.Fatal("no packet came")
		}
	}); n != 0 {
		t.Errorf("got %v allocations a packet; want 0", n)
	}
}
