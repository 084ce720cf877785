// Package stats counts what reports and vitals tell.
package stats

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/internal/engine"
)

// A Meter counts what the players of one machine did.
type Meter struct {
	// Shared holds the figures that are the same for all of them.
	Shared foretick.PlayerReport
	// Desync is the latest that the machine has found.
	Desync *foretick.Desync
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

// Left keeps the line of a player who leaves before the others.
func (m *Meter) Left(l *engine.Loop, who engine.Join) {
	line := m.line(m.Shared, l, who)
	line.EndReason = "finished"
	m.gone = append(m.gone, line)
}

// Report appends a line for each player, with the figures in shared. l is nil if they never had a world.
func (m *Meter) Report(r *foretick.Report, shared foretick.PlayerReport, l *engine.Loop, players []engine.Join) {
	r.Ticks = max(r.Ticks, shared.Ticks)
	r.Desync = cmp.Or(r.Desync, m.Desync)
	r.Players = append(r.Players, m.gone...)
	for _, who := range players {
		r.Players = append(r.Players, m.line(shared, l, who))
	}
}

func (m *Meter) line(line foretick.PlayerReport, l *engine.Loop, who engine.Join) foretick.PlayerReport {
	line.ID, line.Name, line.MetresMoved = who.Player, who.Name, round(m.moved[who.Player])
	line.Mispredicted = maps.Clone(line.Mispredicted)
	if l == nil {
		return line
	}
	line.EventsPlayed, line.EventsConfirmed, line.EventsCancelled = l.Counts.EventsPlayed, l.Counts.EventsConfirmed, l.Counts.EventsCancelled
	line.CommandsLost = l.Counts.CommandsLost
	c := maps.Clone(l.Counts.Tallies[line.ID])
	line.Shots, line.ShotsResolved, line.Hits = c["shots"], c["shots_resolved"], c["hits"]
	maps.DeleteFunc(c, func(name string, _ int) bool { return name == "shots" || name == "shots_resolved" || name == "hits" })
	line.Counters = c
	return line
}

func round(v float64) float64 { return math.Round(v*100) / 100 }

// Add adds to a named count, making the map if need be.
func Add(counts *map[string]int, name string, n int) {
	if *counts == nil {
		*counts = map[string]int{}
	}
	(*counts)[name] += n
}

// AddForwarded lists the bits of forwarded inputs, if there were any.
func AddForwarded(t *foretick.Traffic, bits int) {
	if bits > 0 {
		Add(&t.Commands, "forwarded inputs", bits/8)
	}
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
