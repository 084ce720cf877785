package view

import (
	"time"

	"github.com/foretick/foretick"
)

const (
	// sampleEvery and samples make the graphs 12 s wide.
	sampleEvery = 200 * time.Millisecond
	samples     = 60
	// rateSamples is how many samples a rate is averaged over.
	rateSamples = int(time.Second / sampleEvery)
)

// A sample is a player's report at one moment.
type sample struct {
	at time.Time
	foretick.PlayerReport
}

// A trail is the latest samples, oldest first.
type trail []sample

func (t *trail) add(s sample) {
	if len(*t) == samples+rateSamples {
		*t = append((*t)[:0], (*t)[1:]...)
	}
	*t = append(*t, s)
}

// A gauge is one graph. It reads a value from the end of a trail.
type gauge struct {
	label, format string
	// least is the smallest value that the graph's top may stand for.
	least float64
	// bad marks a graph in which anything at all is unwelcome.
	bad  bool
	read func(trail) float64
}

func latest(of func(*sample) float64) func(trail) float64 {
	return func(t trail) float64 { return of(&t[len(t)-1]) }
}

// perSecond turns a total into its rate over the last second.
func perSecond(total func(*sample) int, scale float64) func(trail) float64 {
	return func(t trail) float64 {
		from, to := &t[max(0, len(t)-1-rateSamples)], &t[len(t)-1]
		if !to.at.After(from.at) {
			return 0
		}
		return float64(total(to)-total(from)) * scale / to.at.Sub(from.at).Seconds()
	}
}

// rollbackDepth is the mean depth of the rollbacks since the sample before.
func rollbackDepth(t trail) float64 {
	from, to := &t[max(0, len(t)-2)], &t[len(t)-1]
	return float64(to.ResimulatedTicks-from.ResimulatedTicks) / float64(max(to.Rollbacks-from.Rollbacks, 1))
}

// gauges returns the graphs that mean something under a model.
func gauges(m foretick.Model) []gauge {
	const kilobits = 8.0 / 1000
	if m == foretick.Offline {
		return nil
	}
	list := []gauge{
		{"round trip", "%.0f ms", 100, false, latest(func(s *sample) float64 { return s.RTTMillis })},
		{"loss", "%.1f %%", 10, true, latest(func(s *sample) float64 { return 100 * s.Loss })},
		{"down", "%.0f kbps", 64, false, perSecond(func(s *sample) int { return s.BytesDown }, kilobits)},
		{"up", "%.0f kbps", 64, false, perSecond(func(s *sample) int { return s.BytesUp }, kilobits)},
	}
	if !m.Peers() {
		return append(list,
			gauge{"corrections", "%.0f /s", 5, true, perSecond(func(s *sample) int { return s.Corrections }, 1)},
			gauge{"others drawn", "%.0f ms ago", 150, false, latest(func(s *sample) float64 { return s.InterpolationMillis })})
	}
	return append(list,
		gauge{"rollback depth", "%.1f ticks", 8, false, rollbackDepth},
		gauge{"lead", "%+.1f ticks", 4, false, latest(func(s *sample) float64 { return s.LeadTicks })},
		gauge{"input delay", "%.0f ticks", 8, false, latest(func(s *sample) float64 { return float64(s.InputDelayTicks) })},
		gauge{"stalled", "%.0f ticks/s", 10, true, perSecond(func(s *sample) int { return s.StalledTicks }, 1)})
}
