package inspection

import (
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
)

// Walls lists the pieces of the world's fixed geometry that reach into a box, as they are now.
func (t *Tape) Walls(within geom.Box) ([]geom.Convex, error) {
	var pieces geom.Pieces
	err := t.inTurn(func() {
		if level, ok := components.Collider((*ecs.World)(t.loop.World)).(geom.Outliner); ok {
			level.Outline(within, &pieces)
		}
	})
	return pieces.All, err
}
