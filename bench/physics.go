package main

import (
	"cmp"
	_ "embed"
	"fmt"
	"math"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/systems/physics"
)

const (
	rapierPackage = "@dimforge/rapier2d-deterministic-compat@0.20.0"

	pyramidRows = 20
	// mostShift is how far, in metres, a box may move in a pyramid that stands.
	mostShift = 0.05
)

//go:embed rapier.mjs
var rapierScript []byte

// A standing is what came of standing pyramids up: median times in microseconds, and the furthest
// that a box moved, in metres.
type standing struct {
	Step, Save, Restore float64
	Sink, Creep         float64
	allocs              float64
}

func measurePhysics(f *figures) error {
	const seconds = 60
	theirs, err := standInRapier(seconds)
	if err != nil {
		return err
	}
	// This goes first, since Go allocates once for each type assertion, on about its thousandth use.
	quick, err := stand(1, physics.Config{SubSteps: 4}, seconds)
	if err != nil {
		return err
	}
	ours, err := stand(1, physics.Config{}, seconds)
	if err != nil {
		return err
	}
	many, err := stand(10, physics.Config{}, seconds/6)
	if err != nil {
		return err
	}
	*f = append(*f, figures{
		{"physics_step_over_rapier", ours.Step / theirs.Step},
		{"physics_step_us", ours.Step}, {"physics_sink_mm", 1000 * ours.Sink},
		{"rapier_step_us", theirs.Step}, {"rapier_sink_mm", 1000 * theirs.Sink},
		{"physics_4_sub_steps_us", quick.Step}, {"physics_4_sub_steps_sink_mm", 1000 * quick.Sink},
		{"physics_rollback_over_rapier", (ours.Save + ours.Restore) / (theirs.Save + theirs.Restore)},
		{"physics_rollback_us", ours.Save + ours.Restore}, {"rapier_rollback_us", theirs.Save + theirs.Restore},
		{"physics_growth", many.Step / 10 / ours.Step},
		{"physics_allocs", max(ours.allocs, many.allocs)},
	}...)
	return measureCarBall(f)
}

func standInRapier(seconds int) (standing, error) {
	rapier, err := installPeer("Rapier", rapierPackage, rapierScript)
	if err != nil || rapier.dir == "" {
		return standing{Step: math.NaN(), Save: math.NaN(), Sink: math.NaN()}, err
	}
	defer rapier.close()
	s, err := askPeer[standing](rapier, nil, seconds)
	return s, cmp.Or(err, s.stood("Rapier's"))
}

func (s standing) stood(whose string) error {
	if !(s.Sink > 0 && s.Sink < mostShift && s.Creep < mostShift) {
		return fmt.Errorf("%s pyramid did not stand under its weight: boxes sank %v m and crept %v", whose, s.Sink, s.Creep)
	}
	return nil
}

// stand times whole offline ticks of pyramids that never sleep.
func stand(pyramids int, config physics.Config, seconds int) (s standing, err error) {
	session, err := play.Offline(func() *foretick.Game { return newPyramids(pyramids, config) }, play.Config{Manual: true, Seed: 1})
	if err != nil {
		return s, err
	}
	frames := clock{start: time.Now(), rate: 60}
	tick := func() {
		frames.frame++
		session.Update(frames.now())
	}
	steps := make([]float64, seconds*frames.rate)
	var before uint64
	for i := range steps {
		if i == len(steps)/2 {
			before = mallocs()
		}
		steps[i] = timed(tick)
	}
	s.allocs = float64(mallocs()-before) / float64(len(steps)/2)
	if ticks := session.Report().Ticks; ticks < len(steps)-1 {
		return s, fmt.Errorf("%d frames ran %d ticks", len(steps), ticks)
	}
	w := session.Context().World()
	s.Step = median(steps)
	s.Sink, s.Creep = shift(w)
	s.Save, s.Restore = timeRollback(w, tick)
	return s, cmp.Or(s.stood("our"), session.Status().Err, session.Close())
}

// timeRollback runs a tick between each save and its restore, so that both have work to do.
func timeRollback(w *ecs.World, tick func()) (save, restore float64) {
	var snapshot ecs.Snapshot
	var saves, restores []float64
	for range 60 {
		tick()
		saves = append(saves, timed(func() { w.Save(&snapshot) }))
		tick()
		restores = append(restores, timed(func() { w.Restore(&snapshot) }))
	}
	return median(saves), median(restores)
}

func timed(work func()) float64 {
	start := time.Now()
	work()
	return micros(time.Since(start), 1)
}

// home is where a box was put.
type home struct{ At geom.Vec2 }

func shift(w *ecs.World) (sink, creep float64) {
	for q := ecs.NewFilter2[foretick.Transform, home](w).Read(); q.Next(); {
		at, was := q.Get()
		sink, creep = max(sink, at.Pos.Y-was.At.Y), max(creep, math.Abs(at.Pos.X-was.At.X))
	}
	return sink, creep
}

func newPyramids(count int, config physics.Config) *foretick.Game {
	const spacing = pyramidRows + 5
	g := foretick.NewGame("pyramids")
	config.Gravity = geom.Vec2{Y: 10}
	physics.Install(g, config)
	foretick.Register[home](g)
	g.AddSystem(foretick.Start, "build", func(c *foretick.Context) {
		add := func(b physics.Body, at geom.Vec2) {
			e := c.Spawn(0)
			if err := physics.Add(c, e, b, foretick.Transform{Pos: at.WithZ(0)}); err != nil {
				panic(err)
			}
			ecs.Set(c.World(), e, home{at})
		}
		add(physics.Body{Kind: physics.Static, Shape: physics.Box(float64(2*spacing*count), 2), Friction: 0.6}, geom.Vec2{Y: 1})
		box := physics.Body{Shape: physics.Box(1, 1), Mass: 1, Friction: 0.6, NeverSleeps: true}
		for row := range pyramidRows {
			wide := pyramidRows - row
			for i := range wide * count {
				add(box, geom.Vec2{X: float64(i/wide*spacing+i%wide) - float64(wide-1)/2, Y: -0.5 - float64(row)})
			}
		}
	})
	return g
}
