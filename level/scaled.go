package level

import "github.com/foretick/foretick/geom"

// scaled is a level as a collider in a game's own units.
type scaled struct {
	level *Level
	scale float64 // units in a metre
}

func (l *Level) atScale(scale float64) geom.Collider {
	if scale == 1 {
		return l
	}
	return scaled{l, scale}
}

func (s scaled) Ray(from, delta geom.Vec3) (geom.Hit, bool) {
	return s.inUnits(s.level.Ray(s.inMetres(from), s.inMetres(delta)))
}

func (s scaled) Sweep(body geom.Cylinder, delta geom.Vec3) (geom.Hit, bool) {
	body = geom.Cylinder{Base: s.inMetres(body.Base), Radius: body.Radius / s.scale, Height: body.Height / s.scale}
	return s.inUnits(s.level.Sweep(body, s.inMetres(delta)))
}

func (s scaled) inMetres(v geom.Vec3) geom.Vec3 {
	return geom.Vec3{X: v.X / s.scale, Y: v.Y / s.scale, Z: v.Z / s.scale}
}

func (s scaled) inUnits(hit geom.Hit, ok bool) (geom.Hit, bool) {
	hit.Point = hit.Point.Scale(s.scale)
	return hit, ok
}

func (s scaled) Outline(within geom.Box, pieces *geom.Pieces) {
	first := len(pieces.All)
	s.level.Outline(geom.Box{Min: s.inMetres(within.Min), Max: s.inMetres(within.Max)}, pieces)
	for i := first; i < len(pieces.All); i++ {
		piece := &pieces.All[i]
		for k, p := range piece.Points {
			piece.Points[k] = p.Scale(s.scale)
		}
		piece.Radius *= s.scale
		piece.Bottom *= s.scale
		piece.Top *= s.scale
	}
}
