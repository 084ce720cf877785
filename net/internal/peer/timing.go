package peer

// Under rollback, the hub takes a record for tick T until its own clock reads T and a deadline.
// A peer must therefore sample early enough for its record to be in by then, and must not need
// the others' until those that came at the last moment have reached it. Both follow from its own
// link alone. If they conflict, it runs behind the hub's clock and takes input delay.

import (
	"math"

	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/match"
)

const (
	// spareCopies is how many packets with a record may be lost, and the next be in time.
	spareCopies = 2
	// upMargin is the ticks that this takes at a frame a tick, with the wait for a frame.
	upMargin = 1 + spareCopies
	// downMargin covers one lost packet of the hub's. After more the peer waits a moment, which costs nobody else.
	downMargin = 1
	// leeway is how far into the margins a link may reach before it costs a tick of delay.
	leeway = 0.4
	// maxUnacked is how many ticks, beyond its window, a peer may run past its last record in the log.
	maxUnacked = 32
)

// deadlines are in ticks after the hub's clock has reached a record's tick.
type deadlines struct{ own, others float64 }

// commonDeadline shares the window evenly between the way up and the way down.
func commonDeadline(window engine.Tick) float64 {
	return (float64(window) + 1 + upMargin - downMargin) / 2
}

// duelDeadlines are those of a player whose way to the hub takes own ticks, against one whose way takes
// other. The nearer lends the time that it does not need, so that both see each other equally late.
func duelDeadlines(window engine.Tick, own, other float64) deadlines {
	common := commonDeadline(window)
	free := common - upMargin
	loan := max(0, min(max(own, other)-free, free-min(own, other)))
	loan = math.Copysign(math.Round(loan*quarters)/quarters, own-other)
	return deadlines{common + loan, common - loan}
}

// A route is a peer's way to the hub, in ticks.
type route struct {
	way, jitter float64
	loss        float64
	// frame is the time between two of its updates.
	frame float64
}

func (r route) up() float64 {
	copies := float64(spareCopies)
	for _, loss := range [...]float64{0.11, 0.18} {
		if r.loss > loss {
			copies++
		}
	}
	return r.way + r.jitter + max(r.frame, 1)*(1+copies)
}

// A stance is how a peer runs against the hub's clock.
type stance struct {
	window    engine.Tick
	deadlines deadlines
	route     route
}

// leastLag is how far behind the hub's clock the peer must run, to wait for nobody's late record.
func (s stance) leastLag() float64 {
	return s.deadlines.others + s.route.way + s.route.jitter + downMargin - float64(s.window+1)
}

// mostLag is how far behind it may run with some input delay, and have its own records be in time.
func (s stance) mostLag(delay engine.Tick) float64 {
	return s.deadlines.own + float64(delay) - s.route.up()
}

// delay is the least with which it can do both.
func (s stance) delay() engine.Tick {
	need := math.Ceil(s.leastLag() - s.mostLag(0) - leeway)
	return engine.Tick(max(0, min(need, match.MaxInputDelay)))
}

// lag is as near to none as will do. With too little delay its own records come first, as long
// as it does not outrun those of the nearest players.
func (s stance) lag(delay engine.Tick) float64 {
	lag := min(max(0, s.leastLag()), s.mostLag(delay))
	const promptest = 2 // ticks from the hub's clock reaching a tick until its records leave
	return max(lag, promptest+s.route.way-float64(s.window+1))
}

// reach is how far it may run past its last record in the log. That is the window, unless it has
// been lent time or has too little delay, so that word of a late record can come later.
func (s stance) reach(delay engine.Tick) engine.Tick {
	wait := math.Ceil(s.leastLag() - s.deadlines.others + s.deadlines.own - s.lag(delay) - 2*leeway)
	return s.window + engine.Tick(max(0, min(wait, maxUnacked)))
}
