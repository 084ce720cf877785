package vision

import (
	"slices"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/systems/internal/spatial"
)

const (
	// hysteresis is how much further than it was first seen a thing stays in view, so that one on the edge does not flicker.
	hysteresis = 1.05
	// graze is how far, in metres, a line of sight may end inside a wall, as one to a shot that has struck it does.
	graze = 1.0 / 16
	// witnessSlots is enough for few of a thousand entities to share one.
	witnessSlots = 1 << 13
)

// A Sight is what one team sees at one moment, for asking about many places. Its zero value is
// ready for Update, and reusing it saves allocating.
type Sight struct {
	survey survey
	team   foretick.Team
}

// Update takes in the team's eyes and the world's obstacles as they now are. A server's client
// has only its own team's eyes.
func (s *Sight) Update(c *foretick.Context, team foretick.Team) {
	s.team = team
	s.survey.take(c, func(t foretick.Team) bool { return t == team })
}

// Sees reports whether the team would see an enemy that stood at a place. In a game with no fog it is true.
func (s *Sight) Sees(at geom.Vec2) bool {
	if s.survey.brush == nil {
		return true
	}
	seen := s.survey.sightings(target{pos: at}, foretick.SeenBy{})
	return seen.Has(s.team)
}

// A survey is the eyes of a world, and all that can be in their way.
type survey struct {
	eyes      []eye
	index     spatial.Index
	found     []int32
	walls     geom.Collider
	obstacles spatial.Obstacles
	// brush is nil in a game with no fog.
	brush         *brush
	height, scale float64
	// looking lists the teams that have an eye.
	looking []foretick.Team
	// witnesses has, by a hash of an entity, the eye that last saw it. That eye most often still
	// does, which spares a crowd the search. A wrong one only costs a try.
	witnesses [witnessSlots]int32
	// teams remembers each owner's team, which takes a search of the players to find.
	teams map[foretick.PlayerID]foretick.Team
}

type eye struct {
	entity ecs.Entity
	pos    geom.Vec2
	radius float64
	team   foretick.Team
}

// A target is a place, and the entity there if there is one.
type target struct {
	entity ecs.Entity
	pos    geom.Vec2
	// before has the teams that saw it on the last tick.
	before foretick.SeenBy
}

func (s *survey) take(c *foretick.Context, wanted func(foretick.Team) bool) {
	w := c.World()
	s.brush, _ = ecs.Static[*brush](w)
	if s.brush == nil {
		return
	}
	config, _ := ecs.Static[Config](w)
	s.height = config.Height
	s.scale = c.Game().Scale()
	s.walls = components.Collider(w)
	s.obstacles.Gather(c, s.height, s.height)
	if s.teams == nil {
		s.teams = map[foretick.PlayerID]foretick.Team{}
	}
	clear(s.teams)

	s.eyes = s.eyes[:0]
	s.looking = s.looking[:0]
	s.index.Reset()
	radii := s.scale
	living := ecs.NewFilter2[foretick.Transform, foretick.Vision](w).Without(ecs.Type[components.Dead]()).WithUnpredicted()
	for q := living.Read(); q.Next(); {
		at, v := q.Get()
		team := s.teamOf(c, q.Entity())
		if team == 0 || !wanted(team) || !v.Shared || !(v.Radius > 0) || ecs.IsLocal(q.Entity()) {
			continue
		}
		s.eyes = append(s.eyes, eye{q.Entity(), at.Pos.XY(), v.Radius, team})
		s.index.Add(spatial.Around(at.Pos.XY(), at.Pos.XY(), float64(v.Radius*hysteresis)))
		radii += v.Radius
		if !slices.Contains(s.looking, team) {
			s.looking = append(s.looking, team)
		}
	}
	s.index.Build(2 * radii / float64(len(s.eyes)+1))
}

func (s *survey) teamOf(c *foretick.Context, e ecs.Entity) foretick.Team {
	if on, ok := ecs.Read[foretick.OnTeam](c.World(), e); ok {
		return on.Team
	}
	owner := c.OwnerOf(e)
	team, known := s.teams[owner]
	if !known {
		team = c.TeamOfPlayer(owner)
		s.teams[owner] = team
	}
	return team
}

// sightings adds to seen each team that sees a target.
func (s *survey) sightings(t target, seen foretick.SeenBy) foretick.SeenBy {
	patches := s.brush.around(t.pos)
	try := func(i int32) bool {
		e := &s.eyes[i]
		sees := !seen.Has(e.team) && e.reaches(&t) && s.brush.admits(patches, e.pos) && s.unobstructed(e, &t)
		if sees {
			seen.Add(e.team)
		}
		return sees
	}
	witness := &s.witnesses[spatial.Mix(0, uint64(t.entity))%witnessSlots]
	if int(*witness) < len(s.eyes) {
		try(*witness)
	}
	if !slices.ContainsFunc(s.looking, func(team foretick.Team) bool { return !seen.Has(team) }) {
		return seen
	}
	s.found = s.index.Query(spatial.Around(t.pos, t.pos, 0), s.found)
	for _, i := range s.found {
		if try(i) {
			*witness = i
		}
	}
	return seen
}

func (e *eye) reaches(t *target) bool {
	reach := e.radius
	if t.before.Has(e.team) {
		reach *= hysteresis
	}
	return t.pos.Sub(e.pos).LenSq() <= reach*reach
}

// unobstructed overlooks the obstacles that the eye and the target are, as a tower is.
func (s *survey) unobstructed(e *eye, t *target) bool {
	line := t.pos.Sub(e.pos)
	length := line.Len() - float64(graze*s.scale)
	if length <= 0 {
		return true
	}
	line = line.ClampLen(length)
	if _, hit := s.walls.Ray(e.pos.WithZ(s.height), line.WithZ(0)); hit {
		return false
	}
	for _, i := range s.obstacles.Near(spatial.Around(e.pos, t.pos, 0)) {
		o := &s.obstacles.All[i]
		if o.Entity == e.entity || o.Entity == t.entity {
			continue
		}
		if _, _, hit := o.Sweep(e.pos, line, 0); hit {
			return false
		}
	}
	return true
}
