package peer

import (
	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/state"
	"github.com/foretick/foretick/net/internal/probe"
)

func (p *Peer) tellRollback(depth int) {
	if p.probe != nil {
		p.probe.RolledBack(depth)
	}
}

func (p *Peer) tellLosses() {
	if p.probe != nil && p.confirmed%probe.LossTicks == 0 {
		p.losses.Tell(p.probe, p.uplink.Conn.Lost())
	}
}

func (p *Peer) tellDesync(d *foretick.Desync, here, there *state.Image, earliest bool) {
	if p.probe == nil {
		return
	}
	told := &probe.Desync{Tick: d.Tick, Other: d.Other, Cause: d.Cause, Here: here, There: there, Earliest: earliest}
	if d.System != "" {
		told.Cause = "system " + d.System + " " + d.Cause
	}
	if before := p.recall(d.Tick - 1); before != nil {
		told.Before = new(p.checkpoint(before).Image())
	}
	p.probe.Desynced(told)
}
