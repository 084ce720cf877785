package replica

import (
	"math/bits"
	"slices"
)

const (
	// A missing part is given up on once a later send has come. After one that had only been
	// overtaken, the client waits for more of them, up to mostPatience, for patienceSeconds.
	mostPatience    = 6
	patienceSeconds = 10
)

// receipts are a client's account of which parts have come.
type receipts struct {
	// newest is the latest send heard of. All parts up to the end of settled have come or been given
	// up on. acked is the latest send that the server is known to know that of.
	newest, settled, acked send
	// floor is the oldest acked send that a part which is yet to come can name.
	floor send
	begun bool
	// heard has, in order, the sends that are not settled, and those whose rolls may be used.
	heard []*receipt
	free  []*receipt
	gaps  []gap // since acked

	patience, overtaken send
	// ownComplete and caughtUp are those of the Mirror.
	ownComplete, caughtUp send
	// awaited is the latest send whose predicted set has parcels: how many, and how many have come.
	awaited struct {
		send          send
		parcels, came int
	}
}

// A receipt is what has come of one send.
type receipt struct {
	send, acked send
	have        [maxParts / 64]uint64
	count       int
	// parts and ownParts are zero until they are known.
	parts, ownParts int
	ownParcels      int
	caughtUp        bool
	roll            []uint32
	sorted          bool
}

func (r *receipt) has(part int) bool { return r.have[part>>6]>>(part&63)&1 != 0 }

func (r *receipt) complete() bool { return r.parts > 0 && r.count >= r.parts }

// leading counts the parts that have come before the first that has not.
func (r *receipt) leading() (n int) {
	for _, word := range r.have {
		n += bits.TrailingZeros64(^word)
		if word != ^uint64(0) {
			break
		}
	}
	return n
}

// search is the position of a send in heard, or of where it would go.
func (l *receipts) search(s send) (i int, found bool) {
	i = len(l.heard)
	for i > 0 && l.heard[i-1].send >= s {
		i--
	}
	return i, i < len(l.heard) && l.heard[i].send == s
}

// admit says why a part cannot be taken, if it cannot.
func (l *receipts) admit(now send, h *head) error {
	if !l.begun {
		return nil
	}
	if now <= l.settled {
		l.patience, l.overtaken = min(max(l.patience, l.newest-now), mostPatience), l.newest
		return ErrStale
	}
	if i, found := l.search(now); found && l.heard[i].has(h.number) {
		return ErrStale
	}
	if h.acked > l.settled || h.acked < l.floor {
		return ErrNoBaseline
	}
	return nil
}

// rollOf lists the slots of a settled send's roll, from a slot on.
func (l *receipts) rollOf(s send, first uint32) []uint32 {
	i, found := l.search(s)
	if !found {
		return nil
	}
	r := l.heard[i]
	if !r.sorted {
		slices.Sort(r.roll)
		r.roll, r.sorted = slices.Compact(r.roll), true
	}
	at, _ := slices.BinarySearch(r.roll, first)
	return r.roll[at:]
}

// note counts a part that has been taken, with the slots that it puts on the roll.
func (l *receipts) note(now send, h *head, rolled []uint32, r *rates) {
	if !l.begun {
		l.begun, l.settled = true, h.acked
	}
	i, found := l.search(now)
	if !found {
		fresh := take(&l.free)
		*fresh = receipt{send: now, acked: h.acked, roll: fresh.roll[:0]}
		l.heard = slices.Insert(l.heard, i, fresh)
	}
	got := l.heard[i]
	got.have[h.number>>6] |= 1 << (h.number & 63)
	got.count++
	got.roll, got.sorted = append(got.roll, rolled...), got.count == 1
	if h.last {
		got.parts, got.caughtUp = h.number+1, h.caughtUp
	}
	if h.ownDone && (got.ownParts == 0 || h.number < got.ownParts) {
		got.ownParts, got.ownParcels = h.number+1, h.ownParcels
	}
	if got.ownParts > 0 && got.leading() >= got.ownParts {
		l.ownPartsCame(now, got.ownParcels)
	}
	l.newest, l.acked = max(l.newest, now), max(l.acked, h.acked)
	if l.overtaken+patienceSeconds*r.perSecond < l.newest {
		l.patience = 0
	}
	l.settle()
	l.tidy()
}

func (l *receipts) ownPartsCame(s send, parcels int) {
	if parcels == 0 {
		l.ownComplete = max(l.ownComplete, s)
		return
	}
	l.await(s, parcels, 0)
}

func (l *receipts) ownParcelCame(s send) { l.await(s, 0, 1) }

func (l *receipts) await(s send, parcels, came int) {
	a := &l.awaited
	if s > a.send {
		a.send, a.parcels, a.came = s, 0, 0
	}
	if s < a.send {
		return
	}
	a.parcels = max(a.parcels, parcels)
	a.came += came
	if a.parcels > 0 && a.came >= a.parcels {
		l.ownComplete = max(l.ownComplete, s)
	}
}

func (l *receipts) settle() {
	// Sends before this one have been waited for long enough.
	late := l.newest - min(l.newest, l.patience)
	for i, _ := l.search(l.settled + 1); i < len(l.heard); i++ {
		r := l.heard[i]
		if unheard := min(r.send, late); unheard > l.settled+1 {
			l.giveUp(positionOf(l.settled+1, 0), positionOf(unheard, 0)-1)
			l.settled = unheard - 1
		}
		if r.send > l.settled+1 || !r.complete() && r.send >= late {
			return
		}
		l.settleOne(r)
	}
}

func (l *receipts) settleOne(r *receipt) {
	// Giving up on parts that were never sent does no harm, and lets a gap run on into the next send.
	for part := 0; part < maxParts && !r.complete(); part++ {
		if !r.has(part) && (r.parts == 0 || part < r.parts) {
			l.giveUp(positionOf(r.send, part), positionOf(r.send, part))
		}
	}
	l.settled, l.floor = r.send, max(l.floor, r.acked)
	if r.caughtUp && (len(l.gaps) == 0 || l.gaps[len(l.gaps)-1].to.send() <= r.acked) {
		l.caughtUp = r.send
	}
}

func (l *receipts) giveUp(from, to position) {
	if last := len(l.gaps) - 1; last >= 0 && l.gaps[last].to+1 == from {
		l.gaps[last].to = to
	} else {
		l.gaps = append(l.gaps, gap{from, to})
	}
}

func (l *receipts) tidy() {
	l.heard = slices.DeleteFunc(l.heard, func(r *receipt) bool {
		useless := r.send <= l.settled && (len(r.roll) == 0 || r.send+rollReach <= l.floor)
		if useless {
			l.free = append(l.free, r)
		}
		return useless
	})
	// A part that is yet to come may be older than the one that named acked, so floor it is.
	known := 0
	for known < len(l.gaps) && l.gaps[known].to.send() <= l.floor {
		known++
	}
	l.gaps = slices.Delete(l.gaps, 0, known)
}

// Ack is what to tell the server, and false before there is anything. It lasts until the next Read.
func (m *Mirror) Ack() (Ack, bool) {
	a := Ack{through: m.settled, gaps: m.gaps}
	for len(a.gaps) > 0 && a.gaps[0].to.send() <= m.acked {
		a.gaps = a.gaps[1:]
	}
	if len(a.gaps) > enoughGaps {
		a.through = a.gaps[enoughGaps-1].to.send()
		n := enoughGaps
		for n < len(a.gaps) && a.gaps[n].from.send() <= a.through {
			n++
		}
		a.gaps = a.gaps[:n]
	}
	a.short = a.through-m.acked < ackReach
	return a, m.begun
}
