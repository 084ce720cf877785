package game

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/systems/grid"
)

// mercy is how long a miner who was bitten cannot be again.
const mercy = 1200 * time.Millisecond

// FlareRadius is how far, in pixels, a bitten miner's lamp burns the bugs around them.
const FlareRadius = 56

// A Shot is the event of a miner firing.
type Shot struct {
	Reach geom.Vec2 `net:"step=2,min=-512,max=512"` // from the miner to where it ended
}

func battle(c *foretick.Context) {
	w := c.World()
	bugs := swarmOf(w).bugs
	for _, m := range standing(w) {
		miner := ecs.Get[Miner](w, m.Entity)
		if c.Tick() >= m.Loaded && fire(c, m, bugs) {
			miner.Loaded = c.Tick() + ecs.Resource[Progress](w).reload(m.Class)
		}
		touches := func(b crawler) bool { return b.Health > 0 && within(b.pos, m.Pos, minerRadius+bugRadius) }
		if c.Tick() >= m.Safe && slices.ContainsFunc(bugs, touches) {
			miner.Hearts, miner.Safe = m.Hearts-1, after(c, mercy)
			for _, b := range bugs {
				if within(b.pos, m.Pos, FlareRadius) {
					b.Health = 0
				}
			}
		}
	}
	dead := slices.DeleteFunc(bugs, func(b crawler) bool { return b.Health > 0 })
	slices.SortFunc(dead, byID)
	for _, b := range dead {
		ecs.Resource[Run](w).Kills++
		w.Despawn(b.entity)
		drop(c, b.pos)
	}
}

func byID(a, b crawler) int { return cmp.Compare(a.entity, b.entity) }

func within(a, b geom.Vec2, reach float64) bool { return a.Sub(b).LenSq() < reach*reach }

// fire shoots at the nearest bug in sight, and reports whether there was one.
func fire(c *foretick.Context, m Member, bugs []crawler) bool {
	cells, kit := grid.Of(c.World()), m.Class.Kit()
	var seen []crawler
	for _, b := range bugs {
		if b.Health > 0 && within(b.pos, m.Pos, kit.Range) {
			seen = append(seen, b)
		}
	}
	slices.SortFunc(seen, func(a, b crawler) int {
		return cmp.Or(cmp.Compare(a.pos.Sub(m.Pos).LenSq(), b.pos.Sub(m.Pos).LenSq()), byID(a, b))
	})
	var aim, reach geom.Vec2
	hits := 0
	for _, b := range seen {
		to := b.pos.Sub(m.Pos)
		if hits == kit.Targets || hits > 0 && (aim.Dot(to) < 0 || math.Abs(aim.Cross(to)) > kit.Width/2) {
			continue
		}
		if _, hidden := cells.Ray(m.Pos.WithZ(0), to.WithZ(0)); hidden {
			continue
		}
		if hits++; hits == 1 {
			aim = to.Normalize()
		}
		reach = aim.Scale(aim.Dot(to))
		b.Health -= ecs.Resource[Progress](c.World()).damage()
	}
	if hits > 0 {
		foretick.Emit(c, m.Entity, foretick.ToAll(), Shot{reach})
	}
	return hits > 0
}
