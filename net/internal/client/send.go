package client

import (
	"bytes"
	"math"
	"slices"
	"time"

	"github.com/foretick/foretick/internal/bitio"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/link"
	"github.com/foretick/foretick/net/internal/stats"
	"github.com/foretick/foretick/net/internal/wire"
)

const (
	// leastInputs is the fewest ticks of input in a packet. A resend would arrive a
	// round trip after the server needed it, so we pay up front.
	leastInputs = 3
	// lagSlack is how far the view lag may move for a tick to go without a packet. The server
	// may then judge that tick's shots by the lag of the tick before.
	lagSlack = engine.LagUnits / 8
	// ackLoss is the share of packets lost above which each one carries the ack.
	ackLoss = 0.002
)

// An outgoing is what the last packet of inputs said.
type outgoing struct {
	head    wire.InputHead
	hadAck  bool
	ack     []byte // the last that was sent
	nextAck bitio.Writer
}

// sendInputs sends the packet of one tick, or with tick zero only an ack. While it would say
// nothing new, every other one is left out: the server holds an input until it has the next.
func (c *Client) sendInputs(now time.Time, tick engine.Tick, fresh []engine.Command) {
	for i := range fresh {
		c.sendCommand(now, &fresh[i])
	}
	head, newAck := c.inputHead(tick), c.prepareAck()
	if !newAck && c.repeats(&head) {
		return
	}
	withAck := newAck || !c.out.hadAck || head.Steady || head.Count == 0 || c.uplink.Conn.Stats().Loss > ackLoss
	c.sendPacket(now, head, withAck)
}

// inputHead chooses the ticks for the packet of one.
func (c *Client) inputHead(tick engine.Tick) wire.InputHead {
	head := wire.InputHead{Newest: tick, Steady: true}
	if len(c.loop.Seats) == 0 {
		return head
	}
	copies := engine.Tick(max(leastInputs, min(wire.MaxInputs, math.Ceil(c.margin)+1)))
	head.Steady = tick > copies && c.unchanged(tick, copies)
	if head.Steady {
		copies = min(2*copies, wire.MaxInputs) // so that each tick is in as many packets as ever
	}
	for ; head.Count < min(copies, tick); head.Count++ {
		value, lag := c.loop.Seats[0].Log.At(tick - head.Count)
		if value == nil {
			break
		}
		head.Lags[head.Count] = lag
	}
	return head
}

// unchanged reports whether some ticks up to this one all have the same inputs, and no predicted command.
func (c *Client) unchanged(tick, ticks engine.Tick) bool {
	for _, s := range c.loop.Seats {
		newest, _ := s.Log.At(tick)
		for i := engine.Tick(1); i < ticks; i++ {
			older, _ := s.Log.At(tick - i)
			if newest == nil || older == nil || !c.loop.Def.Input.Equal(older, newest) {
				return false
			}
		}
	}
	return !slices.ContainsFunc(c.predicted, func(cmd engine.Command) bool { return cmd.Tick+ticks > tick })
}

// repeats reports whether the packet of the tick before has said all that this one would.
func (c *Client) repeats(head *wire.InputHead) bool {
	last := &c.out.head
	drift := int(head.Lags[0]) - int(last.Lags[0])
	return head.Steady && last.Steady && head.Newest == last.Newest+1 && max(drift, -drift) <= lagSlack
}

// prepareAck writes the ack, if there is one, and reports whether it is not the one last sent.
func (c *Client) prepareAck() bool {
	w := &c.out.nextAck
	w.Reset()
	if ack, ok := c.mirror.Ack(); ok {
		ack.Write(w)
	}
	return !bytes.Equal(w.Bytes(), c.out.ack)
}

// sendPacket sends as many of the head's ticks as fit the path, and the commands of those.
func (c *Client) sendPacket(now time.Time, head wire.InputHead, withAck bool) {
	w, room := &c.writer, c.uplink.Conn.Path().MaxPayload*8
	c.writeInputs(&head, withAck)
	for w.Len() >= room && head.Count > 1 {
		head.Count--
		head.Steady = false
		c.writeInputs(&head, withAck)
	}
	for i := range c.predicted {
		cmd := &c.predicted[i]
		if cmd.Tick+head.Count <= head.Newest {
			continue
		}
		mark := w.Mark()
		w.Bool(true)
		wire.WriteStamped(w, cmd)
		// One that is unreliable has no other way, so the link may have to split the packet.
		if w.Len() >= link.MaxPayload*8 || w.Len() >= room && engine.Reliable(cmd.Seq) {
			w.Truncate(mark)
		}
	}
	w.Bool(false)

	c.out.head = head
	c.out.hadAck = withAck
	if withAck {
		c.out.ack = append(c.out.ack[:0], c.out.nextAck.Bytes()...)
	}
	c.sentAt[head.Newest%engine.LogTicks] = stamp{head.Newest, c.local(now)}
	err := c.uplink.Conn.Send(now, w.Bytes())
	if err != nil && w.Len() > link.MaxPayload*8 {
		c.uplink.State.Fail(&link.Error{Cause: link.Failed, Detail: "one tick of this machine's input does not fit a datagram"})
	}
}

// writeInputs writes a packet as far as its commands. Package wire has the layout.
func (c *Client) writeInputs(head *wire.InputHead, withAck bool) {
	w, l := &c.writer, c.loop
	wire.Begin(w, wire.KindInputs)
	if w.Bool(withAck && c.out.nextAck.Len() > 0) {
		w.Append(&c.out.nextAck)
	}
	head.Write(w)
	if head.Count == 0 {
		return
	}
	var player engine.PlayerID
	for n, s := range l.Seats {
		wire.WritePlayer(w, s.Player, player)
		player = s.Player
		newer, _ := s.Log.Held(head.Newest)
		start := w.Len()
		l.Def.Input.Write(w, newer)
		wholeBits := w.Len() - start
		for i := engine.Tick(1); i < head.Count; i++ {
			older, _ := s.Log.Held(head.Newest - i)
			wire.WriteOlderInput(w, l.Def.Input.Type, older, newer, wholeBits)
			newer = older
		}
		w.Bool(n+1 < len(l.Seats))
	}
}

// sendCommand sends a command by itself, unless it only rides with the inputs.
func (c *Client) sendCommand(now time.Time, cmd *engine.Command) {
	if c.options.Profiling() && cmd.Kind < len(c.loop.Def.Commands) {
		stats.Add(&c.commands, c.loop.Def.Commands[cmd.Kind].Name, len(cmd.Data))
	}
	wire.Begin(&c.writer, wire.KindCommand)
	wire.WriteStamped(&c.writer, cmd)
	if engine.Reliable(cmd.Seq) {
		c.uplink.Tell(c.writer.Bytes())
	} else if !slices.ContainsFunc(c.predicted, func(p engine.Command) bool { return p.Seq == cmd.Seq }) {
		_ = c.uplink.Conn.Send(now, c.writer.Bytes()) // it is unreliable
	}
}

// RecordFatal follows a panic in a tick. It sends the input that was being
// predicted, so that the server comes to the same tick and records it.
func (c *Client) RecordFatal(now time.Time) {
	c.out.head = wire.InputHead{} // so that the packet is not left out
	c.sendInputs(now, c.loop.Now, c.stepping)
}
