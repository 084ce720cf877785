package peer

import (
	"math"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/match"
	"github.com/foretick/foretick/net/internal/migrate"
)

const (
	// longestGap, or gapTicks if that is longer, is the most that the time between two steps counts for, on
	// any clock of the match. A machine that has stood still for longer does not hold that against the others.
	longestGap = 150 * time.Millisecond
	gapTicks   = 2
	// silentTicks is how long a machine must not have been heard, at a deadline, for the hub to doubt its own link.
	silentTicks = 3
	// waitingLead is how far past the closed tick the hub's clock runs while the match waits.
	waitingLead = 2
	// delayPatience is how long an input delay stays higher than it need be, and delayStep the
	// time in which a quarter of the excess then goes.
	delayPatience = 2 * time.Second
	delayStep     = 500 * time.Millisecond
)

// timekeeping is the hub's clock, which every player's follows.
type timekeeping struct {
	window engine.Tick
	time   float64 // in ticks
	readAt time.Time
	// paused is set while no player's records come, and doubting while it may be the hub that is cut off.
	paused, doubting bool
	// lastTick is where the match stops, once it is being wound down.
	lastTick engine.Tick
	delay    inputDelay // under the models that wait
}

// ticksBetween is the time between two steps.
func ticksBetween(plan *match.Plan, then, now time.Time) float64 {
	return max(0, min(plan.Ticks(now.Sub(then)), max(plan.Ticks(longestGap), gapTicks)))
}

// keepTime moves the clock, and under rollback fills in the records that have missed their deadline.
func (h *Hub) keepTime(now time.Time) {
	if !h.paused {
		h.time += ticksBetween(h.plan, h.readAt, now)
	}
	h.readAt = now
	if h.window == 0 {
		h.time = min(h.time, float64(h.closed()+waitingLead+1))
		return
	}
	h.doubting = h.mayBeReplaced(now)
	for _, m := range h.members {
		for h.untilDeadline(m) <= 0 {
			h.replace(m)
		}
	}
	idle := h.doubting || h.closed() == h.sealed
	h.paused = h.paused && idle
	if idle && h.time > float64(h.closed()+h.window+1) {
		h.time = float64(h.closed() + waitingLead)
		h.paused = true
	}
}

// mayBeReplaced reports whether enough machines are silent to elect another host. Any ticks that this
// hub closed without them would then be void, after its own players had confirmed them.
func (h *Hub) mayBeReplaced(now time.Time) bool {
	if !h.plan.Migrates {
		return false
	}
	guests, silent := 0, 0
	for _, m := range h.members {
		if m.stream == nil || m.party.Home {
			continue
		}
		guests++
		if h.plan.Ticks(now.Sub(m.heardAt)) > silentTicks {
			silent++
		}
	}
	return silent >= migrate.Threshold(guests, false)
}

// untilDeadline is how many ticks it is until a member's next record would be replaced.
func (h *Hub) untilDeadline(m *member) float64 {
	// A tick for which nobody's record has come keeps nobody waiting.
	if h.window == 0 || h.doubting || m.stream == nil || m.stream.have >= h.sealed {
		return math.Inf(1)
	}
	return float64(m.stream.have+1) + m.terms.deadlines.own - h.time
}

// replace gives a member's next tick the latest record that has come from it, unless that is too old.
func (h *Hub) replace(m *member) {
	rec := m.latest
	if float64(m.stream.have+1) > float64(m.latestTick)+h.plan.Ticks(match.HoldInput) {
		rec = nil
	}
	h.addRecord(m.stream, rec)
	m.late++
	m.hasNews = true
	h.counts.LateInputs++
}

// WindDown takes no record for a tick that has none yet, and returns the tick on which the match
// will therefore stop for everyone.
func (h *Hub) WindDown() engine.Tick {
	h.lastTick = h.sealed
	return h.lastTick
}

// way is how many ticks a packet takes between the hub and a member.
func (h *Hub) way(m *member) float64 { return h.plan.Ticks(m.conn.Path().RTT / 2) }

func (h *Hub) longestTrip() (ticks float64) {
	for _, m := range h.members {
		if m.stream != nil {
			ticks = max(ticks, 2*h.way(m))
		}
	}
	return ticks
}

// setTerms decides what each member's timing has to meet.
func (h *Hub) setTerms(now time.Time, joined bool) {
	if h.window == 0 {
		h.chooseDelay(now, joined)
		for _, m := range h.members {
			m.terms.delay = h.delay.ticks
		}
		return
	}
	common, playing := commonDeadline(h.window), h.playing()
	for _, m := range h.members {
		m.terms.deadlines = deadlines{common, common}
	}
	if len(playing) == 2 {
		a, b := playing[0], playing[1]
		a.terms.deadlines = duelDeadlines(h.window, h.way(a), h.way(b))
		b.terms.deadlines = deadlines{a.terms.deadlines.others, a.terms.deadlines.own}
	}
}

// chooseDelay sets the input delay of a model that waits, from the longest way that an input must
// go. Under Delay it rises only when someone joins, and never falls.
func (h *Hub) chooseDelay(now time.Time, joined bool) {
	if h.plan.InputDelay != 0 {
		h.delay.ticks = fixedDelay(h.plan)
		return
	}
	switch want := h.neededDelay(); {
	case h.plan.Model == foretick.Lockstep:
		h.delay.follow(now, want)
	case joined:
		h.delay.ticks = max(h.delay.ticks, want)
	}
}

func fixedDelay(plan *match.Plan) engine.Tick { return engine.Tick(max(0, plan.InputDelay)) }

func (h *Hub) neededDelay() engine.Tick {
	var longest, second, spare float64
	playing := h.playing()
	for _, m := range playing {
		s, way := m.conn.Stats(), h.way(m)
		second = max(second, min(longest, way))
		longest = max(longest, way)
		spare = max(spare, h.plan.Ticks(s.Jitter)*2+min(s.Loss*30, 3))
	}
	if len(playing) == 1 {
		second = longest // it waits for the hub's word that nobody joins
	}
	if len(playing) > eagerStreams {
		spare++ // a record waits for its page
	}
	return engine.Tick(min(math.Ceil(longest+second+spare+2), match.MaxInputDelay))
}

// An inputDelay rises at once, and falls slowly.
type inputDelay struct {
	ticks  engine.Tick
	fallAt time.Time
}

func (d *inputDelay) follow(now time.Time, want engine.Tick) {
	if want >= d.ticks {
		d.ticks, d.fallAt = want, now.Add(delayPatience)
	} else if now.After(d.fallAt) {
		d.ticks -= (d.ticks - want + 3) / 4
		d.fallAt = now.Add(delayStep)
	}
}
