package link

import (
	"bytes"
	"testing"
	"time"

	"github.com/foretick/foretick/net/transport"
)

// FuzzHandshake gives one datagram to a listener and to a dialler that expects it.
func FuzzHandshake(f *testing.F) {
	for kind := byte(typeHello); kind <= typeRefusal; kind++ {
		f.Add(append(appendGreeting(nil, kind, ticket{1}), make([]byte, welcomeSize)...))
	}
	f.Add([]byte{typeSealed})
	f.Fuzz(func(t *testing.T, data []byte) {
		p, stranger, answered := newPair(t), transport.NamedAddr("stranger"), 0
		p.server.transport = &tap{p.server.transport, func(b []byte) bool { answered += len(b); return true }}
		packet := transport.Packet{From: stranger, Data: bytes.Clone(data), At: p.now}
		p.server.receive(p.now, packet)
		if answered > len(data) || len(p.server.conns) != 1 {
			t.Fatalf("%d bytes earned %d, and there are %d connections", len(data), answered, len(p.server.conns))
		}
		if len(data) >= initSize && data[0] == typeInit {
			cookie := p.server.listener.bake(uint32(p.now.Unix()), stranger, ticket(data[greetingSize-ticketSize:]))
			copy(packet.Data[greetingSize:], cookie)
			p.server.receive(p.now, packet)
		}
		c := p.client.Dial(p.now, stranger)
		if len(data) >= replySize {
			copy(packet.Data[1:], c.ticket[:])
		}
		if p.client.receive(p.now, packet); c.state == open || !p.echo(nil) {
			t.Fatal("junk opened a connection, or harmed the open one")
		}
	})
}

// FuzzPacket has a connected peer seal any flags and body.
func FuzzPacket(f *testing.F) {
	f.Add(byte(kindPayload), []byte("input"))
	f.Add(byte(flagAck), []byte{0xc0, 0, 0, 0xff, 0xfe, 0xff, 0xff, 0xff})
	f.Add(byte(kindFragment), []byte{kindPayload, 0x01, 'x'})
	f.Add(byte(kindGoodbye), []byte("\xff\x1b[2J"))
	f.Add(byte(flagReliable), append([]byte{0, dataHeaderSize + 2}, dataSegment(0, 1, 'x')...))
	f.Fuzz(func(t *testing.T, flags byte, body []byte) {
		p := newPair(t)
		p.echo(nil)
		p.up.ackOwed = false
		p.up.sendPacket(p.now, flags&^typeMask, body[:min(len(body), MaxPayload)])
		for ev, ok := p.server.Poll(p.now); ok; ev, ok = p.server.Poll(p.now) {
			if ev.Kind == Closed && ev.Err.Detail != cleanDetail(ev.Err.Detail) {
				t.Errorf("got the detail %q", ev.Err.Detail)
			}
		}
		p.echo(nil)
		if s := p.down.Stats(); s.RTT < 0 || !(s.Loss >= 0 && s.Loss <= 1) || s.PacketsLost < 0 || s.PacketsLost > s.PacketsSent {
			t.Errorf("got %+v", s)
		}
	})
}

func dataSegment(number byte, data ...byte) []byte {
	b := make([]byte, dataHeaderSize)
	b[12], b[dataHeaderSize-1] = number, byte(len(data))
	return append(b, data...)
}

// FuzzSegments gives any segments to a channel that has data in flight.
func FuzzSegments(f *testing.F) {
	f.Add(append(dataSegment(1, 'b', 0), dataSegment(0, 2, 'a')...))
	f.Add(dataSegment(0, 0xff, 0xff, 0xff, 0xff, 0x7f))
	f.Add([]byte{segmentAck, 0xff, 0xff, 0xff, 0xff, 0, 0, 0, 2, 1, 0xfe})
	f.Fuzz(func(t *testing.T, segments []byte) {
		if len(segments) == 0 || !validSegments(segments) {
			return
		}
		if s, rest := cutSegment(segments); !bytes.Equal(append(s.appendTo(nil), rest...), segments) {
			t.Fatal("a segment changed on being read and written")
		}
		ch := newChannel()
		if err := ch.enqueue(make([]byte, 5000)); err != nil {
			t.Fatal(err)
		}
		delivered := 0
		for now := time.Duration(0); now < 3*time.Second; now += time.Second {
			ch.out.Reset()
			ch.flush(now, &path{})
			ch.input(now, segments, &path{})
			for msg, ok, _ := ch.message(MaxMessage); ok; msg, ok, _ = ch.message(MaxMessage) {
				delivered += 1 + len(msg)
			}
		}
		if delivered > len(segments) || ch.queued() < 0 || !validSegments(ch.out.Bytes()) {
			t.Errorf("delivered %d bytes of %d, with %d queued", delivered, len(segments), ch.queued())
		}
	})
}
