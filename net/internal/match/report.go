package match

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/text"
)

// A Meter counts what the players of one machine did.
type Meter struct {
	// Shared holds the figures that are the same for all of them.
	Shared foretick.PlayerReport
	gone   []foretick.PlayerReport
	moved  map[engine.PlayerID]float64
}

// Ticked counts a tick that has just been stepped for the first time.
func (m *Meter) Ticked(l *engine.Loop) {
	m.Shared.Ticks++
	pawn := l.Def.Component(reflect.TypeFor[components.Pawn]())
	for _, t := range l.World.Tables() {
		owners, places := t.Column(l.Owner), t.Column(l.Transform)
		if owners == nil || places == nil || t.Local() || pawn == nil && t.Column(l.SpawnKey) != nil {
			continue
		}
		if pawn != nil && t.Column(pawn.Store) == nil {
			continue
		}
		for row, e := range t.Entities {
			p := (*engine.Owner)(owners.At(row)).Player
			if l.Seat(p) == nil {
				continue
			}
			now, before := (*engine.Transform)(places.At(row)), (*engine.Transform)(l.World.Previous(e, l.Transform, l.Stepped))
			if m.moved == nil {
				m.moved = map[engine.PlayerID]float64{}
			}
			// JSON has no word for a figure that is not finite, so one would cost the whole report.
			if step := now.Pos.Dist(before.Pos) / l.Def.Scale; now.Teleports == before.Teleports && step <= math.MaxFloat32 {
				m.moved[p] += step
			}
		}
	}
}

// Corrected counts what a rewind of depth ticks moved.
func (m *Meter) Corrected(l *engine.Loop, depth int, moved []engine.Correction) {
	m.Shared.ResimulatedTicks += depth
	for _, c := range moved {
		m.Shared.MaxCorrectionMetres = max(m.Shared.MaxCorrectionMetres, c.Offset.Len()/l.Def.Scale)
	}
}

// Report appends a line for each player. l is nil if they never had a world, and
// g if they have no link.
func (m *Meter) Report(r *foretick.Report, l *engine.Loop, players []*Local, s *State, g *Guest) {
	shared := m.Shared
	if s.Stage == Ended {
		if shared.EndReason = "finished"; s.Err != nil {
			shared.EndReason = s.Reason
		}
	}
	if g != nil {
		g.describe(&shared)
	}
	r.Ticks = max(r.Ticks, shared.Ticks)
	r.Players = append(r.Players, m.gone...)
	for _, who := range players {
		if !who.Guest {
			r.Players = append(r.Players, m.line(shared, l, who))
		}
	}
}

func (m *Meter) line(line foretick.PlayerReport, l *engine.Loop, who *Local) foretick.PlayerReport {
	if line.ID, line.Name, line.MetresMoved = who.Player, who.Name, round(m.moved[who.Player]); l != nil {
		line.EventsPlayed, line.EventsConfirmed, line.EventsCancelled = l.Counts.EventsPlayed, l.Counts.EventsConfirmed, l.Counts.EventsCancelled
		c := maps.Clone(l.Counts.Tallies[line.ID])
		line.Shots, line.ShotsResolved, line.Hits = c["shots"], c["shots_resolved"], c["hits"]
		maps.DeleteFunc(c, func(name string, _ int) bool { return name == "shots" || name == "shots_resolved" || name == "hits" })
		line.Counters = c
	}
	return line
}

func round(v float64) float64 { return math.Round(v*100) / 100 }

func (g *Guest) describe(r *foretick.PlayerReport) {
	s := g.stats()
	r.RTTMillis, r.Loss, r.PacketsLost = round(s.RTT.Seconds()*1000), math.Round(s.Loss*1e4)/1e4, s.PacketsLost
	r.BytesDown, r.BytesUp, r.DownPeakKbps = s.BytesReceived, s.BytesSent, round(float64(s.PeakDown)/125)
	if seconds := s.LastHeard.Sub(g.began).Seconds(); seconds > 0 {
		r.DownKbps, r.UpKbps = round(float64(s.BytesReceived)/125/seconds), round(float64(s.BytesSent)/125/seconds)
	}
	r.PayloadDown, r.LongestSilenceMillis = g.payload, int(g.silence.Milliseconds())
	r.DroppedPackets = maps.Clone(r.DroppedPackets)
	for reason, n := range g.endpoint.Drops() {
		if n > 0 {
			Add(&r.DroppedPackets, reason, n)
		}
	}
}

// Add adds to a named count, making the map if need be.
func Add(counts *map[string]int, name string, n int) {
	if *counts == nil {
		*counts = map[string]int{}
	}
	(*counts)[name] += n
}

// Hash prints a state hash.
func Hash(h uint64) string { return fmt.Sprintf("%016x", h) }

// Systems is the time that l's systems took, longest first, if it was counted.
func Systems(l *engine.Loop) (times []foretick.SystemTime) {
	if l == nil || l.Clock == nil {
		return nil
	}
	for _, s := range l.Def.Systems() {
		times = append(times, foretick.SystemTime{Name: s.Name, Phase: s.Phase.String(), Micros: int(s.Spent.Microseconds())})
	}
	slices.SortStableFunc(times, func(a, b foretick.SystemTime) int { return cmp.Compare(b.Micros, a.Micros) })
	return times
}

// CleanLine makes text from another machine safe to print.
func CleanLine(s string) string { return text.Clean(s, 600) }

// Timings is a histogram of durations, to within 3%.
type Timings struct {
	counts [timingBuckets]uint64
	total  int
	sum    time.Duration
}

const timingBuckets, bucketsPerOctave = 512, 24

// Add counts one duration.
func (t *Timings) Add(d time.Duration) {
	t.counts[bucket(d)]++
	t.total, t.sum = t.total+1, t.sum+d
}

// Micros is the duration that this share of them did not exceed.
func (t *Timings) Micros(share float64) int {
	seen := 0
	for i, n := range t.counts {
		if seen += int(n); float64(seen) >= share*float64(t.total) {
			return int(math.Exp2(float64(i)/bucketsPerOctave) - 0.5)
		}
	}
	return 0
}
