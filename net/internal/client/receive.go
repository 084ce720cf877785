package client

import (
	"slices"
	"time"

	"github.com/foretick/foretick/internal/bitio"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/link"
	"github.com/foretick/foretick/net/internal/match"
	"github.com/foretick/foretick/net/internal/wire"
)

func (c *Client) receive(now time.Time) {
	for ev, ok := c.guest.Poll(now); ok; ev, ok = c.guest.Poll(now) {
		if ev.Kind != link.Reliable && ev.Kind != link.Unreliable {
			continue
		}
		if kind, _ := wire.KindOf(ev.Data); c.options.Probe.Received != nil && kind != wire.KindWelcome {
			c.options.Probe.Received(ev.Data)
		}
		switch kind, body := wire.KindOf(ev.Data); {
		case kind == wire.KindWelcome && c.id == 0:
			if w, ok := c.guest.Welcome(body, c.loop); ok {
				c.id, c.heard = w.Conn, w.Tick
			}
		case c.id == 0 || kind == wire.KindWelcome:
			// What overtook the welcome goes unacked, and will be sent again.
		case kind < wire.KindSnapshot || kind > wire.KindNotes:
			c.drop("unknown_message")
		case !c.take(kind, body, ev.At):
			c.drop("malformed")
		}
	}
}

func (c *Client) drop(reason string) { match.Add(&c.meter.Shared.DroppedPackets, reason, 1) }

func (c *Client) take(kind wire.Kind, body []byte, at time.Time) bool {
	r := bitio.NewReader(body)
	tick := wire.ReadTick(&r, c.heard)
	var status wire.Status
	if kind == wire.KindSnapshot {
		status = wire.ReadStatus(&r, tick)
	}
	if kind == wire.KindSnapshot || kind == wire.KindNotes {
		c.takeNotes(&r, tick)
	}
	if !r.OK() {
		return false
	}
	rest := wire.Rest(&r, body)
	switch kind {
	case wire.KindSnapshot:
		c.takeStatus(tick, &status, at)
	case wire.KindFragment:
		var ok bool
		if rest, ok = c.assemble(tick, rest); !ok {
			return false
		}
	}
	if len(rest) == 0 {
		return true
	}
	if gate := c.options.Probe.Intercept(0, match.States, 0); gate != nil {
		kept, status := slices.Clone(rest), status
		gate(func(twice bool) {
			if c.takeState(tick, kept, &status, kind); twice {
				c.reconciled = 0
			}
		})
	} else {
		c.takeState(tick, rest, &status, kind)
	}
	return true
}

func (c *Client) takeStatus(tick engine.Tick, s *wire.Status, at time.Time) {
	c.down.Add(float64(tick) - c.local(at))
	if sent := c.sentAt[s.Input%engine.LogTicks]; s.Input != 0 && sent.tick == s.Input {
		c.up.Add(float64(s.Input) - s.Lead - sent.at)
	}
	if tick <= c.heard {
		return
	}
	if tick > c.heard+c.every && c.loaded {
		c.lostAt = tick
	}
	if c.heard = tick; s.Totals {
		c.meter.Shared.LateInputs, c.meter.Shared.MeanInputLeadTicks = c.lateBefore+s.Late, s.MeanLead
	}
}

func (c *Client) takeState(tick engine.Tick, part []byte, s *wire.Status, kind wire.Kind) {
	if err := c.mirror.Read(tick, part); err != nil {
		c.drop(err.Error())
		return
	}
	if s.AllEvents {
		c.eventsDone = max(c.eventsDone, tick)
	}
	if kind == wire.KindSnapshot {
		c.unsent = s.Unsent
	}
}

// settle tells the status how much of the first state has come.
func (c *Client) settle() {
	s := &c.guest.State
	if have := c.mirror.Len(); c.loaded || s.Stage == match.Ended || c.mirror.Newest == 0 {
		return
	} else if c.loaded = c.unsent == 0 && c.loop.Tick != 0; c.loaded {
		s.Stage, s.Progress = match.Playing, 1
	} else {
		s.Progress = float64(have) / float64(have+c.unsent+1)
	}
}

// pieces are the fragments of one part.
type pieces struct {
	tick engine.Tick
	seq  [2]byte
	have int
	data [][]byte
}

// assemble returns a part once it has all the fragments.
func (c *Client) assemble(tick engine.Tick, b []byte) (part []byte, ok bool) {
	if len(b) < 5 || b[2] >= b[3] {
		return nil, false
	}
	seq, i, count := [2]byte(b), int(b[2]), int(b[3])
	p := &c.pieces[int(seq[0])%len(c.pieces)]
	if p.tick > tick {
		return nil, true
	}
	if p.tick != tick || p.seq != seq || len(p.data) != count {
		*p = pieces{tick: tick, seq: seq, data: make([][]byte, count)}
	}
	if p.data[i] == nil {
		p.data[i] = slices.Clone(b[4:])
		if p.have++; p.have == count {
			return slices.Concat(p.data...), true
		}
	}
	return nil, true
}
