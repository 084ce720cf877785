package direct

import (
	"net/netip"
	"slices"
)

// firstFreePort is the lowest that is not a system service's. No candidate has one of those.
const firstFreePort = 1024

// A network is where this machine looks for paths.
type network struct {
	// stun is the "host:port" that tells it its public address.
	stun string
	// loopback is set if that is on this machine. Nothing then leaves it.
	loopback bool
}

// reaches reports whether checks may be sent to an address. That leaves out broadcast, multicast
// and link-local ones, and this machine's own services unless the relay is among them.
func (n network) reaches(ip netip.Addr) bool {
	if n.loopback {
		return ip.IsLoopback()
	}
	return ip.IsGlobalUnicast()
}

// sift keeps the candidates that may be used. Of too many it keeps the last, since the public ones come last.
func (n network) sift(candidates []netip.AddrPort) (kept []netip.AddrPort) {
	for _, c := range candidates {
		if n.reaches(c.Addr()) && c.Port() >= firstFreePort && !slices.Contains(kept, c) {
			kept = append(kept, c)
		}
	}
	return kept[max(0, len(kept)-maxCandidates):]
}
