package transport

import (
	"errors"
	"slices"
	"sync"
	"time"
)

type merged struct {
	parts []Transport
	turn  int

	ready      chan struct{}
	stop       chan struct{}
	start, end sync.Once
	forwarders sync.WaitGroup
}

// Merge joins transports into one, such as UDP and memory for a listen server.
// A datagram leaves by the first that can reach its address, LocalAddr is the
// first one's, and Close closes them all. Goroutines start only if Ready is called.
func Merge(ts ...Transport) Transport {
	if len(ts) == 0 {
		panic("transport: Merge got no transports; pass at least one")
	}
	return &merged{parts: slices.Clone(ts), ready: make(chan struct{}, 1), stop: make(chan struct{})}
}

func (m *merged) reaches(to Addr) bool {
	return slices.ContainsFunc(m.parts, func(t Transport) bool { return mayReach(t, to) })
}

// Send implements [Transport].
func (m *merged) Send(now time.Time, to Addr, data []byte) error {
	for _, t := range m.parts {
		if !mayReach(t, to) {
			continue
		}
		if err := t.Send(now, to, data); !errors.Is(err, ErrUnreachable) {
			return err
		}
	}
	return ErrUnreachable
}

// SendBatch implements [BatchSender]. Each part is given the runs that none before it could reach.
func (m *merged) SendBatch(now time.Time, batch []Datagram) {
	for i := range batch {
		batch[i].Err = ErrUnreachable
	}
	for _, t := range m.parts {
		for start := 0; start < len(batch); {
			end := start
			for end < len(batch) && errors.Is(batch[end].Err, ErrUnreachable) && mayReach(t, batch[end].To) {
				end++
			}
			if end > start {
				SendBatch(t, now, batch[start:end])
			}
			start = end + 1
		}
	}
}

// Receive takes from each part in turn, so a flood on one starves no other.
func (m *merged) Receive(now time.Time) (Packet, bool) {
	for range m.parts {
		t := m.parts[m.turn]
		m.turn = (m.turn + 1) % len(m.parts)
		if p, ok := t.Receive(now); ok {
			return p, true
		}
	}
	return Packet{}, false
}

// Ready implements [Transport].
func (m *merged) Ready() <-chan struct{} {
	m.start.Do(func() {
		for _, t := range m.parts {
			m.forwarders.Go(func() { m.forward(t.Ready()) })
		}
	})
	return m.ready
}

func (m *merged) forward(ready <-chan struct{}) {
	for {
		select {
		case _, open := <-ready:
			signal(m.ready)
			if !open {
				return
			}
		case <-m.stop:
			return
		}
	}
}

// LocalAddr implements [Transport].
func (m *merged) LocalAddr() Addr { return m.parts[0].LocalAddr() }

// Close implements [Transport].
func (m *merged) Close() (err error) {
	m.end.Do(func() {
		m.start.Do(func() {}) // a later Ready must start nothing
		close(m.stop)
		m.forwarders.Wait()
		for _, t := range m.parts {
			err = errors.Join(err, t.Close())
		}
	})
	return err
}
