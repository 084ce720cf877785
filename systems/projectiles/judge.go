package projectiles

import (
	"slices"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/systems/clocks"
	"github.com/foretick/foretick/systems/combat"
	"github.com/foretick/foretick/systems/effects"
)

// Impact is the event of a projectile hitting the event's source, which those who see that hear.
// If Missed is set the projectile has ended at a wall or at its range, and is itself the source.
type Impact struct {
	Kind   ID
	Pos    geom.Vec3 `net:"step=1/16,length"`
	Missed bool
	// Key tells it from other impacts.
	Key uint32
}

// EventKey makes an impact the same event on whichever tick it falls.
func (i Impact) EventKey() uint64 { return uint64(i.Key) }

// drawnBehind is how many ticks of a view lag are no advantage to a shooter. An input for tick T
// follows a frame that drew the shooter's own projectiles between T-2 and T-1, so the two clocks
// on that screen were the lag less 1.5 apart. The middle of a tick's flight is half a tick before T.
const drawnBehind = 1.5 - 0.5

// A court judges one tick's flights.
type court struct {
	flying          []ecs.Entity
	touches, caught []combat.Touch
	present         combat.View
}

func (t *table) judge(c *foretick.Context) {
	w := c.World()
	j := ecs.Scratch[court](w)
	j.flying = j.flying[:0]
	for q := ecs.NewFilter1[foretick.Transform](w).With(ecs.Type[Projectile]()).Read(); q.Next(); {
		j.flying = append(j.flying, q.Entity())
	}
	if len(j.flying) == 0 {
		return
	}
	slices.Sort(j.flying)
	j.present, _ = combat.Rewind(c, 0, 0)
	for _, e := range j.flying {
		p, flies := ecs.Read[Projectile](w, e)
		if kind := t.kinds[p.Kind]; flies && kind != nil {
			f := flight{c: c, table: t, court: j, entity: e, kind: kind, Projectile: p}
			f.judge()
		}
	}
}

// A flight is one projectile being judged. Its Projectile is a copy, since hooks may move the real one.
type flight struct {
	c      *foretick.Context
	table  *table
	court  *court
	entity ecs.Entity
	kind   *Kind
	Projectile
}

func (f *flight) judge() {
	w, j, now := f.c.World(), f.court, clocks.Motion.Now(f.c)
	at, _ := ecs.Read[foretick.Transform](w, f.entity)
	seen := f.view(now)
	j.touches = j.touches[:0]
	if !f.kind.Lobbed {
		j.touches = seen.Sweep(f.was, at.Pos, f.kind.Radius, j.touches)
	}
	for _, touch := range j.touches {
		if !f.canHit(touch.Target) || f.kind.Homing && touch.Target != f.target {
			continue
		}
		foretick.Emit(f.c, touch.Target, foretick.ToViewers(), Impact{Kind: f.Kind, Pos: touch.Point, Key: f.key + 1 + uint32(f.hits)})
		f.struck[f.hits] = touch.Target
		f.hits++
		f.hit(touch.Target)
		if int(f.hits) > f.kind.Pierce {
			f.splash(seen, f.was.Add(at.Pos.Sub(f.was).ClampLen(touch.Distance)))
			w.Despawn(f.entity)
			return
		}
	}
	if p := ecs.Get[Projectile](w, f.entity); p != nil {
		p.struck, p.hits = f.struck, f.hits
	}
	if now == f.Ends {
		foretick.Emit(f.c, f.entity, foretick.ToViewers(), Impact{Kind: f.Kind, Pos: at.Pos, Missed: true, Key: f.key})
		f.splash(seen, at.Pos)
	}
}

// view is the world that the projectile meets on this tick.
func (f *flight) view(now foretick.Tick) combat.View {
	flown := float64(now-f.launched) / float64(f.kind.ticksTo(f.c, f.kind.Range))
	lag := float64((f.lag - drawnBehind) * (1 - float64(f.kind.Fade*flown)))
	if lag <= 0 {
		return f.court.present
	}
	seen, _ := combat.Rewind(f.c, f.c.OwnerOf(f.entity), lag)
	return seen
}

// canHit is false for what has died or gone since the shooter saw it.
func (f *flight) canHit(target ecs.Entity) bool {
	fresh := target != f.Source && !slices.Contains(f.struck[:f.hits], target)
	return fresh && combat.Alive(f.c.World(), target) && f.kind.Hits.Includes(f.c, f.entity, target)
}

func (f *flight) hit(target ecs.Entity) {
	for _, effect := range f.kind.Effects {
		effects.Apply(f.c, effects.Application{Effect: effect, Target: target, Source: f.Source, By: f.c.OwnerOf(f.entity), Power: f.power})
	}
	if f.table.onHit != nil {
		f.table.onHit(f.c, f.entity, target)
	}
}

func (f *flight) splash(seen combat.View, center geom.Vec3) {
	if f.kind.Splash == 0 {
		return
	}
	f.court.caught = seen.Within(center, f.kind.Splash, f.court.caught)
	for _, touch := range f.court.caught {
		if f.canHit(touch.Target) && !combat.Shielded(f.c, center, touch.Point, touch.Target) {
			f.hit(touch.Target)
		}
	}
}
