package inspection

import (
	"slices"
	"time"

	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/store"
)

const (
	// keptPeriods is how many periods of times are kept.
	keptPeriods = 240
	// tracedEntities bounds those of a client's predicted set whose writes are followed.
	tracedEntities = 32
)

// Times is how long systems took, in one period after another.
type Times struct {
	Systems []*engine.System
	Periods []Period
}

// A Period is a run of ticks.
type Period struct {
	Last  engine.Tick
	Ticks int
	// Spent is like Systems. One that reconciles is not charged for those that it runs again.
	Spent []time.Duration
}

// A watcher does what is too costly unless somebody attends: it times each system, and on a
// client follows their writes.
type watcher struct {
	world *engine.Loop
	until engine.Tick

	systems []*engine.System
	places  map[*engine.System]int
	// running is the places of the systems that have begun, and since when the last has had the time.
	running []int
	since   time.Time
	period  engine.Tick
	current Period
	periods []Period

	// trace is nil but on a client.
	trace *tracer
	// traced is a ring by tick, and stepped the version before the step that was last traced.
	traced  []tracedTick
	stepped uint32
}

type tracedTick struct {
	tick   engine.Tick
	writes []Write
}

func newWatcher(l *engine.Loop, period engine.Tick) watcher {
	w := watcher{world: l, period: period, systems: l.Def.Systems(), places: map[*engine.System]int{}}
	for i, s := range w.systems {
		w.places[s] = i
	}
	w.current.Spent = make([]time.Duration, len(w.systems))
	if l.Predicting {
		w.trace = newTracer(predictedEntities)
		w.trace.loop = l
	}
	return w
}

func predictedEntities(l *engine.Loop) (list []store.Entity) {
	for _, t := range l.World.Tables() {
		if t.Column(l.Predicted) != nil && !t.Local() {
			list = append(list, t.Entities...)
		}
	}
	// A player's own come first.
	slices.SortStableFunc(list, func(a, b store.Entity) int { return foreign(l, a) - foreign(l, b) })
	return list[:min(len(list), tracedEntities)]
}

func foreign(l *engine.Loop, e store.Entity) int {
	if l.Seat(l.OwnerOf(e)) == nil {
		return 1
	}
	return 0
}

func (w *watcher) attended() bool { return w.until != 0 }

func (w *watcher) attendUntil(tick engine.Tick) {
	w.until, w.world.Watcher = tick, w
	if w.trace != nil && w.traced == nil {
		w.traced = make([]tracedTick, engine.LogTicks)
	}
}

// forget is for a world that has jumped to another tick.
func (w *watcher) forget() {
	w.periods, w.until = nil, min(w.until, 1)
}

// ticked follows a tick that was attended, and reports whether the next is.
func (w *watcher) ticked(tick engine.Tick) bool {
	w.current.Ticks++
	over := tick >= w.until
	if over || engine.Tick(w.current.Ticks) >= w.period {
		w.current.Last = tick
		w.periods = append(w.periods[max(len(w.periods)+1-keptPeriods, 0):], w.current)
		w.current = Period{Spent: make([]time.Duration, len(w.systems))}
	}
	if over {
		w.until, w.world.Watcher, w.traced = 0, nil, nil
	}
	return !over
}

func (w *watcher) times() Times { return Times{w.systems, slices.Clone(w.periods)} }

// charge gives the time since the last call to the system that is running.
func (w *watcher) charge() {
	if n := len(w.running); n > 0 {
		w.current.Spent[w.running[n-1]] += time.Since(w.since)
	}
}

// Before implements engine.Watcher.
func (w *watcher) Before(s *engine.System) {
	w.charge()
	if w.tracing() {
		w.trace.Before(s)
	}
	w.running = append(w.running, w.places[s])
	w.since = time.Now()
}

// After implements engine.Watcher.
func (w *watcher) After(s *engine.System) {
	w.charge()
	w.running = w.running[:len(w.running)-1]
	if w.tracing() {
		w.trace.writes = w.trace.writes[:0]
		w.trace.After(s)
		w.keepWrites()
	}
	w.since = time.Now()
}

func (w *watcher) tracing() bool { return w.traced != nil && w.world.Stepping() }

// keepWrites files a system's under its tick. Those of an earlier run of the tick go.
func (w *watcher) keepWrites() {
	l := w.world
	kept := &w.traced[l.Now%engine.LogTicks]
	if kept.tick != l.Now || w.stepped != l.Stepped {
		kept.tick, kept.writes, w.stepped = l.Now, kept.writes[:0], l.Stepped
	}
	kept.writes = append(kept.writes, w.trace.writes...)
}

// writesIn lists a client's on the ticks after from, up to to. whole is false unless it traced them all.
func (w *watcher) writesIn(from, to engine.Tick) (writes []Write, whole bool) {
	whole = w.traced != nil
	for tick := from + 1; tick <= to && whole; tick++ {
		kept := &w.traced[tick%engine.LogTicks]
		whole = kept.tick == tick
		writes = append(writes, kept.writes...)
	}
	if !whole {
		return nil, false
	}
	return writes, true
}
