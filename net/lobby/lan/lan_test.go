package lan

import (
	"context"
	"fmt"
	"net/netip"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/miekg/dns"

	"github.com/foretick/foretick/net/lobby"
)

// Nothing in this file opens a socket.

func ExampleBoard() {
	// A host passes its board to lobby.Advertise, and a player Source{} to lobby.Browse.
	var b Board
	_, err := b.Post(context.Background(), lobby.Room{Name: "The den", Address: "127.0.0.1:7778", Game: "walk", Seats: 6})
	fmt.Println(err)
	// Output: a room on loopback is not announced
}

func answer(t testing.TB, r lobby.Room) []byte {
	txt, _ := encode(r)
	packet, err := (&dns.Msg{Answer: []dns.RR{&dns.TXT{Hdr: dns.RR_Header{Name: "a." + service + "." + domain, Rrtype: dns.TypeTXT}, Txt: txt}}}).Pack()
	if err != nil {
		t.Fatal(err)
	}
	return packet
}

func TestOnlySoundAnswersFromThisNetworkAreTaken(t *testing.T) {
	n, neighbour := network{prefixes: []netip.Prefix{netip.MustParsePrefix("192.0.2.1/24")}}, netip.MustParseAddr("192.0.2.9")
	r := lobby.Room{Name: `Zoë's "den" \ =`, Address: "[::]:7778", Game: "walk", Seats: 6}
	r.Crossplay.Reason = strings.Repeat("é", 100)
	good := answer(t, r)
	r.Address = "192.0.2.9:7778"
	if got := n.collect(n.collect(nil, good, neighbour, lobby.Filter{}), good, neighbour, lobby.Filter{}); len(got) != 1 || got[0] != r {
		t.Errorf("got %+v; want %+v once", got, r)
	}
	elsewhere, unprintable := r, r
	elsewhere.Address, unprintable.Name = "198.51.100.1:7778", "\x1b[2J"
	got := n.collect(nil, answer(t, r), netip.MustParseAddr("198.51.100.1"), lobby.Filter{})
	for _, bad := range [][]byte{answer(t, elsewhere), answer(t, unprintable)} {
		got = n.collect(got, bad, neighbour, lobby.Filter{})
	}
	for size := range len(good) {
		got = n.collect(got, good[:size], neighbour, lobby.Filter{})
	}
	if len(got) > 0 {
		t.Errorf("took %+v", got)
	}
}

type anyZone struct{}

func (anyZone) Records(dns.Question) []dns.RR { return []dns.RR{&dns.TXT{}} }

func TestAnswersAreRationed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, answers := responder{zone: anyZone{}}, 0
		for range 2000 {
			answers += len(r.Records(dns.Question{}))
			time.Sleep(time.Millisecond)
		}
		if answers != 2*answersPerSecond {
			t.Errorf("%d answers in 2 s", answers)
		}
	})
}

func FuzzAnswer(f *testing.F) {
	f.Add(answer(f, lobby.Room{Name: "The den", Address: "[::]:7778", Game: "walk", Seats: 6}))
	n := network{prefixes: []netip.Prefix{netip.MustParsePrefix("192.0.2.1/24")}}
	f.Fuzz(func(t *testing.T, packet []byte) {
		for _, r := range n.collect(nil, packet, netip.MustParseAddr("192.0.2.9"), lobby.Filter{}) {
			if err := r.Check(); err != nil || !strings.HasPrefix(r.Address, "192.0.2.") {
				t.Errorf("took %+v, with %v", r, err)
			}
		}
	})
}
