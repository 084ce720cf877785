package replica

import (
	"math"
	"slices"

	"github.com/foretick/foretick/internal/bitio"
)

const (
	// ackBits of a send's number tell it from the one that the server has as acked, unless it is
	// over ackReach past that. The rest of their range is for acks that are overtaken.
	ackBits  = 12
	ackReach = 1 << (ackBits - 2)
	// An ack stops at the send that brings it to enoughGaps, and one send has at most half as
	// many as it has parts.
	enoughGaps = 48
	maxGaps    = enoughGaps + maxParts/2 + 1
)

// A position orders the parts of all sends.
type position uint64

func positionOf(s send, part int) position { return position(s)*maxParts + position(part) }

func (p position) send() send { return send(p / maxParts) }

// A gap is a run of parts, with both ends in it, that a client has given up on. It will never
// take one of them, so the server and it agree on exactly what it has.
type gap struct{ from, to position }

// An Ack tells the fate of every part up to the end of one send. All have come but for the
// gaps. It leaves out those before the send that the server last named as acked.
//
// On the wire it is a bit for whether it is short, that send or its low bits, then each gap after a one, newest first, and a
// zero. Each end of a gap is a count of sends back and a part.
type Ack struct {
	through send
	short   bool
	gaps    []gap // oldest first
}

// Write writes the ack.
func (a Ack) Write(w *bitio.Writer) {
	if w.Bool(a.short) {
		w.Bits(uint64(a.through), ackBits)
	} else {
		w.Bits(uint64(a.through), 32)
	}
	at := a.through
	for i := len(a.gaps) - 1; w.Bool(i >= 0); i-- {
		g := a.gaps[i]
		to := min(g.to, positionOf(a.through, maxParts-1))
		w.Uint(uint64(at-to.send()), 1)
		w.Uint(uint64((to+1)%maxParts), 0)
		w.Uint(uint64(to.send()-g.from.send()), 0)
		w.Uint(uint64(g.from%maxParts), 0)
		at = g.from.send()
	}
}

// read reuses the memory of the gaps.
func (a *Ack) read(r *bitio.Reader, acked send) {
	a.gaps = a.gaps[:0]
	if r.Bool() {
		ahead := int32(send(r.Bits(ackBits))-acked) << (32 - ackBits) >> (32 - ackBits)
		a.through = acked + send(max(ahead, 0))
	} else {
		a.through = send(r.Bits(32))
	}
	at := a.through
	back := func(order uint) send {
		at -= min(at, send(r.Count(order, math.MaxInt32)))
		return at
	}
	for r.Bool() {
		var g gap
		g.to = positionOf(back(1), (r.Count(0, maxParts-1)+maxParts-1)%maxParts)
		g.from = positionOf(back(0), r.Count(0, maxParts-1))
		if len(a.gaps) == maxGaps {
			r.Fail()
			break
		}
		a.gaps = append(a.gaps, g)
	}
	slices.Reverse(a.gaps)
}

// lost reports whether a part up to the ack's send has been given up on.
func (a *Ack) lost(p position) bool {
	for _, g := range a.gaps {
		if p <= g.to {
			return p >= g.from
		}
	}
	return false
}
