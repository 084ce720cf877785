// Package beat converts a length of time that is divided into periods to ticks.
package beat

import (
	"math"
	"time"

	"github.com/foretick/foretick"
)

// Period is a period in ticks, of which it takes at least one.
func Period(c *foretick.Context, period time.Duration) foretick.Tick { return max(c.Ticks(period), 1) }

// Length is a length in ticks that holds as many whole periods as it did in time, at any tick rate.
// Rounding the two apart would lose or gain some. With no period it is the nearest number of ticks.
func Length(c *foretick.Context, length, period time.Duration) foretick.Tick {
	if period <= 0 {
		return c.Ticks(length)
	}
	each := Period(c, period)
	ticks := min(uint64(length/period), math.MaxInt32) * uint64(each)
	if rest := length % period; rest > 0 {
		ticks += uint64(min(max(c.Ticks(rest), 1), each-1))
	}
	return foretick.Tick(min(ticks, math.MaxInt32))
}
