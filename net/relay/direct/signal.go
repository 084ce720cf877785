package direct

// Two members agree on a path with these signals, which go through the relay and may be lost.
//
//	ask      D1 01 browser:1 serial                "I allow a direct path"; it names no address
//	offer    D1 02 browser:1 serial description    repeated until it is answered
//	answer   D1 03 browser:1 serial description    sent for each offer
//
//	description   ufrag password fingerprint count, and that many of: ip port
//
// Numbers are varints, and strings follow their length. The serial names one attempt.

import (
	"net"
	"net/netip"
	"strings"

	"github.com/foretick/foretick/internal/byteio"
	"github.com/foretick/foretick/net/relay/internal/signalling"
)

const (
	kindAsk = 1 + iota
	kindOffer
	kindAnswer
)

const (
	// maxCandidates bounds the addresses that another member can have this one send checks to.
	maxCandidates = 8
	// maxCredential is in bytes. Browsers and pion use at most 32.
	maxCredential = 64
	// fingerprintSize is that of a SHA-256 in hexadecimal, with colons between its bytes.
	fingerprintSize = 3*32 - 1

	credentialAlphabet  = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
	fingerprintAlphabet = "0123456789ABCDEFabcdef:"
)

// A description is all that one end needs to know of the other.
type description struct {
	ufrag, password string
	// fingerprint is that of the DTLS certificate, which only a data channel has.
	fingerprint string
	// candidates are where the end may be reached, the best first.
	candidates []netip.AddrPort
}

type signal struct {
	kind byte
	// browser says that the sender is one.
	browser bool
	serial  uint16
	description
}

func (s signal) encode() []byte {
	w := byteio.Writer{signalling.Mark, s.kind, 0}
	if s.browser {
		w[2] = 1
	}
	w.Number(uint64(s.serial))
	if s.kind == kindAsk {
		return w
	}
	w.Text(s.ufrag)
	w.Text(s.password)
	w.Text(s.fingerprint)
	w.Count(len(s.candidates))
	for _, c := range s.candidates {
		w.Bytes(c.Addr().AsSlice())
		w.Number(uint64(c.Port()))
	}
	return w
}

// parseSignal takes a datagram that begins with the mark.
func parseSignal(b []byte) (s signal, ok bool) {
	r := byteio.Reader{Rest: b[1:]}
	s.kind = byte(r.Number(kindAnswer))
	r.Need(s.kind >= kindAsk)
	s.browser = r.Number(1) == 1
	s.serial = uint16(r.Number(1<<16 - 1))
	if s.kind == kindAsk {
		return s, r.Done()
	}
	s.ufrag = readWord(&r, maxCredential, credentialAlphabet)
	s.password = readWord(&r, maxCredential, credentialAlphabet)
	s.fingerprint = readWord(&r, fingerprintSize, fingerprintAlphabet)
	for range r.Count(maxCandidates) {
		ip, whole := netip.AddrFromSlice(r.Bytes(net.IPv6len))
		r.Need(whole)
		port := uint16(r.Number(1<<16 - 1))
		s.candidates = append(s.candidates, netip.AddrPortFrom(ip.Unmap(), port))
	}
	return s, r.Done()
}

// readWord keeps to an alphabet, since the word goes into SDP, where a line break could add anything.
func readWord(r *byteio.Reader, limit int, alphabet string) string {
	word := string(r.Bytes(limit))
	r.Need(strings.Trim(word, alphabet) == "")
	return word
}
