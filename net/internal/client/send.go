package client

import (
	"math"
	"slices"
	"time"

	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/link"
	"github.com/foretick/foretick/net/internal/stats"
	"github.com/foretick/foretick/net/internal/wire"
)

// leastInputs is the fewest ticks of input in a packet. A resend would arrive a
// round trip after the server needed it, so we pay up front.
const leastInputs = 3

// sendInputs sends the packet of one tick, or with tick zero only an ack:
//
//	ack        if any: the newest part, and the 32 before it unless all came
//	count      of ticks, then the newest tick and each one's view lag
//	inputs     by seat: the player, then newest first, each but the first only if it differs
//	commands   the predicted ones of all those ticks
func (c *Client) sendInputs(now time.Time, tick engine.Tick, fresh []engine.Command) {
	l := c.loop
	count := engine.Tick(0)
	if len(l.Seats) > 0 {
		most := engine.Tick(max(leastInputs, min(wire.MaxInputs, math.Ceil(c.margin)+1)))
		for ; count < min(most, tick); count++ {
			if value, _ := l.Seats[0].Log.At(tick - count); value == nil {
				break
			}
		}
	}
	for i := range fresh {
		c.sendCommand(now, &fresh[i])
	}
	for c.writeInputs(tick, count); c.writer.Len() >= link.MaxPayload*8 && count > 1; c.writeInputs(tick, count) {
		count--
	}
	w := &c.writer
	for i := range c.predicted {
		if cmd := &c.predicted[i]; cmd.Tick+count > tick {
			mark := w.Mark()
			w.Bool(true)
			if wire.WriteStamped(w, cmd); w.Len() >= link.MaxPayload*8 {
				w.Truncate(mark)
			}
		}
	}
	w.Bool(false)
	c.sentAt[tick%engine.LogTicks] = stamp{tick, c.local(now)}
	if err := c.uplink.Conn.Send(now, w.Bytes()); err != nil && w.Len() > link.MaxPayload*8 {
		c.uplink.State.Fail(&link.Error{Cause: link.Failed, Detail: "one tick of this machine's input does not fit a datagram"})
	}
}

func (c *Client) writeInputs(tick, count engine.Tick) {
	w, l := &c.writer, c.loop
	wire.Begin(w, wire.KindInputs)
	if ack, ok := c.mirror.Ack(); w.Bool(ok) {
		ack.Write(w)
	}
	if w.Uint(uint64(count), 2); count == 0 {
		return
	}
	wire.WriteTick(w, tick)
	_, last := l.Seats[0].Log.At(tick)
	wire.WriteLag(w, last)
	for i := engine.Tick(1); i < count; i++ {
		_, lag := l.Seats[0].Log.At(tick - i)
		w.Int(int64(int16(lag-last)), 3)
		last = lag
	}
	var player engine.PlayerID
	for n, s := range l.Seats {
		w.Int(int64(int16(s.Player-player)), 3)
		player = s.Player
		for i := range count {
			value, _ := s.Log.Held(tick - i)
			if newer, _ := s.Log.Held(tick - i + 1); i == 0 || w.Bool(!l.Def.Input.Equal(value, newer)) {
				l.Def.Input.Write(w, value)
			}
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
func (c *Client) RecordFatal(now time.Time) { c.sendInputs(now, c.loop.Now, c.stepping) }
