package replica

import (
	"math"

	"github.com/foretick/foretick/internal/bitio"
)

const (
	// maxParts is the most in one snapshot: 290 KB on a path that takes whole datagrams.
	maxParts = 256
	// rollReach is how many of the newest acked sends may serve as a roll.
	rollReach = 8
	// headBits is the most that a head takes, with what ends the control.
	headBits = 152
)

// A head opens a part:
//
//	acked    how many sends before this one
//	usual    one bit: it is the only part, both flags are set, and it has no parcels or chunks
//	         if not: its number, last, ownDone, caughtUp, chunks, ownParcels
//	roll     0 for the newest acked send, 1 for none, and from 2 for those before that
//	         if there is one: exact, and past the first part the slot at which it starts
type head struct {
	acked  send
	number int
	last   bool
	// ownDone says that this part and those before it hold all that the client predicts, but for
	// the ownParcels that were begun on this send.
	ownDone    bool
	ownParcels int
	// caughtUp says that no entity is waiting to be sent for the first time.
	caughtUp bool
	chunks   bool

	roll  send
	exact bool
	first uint32
}

func (h *head) write(w *bitio.Writer, now send) {
	w.Uint(uint64(now-h.acked-1), 2)
	usual := h.number == 0 && h.last && h.ownDone && h.caughtUp && !h.chunks && h.ownParcels == 0
	if !w.Bool(usual) {
		w.Uint(uint64(h.number), 1)
		w.Bool(h.last)
		w.Bool(h.ownDone)
		w.Bool(h.caughtUp)
		w.Bool(h.chunks)
		w.Uint(uint64(h.ownParcels), 0)
	}
	switch h.roll {
	case 0:
		w.Uint(1, 0)
		return
	case h.acked:
		w.Uint(0, 0)
	default:
		w.Uint(uint64(h.acked-h.roll)+1, 0)
	}
	w.Bool(h.exact)
	if h.number > 0 {
		w.Uint(uint64(h.first), 8)
	}
}

func readHead(r *bitio.Reader, now send) head {
	h := head{last: true, ownDone: true, caughtUp: true}
	h.acked = now - 1 - send(r.Count(2, int(min(now-1, math.MaxInt32))))
	if !r.Bool() {
		h.number = r.Count(1, maxParts-1)
		h.last, h.ownDone, h.caughtUp, h.chunks = r.Bool(), r.Bool(), r.Bool(), r.Bool()
		h.ownParcels = r.Count(0, maxSlots)
	}
	switch back := send(r.Count(0, int(min(rollReach, max(h.acked, 1))))); back {
	case 1:
		return h
	case 0:
		h.roll = h.acked
	default:
		h.roll = h.acked - (back - 1)
	}
	h.exact = r.Bool()
	if h.number > 0 {
		h.first = uint32(r.Count(8, maxSlots))
	}
	return h
}
