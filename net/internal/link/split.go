package link

import (
	"slices"
	"time"
)

// A body that is too large for the path goes in fragments, each a packet of its own:
//
//	flags:1 index:4 bits, count:4 bits, and a part of the body
//
// They are numbered in a row, so a fragment's number less its index names the body. This is for
// a segment cut before the path shrank, and for a sender that does not follow [Path.MaxPayload].
const (
	fragmentHeader = 2
	maxFragments   = 3
	// keptBodies is how many may be incomplete at once. A newer one takes the place of the oldest.
	keptBodies = 8
)

// sendFragments sends what would have been one packet, with these flags and no ack.
func (c *Conn) sendFragments(now time.Time, flags byte, body []byte) {
	room := c.mtu.maxPayload() - fragmentHeader
	count := (len(body) + room - 1) / room
	for i := range count {
		b, sequence := c.header(now, kindFragment)
		header := len(b)
		b = append(b, flags, byte(i<<4|count))
		b = append(b, body[i*room:min(len(body), (i+1)*room)]...)
		c.write(now, c.sealOut.close(sequence, b, header))
	}
}

func validFragment(b []byte) bool {
	if len(b) <= fragmentHeader {
		return false
	}
	index, count := b[1]>>4, b[1]&15
	return b[0]&flagAck == 0 && b[0]&kindMask != kindFragment && index < count && count <= maxFragments
}

// A partial is a body of which some fragments have come.
type partial struct {
	first uint64 // the number of its first fragment
	parts [maxFragments][]byte
}

// An assembly puts bodies together again.
type assembly []partial

// add takes a valid fragment. If that completes a body, it returns it in memory of its own.
func (a *assembly) add(sequence uint64, fragment []byte) (first uint64, whole []byte) {
	index, count := fragment[1]>>4, fragment[1]&15
	first = sequence - uint64(index)
	i := slices.IndexFunc(*a, func(p partial) bool { return p.first == first })
	if i < 0 {
		if len(*a) == keptBodies {
			*a = slices.Delete(*a, 0, 1)
		}
		i = len(*a)
		*a = append(*a, partial{first: first})
	}
	parts := (*a)[i].parts[:count]
	parts[index] = slices.Clone(fragment[fragmentHeader:])
	if slices.ContainsFunc(parts, func(part []byte) bool { return part == nil }) {
		return first, nil
	}
	whole = slices.Concat(parts...)
	*a = slices.Delete(*a, i, i+1)
	return first, whole
}

// receiveFragment handles the body that a fragment completes, if it completes one.
func (c *Conn) receiveFragment(now, at time.Time, sequence uint64, fragment []byte) drop {
	first, whole := c.assembly.add(sequence, fragment)
	if whole == nil {
		return accepted
	}
	b, ok := parseBody(fragment[0], whole)
	if !ok || len(whole) > MaxPayload {
		return dropMalformed
	}
	return c.receiveBody(now, at, first, &b)
}
