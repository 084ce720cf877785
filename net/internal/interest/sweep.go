package interest

// These are the shortcuts for one eye, which most players have. They read spots, and not items.

import (
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/internal/engine"
)

// rounding widens each shortcut, so that it passes over nothing that judge would rule on otherwise.
const rounding = 1 + 1e-9

func (v *Viewer) scanFromOneEye(set *eyes, sc *Scratch) {
	m := move{eye: set.all[0]}
	if moves := set.movesOf(v.scene.published); len(moves) > 0 {
		m = moves[0]
	}
	v.sweep(m, true, sc)
}

// sweep judges what was touched within an eye's reach, before or after its move, and what the edge
// of its sight has passed. lone says that the viewer has no other.
func (v *Viewer) sweep(m move, lone bool, sc *Scratch) {
	s := v.scene
	g := &s.grid
	zones := v.zones(&m)
	span := g.span(m.pos, m.pos, zones.reach)
	var edges edges
	if m.step > 0 {
		edges = newEdges(&m, m.radius)
		// Some that may be seen from anywhere are also seen by their distance.
		v.judgeCrossers(g.cells[everywhere].members, &edges, sc)
		v.sweepRoutines(&m, sc)
	}
	for y := span.y0; y <= span.y1; y++ {
		for x := span.x0; x <= span.x1; x++ {
			c := &g.cells[g.number(x, y)]
			switch {
			case c.publish != g.publish:
			case lone:
				v.judgeNotes(c.notes, &zones, sc)
			default:
				v.judgeSpots(c.notes, sc)
			}
			if m.step > 0 {
				v.judgeCrossers(c.members, &edges, sc)
			}
		}
	}
}

// sweepRoutines covers the nearer edge that there may be for what is OnSchedule.
func (v *Viewer) sweepRoutines(m *move, sc *Scratch) {
	g, radius := &v.scene.grid, v.scene.ranges.scheduledReach()
	if radius >= m.radius || v.scene.routines == 0 {
		return
	}
	edges, span := newEdges(m, radius), g.span(m.pos, m.pos, (radius*hysteresis+m.step)*rounding)
	v.judgeCrossers(g.cells[everywhere].members, &edges, sc)
	for y := span.y0; y <= span.y1; y++ {
		for x := span.x0; x <= span.x1; x++ {
			v.judgeCrossers(g.cells[g.number(x, y)].members, &edges, sc)
		}
	}
}

// judgeNotes gives plain entities the verdict that judge would, for a viewer with one eye.
func (v *Viewer) judgeNotes(notes []spot, z *zones, sc *Scratch) {
	for i := range notes {
		at := &notes[i]
		d := z.from.Sub(at.pos).LenSq()
		if furthest := z.reach + float64(at.step)*z.unit; d > furthest*furthest && at.step != anyStep {
			continue
		}
		if at.class != plain && (at.class != plainPawn || z.team || sc.judged[at.index] == sc.scan) || at.step == anyStep {
			v.rule(at.index, sc)
			continue
		}
		r := Ruling{Index: at.index, Verdict: Verdict{Form: Onlooker, Urgent: at.class == plainPawn}, Shortcut: Same | at.changed}
		if d > z.inner {
			r.Shortcut |= IfHeld
		}
		if d > z.outer {
			r.Form = Unseen
		}
		if d > z.critical && at.class == plain {
			r.Tier = engine.Important
		}
		if d > z.important && r.Tier == engine.Important {
			r.Tier = engine.Background
		}
		sc.rulings = append(sc.rulings, r)
	}
}

// zones are the squared distances from one eye at which a plain entity's verdict changes.
type zones struct {
	from                              geom.Vec3
	inner, outer, critical, important float64
	// What is further than reach, and a unit for each of its steps, was not seen before either.
	reach, unit float64
	team        bool
}

func (v *Viewer) zones(m *move) zones {
	r := &v.scene.ranges
	return zones{
		from: m.pos, inner: sight(unlimited, 1).squared(m.radius), outer: sight(unlimited, hysteresis).squared(m.radius),
		critical: r.critical * r.critical, important: r.important * r.important,
		reach: (m.radius*hysteresis + m.step) * rounding, unit: v.scene.grid.side / 256 * rounding, team: v.hasTeam(),
	}
}

// edges are where something still may have come into an eye's view or left it, because the eye
// has moved: two bands of squared distance, each as its middle and the square of half its width.
type edges struct {
	from                     geom.Vec3
	in, inHalf, out, outHalf float64
}

func newEdges(m *move, radius float64) edges {
	band := func(near, far float64) (middle, half float64) {
		slack := blur(m.pos, far)
		near, far = max(near-slack, 0), far+slack
		near, far = near*near/rounding, far*far*rounding
		return (far + near) / 2, (far - near) * (far - near) / 4 * rounding
	}
	e := edges{from: m.pos}
	e.in, e.inHalf = band(max(radius-m.step, 0), radius)
	e.out, e.outHalf = band(radius*hysteresis, radius*hysteresis+m.step)
	return e
}

func (v *Viewer) judgeCrossers(members []member, e *edges, sc *Scratch) {
	for i := e.next(members); i < len(members); i += 1 + e.next(members[i+1:]) {
		v.rule(members[i].index, sc)
	}
}

// next is the position of the first member in either band, or else their count.
func (e *edges) next(members []member) int {
	x, y, z := e.from.X, e.from.Y, e.from.Z
	for i := range members {
		m := &members[i]
		dx, dy, dz := float64(m.x)-x, float64(m.y)-y, float64(m.z)-z
		d := dx*dx + dy*dy + dz*dz
		if in, out := d-e.in, d-e.out; in*in <= e.inHalf || out*out <= e.outHalf {
			return i
		}
	}
	return len(members)
}
