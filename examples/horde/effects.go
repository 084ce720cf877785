package main

import (
	"image"
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/examples/horde/game"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/systems/grid"
	"github.com/foretick/foretick/systems/smoothing"
	"github.com/foretick/foretick/view"
)

// effects is what the window remembers of the last update. Most sights and sounds
// come from comparing that with the world, and so cost nothing to send.
type effects struct {
	world     *ecs.World
	time      float64 // in ticks
	run       game.Run
	progress  game.Progress
	crew      []game.Member
	bugs      map[ecs.Entity]bugLook
	particles []particle
}

// A bugLook holds what is not sent: which way a bug faces, and where its legs are.
type bugLook struct {
	breed        game.Breed
	pos, heading geom.Vec2
	walked, seen float64
}

// renumberBugs keeps each look on its bug through a rollback. One whose spawn was undone leaves no splat.
func renumberBugs(bugs map[ecs.Entity]bugLook, r foretick.Renumbering) {
	before := maps.Clone(bugs)
	clear(bugs)
	for old, look := range before {
		if now := r.Of(old); now != 0 {
			bugs[now] = look
		}
	}
}

type shape uint8

const (
	spark shape = iota
	tracer
	flare
	splat
)

type particle struct {
	shape           shape
	pos, move       geom.Vec2 // it has moved that far by the end of its life
	size, age, life float64   // pixels and seconds
	color           uint32
}

func (w *window) play(sound string, volume float64, at geom.Vec2) {
	w.speaker.PlayAt(w.sounds[sound], volume, &w.camera, at)
}

func (w *window) burst(at geom.Vec2, sparks int, reach float64, color uint32) {
	for range sparks {
		move := xy(reach*(0.3+rand.Float64()), 0).Rotate(2 * math.Pi * rand.Float64())
		w.effects.particles = append(w.effects.particles, particle{shape: spark, pos: at, move: move, size: 3, life: 0.4, color: color})
	}
}

// react makes the sights and sounds of one update.
func (w *window) react(in input) {
	e, scene := &w.effects, w.scene()
	if scene != playScene && slices.ContainsFunc(in.devices, func(g gesture) bool { return g.confirm || g.step != image.Point{} }) {
		w.play(soundBlip, 0.6, w.camera.Center)
	}
	if scene == titleScene || scene == connectingScene {
		*e = effects{}
		return
	}
	c := w.session.Context()
	world, now := c.World(), c.Timing().Local
	run, progress := *ecs.Resource[game.Run](world), *ecs.Resource[game.Progress](world)
	if e.world != world {
		*e = effects{world: world, time: now, run: run, progress: progress, bugs: map[ecs.Entity]bugLook{}}
		w.heard.bugs = e.bugs
		w.cave.stale = image.Rect(0, 0, game.Columns, game.Rows)
	}
	// The world's own time stops when it is paused, and so do the effects.
	elapsed := max(now-e.time, 0) * c.Dt()
	w.camera.Update(elapsed)
	for i := range e.particles {
		e.particles[i].age += elapsed
	}
	e.particles = slices.DeleteFunc(e.particles, func(p particle) bool { return p.age >= p.life })
	switch {
	case run.Stage != e.run.Stage:
		w.play([...]string{game.Lobby: soundBlip, game.Wave: soundWave, game.Shop: soundClear, game.Over: soundOver}[run.Stage], 1, w.camera.Center)
	case progress.Levels != e.progress.Levels:
		w.play(soundBuy, 1, w.camera.Center)
	case progress.Gems > e.progress.Gems:
		w.play(soundGem, 0.6, w.camera.Center)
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
			w.play(soundDig, 0.7, cells.Center(at))
			if was == game.Ore {
				w.burst(cells.Center(at), 8, 30, jewel)
			}
		}
	}
}

func (w *window) watchBugs(c *foretick.Context, elapsed float64) {
	e := &w.effects
	for q := ecs.NewFilter1[game.Bug](c.World()).Query(); q.Next(); {
		at, _ := foretick.Drawn[foretick.Transform](c, q.Entity())
		b, known := e.bugs[q.Entity()]
		if moved := at.Pos.XY().Sub(b.pos); known {
			b.heading, b.walked = b.heading.Scale(math.Exp(-8*elapsed)).Add(moved).ClampLen(game.Tile), b.walked+moved.Len()
		}
		b.breed, b.pos, b.seen = q.Get().Breed, at.Pos.XY(), e.time
		e.bugs[q.Entity()] = b
	}
	sounded := false
	for id, b := range e.bugs {
		if b.seen == e.time {
			continue
		}
		delete(e.bugs, id)
		w.burst(b.pos, 3, 14, breedColor(b.breed))
		e.particles = append(e.particles, particle{shape: splat, pos: b.pos, size: 0.8 + rand.Float64()/2, life: 6, color: breedColor(b.breed)})
		if !sounded {
			sounded = true
			w.play(soundSquash, 0.4, b.pos)
		}
	}
}

func (w *window) watchCrew(c *foretick.Context) {
	e, crew := &w.effects, game.Crew(c.World())
	for _, m := range crew {
		at, _ := smoothing.Drawn(c, m.Entity)
		pos, color := at.Pos.XY(), seatColor(m.Seat)
		if slices.ContainsFunc(e.crew, func(was game.Member) bool { return was.Player == m.Player && was.Hearts > m.Hearts }) {
			e.particles = append(e.particles, particle{shape: flare, pos: pos, size: game.FlareRadius, life: 0.35, color: color})
			w.play(soundBite, 0.9, pos)
			w.camera.Shake(0.4)
		}
		for _, shot := range w.heard.shots {
			if shot.Source == m.Entity {
				e.particles = append(e.particles, particle{shape: tracer, pos: pos, move: shot.Value.Reach, size: m.Class.Kit().Width, life: 0.22, color: color})
				w.play(soundShot, 0.3, pos)
			}
		}
	}
	e.crew = crew
}

// drawParticles draws those that lie on the floor, or else the rest.
func (w *window) drawParticles(floor bool) {
	for _, p := range w.effects.particles {
		if floor != (p.shape == splat) {
			continue
		}
		left := 1 - p.age/p.life
		switch end := p.pos.Add(p.move); p.shape {
		case spark:
			w.batch.Rect(p.pos.Lerp(end, 1-left*left), xy(p.size, p.size), ink(p.color, 2*left))
		case splat:
			w.batch.Sprite(w.art.Splat, view.Pose{Pos: p.pos, Yaw: p.pos.X, Scale: p.size, Tint: ink(p.color, min(left, 0.3))})
		case tracer:
			side := xy(-p.move.Y, p.move.X).Normalize().Scale(p.size / 2)
			w.batch.Polygon(ink(p.color, 0.4*left), p.pos, end.Add(side), end.Sub(side))
			w.batch.Streak(p.pos, end, 2, ink(p.color, left/2), ink(white, 2*left))
		case flare:
			w.batch.Sprite(w.art.Glow, view.Pose{Pos: p.pos, Scale: p.size / 10, Tint: ink(white, 0.7*left)})
			w.batch.Circle(p.pos, p.size*(1-left*left), 4, ink(p.color, left))
		}
	}
}
