package direct

// Each datagram on a direct path has one byte before the link's, and a probe is that byte alone:
//
//	F0   "I have not heard you lately on this path"
//	F1   "I have"
//
// So each end learns whether both directions work, and sends by the path only while they do.

import "time"

const (
	headDeaf    = 0xf0
	headHearing = 0xf1

	// probeEvery is the longest that an end sends nothing on a path.
	probeEvery = 70 * time.Millisecond
	// failAfter is the silence that fails a path: four probes. That leaves most of the 1.2 s
	// after which guests would vote for a new host.
	failAfter = 300 * time.Millisecond
	// deadAfter is how long a failed path has to recover, before it is closed and another is looked for.
	deadAfter = 5 * time.Second

	// A path must work for a probation before it is used. That doubles with each failure, since each
	// costs the link a gap.
	firstProbation, longestProbation = 250 * time.Millisecond, 8 * time.Second
	// steadyAfter is for how long a path must work to be forgiven its failures.
	steadyAfter = 30 * time.Second
)

// health decides whether a path is fit to use.
type health struct {
	sent, heard time.Time
	// confirmed is when the other end last said that it hears this one.
	confirmed time.Time
	// workingSince is zero while either direction does not work.
	workingSince time.Time
	probation    time.Duration
	inUse        bool
	// told is the first byte of the last datagram sent.
	told byte
}

// head is the first byte of a datagram that is sent now.
func (h *health) head(now time.Time) byte {
	if now.Sub(h.heard) < failAfter {
		return headHearing
	}
	return headDeaf
}

// probeDue also reports that there is news for the other end, which should not wait.
func (h *health) probeDue(now time.Time) bool {
	return now.Sub(h.sent) >= probeEvery || h.head(now) != h.told
}

// send notes a datagram, and returns its first byte.
func (h *health) send(now time.Time) byte {
	h.sent = now
	h.told = h.head(now)
	return h.told
}

// hear takes the first byte of a datagram.
func (h *health) hear(now time.Time, head byte) {
	h.heard = now
	if head != headHearing {
		h.fail()
		return
	}
	h.confirmed = now
	if h.workingSince.IsZero() {
		h.workingSince = now
	}
}

func (h *health) update(now time.Time) {
	switch working := now.Sub(h.workingSince); {
	case h.workingSince.IsZero():
	case now.Sub(h.confirmed) >= failAfter:
		h.fail()
	case working >= steadyAfter:
		h.inUse = true
		h.probation = firstProbation
	case h.confirmed.Sub(h.workingSince) >= h.probation:
		h.inUse = true
	}
}

func (h *health) fail() {
	if h.inUse {
		h.probation = min(2*h.probation, longestProbation)
	}
	h.inUse = false
	h.workingSince = time.Time{}
}

// steady reports a path that has worked for long enough to be forgiven.
func (h *health) steady(now time.Time) bool {
	return h.inUse && now.Sub(h.workingSince) >= steadyAfter
}

// dead reports a path that has worked, and has stopped for too long.
func (h *health) dead(now time.Time) bool {
	return !h.confirmed.IsZero() && now.Sub(h.confirmed) >= deadAfter
}
