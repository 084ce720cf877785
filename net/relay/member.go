package relay

import (
	"context"
	"crypto/rand"
	"encoding/binary"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/net/relay/internal/signalling"
	"github.com/foretick/foretick/net/transport"
)

const (
	enterPatience = 5 * time.Second
	retryEvery    = 200 * time.Millisecond
	// renewEvery keeps a member's place.
	renewEvery = 10 * time.Second
	// idleRenewal is for a member that sends nothing, and so would not learn that the relay has restarted.
	idleRenewal = 500 * time.Millisecond
	namePrefix  = "relay-"
)

// Host opens a room at the relay with this UDP address, and returns the code for friends
// to type. It sets c up for play.Host or play.Serve, whose session then closes the room.
// With c.Transport set, it reaches the relay over that, by name. It waits up to 5 s.
func Host(ctx context.Context, address string, c *play.Config) (joinCode string, err error) {
	if c.Key == (play.Key{}) {
		c.Key = play.NewKey()
	}
	p := &port{deed: newDeed(time.Now(), c.Key)}
	p.claim = p.deed.claim(0, hostID, c.Key.Public())
	p.code = p.claim.code()
	return p.code.String(), p.open(ctx, address, c)
}

// Join enters the room with this code, or that of a page's link. It sets c up for play.Join, with the public key of the
// room's present host pinned, and returns the address to give that. It waits up to 5 s.
// If it or Host fails, c.Transport has been closed.
func Join(ctx context.Context, address, joinCode string, c *play.Config) (host string, err error) {
	wanted, err := parseCode(joinCode)
	if err != nil {
		if c.Transport != nil {
			_ = c.Transport.Close() // the code's fault says more
		}
		return "", err
	}
	p := &port{code: wanted}
	if err := p.open(ctx, address, c); err != nil {
		return "", err
	}
	c.Pin = p.claim.Key
	return nameOf(p.claim.Host).String(), nil
}

func nameOf(id uint16) transport.Addr { return transport.NamedAddr(namePrefix + strconv.Itoa(int(id))) }

// A port is the transport of one member, on which every other has the same name for all.
type port struct {
	transport.Transport
	relay transport.Addr
	token token
	code  code
	deed  deed // zero unless it opened the room

	mu      sync.Mutex
	id      uint16
	lastID  uint16
	claim   claim // the newest, which a guest learns on entering
	cookie  cookie
	refusal error
	due     time.Time // for its next enter
	asked   time.Time
	began   time.Time
	sent    time.Time
	names   map[uint16]transport.Addr
	out     []byte
	signals bool // package direct reads them
}

func (p *port) open(ctx context.Context, address string, c *play.Config) (err error) {
	if p.Transport, p.relay = c.Transport, transport.NamedAddr(address); c.Transport == nil {
		if p.Transport, p.relay, err = transport.DialUDP(address); err != nil {
			return err
		}
	}
	_, _ = rand.Read(p.token[:]) // it cannot fail
	p.began = time.Now()
	p.names = map[uint16]transport.Addr{}
	ctx, cancel := context.WithTimeoutCause(ctx, enterPatience, errors.New("it does not answer"))
	defer cancel()
	for p.Receive(time.Now()); p.id == 0 && p.refusal == nil; p.Receive(time.Now()) {
		select {
		case <-ctx.Done():
			p.refusal = context.Cause(ctx)
		case <-time.After(retryEvery):
		case <-p.Ready():
		}
	}
	if p.refusal != nil {
		return fmt.Errorf("the relay at %s: %w", address, errors.Join(p.refusal, p.Close()))
	}
	c.Transport, c.Venue = p, p
	return nil
}

func (p *port) write(now time.Time, kind byte, id uint16, parts ...[]byte) error {
	p.sent = now
	p.out = binary.BigEndian.AppendUint16(append(append(p.out[:0], kind), p.token[:]...), id)
	for _, part := range parts {
		p.out = append(p.out, part...)
	}
	return p.Transport.Send(now, p.relay, p.out)
}

// Send implements transport.Transport.
func (p *port) Send(now time.Time, to transport.Addr, data []byte) error {
	number, ours := strings.CutPrefix(to.String(), namePrefix)
	id, err := strconv.ParseUint(number, 10, 16)
	if !ours || err != nil {
		return transport.ErrUnreachable
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.write(now, kindSend, uint16(id), data)
}

// Receive implements transport.Transport, and keeps the member's place.
func (p *port) Receive(now time.Time) (transport.Packet, bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for {
		if !now.Before(p.due) || now.Sub(p.sent) >= idleRenewal {
			p.due, p.asked = now.Add(retryEvery), now
			last := binary.BigEndian.AppendUint16(nil, p.lastID)
			_ = p.write(now, kindEnter, p.id, last, p.code[:], encode(&p.claim), p.cookie[:]) // it is repeated
		}
		packet, ok := p.Transport.Receive(now)
		switch b := packet.Data; {
		case !ok:
			return packet, false
		case packet.From != p.relay || len(b) < 4:
		case b[0] == kindDeliver && b[3] == signalling.Mark && !p.signals:
			// Another member asks for a direct path, and silence is the refusal.
		case b[0] == kindDeliver:
			id := binary.BigEndian.Uint16(b[1:])
			if p.names[id].IsZero() {
				p.names[id] = nameOf(id)
			}
			return transport.Packet{From: p.names[id], Data: b[3:], At: packet.At}, true
		case len(b) >= headSize && token(b[1:]) == p.token:
			p.hear(now, b[0], b[headSize:])
		}
	}
}

func (p *port) hear(now time.Time, kind byte, body []byte) {
	switch {
	case kind == kindCookie && len(body) == len(p.cookie) && cookie(body) != p.cookie:
		p.cookie, p.due = cookie(body), now
	case kind == kindStranger:
		p.due = p.asked.Add(retryEvery)
	case kind == kindRefused && len(body) == 1 && int(body[0]) < len(refusals):
		if errors.Is(refusals[body[0]], ErrTaken) && now.Sub(p.began) < hostSilence+2*retryEvery {
			return // whoever has the room may be gone
		}
		p.refusal = refusals[body[0]]
	case kind == kindEntered && len(body) == 4+claimSize:
		p.hearEntered(now, body)
	}
}

func (p *port) hearEntered(now time.Time, body []byte) {
	told := decode[claim](body[4:])
	if told != p.claim && !told.holdsFor(p.code) {
		p.refusal = errors.New("it names a key that is not the code's")
		return
	}
	if opening := p.id == 0 && p.deed != (deed{}); opening && told != p.claim {
		p.refusal = ErrTaken // by a match that seems the later, as when the clock has been set back
		return
	}
	p.id = binary.BigEndian.Uint16(body)
	p.lastID = binary.BigEndian.Uint16(body[2:])
	if !p.claim.outranks(&told) { // otherwise the relay has yet to hear of the newer one
		p.claim, p.due = told, now.Add(renewEvery)
	}
}

// Deed implements play.Venue.
func (p *port) Deed() []byte { return encode(&p.deed) }

// Succeed implements play.Venue.
func (p *port) Succeed(inherited []byte, term int, key play.PublicKey) {
	d := decode[deed](inherited)
	p.mu.Lock()
	defer p.mu.Unlock()
	if c := d.claim(uint32(term), p.id, key); c.holdsFor(p.code) {
		p.claim, p.due = c, time.Time{}
	}
}

// PassSignals implements signalling.Port.
func (p *port) PassSignals() transport.Addr {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.signals = true
	return p.relay
}

// Relayed implements transport.PathFinder.
func (p *port) Relayed(from transport.Addr) bool { return strings.HasPrefix(from.String(), namePrefix) }

// Trust implements transport.PathFinder. A port alone shows its address to nobody.
func (p *port) Trust(time.Time, transport.Addr) {}

// LocalAddr implements transport.Transport.
func (p *port) LocalAddr() transport.Addr {
	p.mu.Lock()
	defer p.mu.Unlock()
	return nameOf(p.id)
}

// Close implements transport.Transport.
func (p *port) Close() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	_ = p.write(time.Now(), kindLeave, 0) // failing that, its place expires
	return p.Transport.Close()
}
