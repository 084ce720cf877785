package direct

// WebRTC takes a description as SDP. Each end writes the other's from a checked description,
// so that no member can have a browser or pion parse text of its own choice.

import (
	"fmt"
	"net"
	"net/netip"
	"strings"
)

// topPriority is that of ICE's best host candidate.
const topPriority = 126<<24 | 65535<<8 | 255

// candidateLine gives each candidate as a host's. Its true type would change only its priority, which its place gives.
func (d description) candidateLine(i int) string {
	c := d.candidates[i]
	return fmt.Sprintf("candidate:%d 1 udp %d %s %d typ host", i+1, topPriority-i<<8, c.Addr(), c.Port())
}

// sdp describes one data channel, as an offer or as an answer.
func (d description) sdp(offer bool) string {
	setup := "active"
	if offer {
		setup = "actpass"
	}
	lines := []string{
		"v=0", "o=- 1 1 IN IP4 0.0.0.0", "s=-", "t=0 0", "a=group:BUNDLE 0",
		"m=application 9 UDP/DTLS/SCTP webrtc-datachannel", "c=IN IP4 0.0.0.0", "a=mid:0", "a=sctp-port:5000",
		"a=ice-ufrag:" + d.ufrag, "a=ice-pwd:" + d.password, "a=fingerprint:sha-256 " + d.fingerprint, "a=setup:" + setup,
	}
	for i := range d.candidates {
		lines = append(lines, "a="+d.candidateLine(i))
	}
	return strings.Join(lines, "\r\n") + "\r\n"
}

// parseSDP reads this end's own SDP.
func parseSDP(sdp string) (d description) {
	var candidates []string
	for line := range strings.Lines(sdp) {
		switch name, value, _ := strings.Cut(strings.TrimSpace(line), ":"); name {
		case "a=ice-ufrag":
			d.ufrag = value
		case "a=ice-pwd":
			d.password = value
		case "a=fingerprint":
			d.fingerprint = strings.TrimPrefix(value, "sha-256 ")
		case "a=candidate":
			candidates = append(candidates, value)
		}
	}
	d.candidates = parseCandidates(candidates)
	return d
}

// parseCandidates reads lines of "foundation component protocol priority address port typ type", and puts
// the machine's own addresses before its public ones. It leaves out TCP, and the names that a browser
// gives in place of its own addresses, which only multicast DNS could look up.
func parseCandidates(lines []string) []netip.AddrPort {
	var own, public []netip.AddrPort
	for _, line := range lines {
		f := strings.Fields(line)
		if len(f) < 8 || f[1] != "1" || !strings.EqualFold(f[2], "udp") {
			continue
		}
		c, err := netip.ParseAddrPort(net.JoinHostPort(f[4], f[5]))
		switch {
		case err != nil:
		case f[7] == "host":
			own = append(own, c)
		default:
			public = append(public, c)
		}
	}
	return append(own, public...)
}
