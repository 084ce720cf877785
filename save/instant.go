package save

import (
	"math"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/schema"
)

// A moment is a time on a clock of so many ticks a second.
type moment struct {
	tick foretick.Tick
	rate int
}

// present is the time on a gameplay clock, or with no name on the match's own.
func present(l *engine.Loop, clock string) moment {
	if clock == "" {
		return moment{l.Now, l.Setup.TickRate}
	}
	return moment{l.Def.Clocks[clock](l.Context()), l.Setup.TickRate}
}

// rebase returns the tick that is as long after now as t is after then. Zero stands for
// none, and a tick that no match reaches for never, so both stay as they are. One from
// before the match began becomes its first.
func rebase(t foretick.Tick, then, now moment) foretick.Tick {
	if t == 0 || t >= engine.LastTick {
		return t
	}
	distance := float64(int64(t)-int64(then.tick)) * float64(now.rate) / float64(then.rate)
	whole := math.Copysign(math.Ceil(math.Abs(distance)), distance) // so that neither past nor future becomes now
	return foretick.Tick(max(1, min(float64(now.tick)+whole, engine.LastTick)))
}

// rebaser moves the file's instants to the time that now gives on each one's clock.
func (f *File) rebaser(now func(clock string) moment) func(*schema.Field, int64) int64 {
	return func(field *schema.Field, word int64) int64 {
		return int64(rebase(foretick.Tick(word), moment{f.tick, f.tickRate}, now(field.Clock)))
	}
}
