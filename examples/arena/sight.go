package main

import (
	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/systems/vision"
	"github.com/foretick/foretick/view"
)

// A sight is whose eyes the window looks through. Peers and replays have the whole world, so all
// that is drawn or heard of an entity asks it first.
type sight struct {
	context *foretick.Context
	// Players who share a screen may be on both teams.
	blue, red bool
}

func sightOf(f *view.Frame) sight {
	s := sight{context: f.Context}
	for _, p := range f.Watched {
		team := f.Context.TeamOfPlayer(p)
		s.blue = s.blue || team == 1
		s.red = s.red || team == 2
	}
	return s
}

// team is the watched one, or zero if that is both or neither.
func (s sight) team() foretick.Team {
	switch {
	case s.blue == s.red:
		return 0
	case s.blue:
		return 1
	}
	return 2
}

// fogged is the team whose fog to draw, or zero. A server sends a spectator no eyes, so all would be dark.
func (s sight) fogged() foretick.Team {
	w, eyes := s.context.World(), 0
	for q := ecs.NewFilter1[foretick.Vision](w).Read(); q.Next(); {
		if q.Get().Radius > 0 {
			eyes++
		}
	}
	if eyes == 0 || roundIsOver(w) {
		return 0
	}
	return s.team()
}

func (s sight) sees(e ecs.Entity) bool {
	return s.ask(func(team foretick.Team) bool { return vision.Sees(s.context, team, e) })
}

func (s sight) seesPlace(at geom.Vec2) bool {
	return s.ask(func(team foretick.Team) bool { return vision.SeesPlace(s.context, team, at) })
}

// ask shows someone with no team only what is no secret from either.
func (s sight) ask(seenBy func(foretick.Team) bool) bool {
	if !s.blue && !s.red {
		return seenBy(1) && seenBy(2)
	}
	return s.blue && seenBy(1) || s.red && seenBy(2)
}
