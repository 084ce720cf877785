package client

import (
	"errors"
	"time"

	"github.com/foretick/foretick/internal/bitio"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/link"
	"github.com/foretick/foretick/net/internal/match"
	"github.com/foretick/foretick/net/internal/replica"
	"github.com/foretick/foretick/net/internal/seam"
	"github.com/foretick/foretick/net/internal/stats"
	"github.com/foretick/foretick/net/internal/wire"
)

// Receive takes a message of the server's.
func (c *Client) Receive(_ time.Time, m *wire.Message) {
	switch {
	case m.Kind < wire.KindSnapshot || m.Kind > wire.KindEvent:
		c.drop("unknown_message")
	case !c.take(m):
		c.drop("malformed")
	}
}

func (c *Client) drop(reason string) { stats.Add(&c.meter.Shared.DroppedPackets, reason, 1) }

func (c *Client) take(m *wire.Message) bool {
	kind, body := m.Kind, m.Body
	r := bitio.NewReader(body)
	tick := wire.ReadSentTick(&r, c.heard)
	var status wire.Status
	if kind.OpensSnapshot() {
		status = wire.ReadStatus(&r, tick)
	}
	if kind == wire.KindEvent {
		c.takeReliableEvent(&r, tick)
	}
	if kind.OpensSnapshot() || kind == wire.KindNotes {
		c.takeNotes(&r, tick)
	}
	if !r.OK() {
		return false
	}
	if kind.OpensSnapshot() {
		c.takeStatus(tick, &status, m.At)
	}
	if kind == wire.KindSnapshot && m.Reliable() {
		c.final = tick
	}
	if !kind.OpensSnapshot() && kind != wire.KindPart {
		return true
	}
	if gate := c.options.Seam.Intercept(0, seam.States, 0); gate != nil {
		kept, status := r.Clone(), status
		gate(func(twice bool) {
			if c.takeState(tick, kept, &status, kind); twice {
				c.reconciled = 0
			}
		})
	} else {
		c.takeState(tick, r, &status, kind)
	}
	return true
}

func (c *Client) takeStatus(tick engine.Tick, s *wire.Status, at time.Time) {
	c.down.Add(float64(tick) - c.local(at))
	if sent := c.sentAt[s.Input%engine.LogTicks]; s.Input != 0 && sent.tick == s.Input {
		c.up.Add(float64(s.Input) - s.Lead - sent.at)
	}
	c.loop.Delivered(s.Delivered)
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

func (c *Client) takeState(tick engine.Tick, part bitio.Reader, s *wire.Status, kind wire.Kind) {
	if !c.remote.read(&part, kind) {
		c.drop("malformed")
		return
	}
	err := c.mirror.Read(tick, part)
	if errors.Is(err, replica.ErrTooMuch) {
		c.uplink.State.Fail(&link.Error{Cause: link.Overloaded, Detail: err.Error()})
		return
	}
	if err != nil {
		c.drop(err.Error())
		return
	}
	if s.AllEvents {
		c.eventsDone = max(c.eventsDone, tick)
	}
	if kind.OpensSnapshot() {
		c.unsent = s.Unsent
		c.remote.accept(tick, c.loop.Tick)
	}
}

// settle tells the status how much of the first state has come.
func (c *Client) settle() {
	s := &c.uplink.State
	if have := c.mirror.Len(); c.loaded || s.Stage == match.Ended || c.mirror.Newest == 0 {
		return
	} else if c.loaded = c.unsent == 0 && c.loop.Tick != 0; c.loaded {
		s.Stage, s.Progress = match.Playing, 1
	} else {
		s.Progress = float64(have) / float64(have+c.unsent+1)
	}
}
