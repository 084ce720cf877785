package tape

import (
	"reflect"
	"slices"

	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/schema"
	"github.com/foretick/foretick/internal/store"
)

// deepestParent ends a ring of parents.
const deepestParent = 64

// A sight is what this machine's players may know of a world. A server has ruled on that for its
// client. Any other machine holds the whole world, and rules here as a server would, apart from distance.
type sight struct {
	loop    *engine.Loop
	encoder Encoder
	viewers []viewer
	gone    departures
}

// A viewer with no player is a spectator.
type viewer struct {
	player engine.PlayerID
	team   engine.Team
}

func (s *sight) findViewers() {
	l := s.loop
	s.viewers = s.viewers[:0]
	for _, seat := range l.Seats {
		if l.Shows(seat) {
			s.viewers = append(s.viewers, viewer{seat.Player, l.TeamOf(seat.Player)})
		}
	}
	if len(s.viewers) == 0 {
		s.viewers = append(s.viewers, viewer{})
	}
}

// Seated implements engine.Viewer.
func (s *sight) Seated(p engine.PlayerID) bool { return p != 0 && s.loop.Seat(p) != nil }

func (s *sight) onTeam(team engine.Team) bool {
	return team != 0 && slices.ContainsFunc(s.viewers, func(v viewer) bool { return v.team == team })
}

// Sees implements engine.Viewer. An entity that has gone counts as it was when it went.
func (s *sight) Sees(e store.Entity) bool {
	switch {
	case s.loop.Predicting || e == store.Globals:
		return true
	case !s.loop.World.Alive(e):
		return s.sawLast(e)
	}
	return slices.ContainsFunc(s.viewers, func(v viewer) bool { return s.loop.PlayerSees(v.player, e) && s.allows(v.player, e) })
}

// judgesAlike reports whether one verdict holds for all of a table, as it does for most of a crowd.
// It does if the table has none of the components whose values the rules read.
func (s *sight) judgesAlike(t *store.Table) bool {
	l := s.loop
	if l.Predicting {
		return true
	}
	if l.Def.Visible != nil || l.Def.Fog != nil && t.Column(l.Def.Fog.SeenBy.Store) != nil {
		return false
	}
	read := []*store.Component{l.Owner, l.OnTeam, l.Visibility, l.PredictedByViewers, store.ComponentOf[store.ChildOf](l.World)}
	return !slices.ContainsFunc(read, func(c *store.Component) bool { return t.Column(c) != nil })
}

// allows has the rules that PlayerSees leaves out: the interest filter, and those for spectators.
func (s *sight) allows(p engine.PlayerID, e store.Entity) bool {
	l := s.loop
	if p != 0 && l.Def.Visible == nil {
		return true
	}
	for depth := 0; e != 0 && depth < deepestParent; depth++ {
		said := (*engine.Visibility)(l.World.Peek(e, l.Visibility))
		switch {
		case p != 0 && l.OwnerOf(e) == p:
			return true
		case p == 0 && said != nil && engine.VerdictForSpectators(said) == engine.Hidden:
			return false
		case l.Def.Visible != nil && !l.Def.Visible(l.Context(), p, e):
			return false
		}
		e = l.ParentOf(e)
	}
	return true
}

// SeesAllAt implements engine.Viewer.
func (s *sight) SeesAllAt(pos geom.Vec3) bool {
	l := s.loop
	inSight := func(v viewer) bool { return v.team != 0 && l.Def.Fog.SeesPlace(l.Context(), v.team, pos) }
	return l.Def.Visible == nil && (l.Def.Fog == nil || slices.ContainsFunc(s.viewers, inSight))
}

// clearance is how much of an entity that is seen may be known.
func (s *sight) clearance(e store.Entity) schema.Clearance {
	l := s.loop
	if l.Predicting || s.Seated(l.OwnerOf(e)) {
		return schema.Private
	}
	team := l.TeamOfEntity(e)
	shared := (*engine.PredictedByViewers)(l.World.Peek(e, l.PredictedByViewers))
	switch {
	case l.OwnerOf(e) == 0 && s.has(e, reflect.TypeFor[engine.AlwaysPredicted]()) && (team == 0 || s.onTeam(team)):
		return schema.Private
	case shared != nil && shared.Radius == 0 && s.viewers[0].player != 0 && !s.has(e, reflect.TypeFor[engine.Unpredicted]()):
		return schema.Owner
	case s.onTeam(team):
		return schema.Team
	}
	return schema.Anyone
}

func (s *sight) has(e store.Entity, tag reflect.Type) bool {
	return s.loop.World.Peek(e, s.loop.World.Component(tag)) != nil
}

// hears takes out of the event in def.Scratch what may not be known, and reports whether any of it may.
// The event has played here, so if it names its audience then this machine is among them.
func (s *sight) hears(ev *engine.Event, def *engine.EventDef) bool {
	if s.loop.Predicting {
		return true
	}
	named := slices.ContainsFunc(ev.Players, s.Seated)
	seen := ev.Source != 0 && s.Sees(ev.Source)
	if ev.Reach == engine.ToViewers && ev.Source != 0 && !seen && !named && !s.Seated(ev.Owner) {
		return false
	}
	if def.Redact != nil && !def.Redact(s.loop.Context(), ev, s) {
		return false
	}
	cleared := schema.Anyone
	switch {
	case ev.Source == 0 && len(ev.Players) == 1 && named, ev.Source != 0 && s.Seated(ev.Owner):
		cleared = schema.Private
	case seen && s.loop.World.Alive(ev.Source):
		cleared = s.clearance(ev.Source)
	}
	if s.onTeam(ev.Team) {
		cleared = max(cleared, schema.Team)
	}
	def.Withhold(def.Scratch, cleared)
	return true
}
