package link

import (
	"encoding/binary"
	"time"

	"github.com/foretick/foretick/net/transport"
)

const (
	// ackInterval puts an ack in every third packet at 30 Hz. That is ten samples
	// of the round trip a second, for under 3 bytes a packet.
	ackInterval = 90 * time.Millisecond
	// shortReach is how far past the newest acked packet 16 bits of sequence
	// number are safe, with half the range to spare for reordering.
	shortReach = 1 << 14
)

func (c *Conn) write(now time.Time, datagram []byte) {
	c.sent = now
	c.up.add(now.Sub(c.born), len(datagram))
	c.e.write(now, c.remote, datagram)
}

// header starts the next sealed packet.
func (c *Conn) header(now time.Time, flags byte) (b []byte, sequence uint64) {
	sequence = c.path.send(now.Sub(c.born))
	b = binary.BigEndian.AppendUint32(append(c.e.out[:0], typeSealed|flags), c.peerID)
	if sequence-c.path.acked < shortReach {
		return binary.BigEndian.AppendUint16(b, uint16(sequence)), sequence
	}
	b[0] |= flagLongSequence
	return binary.BigEndian.AppendUint32(b, uint32(sequence)), sequence
}

// sendPacket seals rest, with an ack and reliable segments where they fit.
func (c *Conn) sendPacket(now time.Time, flags byte, rest []byte) {
	b, sequence := c.header(now, flags&^flagLongSequence)
	header := len(b)
	limit := transport.MaxDatagram - transport.Headroom - tagSize - len(rest)

	if c.ackOwed && now.Sub(c.ackedAt) >= ackInterval && len(b)+ackSize <= limit {
		b[0] |= flagAck
		b = c.window.appendAck(b, now)
		c.ackOwed, c.ackedAt = false, now
	}
	segments := c.channel.take(limit - len(b) - 2)
	if len(segments) > 0 {
		b[0] |= flagReliable
		b = append(binary.BigEndian.AppendUint16(b, uint16(len(segments))), segments...)
	}
	c.write(now, c.sealOut.close(sequence, append(b, rest...), header))
}

// receive handles a sealed packet that is at least a short header and a tag long.
func (c *Conn) receive(now time.Time, p transport.Packet) drop {
	flags, header := p.Data[0], shortHeader
	sequence := expand(uint64(binary.BigEndian.Uint16(p.Data[5:])), 16, c.window.next)
	if flags&flagLongSequence != 0 {
		header = longHeader
		sequence = expand(uint64(binary.BigEndian.Uint32(p.Data[5:])), 32, c.window.next)
	}
	plain, ok := c.sealIn.open(c.e.plaintext(), sequence, p.Data, header)
	if !ok {
		return dropBadSeal
	}
	c.down.add(p.At.Sub(c.born), len(p.Data))
	if !c.window.fresh(sequence) {
		return dropReplayed
	}
	b, ok := parseBody(flags, plain)
	if !ok {
		return dropMalformed
	}

	if sequence >= c.window.next {
		defer c.challenge(now, p) // only the newest may move us, or a straggler would move us back
	}
	c.window.mark(sequence, p.At)
	if c.state == accepting {
		c.confirm(now, p.At)
	}
	c.hear(p.At)
	c.ackOwed = true
	if b.ack != nil {
		c.receiveAck(p.At, b.ack)
	}
	if len(b.reliable) > 0 && c.state <= draining {
		c.receiveReliable(now, p.At, b.reliable)
	}
	switch {
	case flags&flagsProof == flagsProof:
		c.receiveProof(now, b.rest)
	case flags&flagGoodbye != 0:
		c.receiveGoodbye(now, p.At, b.rest)
	case flags&flagGoodbyeHeard != 0 && c.state == parting:
		c.enter(gone)
	case flags&flagPayload != 0 && c.state == open:
		c.emitPayload(p.At, sequence, b.rest)
	}
	return accepted
}

func (c *Conn) receiveAck(at time.Time, ack []byte) {
	before := c.path.acked
	rtt, timed := c.path.receiveAck(ack, at.Sub(c.born))
	if timed {
		c.channel.congestion.sample(rtt)
	}
	if c.path.acked > before {
		c.channel.pathIsAlive()
	}
}

func (c *Conn) receiveReliable(now, at time.Time, segments []byte) {
	if c.strangerIsFull() {
		return // unacked, they will come again
	}
	if c.e.pumping {
		c.channel.detach()
	}
	c.channel.receipt.wide = c.messageLimit() >= MaxMessage && !c.backlog.unseen
	c.channel.input(at.Sub(c.born), segments, &c.path)
	for {
		msg, ok, err := c.channel.message(c.messageLimit())
		if err != nil && c.state == open {
			c.report(at, &Error{Cause: Failed, Detail: err.Error()})
			c.leave(now, Failed, err.Error())
		}
		if !ok {
			break
		}
		if c.state == open {
			c.e.events.pushMessage(c, at, msg)
		}
	}
	c.endIfOverloaded(now, at)
}

func (c *Conn) receiveGoodbye(now, at time.Time, goodbye []byte) {
	if c.state == open {
		c.report(at, &Error{Cause: Cause(goodbye[0]), Detail: cleanDetail(string(goodbye[1:])), Remote: true})
	}
	if c.state != lingering {
		c.deadline = now.Add(goodbyeLimit)
		c.enter(lingering)
	}
	c.sendPacket(now, flagGoodbyeHeard, nil)
}
