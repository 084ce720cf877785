package players

import (
	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
)

// tagAbsent shows every machine whose seats are held.
func tagAbsent(c *foretick.Context) {
	w := c.World()
	for q := ecs.NewFilter1[components.PlayerState](w).Read(); q.Next(); {
		_, away := c.Away(q.Get().Player)
		switch tagged := ecs.Has[components.Away](w, q.Entity()); {
		case away && !tagged:
			ecs.Set(w, q.Entity(), components.Away{})
		case tagged && !away:
			ecs.Remove[components.Away](w, q.Entity())
		}
	}
}
