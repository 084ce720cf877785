package link

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"time"

	"github.com/flynn/noise"

	"github.com/foretick/foretick/net/transport"
)

// retryInterval is how often a handshake step or a goodbye is repeated. These
// packets are small, and a player is waiting on each.
const retryInterval = 100 * time.Millisecond

// A dial is the dialling side's half of a handshake.
type dial struct {
	ephemeral Key
	pin       PublicKey
	init      []byte // nil until a cookie has come
	initAt    time.Time
}

// Dial starts a connection to any listener at to. A Connected or Closed event follows.
func (e *Endpoint) Dial(now time.Time, to transport.Addr) *Conn {
	return e.DialPinned(now, to, PublicKey{})
}

// DialPinned is Dial, but ends with [WrongKey] unless the listener proves that
// it holds the private half of key. The zero key accepts any listener.
func (e *Endpoint) DialPinned(now time.Time, to transport.Addr, key PublicKey) *Conn {
	e.mu.Lock()
	defer e.mu.Unlock()
	now = e.advance(now)
	c := e.add(now, to, dialling)
	c.dial = &dial{ephemeral: NewKey(), pin: key}
	binary.BigEndian.PutUint16(c.ticket[:], c.wireID)
	random(c.ticket[idSize:])
	c.greet(now)
	return c
}

func (c *Conn) greet(now time.Time) {
	if c.dial.init != nil {
		c.write(now, c.dial.init)
		return
	}
	hello := c.e.out[:helloSize]
	clear(hello)
	appendGreeting(hello[:0], typeHello, c.ticket)
	c.write(now, hello)
}

// startNoise returns the handshake just after its first message, and that
// message. Each welcome is tried on a new one, so a garbled one spoils nothing.
func (c *Conn) startNoise() (*noise.HandshakeState, []byte) {
	cfg := noiseConfig(c.ticket)
	cfg.Initiator, cfg.Random = true, bytes.NewReader(c.dial.ephemeral[:])
	hs := must(noise.NewHandshakeState(cfg))
	first, _, _, err := hs.WriteMessage(nil, nil)
	return hs, must(first, err)
}

func (e *Endpoint) receiveReply(now time.Time, p transport.Packet) drop {
	size := [...]int{typeCookie: replySize + cookieSize, typeWelcome: welcomeSize, typeRefusal: refusalSize}[p.Data[0]]
	if len(p.Data) < size {
		return dropTruncated
	}
	t, rest := ticket(p.Data[1:]), p.Data[replySize:size]
	c := e.byWire[t.id()]
	if c == nil || c.ticket != t {
		return dropUnknownConnection
	}
	if c.state != dialling {
		return accepted // the answer to a retry, which is no fault of anyone's
	}
	c.countReceived(p)
	c.reschedule()
	switch p.Data[0] {
	case typeCookie:
		c.receiveCookie(now, rest)
	case typeWelcome:
		return c.receiveWelcome(p.At, rest)
	default:
		return c.receiveRefusal(p.At, Cause(rest[0]), binary.BigEndian.Uint16(rest[1:]))
	}
	return accepted
}

func (c *Conn) receiveCookie(now time.Time, cookie []byte) {
	d := c.dial
	if d.init != nil {
		copy(d.init[greetingSize:], cookie) // for the next retry, in case ours has expired
		return
	}
	_, first := c.startNoise()
	d.init = append(append(appendGreeting(nil, typeInit, c.ticket), cookie...), first...)
	d.initAt = now
	c.greet(now)
}

func (c *Conn) receiveWelcome(at time.Time, message []byte) drop {
	hs, _ := c.startNoise()
	id, send, receive, err := hs.ReadMessage(nil, message)
	if err != nil {
		return dropBadHandshake
	}
	c.listenerKey = PublicKey(hs.PeerStatic())
	if pin := c.dial.pin; pin != (PublicKey{}) && pin != c.listenerKey {
		c.report(at, &Error{Cause: WrongKey, Detail: fmt.Sprintf("%s has a key other than the pinned one", c.remote)})
		c.enter(gone)
		return accepted
	}
	c.peerID, c.sealOut, c.sealIn = binary.BigEndian.Uint16(id), newSeal(send), newSeal(receive)
	copy(c.binding[:], hs.ChannelBinding())
	c.establish(at, c.dial.initAt)
	c.sent = time.Time{} // so the next Flush tells the listener that we have the keys
	return accepted
}

func (c *Conn) receiveRefusal(at time.Time, cause Cause, version uint16) drop {
	err := &Error{Cause: cause, Remote: true}
	switch cause {
	case Full:
		err.Detail = fullDetail
	case WrongProtocol:
		err.Detail = fmt.Sprintf("the server speaks version %d and this game version %d; update the older one", version, protocolVersion)
	default:
		return dropMalformed
	}
	c.report(at, err)
	c.enter(gone)
	return accepted
}

// Greeting is a datagram that any listener answers at once and keeps no state for,
// and a test for that answer. It serves to measure a round trip.
func Greeting() (datagram []byte, answers func([]byte) bool) {
	var t ticket
	random(t[:])
	datagram = make([]byte, helloSize)
	appendGreeting(datagram[:0], typeHello, t)
	return datagram, func(b []byte) bool { return len(b) >= replySize && b[0] != typeHello && ticket(b[1:]) == t }
}
