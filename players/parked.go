package players

import (
	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/internal/revision"
)

// parked marks a player's own body whose OnTeam stands in for the Owner that it has lost. On no
// team it would drop out of the fog of war, and give away where its player was.
type parked struct{ Player foretick.PlayerID }

func park(c *foretick.Context, body ecs.Entity) {
	w, team := c.World(), c.TeamOf(body)
	if team == 0 || ecs.Has[foretick.OnTeam](w, body) || revision.Of(w) < revision.ParkedBodies {
		return
	}
	ecs.Set(w, body, foretick.OnTeam{Team: team})
	ecs.Set(w, body, parked{c.OwnerOf(body)})
}

func unpark(w *ecs.World, body ecs.Entity) {
	if ecs.Has[parked](w, body) {
		ecs.Remove[foretick.OnTeam](w, body)
		ecs.Remove[parked](w, body)
	}
}

// keepParkedOnTeam has a parked body follow its player to another team.
func keepParkedOnTeam(c *foretick.Context) {
	for q := ecs.NewFilter2[parked, foretick.OnTeam](c.World()).Query(); q.Next(); {
		body, on := q.Get()
		on.Team = c.TeamOfPlayer(body.Player)
	}
}
