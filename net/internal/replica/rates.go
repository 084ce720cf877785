package replica

import (
	"math"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine"
)

// A send numbers a snapshot, from 1: it is its tick over the ticks between two. Zero is none.
type send uint32

// rates are a profile's send intervals.
type rates struct {
	perSecond send
	every     engine.Tick // between sends
	intervals [engine.TierCount]engine.Tick
	// extras is how much later than a Critical entity one of each tier is drawn: two
	// of its intervals, so that the next sample is there even if it is sent twice.
	extras [engine.TierCount]uint16
}

func newRates(p foretick.Profile) *rates {
	r := &rates{perSecond: send(p.SendRate), every: engine.Tick(p.TickRate / p.SendRate)}
	for tier, rate := range [...]float64{float64(p.SendRate), p.Tiers.ImportantRate, p.Tiers.BackgroundRate, p.Tiers.ScheduleRate} {
		r.intervals[tier] = max(r.every, engine.Tick(math.Round(float64(p.TickRate)/rate)))
		if r.intervals[tier] > r.every {
			r.extras[tier] = uint16(min(2*r.intervals[tier], maxExtra))
		}
	}
	return r
}

// sendAt is the first send on or after a tick.
func (r *rates) sendAt(tick engine.Tick) send { return send((tick + r.every - 1) / r.every) }

func (r *rates) tickOf(s send) engine.Tick { return engine.Tick(s) * r.every }

// due says, by bit, which of 64 slots are due in a tier. All that is Important falls due
// together, and so shares its baselines. The slower tiers are spread over their interval.
func (r *rates) due(tier engine.Tier, now send) (slots uint64) {
	interval := r.intervals[tier]
	for bit := range engine.Tick(64) {
		phase := bit * interval / 64
		if tier <= engine.Important {
			phase = 0
		}
		if (r.tickOf(now)+phase)%interval < r.every {
			slots |= 1 << bit
		}
	}
	return slots
}
