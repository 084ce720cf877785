package match

import (
	"math"
	"time"

	"github.com/foretick/foretick/net/internal/link"
)

// Vitals are a server's or a hub's running counts, which cost it nothing to keep.
type Vitals struct {
	Ticks, Entities, Strikes, Kicks, LateInputs, Rewinds int
	TierBytes, Drops                                     map[string]int
	Timings                                              *Timings
}

// Total is how many durations were counted, and their sum.
func (t *Timings) Total() (int, time.Duration) { return t.total, t.sum }

// Within is how many of them did not exceed d.
func (t *Timings) Within(d time.Duration) (n int) {
	for _, count := range t.counts[:bucket(d)+1] {
		n += int(count)
	}
	return n
}

func bucket(d time.Duration) int {
	return min(int(math.Log2(1+float64(max(d, 0))/1e3)*bucketsPerOctave+0.5), timingBuckets-1)
}

// vacancy is why no more players may enter, or nil.
func (d *Door) vacancy(asking int) *link.Error {
	if d.Draining != "" {
		return &link.Error{Cause: link.Refused, Detail: d.Draining}
	}
	return Refusal(asking, d.Seated(), d.Plan.Seats, d.Open())
}
