package replica

import (
	"slices"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/layout"
	"github.com/foretick/foretick/internal/schema"
	"github.com/foretick/foretick/internal/store"
)

// An oracle says what one player should be sent, straight from the world and the manual's
// rules, with no index and no memory but what they were sent last time.
type oracle struct {
	rig     *rig
	player  engine.PlayerID
	filter  func(*foretick.Context, foretick.PlayerID, ecs.Entity) bool
	anchors []testEye // which stay when the last is gone
	others  []testEye
	held    map[ecs.Entity]bool
}

type testEye struct {
	at     foretick.Transform
	radius float64
}

func (r *rig) entities() (all []ecs.Entity) {
	for _, t := range r.loop.World.Tables() {
		all = append(all, layout.AsTwins[ecs.Entity](t.Entities)...)
	}
	slices.Sort(all)
	return all
}

func (o *oracle) teamOf(e ecs.Entity) foretick.Team {
	if on := ecs.Get[foretick.OnTeam](o.rig.world(), e); on != nil {
		return on.Team
	}
	return o.rig.loop.TeamOf(o.rig.loop.OwnerOf(store.Entity(e)))
}

func (o *oracle) mate(e ecs.Entity) bool {
	return o.teamOf(e) != 0 && o.teamOf(e) == o.rig.loop.TeamOf(o.player)
}

func (o *oracle) owns(e ecs.Entity) bool { return o.rig.loop.OwnerOf(store.Entity(e)) == o.player }

// findEyes follows every tick.
func (o *oracle) findEyes() {
	w := o.rig.world()
	var anchors []testEye
	o.others = nil
	for _, e := range o.rig.entities() {
		at, vision := ecs.Get[foretick.Transform](w, e), ecs.Get[foretick.Vision](w, e)
		if at == nil {
			continue
		}
		eye := testEye{*at, o.rig.profile.InterestRadius}
		if vision != nil {
			eye.radius = vision.Radius
		}
		if o.owns(e) && !ecs.Has[foretick.Unpredicted](w, e) {
			anchors = append(anchors, eye)
		} else if vision != nil && (o.owns(e) || vision.Shared && o.mate(e)) {
			o.others = append(o.others, eye)
		}
	}
	if len(anchors) > 0 {
		o.anchors = anchors
	}
}

func (o *oracle) said(e ecs.Entity) engine.Verdict {
	w := o.rig.world()
	if rules := ecs.Get[foretick.Visibility](w, e); rules != nil {
		if verdict := engine.VerdictFor(rules, o.player, o.rig.loop.TeamOf(o.player), o.teamOf(e)); verdict != engine.Unsaid {
			return verdict
		}
	}
	if ecs.Has[foretick.OwnerOnly](w, e) || ecs.Has[foretick.TeamOnly](w, e) && !o.mate(e) {
		return engine.Hidden
	}
	return engine.Unsaid
}

func (o *oracle) parent(e ecs.Entity) ecs.Entity {
	if child := ecs.Get[ecs.ChildOf](o.rig.world(), e); child != nil {
		return child.Parent
	}
	return 0
}

func (o *oracle) hidden(e ecs.Entity) bool {
	if e == 0 || e == ecs.Entity(store.Globals) || o.owns(e) {
		return false
	}
	filtered := o.filter != nil && !o.filter((*foretick.Context)(o.rig.loop.Context()), o.player, e)
	return filtered || o.said(e) == engine.Hidden || o.hidden(o.parent(e))
}

func (o *oracle) sees(e ecs.Entity) bool {
	w, p := o.rig.world(), o.rig.profile
	at := ecs.Get[foretick.Transform](w, e)
	switch {
	case o.hidden(e):
		return false
	case o.owns(e) || o.said(e) == engine.Revealed || ecs.Has[foretick.AlwaysRelevant](w, e):
		return true
	case at == nil:
		return o.parent(e) == 0 || o.sees(o.parent(e))
	case p.InterestRadius == 0:
		return true
	}
	predicted := o.rig.loop.OwnerOf(store.Entity(e)) != 0 && !ecs.Has[foretick.Unpredicted](w, e)
	routine := ecs.Has[foretick.OnSchedule](w, e) && !predicted && !ecs.Has[foretick.MissionCritical](w, e)
	return slices.ContainsFunc(slices.Concat(o.anchors, o.others), func(eye testEye) bool {
		if routine {
			eye.radius = min(eye.radius, p.Tiers.ScheduleRadius)
		}
		if o.held[e] {
			eye.radius *= 1.05
		}
		return eye.at.Pos.Sub(at.Pos).LenSq() <= eye.radius*eye.radius
	})
}

// lanes is what the player should be sent of e: each component's index, and then its fields.
func (o *oracle) lanes(e ecs.Entity) (lanes []int64) {
	l, w := o.rig.loop, o.rig.world()
	exact := o.owns(e) && !ecs.Has[foretick.Unpredicted](w, e) || l.OwnerOf(store.Entity(e)) == 0 && ecs.Has[foretick.AlwaysPredicted](w, e) && (o.teamOf(e) == 0 || o.mate(e))
	cleared := schema.Anyone
	if exact || o.owns(e) {
		cleared = schema.Owner
	} else if o.mate(e) {
		cleared = schema.Team
	}
	for _, def := range o.rig.source.components {
		value := l.World.Peek(store.Entity(e), def.Store)
		if value == nil {
			continue
		}
		lanes = append(lanes, int64(def.Index))
		for i := range def.Fields {
			f := &def.Fields[i]
			switch {
			case f.Secrecy > cleared:
			case exact:
				lanes = append(lanes, f.Lane(value))
			default:
				lanes = append(lanes, f.Coarsen(f.Lane(value)))
			}
		}
	}
	return lanes
}

// flatten is a row in the form that lanes gives.
func flatten(r row) (lanes []int64) {
	for _, seg := range r.shape.segments {
		lanes = append(append(lanes, int64(seg.def.Index)), r.lanes[seg.first:seg.end]...)
	}
	return lanes
}
