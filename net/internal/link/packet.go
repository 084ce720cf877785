package link

import (
	"encoding/binary"
	"time"

	"github.com/foretick/foretick/net/transport"
)

const (
	// ackInterval puts an ack in every third packet at 30 Hz. That is ten samples
	// of the round trip a second, for 2 or 3 bytes a packet.
	ackInterval = 90 * time.Millisecond
	// shortReach is how far past the newest acked packet 16 bits of sequence
	// number are safe, with half the range to spare for reordering.
	shortReach = 1 << 14
)

func (c *Conn) write(now time.Time, datagram []byte) {
	c.sent = now
	c.path.bytes += len(datagram) + ipOverhead
	c.mtu.lastSent = len(datagram)
	c.e.write(now, c.remote, datagram)
}

// header starts the next sealed packet.
func (c *Conn) header(now time.Time, flags byte) (b []byte, sequence uint64) {
	sequence = c.path.send(now.Sub(c.born))
	b = binary.BigEndian.AppendUint16(append(c.e.out[:0], typeSealed|flags), c.peerID)
	if sequence-c.path.acked < shortReach {
		return binary.BigEndian.AppendUint16(b, uint16(sequence)), sequence
	}
	b[0] |= flagLongSequence
	return binary.BigEndian.AppendUint32(b, uint32(sequence)), sequence
}

// sendPacket seals rest, with an ack and reliable segments where they fit.
func (c *Conn) sendPacket(now time.Time, flags byte, rest []byte) {
	if len(rest) > c.mtu.maxPayload() {
		c.sendFragments(now, flags, rest)
		return
	}
	b, sequence := c.header(now, flags&^flagLongSequence)
	header := len(b)
	limit := c.mtu.size - tagSize - len(rest)

	if c.ackDue(now) && len(b)+ackSize <= limit {
		b[0] |= flagAck
		b = c.window.ack(now).appendTo(b)
		c.ackOwed = false
		c.probed = false
		c.ackedAt = now
	}
	segments := c.channel.take(limit - len(b) - 2)
	if len(segments) > 0 {
		b[0] |= flagReliable
		b = appendSegments(b, segments)
	}
	c.write(now, c.sealOut.close(sequence, append(b, rest...), header))
}

func (c *Conn) ackDue(now time.Time) bool {
	return c.probed || c.ackOwed && now.Sub(c.ackedAt) >= ackInterval
}

func appendSegments(b, segments []byte) []byte {
	return append(binary.BigEndian.AppendUint16(b, uint16(len(segments))), segments...)
}

// sendSegments sends a packet of the segments that wait.
func (c *Conn) sendSegments(now time.Time) {
	size := segmentSize(c.channel.out.Bytes())
	if size > dataHeaderSize+c.channel.segmentData {
		c.sendFragments(now, flagReliable, appendSegments(nil, c.channel.take(size)))
		return
	}
	c.sendPacket(now, kindEmpty, nil)
}

// receive handles a sealed packet that is at least a short header and a tag long.
func (c *Conn) receive(now time.Time, p transport.Packet) drop {
	flags, header := p.Data[0], shortHeader
	sequence := expand(uint64(binary.BigEndian.Uint16(p.Data[1+idSize:])), 16, c.window.next)
	if flags&flagLongSequence != 0 {
		header = longHeader
		sequence = expand(uint64(binary.BigEndian.Uint32(p.Data[1+idSize:])), 32, c.window.next)
	}
	plain, ok := c.sealIn.open(c.e.plaintext(), sequence, p.Data, header)
	if !ok {
		return dropBadSeal
	}
	c.countReceived(p)
	if !c.window.fresh(sequence) {
		return dropReplayed
	}
	b, ok := parseBody(flags, plain)
	if !ok {
		return dropMalformed
	}

	newest := sequence >= c.window.next
	c.window.mark(sequence, p.At)
	c.window.largest[0] = max(c.window.largest[0], len(p.Data))
	if c.state == accepting {
		c.confirm(now, p.At)
	}
	c.hear(p.At)
	c.ackOwed = true
	c.reschedule()
	if flags&flagAck != 0 {
		c.receiveAck(now, p.At, b.ack)
	}
	fate := c.receiveBody(now, p.At, sequence, &b)
	if newest {
		c.challenge(now, p) // only the newest may move us, or a straggler would move us back
	}
	return fate
}

// receiveBody handles all of a valid body but its ack.
func (c *Conn) receiveBody(now, at time.Time, sequence uint64, b *body) drop {
	if len(b.reliable) > 0 && c.state <= draining {
		c.receiveReliable(now, at, b.reliable)
	}
	switch kind := b.flags & kindMask; {
	case kind == kindPayload && c.state == open:
		c.emitPayload(at, sequence, b.rest)
	case kind == kindProof:
		c.receiveProof(now, b.rest)
	case kind == kindGoodbye:
		c.receiveGoodbye(now, at, b.rest)
	case kind == kindGoodbyeHeard && c.state == parting:
		c.enter(gone)
	case kind == kindFragment:
		return c.receiveFragment(now, at, sequence, b.rest)
	case kind == kindProbe:
		c.probed = true
	}
	return accepted
}

func (c *Conn) receiveAck(now, arrived time.Time, a ack) {
	at := arrived.Sub(c.born)
	d, news := c.path.receiveAck(a, at)
	if !news {
		return
	}
	if d.timed {
		c.channel.congestion.sample(d.rtt)
		c.throttle.observe(at, d, c.path.bytes)
	}
	c.channel.pathIsAlive()
	c.mtu.judge(at, &c.path, d, a.largest)
	c.channel.segmentData = segmentDataIn(c.mtu.size)
	c.endIfHopeless(now)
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
	c.sendPacket(now, kindGoodbyeHeard, nil)
}
