package engine

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
)

// maxPairs bounds the search for the closest pair in a group. Beyond it, order decides.
const maxPairs = 64

// A sketch is a value's bytes, folded to a fixed size. Values that differ in little have
// sketches that do.
type sketch [64]byte

func sketchOf(value []byte) (s sketch) {
	for i, b := range value {
		s[i%len(s)] = 31*s[i%len(s)] + b
	}
	return s
}

// distance counts the bytes that differ.
func (s *sketch) distance(other *sketch) (n int) {
	for i := range s {
		if s[i] != other[i] {
			n++
		}
	}
	return n
}

// A candidate is a spawn or an event. Those of one group have the same origin.
type candidate struct {
	group, name name
	order       int
	sketch      sketch
}

func byOrder(a, b candidate) int { return cmp.Compare(a.order, b.order) }
func byGroup(a, b candidate) int { return cmp.Or(cmp.Compare(a.group, b.group), byOrder(a, b)) }
func bySketch(a, b candidate) int {
	return cmp.Or(bytes.Compare(a.sketch[:], b.sketch[:]), byOrder(a, b))
}

// equals gives ordinals within a group. Counting them off would let a late arrival take the
// name of one that follows it, so each gets the ordinal of the member that it most resembles
// from earlier runs of the tick, and a new one only if none is left.
type equals struct {
	members map[name]member // by group and ordinal
	tick    Tick
	step    uint64 // counts the runs of any tick
	free    []candidate
}

// A member is the last candidate to have had a name.
type member struct {
	sketch sketch
	tick   Tick
	step   uint64
}

func (q *equals) begin(tick Tick) {
	if q.members == nil {
		q.members = map[name]member{}
	}
	q.tick = tick
	q.step++
}

func (q *equals) forgetBefore(tick Tick) {
	maps.DeleteFunc(q.members, func(_ name, m member) bool { return m.tick < tick })
}

func (q *equals) clone() equals { return equals{members: maps.Clone(q.members), step: q.step} }

// assign names the candidates, which must be in order.
func (q *equals) assign(all []candidate) {
	slices.SortFunc(all, byGroup)
	for rest := all; len(rest) > 0; {
		size := 1
		for size < len(rest) && rest[size].group == rest[0].group {
			size++
		}
		q.assignGroup(rest[:size])
		rest = rest[size:]
	}
	slices.SortFunc(all, byOrder)
}

func (q *equals) assignGroup(group []candidate) {
	next := q.listFree(group[0].group)
	pairIdentical(group, q.free)
	pairClosest(group, q.free)
	pairInOrder(group, q.free)
	for i := range group {
		c := &group[i]
		if c.name == 0 {
			c.name = makeName(c.group, next)
			next++
		}
		q.members[c.name] = member{c.sketch, q.tick, q.step}
	}
}

// listFree finds the members of a group that this step has yet to claim, and returns the first unused ordinal.
func (q *equals) listFree(group name) (ordinal name) {
	q.free = q.free[:0]
	for ; ; ordinal++ {
		n := makeName(group, ordinal)
		m, used := q.members[n]
		if !used {
			return ordinal
		}
		if m.step != q.step {
			q.free = append(q.free, candidate{name: n, order: int(ordinal), sketch: m.sketch})
		}
	}
}

// take moves a free member's name to c.
func (c *candidate) take(free *candidate) {
	c.name = free.name
	free.name = 0
}

func pairIdentical(group, free []candidate) {
	slices.SortFunc(group, bySketch)
	slices.SortFunc(free, bySketch)
	for i, k := 0, 0; i < len(group) && k < len(free); {
		switch bytes.Compare(group[i].sketch[:], free[k].sketch[:]) {
		case -1:
			i++
		case 1:
			k++
		default:
			group[i].take(&free[k])
			i++
			k++
		}
	}
	slices.SortFunc(group, byOrder)
	slices.SortFunc(free, byOrder)
}

// pairClosest pairs those whose values a rollback has corrected, the most alike first.
func pairClosest(group, free []candidate) {
	var room [2][maxPairs]*candidate
	unnamed, unclaimed := room[0][:0], room[1][:0]
	for i := range group {
		if group[i].name == 0 {
			unnamed = append(unnamed, &group[i])
		}
	}
	for i := range free {
		if free[i].name != 0 {
			unclaimed = append(unclaimed, &free[i])
		}
	}
	if len(unnamed)*len(unclaimed) > maxPairs {
		return
	}
	for len(unnamed) > 0 && len(unclaimed) > 0 {
		i, k := closest(unnamed, unclaimed)
		unnamed[i].take(unclaimed[k])
		unnamed = slices.Delete(unnamed, i, i+1)
		unclaimed = slices.Delete(unclaimed, k, k+1)
	}
}

// closest breaks a tie by order.
func closest(as, bs []*candidate) (inA, inB int) {
	least := len(sketch{}) + 1
	for i, a := range as {
		for k, b := range bs {
			if d := a.sketch.distance(&b.sketch); d < least {
				least, inA, inB = d, i, k
			}
		}
	}
	return inA, inB
}

func pairInOrder(group, free []candidate) {
	for i, k := 0, 0; i < len(group) && k < len(free); {
		switch {
		case group[i].name != 0:
			i++
		case free[k].name == 0:
			k++
		default:
			group[i].take(&free[k])
		}
	}
}
