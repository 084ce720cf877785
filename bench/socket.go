package main

import (
	"cmp"
	"time"

	"github.com/foretick/foretick/net/transport"
)

// A socket is a UDP transport on the benchmark's clock, which counts what passes.
type socket struct {
	transport.Transport
	to transport.Addr // if set, where everything goes
	counts
}

type counts struct{ in, out, bytesIn, bytesOut int }

func (s *socket) Send(now time.Time, to transport.Addr, data []byte) error {
	s.out, s.bytesOut = s.out+1, s.bytesOut+len(data)
	return s.Transport.Send(now, cmp.Or(s.to, to), data)
}

// SendBatch passes a batch on, so that counting does not change how a server sends.
func (s *socket) SendBatch(now time.Time, batch []transport.Datagram) {
	for i := range batch {
		s.out++
		s.bytesOut += len(batch[i].Data)
		batch[i].To = cmp.Or(s.to, batch[i].To)
	}
	transport.SendBatch(s.Transport, now, batch)
}

func (s *socket) Receive(now time.Time) (transport.Packet, bool) {
	p, ok := s.Transport.Receive(now)
	p.At = now
	if ok {
		s.in, s.bytesIn = s.in+1, s.bytesIn+len(p.Data)
	}
	if !s.to.IsZero() {
		p.From = transport.NamedAddr("host")
	}
	return p, ok
}
