package main

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/foretick/foretick"
	urban "github.com/foretick/foretick/examples/urban-dm/game"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/net/transport"
)

// measureRollback times real rollbacks of 8 ticks in six-player Urban DM, and
// within each the time in which the game's systems ran. All the rest (restoring,
// rounding, finding changes, saving, hashing) counts against it.
func measureRollback(f *figures) error {
	const depth = 8
	var ratios, wholes []float64
	r, err := newRig(func() *foretick.Game { return urban.New() }, 60, play.Config{Model: foretick.Rollback, Seats: 6, InputDelay: -1})
	if err != nil {
		return err
	}
	if err := r.join(play.Config{Players: slices.Repeat([]play.Player{{Bot: true}}, 5)}, func(t transport.Transport) transport.Transport {
		return &slowUplink{Transport: t, clock: &r.clock, frames: 2*depth - 2}
	}); err != nil {
		return err
	}
	r.newGame = func() *foretick.Game {
		g := urban.New()
		var began, stepBegan time.Time
		var inSystems time.Duration
		var steps int
		g.AddSystem(foretick.Receive, "bench-begin", func(*foretick.Context) { began, inSystems, steps = time.Now(), 0, 0 }, foretick.Before(foretick.ReconcileSystem))
		//foretick:allow the time goes to the report, and never into the world
		g.AddSystem(foretick.Simulate, "bench-step", func(*foretick.Context) { stepBegan = time.Now() }, foretick.Before(g.Systems(foretick.Simulate)...))
		//foretick:allow the time goes to the report, and never into the world
		g.AddSystem(foretick.Publish, "bench-stepped", func(*foretick.Context) { inSystems, steps = inSystems+time.Since(stepBegan), steps+1 })
		g.AddSystem(foretick.Receive, "bench-end", func(*foretick.Context) {
			if whole := time.Since(began); steps == depth {
				ratios, wholes = append(ratios, float64(whole)/float64(inSystems)), append(wholes, micros(whole, 1))
			}
		})
		return g
	}
	if err := cmp.Or(r.join(play.Config{Players: []play.Player{{Bot: true}}}, nil), r.admit()); err != nil {
		return err
	}
	r.run(20)
	ratios, wholes = nil, nil
	if r.run(120); len(ratios) < 200 || r.clients[1].Report().Players[0].HashesCompared == 0 {
		return fmt.Errorf("only %d rollbacks were %d ticks deep: %+v", len(ratios), depth, r.clients[1].Report().Players[0])
	}
	f.add("rollback_over_steps", median(ratios))
	f.add("rollback_us", median(wholes))
	return r.close()
}

func median(samples []float64) float64 { return percentile(samples, 50) }

// percentile sorts the samples.
func percentile(samples []float64, percent int) float64 {
	slices.Sort(samples)
	return samples[len(samples)*percent/100]
}
