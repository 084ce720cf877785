package projectiles

import (
	"slices"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/systems/combat"
)

// A trail is on a local child of a predicted projectile, and follows it across the screen.
type trail struct {
	drawn   geom.Vec3
	touched bool
}

// Spent reports whether a projectile has touched on this screen what will stop it. Its shooter
// learns of the hit a round trip later, so draw it no more. It belongs to Present, and decides nothing.
func Spent(w *ecs.World, projectile ecs.Entity) bool {
	t := trailOf(w, projectile)
	return t != nil && t.touched
}

func trailOf(w *ecs.World, projectile ecs.Entity) *trail {
	var room [4]ecs.Entity
	for _, child := range w.Children(projectile, room[:0]) {
		if t := ecs.Get[trail](w, child); t != nil {
			return t
		}
	}
	return nil
}

// A screen keeps lists between frames for their memory alone.
type screen struct {
	predicted []ecs.Entity
	touches   []combat.Touch
}

func (t *table) show(c *foretick.Context) {
	w := c.World()
	s := ecs.Local[screen](w)
	s.predicted = s.predicted[:0]
	for q := ecs.NewFilter1[Projectile](w).With(ecs.Type[foretick.Predicted]()).Read(); q.Next(); {
		if kind := t.kinds[q.Get().Kind]; kind != nil && kind.Rewind && kind.Pierce == 0 && !kind.Lobbed {
			s.predicted = append(s.predicted, q.Entity())
		}
	}
	if len(s.predicted) == 0 {
		return
	}
	shown := combat.Drawn(c)
	for _, e := range s.predicted {
		at, _ := foretick.Drawn[foretick.Transform](c, e)
		followed := trailOf(w, e)
		if followed == nil {
			child := w.SpawnLocal()
			ecs.Set(w, child, ecs.ChildOf{Parent: e})
			ecs.Set(w, child, trail{drawn: at.Pos})
			continue
		}
		p, _ := ecs.Read[Projectile](w, e)
		kind := t.kinds[p.Kind]
		s.touches = shown.Sweep(followed.drawn, at.Pos, kind.Radius, s.touches)
		followed.drawn = at.Pos
		followed.touched = followed.touched || slices.ContainsFunc(s.touches, func(touch combat.Touch) bool {
			return touch.Target != p.Source && kind.Hits.Includes(c, e, touch.Target)
		})
	}
}
