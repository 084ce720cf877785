package replica

import (
	"math"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine"
)

// Rates are a profile's send intervals, in ticks.
type Rates struct {
	perSecond engine.Tick
	every     engine.Tick // between sends
	intervals [engine.TierCount]engine.Tick
	// extras is how much later than a Critical entity one of each tier is drawn: two
	// of its intervals, so that the next sample is there even if it is sent twice.
	extras [engine.TierCount]uint16
}

func newRates(p foretick.Profile) *Rates {
	r := &Rates{perSecond: engine.Tick(p.TickRate), every: engine.Tick(p.TickRate / p.SendRate)}
	for tier, rate := range [...]float64{float64(p.SendRate), p.Tiers.ImportantRate, p.Tiers.BackgroundRate, p.Tiers.ScheduleRate} {
		r.intervals[tier] = max(r.every, engine.Tick(math.Round(float64(p.TickRate)/rate)))
		if r.intervals[tier] > r.every {
			r.extras[tier] = uint16(min(2*r.intervals[tier], maxExtra))
		}
	}
	return r
}
