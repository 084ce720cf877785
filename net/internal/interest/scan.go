package interest

import (
	"slices"

	"github.com/foretick/foretick/internal/store"
)

// A Ruling is the verdict on whatever has an entity index.
type Ruling struct {
	Index uint32
	Verdict
	Shortcut Shortcut
}

// A Shortcut says that a ruling is on an entity that is as it was at the last scan, but for its
// place and state, and that is seen as an Onlooker if at all.
type Shortcut uint8

// The bits of a shortcut.
const (
	// Same is set in all.
	Same Shortcut = 1 << iota
	// Changed says that it was among those given to Publish as changed for all.
	Changed
	// IfHeld says that the verdict is for a client that is being sent it, and that any other does not see it.
	IfHeld
)

// A Scratch is the working memory of one worker.
type Scratch struct {
	rulings   []Ruling
	ancestors map[store.Entity]sighting
	// judged and visited have, by entity index and by cell, the last scan that did so.
	judged, visited []uint32
	scan            uint32
}

// NewScratch returns an empty one.
func NewScratch() *Scratch { return &Scratch{ancestors: map[store.Entity]sighting{}} }

func (sc *Scratch) forgetAncestors() {
	if len(sc.ancestors) > 0 {
		clear(sc.ancestors)
	}
}

func (sc *Scratch) begin(s *Scene) {
	sc.rulings = sc.rulings[:0]
	sc.forgetAncestors()
	sc.judged = extended(sc.judged, len(s.items))
	sc.visited = extended(sc.visited, len(s.grid.cells))
	sc.scan++
	if sc.scan == 0 {
		clear(sc.judged)
		clear(sc.visited)
		sc.scan = 1
	}
}

func extended(marks []uint32, n int) []uint32 {
	if len(marks) >= n {
		return marks
	}
	return append(marks, make([]uint32, n-len(marks))...)
}

// NotHeld marks a gap in the list of what a client holds.
const NotHeld = ^uint32(0)

// Scan follows each Publish. It rules on all that was touched in the viewer's sight, and on
// all that has come into it or left it. It may rule on more, and on one index twice. held
// lists the entity indexes that the client is being sent.
func (v *Viewer) Scan(held []uint32, sc *Scratch) []Ruling {
	s := v.scene
	sc.begin(s)
	last := v.scanned
	v.scanned = s.published
	changed := last == 0 || last+1 != s.published || slices.ContainsFunc(v.lookers, func(p *player) bool { return p.changed > last })
	boundless := !s.Ranged() || v.spectating()
	switch {
	case boundless && (changed || s.Filtered()):
		v.judgeAll(sc)
	case boundless:
		v.judgeAllNotes(sc)
	case changed:
		v.judgeAllOwn(sc)
		v.scanAfresh(held, sc)
	case s.Filtered() || v.eyesBuiltSince(last):
		v.scanAfresh(held, sc)
	default:
		v.scanChanges(sc)
	}
	if len(s.radial) > 0 {
		v.judgeRadial(held, sc)
	}
	return sc.rulings
}

// eyeSets yields all that the viewer sees from.
func (v *Viewer) eyeSets(yield func(*eyes) bool) {
	for _, p := range v.lookers {
		if !yield(&p.anchors) || !yield(&p.scouts) || p.team != 0 && !yield(&v.scene.teams[p.team]) {
			return
		}
	}
}

func (v *Viewer) eyesBuiltSince(publish uint32) bool {
	for set := range v.eyeSets {
		if set.built > publish {
			return true
		}
	}
	return false
}

// rule judges an index in full, once in a scan.
func (v *Viewer) rule(index uint32, sc *Scratch) {
	if sc.judged[index] != sc.scan {
		sc.judged[index] = sc.scan
		sc.rulings = append(sc.rulings, Ruling{Index: index, Verdict: v.judge(&v.scene.items[index].facts, sc)})
	}
}

func (v *Viewer) judgeAll(sc *Scratch) {
	for index := range v.scene.items {
		v.rule(uint32(index), sc)
	}
}

func (v *Viewer) judgeSpots(spots []spot, sc *Scratch) {
	for i := range spots {
		v.rule(spots[i].index, sc)
	}
}

func (v *Viewer) judgeMembers(members []member, sc *Scratch) {
	for i := range members {
		v.rule(members[i].index, sc)
	}
}

func (v *Viewer) judgeAllOwn(sc *Scratch) {
	for _, p := range v.players {
		for _, index := range p.owned {
			v.rule(index, sc)
		}
	}
}

// judgeOwn covers what was touched of what its players own, wherever that is.
func (v *Viewer) judgeOwn(sc *Scratch) {
	for _, p := range v.players {
		if p.publish == v.scene.published {
			for _, index := range p.touched {
				v.rule(index, sc)
			}
		}
	}
}

// scanAfresh judges all that is held, and all that is around each eye.
func (v *Viewer) scanAfresh(held []uint32, sc *Scratch) {
	g := &v.scene.grid
	v.judgeOwn(sc)
	v.judgeSpots(g.notesOf(everywhere), sc)
	v.judgeMembers(g.cells[everywhere].members, sc)
	for _, index := range held {
		if index != NotHeld {
			v.rule(index, sc)
		}
	}
	v.visitAll(true, sc)
}

// scanChanges judges what was touched in sight, and what the edge of a moving eye's sight has passed.
func (v *Viewer) scanChanges(sc *Scratch) {
	s := v.scene
	g := &s.grid
	v.judgeOwn(sc)
	v.judgeSpots(g.notesOf(everywhere), sc)
	count := 0
	for set := range v.eyeSets {
		count += len(set.all)
	}
	switch {
	case count == 1 && len(v.lookers) == 1 && len(v.lookers[0].anchors.all) == 1:
		v.scanFromOneEye(&v.lookers[0].anchors, sc)
		return
	case count > len(g.noted):
		v.judgeAllNotes(sc)
	default:
		v.visitAll(false, sc)
	}
	for set := range v.eyeSets {
		for _, m := range set.movesOf(s.published) {
			v.sweep(m, false, sc)
		}
	}
}

func (v *Viewer) judgeAllNotes(sc *Scratch) {
	g := &v.scene.grid
	for _, number := range g.noted {
		v.judgeSpots(g.notesOf(number), sc)
	}
}

func (v *Viewer) visitAll(afresh bool, sc *Scratch) {
	for set := range v.eyeSets {
		// Neighbours in the list are neighbours in the world, if it is long.
		group := 1
		if len(set.all) > eyesPerLeaf*eyesPerLeaf {
			group = eyesPerLeaf
		}
		for some := range slices.Chunk(set.all, group) {
			v.visit(bound(some), afresh, sc)
		}
	}
}

func (v *Viewer) visit(b box, afresh bool, sc *Scratch) {
	g := &v.scene.grid
	span := g.span(b.lo, b.hi, b.radius*hysteresis)
	for y := span.y0; y <= span.y1; y++ {
		for x := span.x0; x <= span.x1; x++ {
			number := g.number(x, y)
			switch {
			case sc.visited[number] == sc.scan:
			case afresh:
				v.judgeMembers(g.cells[number].members, sc)
			default:
				v.judgeSpots(g.notesOf(number), sc)
			}
			sc.visited[number] = sc.scan
		}
	}
}
