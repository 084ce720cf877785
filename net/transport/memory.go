package transport

import (
	"fmt"
	"strconv"
	"sync"
	"time"
)

// Memory is a network inside the process. It starts no goroutine, delivers at
// once and in order, and is safe for concurrent use. As on UDP, a datagram to a
// name where nobody listens, or to a full queue, is lost without an error.
type Memory struct {
	mu    sync.RWMutex
	ports map[Addr]*memoryPort
	fresh int
}

// NewMemory returns an empty network.
func NewMemory() *Memory { return &Memory{ports: map[Addr]*memoryPort{}} }

// Listen opens a transport at NamedAddr(name), or at a fresh name if name is "".
// Each packet's At is the now that its sender gave.
func (m *Memory) Listen(name string) (Transport, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for name == "" {
		m.fresh++
		if next := "memory-" + strconv.Itoa(m.fresh); m.ports[NamedAddr(next)] == nil {
			name = next
		}
	}
	addr := NamedAddr(name)
	if m.ports[addr] != nil {
		return nil, fmt.Errorf("cannot listen on %q in memory: %w; close its holder, or pick another name", name, ErrPortTaken)
	}
	p := &memoryPort{inbox: newInbox(), net: m, addr: addr}
	m.ports[addr] = p
	return p, nil
}

func (m *Memory) port(a Addr) *memoryPort {
	m.mu.RLock()
	defer m.mu.RUnlock()
	return m.ports[a]
}

type memoryPort struct {
	*inbox
	net  *Memory
	addr Addr
}

func (p *memoryPort) reaches(to Addr) bool { return p.net.port(to) != nil }

// Send implements [Transport].
func (p *memoryPort) Send(now time.Time, to Addr, data []byte) error {
	switch {
	case len(data) > MaxDatagram:
		return ErrTooLarge
	case to.name == "":
		return ErrUnreachable
	case p.net.port(p.addr) != p:
		return ErrClosed
	}
	if peer := p.net.port(to); peer != nil {
		peer.put(p.addr, data, now)
	}
	return nil
}

// LocalAddr implements [Transport].
func (p *memoryPort) LocalAddr() Addr { return p.addr }

// Close implements [Transport].
func (p *memoryPort) Close() error {
	p.net.mu.Lock()
	defer p.net.mu.Unlock()
	if p.net.ports[p.addr] == p {
		delete(p.net.ports, p.addr)
	}
	p.close()
	return nil
}
