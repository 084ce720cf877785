package weather

import (
	"math/rand/v2"

	"github.com/foretick/foretick/net/transport"
)

// How late a reordered packet is, in milliseconds: around one send interval of
// a game, so that the next packet usually overtakes it.
const reorderMinMs, reorderMaxMs = 20, 50

// A Fate is what a [Conditioner] did to one packet.
type Fate struct {
	// AtMs is when the packet set out, since the first one recorded.
	AtMs      int64 `json:"at_ms"`
	DelayMs   int64 `json:"delay_ms,omitempty"`
	Lost      bool  `json:"lost,omitempty"`
	Reordered bool  `json:"reordered,omitempty"`
	// Dup says that a second copy arrived, after DupDelayMs.
	Dup        bool  `json:"dup,omitempty"`
	DupDelayMs int64 `json:"dup_delay_ms,omitempty"`
}

// A Trace is the fate of every packet sent (Up) and received (Down), in order.
type Trace struct {
	Up   []Fate `json:"up"`
	Down []Fate `json:"down"`
}

// dice draw the fates of one direction.
type dice struct {
	rng     rand.PCG
	inBurst bool
}

func (d *dice) chance(p float64) bool {
	return p > 0 && float64(d.rng.Uint64()>>11)/(1<<53) < p
}

func (d *dice) between(lo, hi int64) int64 {
	if hi <= lo {
		return lo
	}
	return lo + int64(d.rng.Uint64()%uint64(hi-lo+1))
}

// lose follows the two-state Gilbert model: a burst ends with chance 1/Burst,
// and starts just often enough to keep the overall loss.
func (d *dice) lose(l transport.Link) bool {
	if l.Burst <= 1 || l.Loss <= 0 || l.Loss >= 1 {
		return d.chance(l.Loss)
	}
	odds := l.Loss / (1 - l.Loss)
	end := min(1/float64(l.Burst), 1/odds)
	if d.inBurst {
		d.inBurst = !d.chance(end)
	} else {
		d.inBurst = d.chance(end * odds)
	}
	return d.inBurst
}

func (d *dice) draw(l transport.Link, oneWayMs int64) Fate {
	if d.lose(l) {
		return Fate{Lost: true}
	}
	jitter := max(0, l.Jitter.Milliseconds())
	delay := func() int64 { return max(0, oneWayMs+d.between(-jitter, jitter)) }
	f := Fate{DelayMs: delay()}
	if d.chance(l.Reorder) {
		f.Reordered = true
		f.DelayMs += d.between(reorderMinMs, reorderMaxMs)
	}
	if d.chance(l.Dup) {
		f.Dup, f.DupDelayMs = true, delay()
	}
	return f
}
