package main

import (
	"image"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/examples/horde/game"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/systems/grid"
	"github.com/foretick/foretick/view"
)

// drag is how fast sparks slow down, a second.
const drag = 5

// effects is what the window remembers of the last update. Most sights and sounds
// come from comparing that with the world, and so cost nothing to send.
type effects struct {
	world      *ecs.World
	time       float64 // in ticks
	run        game.Run
	progress   game.Progress
	crew       []game.Member
	floor, air view.Particles
}

// A bugLook holds what is not sent: which way a bug faces, and where its legs are.
type bugLook struct {
	breed        game.Breed
	pos, heading geom.Vec2
	walked       float64
}

func (w *window) burst(at geom.Vec2, sparks int, reach float64, color uint32) {
	spark := view.Particle{Shape: view.ShapeSquare, Pose: view.Pose{Pos: at, Tint: ink(color, 1)}, Width: 3, Life: 0.45}
	w.effects.air.Burst(spark, view.Spray{Count: sparks, Speed: 1.4 * drag * reach})
}

func (w *window) flare(c *foretick.Context, miner ecs.Entity, color uint32) {
	const life = 0.35 // seconds
	air := &w.effects.air
	air.AddOn(c, miner, view.Particle{Sprite: w.art.Glow, Pose: view.Pose{Scale: game.FlareRadius / 10.0, Tint: ink(white, 0.5)}, Life: life})
	air.AddOn(c, miner, view.Particle{Shape: view.ShapeRing, Pose: view.Pose{Tint: ink(color, 0.8)}, Width: 4, Grow: game.FlareRadius / life, Life: life})
}

func (w *window) tracer(from, reach geom.Vec2, width float64, color uint32) {
	const life = 0.22 // seconds
	air := &w.effects.air
	air.Add(view.Particle{Shape: view.ShapeWedge, Pose: view.Pose{Pos: from, Tint: ink(color, 0.28)}, Reach: reach, Width: width, Life: life})
	air.Add(view.Particle{Shape: view.ShapeStreak, Pose: view.Pose{Pos: from, Tint: ink(white, 1)}, Reach: reach, Width: 2, Life: life})
}

// react makes the sights and sounds of one update.
func (w *window) react(in input) {
	e, scene := &w.effects, w.scene()
	if scene != playScene && slices.ContainsFunc(in.devices, func(g gesture) bool { return g.confirm || g.step != image.Point{} }) {
		w.sounds.Play(&w.frame, soundBlip, 0.6)
	}
	if scene == titleScene || scene == connectingScene {
		*e = effects{}
		return
	}
	c := w.session.Context()
	world, now := c.World(), c.Timing().Local
	run, progress := *ecs.Resource[game.Run](world), *ecs.Resource[game.Progress](world)
	if e.world != world {
		*e = effects{world: world, time: now, run: run, progress: progress, air: view.Particles{Drag: drag}}
		w.cave.stale = image.Rect(0, 0, game.Columns, game.Rows)
	}
	// The world's own time stops when it is paused, and so do the effects.
	elapsed := max(now-e.time, 0) * c.Dt()
	w.frame.Camera.Update(elapsed)
	e.floor.Update(c, elapsed)
	e.air.Update(c, elapsed)
	switch {
	case run.Stage != e.run.Stage:
		w.sounds.Play(&w.frame, [...]string{game.Lobby: soundBlip, game.Wave: soundWave, game.Shop: soundClear, game.Over: soundOver}[run.Stage], 1)
	case progress.Levels != e.progress.Levels:
		w.sounds.Play(&w.frame, soundBuy, 1)
	case progress.Gems > e.progress.Gems:
		w.sounds.Play(&w.frame, soundGem, 0.6)
	}
	e.time, e.run, e.progress = now, run, progress
	w.watchCave(grid.Of(world))
	w.watchBugs(c, elapsed)
	w.watchCrew(c)
}

func (w *window) watchCave(cells *grid.Grid) {
	for y := range w.cave.cells {
		for x, was := range w.cave.cells[y] {
			at := grid.Point{X: x, Y: y}
			if w.cave.cells[y][x] = cells.At(at); cells.At(at) == was {
				continue
			}
			w.cave.stale = w.cave.stale.Union(image.Rect(x, y, x+1, y+1))
			if w.effects.run.Stage != game.Wave || w.effects.crew == nil {
				continue // it is a new cave
			}
			w.burst(cells.Center(at), 8, 20, dim)
			w.sounds.PlayAt(&w.frame, soundDig, 0.7, cells.Center(at))
			if was == game.Ore {
				w.burst(cells.Center(at), 8, 30, jewel)
			}
		}
	}
}

func (w *window) watchBugs(c *foretick.Context, elapsed float64) {
	for at := range view.Each[game.Bug](c) {
		b := view.AddLook(c, at.Entity, bugLook{breed: at.Value.Breed, pos: at.Pos})
		moved := at.Pos.Sub(b.pos)
		b.heading = b.heading.Scale(math.Exp(-8 * elapsed)).Add(moved).ClampLen(game.Tile)
		b.walked += moved.Len()
		b.pos = at.Pos
	}
	sounded := false
	for b := range view.Departed[bugLook](c) {
		w.burst(b.pos, 3, 14, breedColor(b.breed))
		splat := view.Pose{Pos: b.pos, Yaw: b.pos.X, Scale: 0.8 + rand.Float64()/2, Tint: ink(breedColor(b.breed), 0.3)}
		w.effects.floor.Add(view.Particle{Sprite: w.art.Splat, Pose: splat, Life: 6})
		if !sounded {
			sounded = true
			w.sounds.PlayAt(&w.frame, soundSquash, 0.4, b.pos)
		}
	}
}

func (w *window) watchCrew(c *foretick.Context) {
	e, crew := &w.effects, game.Crew(c.World())
	for _, m := range crew {
		pos, _ := view.PlaceOf(c, m.Entity)
		color := seatColor(m.Seat)
		if slices.ContainsFunc(e.crew, func(was game.Member) bool { return was.Player == m.Player && was.Hearts > m.Hearts }) {
			w.flare(c, m.Entity, color)
			w.sounds.PlayAt(&w.frame, soundBite, 0.9, pos)
			w.frame.Camera.Shake(0.4)
		}
		for _, shot := range w.heard.shots {
			if shot.Source == m.Entity {
				w.tracer(pos, shot.Value.Reach, m.Class.Kit().Width, color)
				w.sounds.PlayAt(&w.frame, soundShot, 0.3, pos)
			}
		}
	}
	e.crew = crew
}
