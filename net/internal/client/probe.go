package client

import (
	"slices"

	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/probe"
	"github.com/foretick/foretick/net/internal/replica"
)

// probedFields bounds the fields of a correction that a probe is told of.
const probedFields = 64

// Probe has an inspector hear of the client, unless p is nil.
func (c *Client) Probe(p probe.Probe) {
	if p != nil {
		c.probe = p
		p.Replicates(c)
	}
}

func (c *Client) tellTick(sent []engine.Command) {
	if c.probe == nil {
		return
	}
	c.probe.Predicted(sent)
	if c.loop.Tick%probe.LossTicks == 0 {
		c.losses.Tell(c.probe, c.uplink.Conn.Lost())
	}
}

func (c *Client) tellRewind(tick engine.Tick, r *reconciliation) {
	if c.probe == nil || !r.rewinds() {
		return
	}
	c.probe.RolledBack(r.depth)
	if r.corrects() {
		c.probe.Corrected(c.describe(tick, r.agreed, r.wrong))
	}
}

func (c *Client) describe(tick, agreed engine.Tick, wrong []replica.Difference) *probe.Correction {
	told := wrong[:min(len(wrong), probedFields)]
	// The logs hold no more.
	agreed = max(agreed, c.loop.Tick-min(c.loop.Tick, engine.LogTicks-1))
	correction := &probe.Correction{Tick: tick, Agreed: agreed, More: len(wrong) - len(told)}
	for _, d := range told {
		correction.Fields = append(correction.Fields, c.predictions.Describe(d))
	}
	for t := agreed + 1; t <= tick; t++ {
		for _, s := range c.loop.Seats {
			value, _ := s.Log.Held(t)
			correction.Inputs = append(correction.Inputs, probe.Input{Tick: t, Player: s.Player, Value: slices.Clone(c.loop.Def.Input.Bytes(value))})
		}
	}
	return correction
}

// Clients implements probe.Clients.
func (c *Client) Clients() []probe.Client {
	own := probe.Client{Conn: c.id, Link: c.uplink.Conn.Stats()}
	own.Link.BytesSent = own.Link.BytesReceived // as a server counts them
	for _, s := range c.loop.Seats {
		own.Players = append(own.Players, engine.Join{Player: s.Player})
	}
	return []probe.Client{own}
}

// View implements probe.Clients.
func (c *Client) View(id engine.ConnID) (probe.View, bool) {
	if id != c.id {
		return probe.View{}, false
	}
	return c.mirror.Sent(), true
}

// StopCounting implements probe.Clients.
func (c *Client) StopCounting() { c.mirror.StopCounting() }
