package direct

import (
	"net/netip"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/foretick/foretick/net/relay/internal/signalling"
	"github.com/foretick/foretick/net/transport"
)

func addresses(list string) (all []netip.AddrPort) {
	for s := range strings.FieldsSeq(list) {
		all = append(all, netip.MustParseAddrPort(s))
	}
	return all
}

func largestSignal() signal {
	return signal{kind: kindOffer, browser: true, serial: 65535, description: description{
		ufrag: strings.Repeat("u", maxCredential), password: strings.Repeat("+", maxCredential),
		fingerprint: strings.Repeat("AB:", 31) + "CD", candidates: slices.Repeat(addresses("[2001:db8::1]:65535"), maxCandidates),
	}}
}

func TestTheLargestSignalFitsADatagramAndComesBack(t *testing.T) {
	b := largestSignal().encode()
	if got, ok := parseSignal(b); !ok || !reflect.DeepEqual(got, largestSignal()) || len(b) > transport.MaxDatagram/2 {
		t.Errorf("got %+v, %v from %d bytes", got, ok, len(b))
	}
	for n := 1; n < len(b); n++ {
		if _, ok := parseSignal(b[:n]); ok {
			t.Errorf("its first %d bytes pass", n)
		}
	}
}

func TestASignalPastItsBoundsIsRefused(t *testing.T) {
	for name, spoil := range map[string]func(*signal){
		"an unknown kind":     func(s *signal) { s.kind = kindAnswer + 1 },
		"no kind":             func(s *signal) { s.kind = 0 },
		"a long password":     func(s *signal) { s.password += "a" },
		"a line in the ufrag": func(s *signal) { s.ufrag = "a\r\nm=video" },
		"a long fingerprint":  func(s *signal) { s.fingerprint += "0" },
		"too many candidates": func(s *signal) { s.candidates = append(s.candidates, s.candidates[0]) },
		"no address":          func(s *signal) { s.candidates[0] = netip.AddrPort{} },
	} {
		s := largestSignal()
		spoil(&s)
		if _, ok := parseSignal(s.encode()); ok {
			t.Errorf("%s passes", name)
		}
	}
}

func FuzzASignalAddsNoLineToSDP(f *testing.F) {
	f.Add(largestSignal().encode()[1:])
	bare := strings.Count(description{}.sdp(true), "\n")
	f.Fuzz(func(t *testing.T, b []byte) {
		s, ok := parseSignal(append([]byte{signalling.Mark}, b...))
		if sdp := s.sdp(true); ok && strings.Count(sdp, "\n") != bare+len(s.candidates) {
			t.Errorf("got %q", sdp)
		}
	})
}

func TestOnlyOrdinaryAddressesAreCandidates(t *testing.T) {
	given := addresses(`192.168.1.2:5000 192.168.1.2:5000 [2001:db8::1]:5000 127.0.0.1:5000 [::1]:5000 192.0.2.1:53
		224.0.0.251:5353 [ff02::fb]:5353 255.255.255.255:5000 0.0.0.0:5000 169.254.1.1:5000 [fe80::1]:5000`)
	for n, want := range map[network]string{{}: "192.168.1.2:5000 [2001:db8::1]:5000", {loopback: true}: "127.0.0.1:5000 [::1]:5000"} {
		if got := n.sift(given); !slices.Equal(got, addresses(want)) {
			t.Errorf("%+v keeps %v; want %s", n, got, want)
		}
	}
}

func TestABrowsersSDPLosesItsNamesAndItsTCP(t *testing.T) {
	got := parseSDP("v=0\r\n" +
		"a=candidate:1 1 UDP 1686052863 198.51.100.2 40000 typ srflx raddr 0.0.0.0 rport 0\r\n" +
		"a=candidate:2 1 udp 2113937151 0f3c.local 40000 typ host generation 0\r\n" +
		"a=candidate:3 1 tcp 1518280447 10.0.0.2 9 typ host tcptype active\r\n" +
		"a=candidate:4 1 udp 2113937151 2001:db8::2 40001 typ host\r\n" +
		"a=ice-ufrag:abcd\r\na=ice-pwd:efgh\r\na=fingerprint:sha-256 AB:CD\r\n")
	want := description{"abcd", "efgh", "AB:CD", addresses("[2001:db8::2]:40001 198.51.100.2:40000")}
	if !reflect.DeepEqual(got, want) || !reflect.DeepEqual(parseSDP(want.sdp(true)), want) {
		t.Errorf("got %+v; want %+v", got, want)
	}
}
