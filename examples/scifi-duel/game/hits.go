package game

import (
	"cmp"
	"slices"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
)

// A body is where a living ship is.
type body struct {
	Entity ecs.Entity
	Player foretick.PlayerID
	Pos    geom.Vec2
}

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
	bodies []body
	blows  []blow
}

func installHits(g *foretick.Game) {
	foretick.KeepHistory[body](g)
	foretick.DeclareEvent[Struck](g, foretick.EventOptions{})
	foretick.DeclareEvent[Destroyed](g, foretick.EventOptions{Reliable: true, Wait: true})
	g.AddSystem(foretick.Rules, "hits", resolveHits)
}

// livingShips lists ships in order of player. The list lasts until the next call.
func livingShips(c *foretick.Context) []body {
	w := c.World()
	list := ecs.Scratch[workspace](w).bodies[:0]
	for q := ecs.NewFilter1[foretick.Transform](w).With(ecs.Type[Drive]()).Without(ecs.Type[components.Dead]()).Query(); q.Next(); {
		list = append(list, body{q.Entity(), c.OwnerOf(q.Entity()), q.Get().Pos.XY()})
	}
	slices.SortFunc(list, func(a, b body) int { return cmp.Compare(a.Player, b.Player) })
	ecs.Scratch[workspace](w).bodies = list
	return list
}

// resolveHits finds every blow before it applies any, so two ships that kill each
// other on one tick both die. Blows land oldest first, and then by player.
func resolveHits(c *foretick.Context) {
	ships := livingShips(c)
	if foretick.Remember(c, ships...); !Flight.Running(c) {
		return
	}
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

func (t *tracer) bolts(ships []body) {
	c := t.c
	for q := ecs.NewFilter1[Salvo](c.World()).Query(); q.Next(); {
		salvo := q.Get()
		for i := range salvo.Bolts {
			bolt, seen := &salvo.Bolts[i], ships
			if bolt.Launch == 0 {
				continue
			}
			// A bolt meets ships where its shooter saw them.
			if bolt.Lag > 0 && bolt.Lag < c.Tick() {
				if past, kept := foretick.Recall[body](c, c.Tick()-bolt.Lag); kept {
					seen = past
				}
			}
			age := Seconds(c, t.now-bolt.Launch)
			if age > BoltLife || t.trace(blow{by: c.OwnerOf(q.Entity()), launch: bolt.Launch, pos: bolt.At(age)}, bolt.At(max(0, age-c.Dt())), seen) {
				*bolt = Bolt{}
			}
		}
	}
}

func (t *tracer) torpedoes(ships []body) {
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
func (t *tracer) trace(b blow, was geom.Vec2, ships []body) bool {
	girth := 0.4 // m
	if b.heavy {
		girth = 1.6
	}
	step := b.pos.Sub(was)
	touches := func(centre geom.Vec2, radius float64) bool {
		along := geom.Clamp(centre.Sub(was).Dot(step)/max(step.LenSq(), 1e-9), 0, 1)
		return was.Add(step.Scale(along)).Dist(centre) < radius+girth
	}
	// Most ships are further off than the shot could reach, which is far cheaper to tell.
	reach := step.Len() + ShipRadius + girth
	for _, s := range ships {
		if s.Pos.Sub(was).LenSq() > float64(reach*reach) {
			continue
		}
		if Hostile(t.c, b.by, s.Player) && touches(s.Pos, ShipRadius) {
			b.target = s.Entity
			break
		}
	}
	gap, _ := t.solids.Nearest(b.pos)
	if b.by != 0 && gap < 2*PartRadius+girth {
		// Parts lie further apart than a shot can span, so at most one is touched.
		for q := ecs.NewFilter1[Part](t.c.World()).Query(); q.Next(); {
			if p := q.Get(); !p.Wrecked && touches(p.At(Seconds(t.c, t.now)), PartRadius) {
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
