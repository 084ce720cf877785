package migrate

// A successor is sent one stream of supply messages, each with a byte for its sort:
//
//	deal     a header, in JSON: the next checkpoint is of this moment
//	piece    more of that checkpoint, which is sealed whole under the deal's key
//	last     its last piece
//	rekey    for each deal that is still good, its id:4 and the log's new key, sealed under the deal's
//	entry    an entry of the log, sealed under the log's key
//
// A deal that a rekey leaves out is void, and can open nothing that follows. A checkpoint is
// a state and a plan, in JSON, and the model's own bytes. An entry is a byte for its sort, and
// then a newer state, the plan of a new world, or a server's frames.

import (
	"net/netip"
	"time"

	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/admit"
	"github.com/foretick/foretick/net/internal/link"
	"github.com/foretick/foretick/net/internal/wire"
	"github.com/foretick/foretick/net/transport"
)

// The sorts of supply message.
const (
	supplyDeal = iota
	supplyPiece
	supplyLast
	supplyRekey
	supplyEntry
)

// The sorts of entry.
const (
	entryState = iota
	entryPlan
	entryFrames
)

// The purposes of a deal's key, and of the log's.
const (
	forCheckpoint = "checkpoint"
	forRekeys     = "rekeys"
	forEntries    = "entries"
)

// wrapSize is what one deal takes in a rekey.
const wrapSize = 4 + len(key{}) + 16

// A header is what a successor may know of a deal.
type header struct {
	ID    uint32
	World wire.WorldID
	// Threshold is how many shares open it, and Digests has one for each share.
	Threshold int
	Digests   []wire.Nonce
}

// A state is what a successor inherits besides the world.
type state struct {
	Register admit.Register
	Term     int
	// Warrants are the keys that sign calls to those who knew this host, or one before it. The last is its own.
	Warrants []link.Key
	// Former is the hosts before it that have yet to hear of their replacement.
	Former []place
}

// A place is a target as JSON has it.
type place struct {
	Address string         `json:",omitempty"`
	Key     link.PublicKey `json:",omitzero"`
}

func (p place) target() admit.Target { return admit.Target{Address: ParseAddr(p.Address), Key: p.Key} }

// ParseAddr undoes transport.Addr.String.
func ParseAddr(address string) transport.Addr {
	if ap, err := netip.ParseAddrPort(address); err == nil {
		return transport.UDPAddr(ap)
	}
	return transport.NamedAddr(address)
}

// A Successor is a machine in line to host.
type Successor struct {
	Player   engine.PlayerID // its first
	Score    float64
	Takeover time.Duration
	// Ready says that it has the world.
	Ready bool `json:",omitempty"`
	// Where is told only to seated machines, and only of the two who are supplied.
	Where place `json:",omitzero"`
}

// A heldShare is a share, and the start of the key of the successor that it is for.
type heldShare struct {
	For   [8]byte
	Share share
}

// A handOver names the successor. That one alone gets the key, and the other the host's share.
type handOver struct {
	To   link.PublicKey
	Deal uint32 `json:",omitempty"`
	Key  []byte `json:",omitempty"`
	Vote share  `json:",omitzero"`
	// Returns says that the host's own players mean to come back.
	Returns bool `json:",omitempty"`
	// Handled is the last tick whose events the host's handlers have heard, if that is known.
	Handled engine.Tick `json:",omitempty"`
}
