package lan_test

import (
	"bytes"
	"net"
	"testing"
	"time"

	"github.com/miekg/dns"
)

// answered asks from one of this namespace's addresses, straight at a machine's mDNS port.
func answered(t *testing.T, from, to string, wait time.Duration) bool {
	t.Helper()
	conn, err := net.ListenUDP("udp4", &net.UDPAddr{IP: net.ParseIP(from)})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = conn.Close() }()
	question, _ := new(dns.Msg).SetQuestion("_foretick._udp.local.", dns.TypePTR).Pack()
	if _, err := conn.WriteToUDP(question, &net.UDPAddr{IP: net.ParseIP(to), Port: 5353}); err != nil {
		t.Fatal(err)
	}
	_ = conn.SetReadDeadline(time.Now().Add(wait)) // the socket is open
	answer := make([]byte, 9000)
	size, _ := conn.Read(answer)
	return bytes.Contains(answer[:size], []byte("room-"))
}

func TestAQueryFromBeyondARouterGetsNoAnswer(t *testing.T) {
	if !isolated(t) {
		return
	}
	startMachine(t, 1, "serve -listen :7777 -room attic")
	awaitRooms(t, "attic 10.77.1.2:7777 0 open")
	if err := ip("addr add " + beyondRouter + "/32 dev lo"); err != nil {
		t.Fatal(err)
	}
	if !answered(t, "10.77.1.1", "10.77.1.2", 10*time.Second) {
		t.Error("a neighbour got no answer")
	}
	if answered(t, beyondRouter, "10.77.1.2", 300*time.Millisecond) {
		t.Error("a stranger got an answer")
	}
}
