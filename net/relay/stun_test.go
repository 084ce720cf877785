package relay

import (
	"net/netip"
	"slices"
	"testing"
	"time"

	"github.com/pion/stun/v4"

	"github.com/foretick/foretick/net/transport"
)

// An outbox is a socket that keeps what it is sent.
type outbox struct {
	transport.Transport
	sent [][]byte
}

func (o *outbox) Send(_ time.Time, _ transport.Addr, data []byte) error {
	o.sent = append(o.sent, slices.Clone(data))
	return nil
}

func udpPacket(from string, data []byte) transport.Packet {
	return transport.Packet{From: transport.UDPAddr(netip.MustParseAddrPort(from)), Data: data}
}

func TestSTUNTellsASenderItsAddressInTheFewestBytes(t *testing.T) {
	for from, size := range map[string]int{"192.0.2.7:40000": 32, "[2001:db8::7]:40000": 44} {
		socket := new(outbox)
		request := stun.MustBuild(stun.TransactionID, stun.BindingRequest, stun.Fingerprint)
		NewServer(socket, Config{}).take(time.Now(), udpPacket(from, request.Raw))
		if len(socket.sent) != 1 || len(socket.sent[0]) != size {
			t.Fatalf("got %x; want %d bytes", socket.sent, size)
		}
		var answer stun.Message
		var mapped stun.XORMappedAddress
		err := stun.Decode(socket.sent[0], &answer)
		if err == nil {
			err = mapped.GetFrom(&answer)
		}
		if err != nil || answer.Type != stun.BindingSuccess || answer.TransactionID != request.TransactionID || mapped.String() != from {
			t.Errorf("got %v, %v and %v; want %s", err, answer.Type, mapped, from)
		}
	}
}

func TestSTUNIsAnsweredOnlyForRequestsAndWithinARate(t *testing.T) {
	socket, now := new(outbox), time.Now()
	s, request := NewServer(socket, Config{}), stun.MustBuild(stun.TransactionID, stun.BindingRequest).Raw
	junk := []transport.Packet{
		udpPacket("192.0.2.7:1", stun.MustBuild(stun.TransactionID, stun.BindingSuccess).Raw),
		udpPacket("192.0.2.7:1", request[:stunHeadSize-1]),
		udpPacket("192.0.2.7:1", append(slices.Clone(request), 0)),
		{From: transport.NamedAddr("a browser's pipe"), Data: request},
	}
	for _, p := range junk {
		s.take(now, p)
	}
	const flood = 1000
	for ms := range flood {
		s.take(now.Add(time.Duration(ms)*time.Millisecond), udpPacket("192.0.2.7:1", request))
	}
	answered := stunBurst + stunRate - 1
	if want := (Stats{Bindings: answered, Throttled: flood - answered, Dropped: len(junk)}); s.stats != want || len(socket.sent) != answered {
		t.Errorf("got %+v and %d answers; want %+v", s.stats, len(socket.sent), want)
	}
}
