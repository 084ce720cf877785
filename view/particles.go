package view

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
)

const (
	usualParticles = 4096
	// leastFrames is how many frames a particle lasts however slow they are, so that a flash is seen.
	leastFrames = 3
)

// Particles are one layer of fleeting effects, such as the stains under a crowd or the sparks over
// it. They allocate nothing once they have been at their fullest. The zero value is ready.
type Particles struct {
	// Max bounds how many there are: 4,096 by default. The oldest make room for a new one.
	Max int
	// Drag slows them: a speed falls to about a third in 1/Drag seconds.
	Drag float64

	live  []liveParticle
	world *ecs.World
	jumps int
}

type liveParticle struct {
	Particle
	age    float64 // seconds
	anchor anchor
}

// An anchor holds a particle to an entity. It is a local child of that, so the world itself takes
// it through a rollback, and removes it with its parent.
type anchor struct {
	world *ecs.World
	child ecs.Entity
	at    geom.Vec2
}

func (a *anchor) release() {
	if a.world != nil {
		a.world.Despawn(a.child)
	}
}

// Add starts a particle.
func (ps *Particles) Add(p Particle) { ps.add(liveParticle{Particle: p}) }

// AddOn starts a particle that moves with an entity, from whose drawn place its Pos counts. If the
// entity goes, the particle lives out its life where it was. An entity with no place gets none.
func (ps *Particles) AddOn(c *foretick.Context, e ecs.Entity, p Particle) {
	at, ok := PlaceOf(c, e)
	if !ok {
		return
	}
	ps.add(liveParticle{Particle: p, anchor: anchor{c.World(), spawnChild(c.World(), e), at}})
}

func spawnChild(w *ecs.World, parent ecs.Entity) ecs.Entity {
	child := w.SpawnLocal()
	ecs.Set(w, child, ecs.ChildOf{Parent: parent})
	return child
}

func (ps *Particles) add(p liveParticle) {
	most := cmp.Or(max(ps.Max, 0), usualParticles)
	if len(ps.live) >= most {
		// Many go at once, so that a full layer is not shifted for each.
		ps.dropOldest(len(ps.live) - most + 1 + most/32)
	}
	ps.live = append(ps.live, p)
}

func (ps *Particles) dropOldest(n int) {
	for i := range n {
		ps.live[i].anchor.release()
	}
	ps.live = slices.Delete(ps.live, 0, n)
}

// A Spray says how a burst is thrown.
type Spray struct {
	Count int
	// Speed is that of the fastest, in units a second.
	Speed float64
	// Each goes within Spread radians of Yaw. A Spread of zero is all round.
	Yaw, Spread float64
}

// Burst throws copies of a particle. Each faces the way that it goes, and differs a little from the
// others in speed, Scale and Life.
func (ps *Particles) Burst(p Particle, s Spray) {
	between := func(lo, hi float64) float64 { return lo + (hi-lo)*rand.Float64() }
	spread := cmp.Or(s.Spread, math.Pi)
	for range s.Count {
		one := p
		one.Yaw = s.Yaw + between(-spread, spread)
		one.Vel = p.Vel.Add(geom.Vec2{X: s.Speed * between(0.25, 1)}.Rotate(one.Yaw))
		one.Scale *= between(0.7, 1.3)
		one.Life *= between(0.6, 1.2)
		ps.Add(one)
	}
}

// Len is how many there are.
func (ps *Particles) Len() int { return len(ps.live) }

// Update ages the particles by elapsed seconds, and forgets them all if the world is a new one or its
// time has jumped. Call it once in each update.
func (ps *Particles) Update(c *foretick.Context, elapsed float64) {
	if ps.world != nil && (ps.world != c.World() || ps.jumps != c.TimeJumps()) {
		ps.dropOldest(len(ps.live))
	}
	ps.world, ps.jumps = c.World(), c.TimeJumps()
	for i := range ps.live {
		ps.live[i].advance(min(elapsed, ps.live[i].Life/leastFrames), ps.Drag)
		ps.live[i].follow(c)
	}
	ps.live = slices.DeleteFunc(ps.live, func(p liveParticle) bool { return !p.alive() })
}

func (p *liveParticle) alive() bool { return p.age < p.Life }

func (p *liveParticle) advance(dt, drag float64) {
	p.age += dt
	p.Pos = p.Pos.Add(p.Vel.Scale(dt))
	p.Vel = p.Vel.Scale(math.Exp(-drag * dt))
	p.Scale += p.Grow * dt
}

func (p *liveParticle) follow(c *foretick.Context) {
	if p.anchor.world != c.World() {
		return
	}
	of, _ := ecs.Read[ecs.ChildOf](c.World(), p.anchor.child)
	if at, ok := PlaceOf(c, of.Parent); ok {
		p.anchor.at = at
	}
	if !p.alive() {
		p.anchor.release()
	}
}

func (p *liveParticle) pose() Pose {
	pose := p.fading(p.age / p.Life)
	pose.Pos = pose.Pos.Add(p.anchor.at)
	return pose
}

// Draw adds all but text to a batch, oldest first.
func (ps *Particles) Draw(b *Batch) {
	for i := range ps.live {
		if p := &ps.live[i]; p.alive() {
			p.draw(b, p.pose(), p.age/p.Life)
		}
	}
}

// DrawText draws those of ShapeText. Call it after the batch is flushed.
func (ps *Particles) DrawText(dst *ebiten.Image, font *Font, c *Camera) {
	for i := range ps.live {
		p := &ps.live[i]
		if p.Shape != ShapeText || !p.alive() {
			continue
		}
		pose := p.pose()
		// Each size has its own glyphs, so text that grows does so by whole pixels.
		size := cmp.Or(math.Round(max(pose.Scale, 0)), 16)
		top := c.ToScreen(pose.Pos).Sub(pixels(0, size/2))
		font.Draw(dst, p.Text, top, Style{Size: size, Color: pose.Tint, Align: Center, Bold: true, Shadow: true})
	}
}
