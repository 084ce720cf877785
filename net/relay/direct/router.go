package direct

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/foretick/foretick/net/internal/background"
	"github.com/foretick/foretick/net/relay/internal/signalling"
	"github.com/foretick/foretick/net/transport"
)

const (
	// maxPeers bounds the paths, and so the ICE agents. Any further members stay relayed.
	maxPeers = 64
	// stepEvery is how often Receive runs the timers. A session calls it even while it is not being updated.
	stepEvery = 10 * time.Millisecond
	// maxSkipped is how many probes and signals one Receive takes, so that a flood of them cannot hold up a tick.
	maxSkipped = 4096
	// logPatience is how long Close waits for a log that has stalled.
	logPatience = time.Second
)

// A router is a member's transport. It sends each datagram by the direct path if that is fit to use, and
// otherwise through the relay, and takes datagrams from both.
type router struct {
	// Transport merges the relay's port with the inbox, into which each attempt delivers from a tap of its own.
	transport.Transport
	port   signalling.Port
	memory *transport.Memory
	inbox  transport.Addr

	network    network
	connect    connector
	connectors sync.WaitGroup
	log        *slog.Logger
	logQueue   *background.Queue

	mu     sync.Mutex
	peers  map[transport.Addr]*peer // by name
	taps   map[transport.Addr]*peer
	serial uint16
	stepAt time.Time
	closed bool
	out    []byte
}

func newRouter(port signalling.Port, n network, connect connector, log *slog.Logger) *router {
	memory := transport.NewMemory()
	inbox, _ := memory.Listen("") // a fresh name is free
	r := &router{
		Transport: transport.Merge(port, inbox), port: port, memory: memory, inbox: inbox.LocalAddr(),
		network: n, connect: connect, peers: map[transport.Addr]*peer{}, taps: map[transport.Addr]*peer{},
	}
	r.log, r.logQueue = background.Log(background.Go, log)
	return r
}

// Trust implements transport.PathFinder. Only it makes a peer, so a stranger costs nothing.
func (r *router) Trust(now time.Time, name transport.Addr) {
	r.mu.Lock()
	defer r.mu.Unlock()
	p := r.peers[name]
	if p == nil {
		if r.closed || len(r.peers) == maxPeers || !r.port.Relayed(name) {
			return
		}
		p = newPeer(r, name)
		r.peers[name] = p
	}
	p.trusted = now
}

// Relayed implements transport.PathFinder.
func (r *router) Relayed(from transport.Addr) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if p := r.peers[from]; p != nil {
		return !p.arrivedDirect
	}
	return r.port.Relayed(from)
}

// Send implements transport.Transport.
func (r *router) Send(now time.Time, to transport.Addr, data []byte) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	p := r.peers[to]
	if p == nil || !p.health.inUse || len(data) > transport.MaxDatagram-transport.Headroom {
		return r.port.Send(now, to, data)
	}
	p.sendDirect(now, data)
	return nil
}

// Receive implements transport.Transport, and runs the timers.
func (r *router) Receive(now time.Time) (transport.Packet, bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !now.Before(r.stepAt) {
		r.step(now)
	}
	for range maxSkipped {
		packet, ok := r.Transport.Receive(now)
		if !ok {
			return packet, false
		}
		if p := r.taps[packet.From]; p != nil {
			packet = r.takeDirect(now, p, packet)
		} else {
			packet = r.takeRelayed(now, packet)
		}
		if len(packet.Data) > 0 {
			return packet, true
		}
	}
	return transport.Packet{}, false
}

// takeDirect returns what the packet has for the link, if anything.
func (r *router) takeDirect(now time.Time, p *peer, packet transport.Packet) transport.Packet {
	if len(packet.Data) == 0 {
		return packet
	}
	p.health.hear(now, packet.Data[0])
	packet.From = p.name
	packet.Data = packet.Data[1:]
	p.arrivedDirect = p.arrivedDirect || len(packet.Data) > 0
	return packet
}

// takeRelayed returns the packet if it is for the link.
func (r *router) takeRelayed(now time.Time, packet transport.Packet) transport.Packet {
	p := r.peers[packet.From]
	switch {
	case p == nil && !r.port.Relayed(packet.From):
		return transport.Packet{} // it is from the tap of an attempt that has ended
	case packet.Data[0] != signalling.Mark:
		if p != nil {
			p.arrivedDirect = false
		}
		return packet
	}
	in, ok := parseSignal(packet.Data)
	if !ok {
		return packet // the link counts it as junk
	}
	if p != nil {
		p.hearSignal(now, in)
	}
	return transport.Packet{}
}

func (r *router) step(now time.Time) {
	r.stepAt = now.Add(stepEvery)
	for name, p := range r.peers {
		if now.Sub(p.trusted) < forgetAfter {
			p.step(now)
			continue
		}
		p.endSearch(now)
		delete(r.peers, name)
	}
}

func (r *router) nextSerial() uint16 {
	r.serial++
	return r.serial
}

// start runs an attempt's connector, until it fails or is stopped.
func (r *router) start(p *peer, a *attempt) (stop func()) {
	tap, _ := r.memory.Listen("") // a fresh name is free
	r.taps[tap.LocalAddr()] = p
	a.network = r.network
	a.deliver = func(data []byte) { _ = tap.Send(time.Now(), r.inbox, data) } // one that is too large is lost
	ctx, cancel := context.WithCancel(context.Background())
	r.connectors.Go(func() {
		err := r.connect(ctx, a)
		a.ended.Store(true)
		if ctx.Err() == nil {
			r.log.Debug("an attempt at a direct path has ended", "to", p.name.String(), "error", err)
		}
	})
	return func() {
		cancel()
		delete(r.taps, tap.LocalAddr())
		_ = tap.Close() // it cannot fail
	}
}

// Close implements transport.Transport.
func (r *router) Close() error {
	r.mu.Lock()
	r.closed = true
	now := time.Now()
	for _, p := range r.peers {
		p.lastWords.repeat(now, func(data []byte) { _ = r.port.Send(now, p.name, data) }) // as if it were lost
		p.endSearch(now)
	}
	clear(r.peers)
	r.mu.Unlock()
	err := r.Transport.Close()
	r.connectors.Wait()
	r.logQueue.Wait(logPatience)
	return err
}
