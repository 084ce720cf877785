package link

import (
	"time"

	"github.com/foretick/foretick/net/transport"
)

// A connection moves to a new address only once a random number sent there has come
// back. Otherwise a peer could turn its traffic on a stranger by forging a sender.
const (
	proofAsk = iota
	proofAnswer

	proofSize = 1 + 8
	// askSize is the largest datagram that asks.
	askSize = longHeader + proofSize + tagSize
)

// A move is an address that has yet to be proved.
type move struct {
	to     transport.Addr
	proof  [proofSize]byte
	credit int // bytes that came from there, less those sent
	asked  time.Time
}

func (c *Conn) challenge(now time.Time, p transport.Packet) {
	if p.From == c.remote || c.state != open {
		return
	}
	m := &c.move
	if m.to != p.From {
		*m = move{to: p.From}
		random(m.proof[1:])
	}
	if m.credit += len(p.Data); m.credit < askSize || now.Sub(m.asked) < retryInterval {
		return
	}
	m.credit, m.asked, m.proof[0] = m.credit-askSize, now, proofAsk
	b, sequence := c.header(now, kindProof)
	c.e.write(now, m.to, c.sealOut.close(sequence, append(b, m.proof[:]...), len(b)))
}

func (c *Conn) receiveProof(now time.Time, b []byte) {
	proof := [proofSize]byte(b)
	if proof[0] == proofAsk {
		proof[0] = proofAnswer
		c.sendPacket(now, kindProof, proof[:])
	} else if proof[0] = proofAsk; proof == c.move.proof && !c.move.to.IsZero() {
		c.remote, c.move = c.move.to, move{}
	}
}
