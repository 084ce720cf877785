package game

import (
	"cmp"
	"slices"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/systems/combat"
)

// A blow is a shot that has met something. With no target, that was a rock or the hull.
type blow struct {
	by     foretick.PlayerID
	launch foretick.Tick
	heavy  bool
	pos    geom.Vec2
	target ecs.Entity
}

// workspace keeps lists between ticks for their memory alone.
type workspace struct {
	touches []combat.Touch
	blows   []blow
}

func installHits(g *foretick.Game) {
	combat.InstallLagCompensation(g)
	foretick.DeclareEvent[Struck](g, foretick.EventOptions{})
	foretick.DeclareEvent[Destroyed](g, foretick.EventOptions{Reliable: true, Wait: true})
	g.AddSystem(foretick.Rules, "hits", resolveHits, foretick.If(Flight.Running))
	combat.InstallDamage(g, combat.DamageConfig{Health: hullOf, Absorb: shield, OnKill: wreck})
}

// resolveHits finds every blow before it applies any, so two ships that kill each
// other on one tick both die. Blows land oldest first, and then by player.
func resolveHits(c *foretick.Context) {
	ships, _ := combat.Rewind(c, 0, 0)
	space := ecs.Scratch[workspace](c.World())
	t := tracer{c: c, solids: SolidsOf(c), now: Flight.Now(c), blows: space.blows[:0]}
	t.bolts(ships)
	t.torpedoes(ships)
	slices.SortFunc(t.blows, func(a, b blow) int {
		return cmp.Or(cmp.Compare(a.launch, b.launch), cmp.Compare(a.by, b.by), cmp.Compare(a.pos.X, b.pos.X), cmp.Compare(a.pos.Y, b.pos.Y))
	})
	space.blows = t.blows
	for _, b := range t.blows {
		land(c, b, ships)
	}
}

// A tracer moves shots through one tick, and collects their blows.
type tracer struct {
	c      *foretick.Context
	solids Solids
	now    foretick.Tick
	blows  []blow
}

func (t *tracer) bolts(ships combat.View) {
	c := t.c
	for q := ecs.NewFilter1[Salvo](c.World()).Query(); q.Next(); {
		salvo := q.Get()
		for i := range salvo.Bolts {
			bolt, seen := &salvo.Bolts[i], ships
			if bolt.Launch == 0 {
				continue
			}
			// A bolt meets ships where its shooter saw them.
			if bolt.Lag > 0 {
				seen, _ = combat.Rewind(c, c.OwnerOf(q.Entity()), bolt.Lag)
			}
			age := Seconds(c, t.now-bolt.Launch)
			if age > BoltLife || t.trace(blow{by: c.OwnerOf(q.Entity()), launch: bolt.Launch, pos: bolt.At(age)}, bolt.At(max(0, age-c.Dt())), seen) {
				*bolt = Bolt{}
			}
		}
	}
}

func (t *tracer) torpedoes(ships combat.View) {
	c := t.c
	for q := ecs.NewFilter1[Torpedo](c.World()).Query(); q.Next(); {
		// The launch is rounded at the end of its tick, and counts from the next.
		torpedo := q.Get()
		if torpedo.Launch == t.now {
			continue
		}
		age := Seconds(c, t.now-torpedo.Launch)
		if age > TorpedoLife || t.trace(blow{by: c.OwnerOf(q.Entity()), launch: torpedo.Launch, heavy: true, pos: torpedo.At(age)}, torpedo.At(age-c.Dt()), ships) {
			c.World().Despawn(q.Entity())
		}
	}
}

// Hostile reports whether one's shots hurt the other. Zero is the capital ship.
func Hostile(c *foretick.Context, a, b foretick.PlayerID) bool {
	return a != b && (c.Mode() != Raid || a == 0 || b == 0)
}

// trace keeps b if its shot met anything on the way from where it was.
func (t *tracer) trace(b blow, was geom.Vec2, ships combat.View) bool {
	girth := 0.4 // m
	if b.heavy {
		girth = 1.6
	}
	space := ecs.Scratch[workspace](t.c.World())
	space.touches = ships.Sweep(was.WithZ(0), b.pos.WithZ(0), girth, space.touches)
	for _, ship := range space.touches {
		if Hostile(t.c, b.by, t.c.OwnerOf(ship.Target)) {
			b.target = ship.Target
			break
		}
	}
	gap, _ := t.solids.Nearest(b.pos)
	if b.by != 0 && gap < 2*PartRadius+girth {
		// Parts lie further apart than a shot can span, so at most one is touched.
		for q := ecs.NewFilter1[Part](t.c.World()).Query(); q.Next(); {
			if p := q.Get(); !p.Wrecked && passesWithin(was, b.pos, p.At(Seconds(t.c, t.now)), PartRadius+girth) {
				b.target = q.Entity()
			}
		}
	}
	if b.target == 0 && gap > 0 {
		return false
	}
	t.blows = append(t.blows, b)
	return true
}

// passesWithin is for the capital ship's parts, which have no Transform to hang a hitbox on.
func passesWithin(from, to, centre geom.Vec2, distance float64) bool {
	step := to.Sub(from)
	along := geom.Clamp(centre.Sub(from).Dot(step)/max(step.LenSq(), 1e-9), 0, 1)
	return from.Add(step.Scale(along)).Dist(centre) < distance
}
