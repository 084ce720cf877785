package physics

import (
	"github.com/foretick/foretick"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/systems/internal/rigid"
)

// walkerSolids lists the bodies that stop walkers, for package motion.
type walkerSolids struct {
	walkerMass float64
	memberList
	solids []rigid.Solid
}

func (l *walkerSolids) list(c *foretick.Context) []rigid.Solid {
	l.reset(c)
	l.copyBodies(c.World())
	l.solids = l.solids[:0]
	for i := range l.members {
		m := &l.members[i]
		if m.def.Sensor || m.def.Ignore&WalkerLayer != 0 {
			continue
		}
		shape := &m.def.Shape
		l.solids = append(l.solids, rigid.Solid{
			Entity: m.entity, Pos: m.at.Pos, Yaw: m.at.Yaw,
			Shape:  geom.Convex{Points: shape.Corners(), Radius: shape.Radius, Top: m.def.height(l.metre)},
			Reach:  m.reach(),
			Yields: m.def.Kind == Dynamic, Light: m.def.Kind == Dynamic && m.def.Mass < l.walkerMass,
		})
	}
	return l.solids
}
