package game

import (
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
)

// countdown is how long the cars wait on their spots.
const countdown = 3 * time.Second

// A Schedule is the resource that says when play stops and starts. Rules write it seconds
// ahead, so every client has it in time to predict a kick-off on the very tick.
type Schedule struct {
	// From LineUpAt the cars and the ball are held on their spots, until KickoffAt.
	LineUpAt, KickoffAt foretick.Tick `net:"snap"`
	// FullTimeAt is when the clock will run out, if play does not stop again.
	FullTimeAt foretick.Tick `net:"snap"`
	// Kickoffs counts those announced. Team-mates change spots with each.
	Kickoffs uint8 `net:"snap"`
	// Overtime is set once the next goal wins.
	Overtime bool
}

// ScheduleOf returns a world's schedule.
func ScheduleOf(w *ecs.World) Schedule { return ecs.ReadResource[Schedule](w) }

// Holds reports whether a tick is in the countdown to a kick-off.
func (s Schedule) Holds(now foretick.Tick) bool { return now >= s.LineUpAt && now < s.KickoffAt }

// InPlay reports whether the clock runs, and a goal counts, on a tick.
func (s Schedule) InPlay(now foretick.Tick) bool { return now >= s.KickoffAt && now < s.FullTimeAt }

// Left is how many ticks of play remain.
func (s Schedule) Left(now foretick.Tick) foretick.Tick {
	return s.FullTimeAt - min(max(now, s.KickoffAt), s.FullTimeAt)
}

// announceKickoff stops play now, and has it start again with so many ticks on the clock.
func announceKickoff(c *foretick.Context, lineUpAt, left foretick.Tick) {
	s := ecs.Resource[Schedule](c.World())
	s.LineUpAt = lineUpAt
	s.KickoffAt = lineUpAt + c.Ticks(countdown)
	s.FullTimeAt = s.KickoffAt + left
	s.Kickoffs++
}
