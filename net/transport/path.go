package transport

import "time"

// A PathFinder is a [Transport] that reaches some addresses through a relay, and may look for a
// direct path to them. No transport needs to be one. Its methods are safe for concurrent use.
type PathFinder interface {
	// Relayed reports whether the newest datagram from an address came through a relay, or the first would.
	Relayed(from Addr) bool
	// Trust says that the machine at an address has been admitted to the match, and so may be shown
	// this machine's own address. A session repeats it several times a second, for as long as it hears that machine.
	Trust(now time.Time, a Addr)
}

// Relayed implements [PathFinder].
func (m *merged) Relayed(from Addr) bool {
	for _, t := range m.parts {
		if finder, ok := t.(PathFinder); ok && finder.Relayed(from) {
			return true
		}
	}
	return false
}

// Trust implements [PathFinder].
func (m *merged) Trust(now time.Time, a Addr) {
	for _, t := range m.parts {
		if finder, ok := t.(PathFinder); ok {
			finder.Trust(now, a)
		}
	}
}
