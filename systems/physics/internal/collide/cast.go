package collide

import "github.com/foretick/foretick/geom"

// A Caster moves one hull against another. It keeps the room for that.
type Caster struct{ points []geom.Vec2 }

// Cast moves b by delta, and returns the share of that after which it first comes within margin of
// a. The share is zero if it starts so.
//
// All of a lies behind the plane at its nearest point, so b can always go as far as that plane.
func (c *Caster) Cast(a, b *Hull, delta geom.Vec2, margin float64) (share float64, at Nearest, hit bool) {
	const maxSteps = 32 // only a graze takes more than a few
	moved := *b
	for range maxSteps {
		at = Distance(a, &moved)
		if at.Gap <= margin+tiny {
			return share, at, true
		}
		closing := -at.Normal.Dot(delta)
		if !(closing > 0) {
			return 0, at, false
		}
		// Stopping just short leaves a gap to take the normal from.
		share += (at.Gap - margin - tiny/2) / closing
		if share > 1 {
			return 0, at, false
		}
		c.points = c.points[:0]
		for _, p := range b.Points {
			c.points = append(c.points, p.Add(delta.Scale(share)))
		}
		moved.Points = c.points
	}
	return share, at, true
}
