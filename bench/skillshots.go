package main

import (
	"cmp"
	"fmt"
	"math"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	arena "github.com/foretick/foretick/examples/arena/game"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/net/transport"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/presets"
	"github.com/foretick/foretick/systems/abilities"
	"github.com/foretick/foretick/systems/projectiles"
	"github.com/foretick/foretick/systems/smoothing"
)

const (
	// shotEvery, in ticks, outlasts a shot's flight and the slow that it leaves.
	shotEvery = 150
	// nearMiss is the widest gap, in metres, between a projectile and its target that counts as near.
	nearMiss = 0.5
	// dodgerAhead is how far along the lane from its middle, in metres, the target runs about.
	dodgerAhead = 4
)

// A verdicts counts shots that looked one way on the shooter's screen, and those that the server judged the same.
type verdicts struct{ seen, agreed int }

func (v *verdicts) add(agreed bool) {
	v.seen++
	if agreed {
		v.agreed++
	}
}

func (v verdicts) share() float64 { return float64(v.agreed) / float64(v.seen) }

// A gallery is one hero shooting along a lane at another, who dodges at full speed.
type gallery struct {
	touches, nearMisses verdicts

	shooter, dodger trainee
	// These are for the shot under way: the least gap on the shooter's screen, the projectile's
	// offset from the target in the last frame, and whether the target has lost health on the server.
	gap         float64
	offset      geom.Vec2
	flying, hit bool
	// drawn is the target's place in the last frame, and velocity how far it went in that frame.
	drawn, velocity geom.Vec2
}

// aimSkillShots fires the Mage's Frost Bolt and the Ranger's Piercing Arrow, half of the shots each.
func aimSkillShots(shots int) (*gallery, error) {
	g := &gallery{}
	for _, hero := range []arena.Kind{arena.Mage, arena.Ranger} {
		g.shooter, g.dodger = trainee{hero: hero, script: g.shoot}, trainee{hero: arena.Ranger, script: g.dodge}
		g.gap = math.Inf(1)
		r, err := newRig(g.newGame, 60, play.Config{Mode: arena.Practice})
		if err != nil {
			return nil, err
		}
		if err := cmp.Or(g.shooter.join(r), r.admit(), g.dodger.join(r), r.admit()); err != nil {
			return nil, err
		}
		for _, c := range r.clients {
			c.SetLink(transport.Link{RTT: 100 * time.Millisecond, Loss: arenaLoss})
		}
		r.run(15 + shots/2*shotEvery/60)
		if p := r.clients[1].Report().Players[0]; p.PacketsLost == 0 || p.MetresMoved < 4*float64(p.Ticks)/60 {
			return nil, fmt.Errorf("the target lost %d packets, and moved %.0f m in %d ticks", p.PacketsLost, p.MetresMoved, p.Ticks)
		}
		if err := r.close(); err != nil {
			return nil, err
		}
	}
	if g.touches.seen < shots/5 || g.nearMisses.seen < shots/10 {
		return nil, fmt.Errorf("of %d shots, only %d touched and %d were near", shots, g.touches.seen, g.nearMisses.seen)
	}
	return g, nil
}

// newGame is the arena, but that heroes are restored between shots, and that the shots are watched.
func (g *gallery) newGame() *foretick.Game {
	game := arena.New()
	game.AddSystem(foretick.Rules, "restore", func(c *foretick.Context) {
		if c.Tick()%shotEvery != shotEvery-20 {
			return
		}
		for q := ecs.NewFilter2[presets.Combat, abilities.Caster](c.World()).With(ecs.Type[players.Pawn]()).Query(); q.Next(); {
			set, caster := q.Get()
			g.hit = g.hit || set.Health < set.MaxHealth
			set.Health, set.Mana, caster.Slots[1].FullAt = set.MaxHealth, set.MaxMana, 0
		}
	})
	game.AddSystem(foretick.Present, "watch", g.watch, foretick.After(smoothing.VisualSystem))
	return game
}

// laneMiddle is open ground that no tower reaches.
func laneMiddle(w *ecs.World) geom.Vec2 {
	lane := arena.BaseOf(w, 1).Lanes[0]
	return lane[(len(lane)-1)/2]
}

func (g *gallery) dodge(c *foretick.Context, p foretick.PlayerID) {
	at, _ := ecs.Read[foretick.Transform](c.World(), players.LocalPawn(c, p))
	input := g.dodger.Next(c, p)
	if !input.Going || at.Pos.XY().Dist(input.Goal) < 0.5 {
		g.dodger.Move(g.dodger.around(laneMiddle(c.World()).Add(geom.Vec2{X: dodgerAhead}), 1.5, 2.5))
	}
}

// shoot settles the last shot, and leads the target with an error of up to a metre.
func (g *gallery) shoot(c *foretick.Context, p foretick.PlayerID) {
	t, w := &g.shooter, c.World()
	switch c.Tick() % shotEvery {
	case 0:
		if g.gap <= 0 {
			g.touches.add(g.hit)
		} else if g.gap <= nearMiss {
			g.nearMisses.add(!g.hit)
		}
		g.gap, g.hit = math.Inf(1), false
		at, _ := ecs.Read[foretick.Transform](w, players.LocalPawn(c, p))
		ticksAway := at.Pos.XY().Dist(g.drawn) * 3
		if at.Pos.XY().Dist(laneMiddle(w)) < 12 {
			_ = t.Cast(c, p, 1, t.around(g.drawn.Add(g.velocity.Scale(ticksAway/2)), 0, 1), 0) // too few shots is an error
		}
	case shotEvery / 4:
		// It stands from 2 m away to its whole range.
		_, shot := arena.AimOf(c, players.LocalPawn(c, p), 1, geom.Vec2{}, 0)
		t.Move(t.around(laneMiddle(w).Add(geom.Vec2{X: dodgerAhead - t.random.Range(2, shot.Range)}), 0, 1))
	}
}

// watch follows the shooter's screen by its own geometry, between one frame and the next.
func (g *gallery) watch(c *foretick.Context) {
	const shooter, dodger = 1, 2
	if !c.IsLocal(shooter) {
		return
	}
	target, seen := smoothing.Drawn(c, players.PawnOf(c.World(), dodger))
	g.velocity, g.drawn = target.Pos.XY().Sub(g.drawn), target.Pos.XY()
	wasFlying := g.flying
	g.flying = false
	for q := ecs.NewFilter1[projectiles.Projectile](c.World()).Read(); q.Next() && seen; {
		kind, _ := projectiles.Of(c.Game(), q.Get().Kind)
		at, _ := smoothing.Drawn(c, q.Entity())
		from, to := g.offset, at.Pos.XY().Sub(g.drawn)
		if !wasFlying {
			from = to
		}
		way := to.Sub(from)
		closest := from.Add(way.Scale(geom.Clamp(-from.Dot(way)/max(way.LenSq(), 1e-12), 0, 1)))
		g.gap = min(g.gap, closest.Len()-kind.Radius-g.dodger.hero.Stats().Radius)
		g.offset, g.flying = to, true
	}
}
