package server

import (
	"time"

	"github.com/foretick/foretick/net/internal/match"
)

// Vitals is Report without the work of hashing the world.
func (s *Server) Vitals() match.Vitals {
	v := match.Vitals{
		Ticks: int(s.loop.Tick), Entities: s.loop.World.Len(), Strikes: s.report.Strikes, Kicks: s.report.Kicks, LateInputs: s.report.LateInputs,
		Rewinds: s.loop.Rewinds, TierBytes: s.source.TierBytes(), Drops: s.report.DroppedPackets, Timings: &s.timings,
	}
	for _, c := range s.clients {
		v.LateInputs += c.late
	}
	return v
}

// RecordFatal implements match.Simulator.
func (s *Server) RecordFatal(time.Time) { s.recorder.Frame(s.loop.Frame, match.NoHash) }
