package interest

import (
	"cmp"

	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/store"
)

// traits are an entity's tags, and what follows from its ancestors'.
type traits uint32

const (
	always traits = 1 << iota
	critical
	encounter
	scheduled
	ownerOnly
	teamOnly
	foreseen
	copredicted // it has PredictedByViewers
	keyed
	unpredicted
	hasTransform
	hasVision
	hasTeam
	// foggable is set, in a game with fog, on what that hides for as long as it has a team.
	foggable

	// placed has a position: its own, or the one of the parent that it follows.
	placed
	// guarded is set where a tag, a verdict or the fog, on it or above it, may hide it.
	guarded
	// anywhere is set where some viewer may see it at any distance.
	anywhere

	inherited = placed | guarded | anywhere
)

func (t traits) any(of traits) bool { return t&of != 0 }

// facts are all that interest needs of one entity.
type facts struct {
	entity store.Entity // zero for an empty slot
	pos    geom.Vec3
	traits traits
	owner  engine.PlayerID
	team   engine.Team // only with hasTeam
	parent store.Entity
	vision engine.Vision
	// predictionRadius is that of its PredictedByViewers.
	predictionRadius float64
	// lead is the ancestor with which viewers predict it: the highest in an unbroken line that has
	// PredictedByViewers. It is zero for one that goes by its own radius.
	lead  store.Entity
	rules *engine.Visibility
	// seenBy is nil until the game has judged it.
	seenBy *engine.SeenBy
}

// follows reports whether the entity goes with its parent, for want of a place of its own.
func (f *facts) follows() bool { return f.parent != 0 && !f.traits.any(hasTransform) }

// predicted reports whether it has an owner who predicts it.
func (f *facts) predicted() bool { return f.owner != 0 && !f.traits.any(unpredicted) }

// anchors reports whether its owner's tiers are measured from it.
func (f *facts) anchors() bool { return f.predicted() && f.traits&(hasTransform|keyed) == hasTransform }

// An item is a live entity's facts, and where the scene has filed it.
type item struct {
	// filed is its place in the grid. cell is zero while it is in none.
	filed                      geom.Vec3
	cell, member               int32
	touched, restated, changed bool
	facts

	// These link the children of one parent. Each is an index plus one, or zero.
	firstChild, nextSibling, previousSibling, linkedTo uint32
	// These are positions in the lists that have it, plus one.
	owned, eye, shared, radial, driven int32
	sharedWith                         engine.Team
}

// A reader takes facts from the world.
type reader struct {
	loop           *engine.Loop
	tags           []tag
	parent, vision *store.Component
	// seenBy is nil in a game with no fog.
	seenBy *store.Component
	sets   map[engine.SeenBy]*engine.SeenBy
	// valued are the components, other than Transform, whose values are facts.
	valued []*store.Component
}

type tag struct {
	component *store.Component
	trait     traits
}

func newReader(l *engine.Loop) reader {
	r := reader{loop: l, parent: componentOf[store.ChildOf](l), vision: componentOf[engine.Vision](l)}
	r.valued = []*store.Component{l.Owner, l.OnTeam, l.Visibility, r.parent, r.vision, l.PredictedByViewers}
	if fog := l.Def.Fog; fog != nil {
		r.seenBy = fog.SeenBy.Store
		r.valued = append(r.valued, r.seenBy)
	}
	r.tags = []tag{
		{componentOf[engine.AlwaysRelevant](l), always}, {componentOf[engine.MissionCritical](l), critical},
		{componentOf[engine.InEncounter](l), encounter}, {componentOf[engine.OnSchedule](l), scheduled},
		{componentOf[engine.OwnerOnly](l), ownerOnly}, {componentOf[engine.TeamOnly](l), teamOnly},
		{componentOf[engine.AlwaysPredicted](l), foreseen}, {componentOf[engine.Unpredicted](l), unpredicted},
		{l.SpawnKey, keyed}, {l.Transform, hasTransform}, {r.vision, hasVision}, {l.OnTeam, hasTeam},
		{l.PredictedByViewers, copredicted},
	}
	return r
}

func (r *reader) read(t *store.Table, row int) facts {
	f := facts{entity: t.Entities[row]}
	for _, tag := range r.tags {
		if t.Column(tag.component) != nil {
			f.traits |= tag.trait
		}
	}
	f.pos = valueOf[engine.Transform](t, row, r.loop.Transform).Pos
	f.owner = valueOf[engine.Owner](t, row, r.loop.Owner).Player
	f.team = valueOf[engine.OnTeam](t, row, r.loop.OnTeam).Team
	f.parent = valueOf[store.ChildOf](t, row, r.parent).Parent
	f.vision = valueOf[engine.Vision](t, row, r.vision)
	f.predictionRadius = valueOf[engine.PredictedByViewers](t, row, r.loop.PredictedByViewers).Radius
	if col := t.Column(r.loop.Visibility); col != nil {
		f.rules = new(*(*engine.Visibility)(col.At(row)))
	}
	if r.seenBy != nil {
		r.readFog(&f, t, row)
	}
	f.inherit(nil)
	return f
}

func (r *reader) readFog(f *facts, t *store.Table, row int) {
	if f.traits&(hasTransform|always) != hasTransform || f.owner == 0 && f.team == 0 {
		return
	}
	f.traits |= foggable
	f.seenBy = r.intern(valueOf[engine.SeenBy](t, row, r.seenBy))
}

// valueOf is zero where the table lacks the component.
func valueOf[T any](t *store.Table, row int, c *store.Component) (value T) {
	if col := t.Column(c); col != nil {
		value = *(*T)(col.At(row))
	}
	return value
}

// inherit works out what follows from the entity's own facts and its parent's, which are nil
// if it has none or that is gone.
func (f *facts) inherit(parent *facts) {
	f.traits &^= inherited
	orphan := f.parent != 0 && parent == nil
	if f.traits.any(ownerOnly|teamOnly|foggable) || f.rules != nil || orphan || parent != nil && parent.traits.any(guarded) {
		f.traits |= guarded
	}
	f.lead = 0
	if parent != nil && f.traits.any(copredicted) && parent.traits.any(copredicted) {
		f.lead = cmp.Or(parent.lead, parent.entity)
	}
	switch {
	case f.traits.any(hasTransform):
		f.traits |= placed
	case parent != nil:
		f.pos = parent.pos
		f.traits |= parent.traits & (placed | anywhere)
		if parent.owner != 0 && !parent.anchors() {
			f.traits |= anywhere
		}
	}
	if !f.traits.any(placed) || f.traits.any(always|foggable) || f.rules != nil {
		f.traits |= anywhere
	}
}
