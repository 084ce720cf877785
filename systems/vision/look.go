package vision

import (
	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
)

// A workspace is memory that is filled again before each use. It outlives a rewind, as scratch would not.
type workspace struct {
	all   survey
	asked Sight
}

func workspaceOf(c *foretick.Context) *workspace {
	w, _ := foretick.Attached[workspace](c.Game())
	return w
}

func look(c *foretick.Context) {
	w, s := c.World(), &workspaceOf(c).all
	s.take(c, func(foretick.Team) bool { return true })
	placed := ecs.NewFilter1[foretick.Transform](w).Without(ecs.Type[foretick.AlwaysRelevant]())
	// Only what has an OnTeam or an Owner can have a team, so scenery costs nothing.
	s.judge(c, placed.With(ecs.Type[foretick.OnTeam]()))
	s.judge(c, placed.With(ecs.Type[foretick.Owner]()).Without(ecs.Type[foretick.OnTeam]()))

	disowned := ecs.NewFilter1[foretick.SeenBy](w).Without(ecs.Type[foretick.OnTeam](), ecs.Type[foretick.Owner]())
	for q := disowned.Read(); q.Next(); {
		ecs.Remove[foretick.SeenBy](w, q.Entity())
	}
}

func (s *survey) judge(c *foretick.Context, entities ecs.Filter1[foretick.Transform]) {
	seenBy := ecs.NewMap[foretick.SeenBy](c.World())
	for q := entities.Read(); q.Next(); {
		e := q.Entity()
		before, judged := seenBy.Read(e)
		team := s.teamOf(c, e)
		if team == 0 {
			if judged {
				seenBy.Remove(e)
			}
			continue
		}
		var seen foretick.SeenBy
		seen.Add(team)
		seen = s.sightings(target{e, q.Get().Pos.XY(), before}, seen)
		if seen != before {
			seenBy.Set(e, seen)
		}
	}
}
