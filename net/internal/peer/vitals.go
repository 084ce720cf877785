package peer

import (
	"time"

	"github.com/foretick/foretick/net/internal/match"
)

// Vitals are few, since a hub has no world.
func (h *Hub) Vitals() match.Vitals {
	return match.Vitals{Ticks: int(h.complete()), Kicks: h.report.Kicks, Drops: h.report.DroppedPackets, Timings: &h.timings}
}

// RecordFatal implements match.Simulator. The ticks that led to it are recorded
// as they were guessed, since it may be a guess that the system failed on.
func (p *Peer) RecordFatal(time.Time) {
	for tick := p.confirmed + 1; tick < p.loop.Now; tick++ {
		p.recorder.Frame(&p.at(tick).frame, p.at(tick).hash)
	}
	p.recorder.Frame(p.loop.Frame, match.NoHash)
}
