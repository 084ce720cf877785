package interest

// The fog hides what belongs to a team from the teams that its SeenBy lacks.

import (
	"slices"

	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/internal/engine"
)

// mostSets bounds the sets of teams that are kept for reuse. Two teams make only three.
const mostSets = 1024

// intern returns a copy of a set that never changes, or nil for an empty one.
func (r *reader) intern(set engine.SeenBy) *engine.SeenBy {
	if kept := r.sets[set]; kept != nil || set == (engine.SeenBy{}) {
		return kept
	}
	if r.sets == nil || len(r.sets) == mostSets {
		r.sets = map[engine.SeenBy]*engine.SeenBy{}
	}
	r.sets[set] = new(set)
	return r.sets[set]
}

// fogFor is the fog's verdict on an entity for a team.
func (s *Scene) fogFor(f *facts, team engine.Team) engine.Verdict {
	if !f.traits.any(foggable) {
		return engine.Unsaid
	}
	own := s.teamOf(f)
	switch {
	case own == 0:
		return engine.Unsaid
	case own == team, s.sighted(f, team):
		return engine.Revealed
	}
	return engine.Hidden
}

func (s *Scene) sighted(f *facts, team engine.Team) bool {
	if f.seenBy != nil {
		return f.seenBy.Has(team)
	}
	// It is too new for the game to have judged. If it has gone again, the game never will.
	return s.live(f.entity) == nil && s.seesPlace(team, f.pos)
}

func (s *Scene) seesPlace(team engine.Team, pos geom.Vec3) bool {
	return team != 0 && s.loop.Def.Fog.SeesPlace(s.loop.Context(), team, pos)
}

// spotted reports whether something that is seen is an enemy, or hangs from one, which the fog may
// hide again. A slower tier is drawn late, so it would appear late, and be drawn after it had gone.
func (v *Viewer) spotted(f *facts) bool {
	s := v.scene
	if s.loop.Def.Fog == nil || len(v.players) == 0 {
		return false
	}
	for depth := 0; f != nil && f.follows() && depth < speakerDepth; depth++ {
		f = s.find(f.parent)
	}
	return f != nil && f.traits.any(foggable) && s.teamOf(f) != 0 && !v.OnTeam(s.teamOf(f))
}

// fogHidesFromUnseated is for a viewer with no players. Anyone may watch through a spectator, so
// it is shown only what every team that has a player sees.
func (v *Viewer) fogHidesFromUnseated(f *facts) bool {
	s := v.scene
	switch {
	case !f.traits.any(foggable) || s.teamOf(f) == 0:
		return false
	case !v.spectating():
		return true
	case s.loop.Def.Fog.SpectatorsSeeAll:
		return false
	}
	return slices.ContainsFunc(s.playing, func(team engine.Team) bool { return s.fogFor(f, team) == engine.Hidden })
}

// fogCovers reports whether the fog would hide an enemy at a place.
func (v *Viewer) fogCovers(pos geom.Vec3) bool {
	s := v.scene
	switch {
	case s.loop.Def.Fog == nil:
		return false
	case v.spectating():
		blind := func(team engine.Team) bool { return !s.seesPlace(team, pos) }
		return !s.loop.Def.Fog.SpectatorsSeeAll && slices.ContainsFunc(s.playing, blind)
	}
	return !slices.ContainsFunc(v.players, func(p *player) bool { return s.seesPlace(p.team, pos) })
}

// listPlaying notes which teams have a player. If that has changed, spectators judge everything again.
func (s *Scene) listPlaying() {
	if s.loop.Def.Fog == nil {
		return
	}
	var set engine.SeenBy
	s.playing = s.playing[:0]
	for _, p := range s.enrolled {
		if !set.Has(p.team) {
			set.Add(p.team)
			s.playing = append(s.playing, p.team)
		}
	}
	if set == s.playingSet {
		return
	}
	s.playingSet = set
	for _, v := range s.viewers {
		if v.spectating() {
			v.scanned = 0
		}
	}
}
