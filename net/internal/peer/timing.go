package peer

// Under rollback, the hub takes a record for tick T until its own clock reads T and a deadline.
// A peer must therefore sample early enough for its record to be in by then, and must not need
// the others' until those that came at the last moment have reached it. Both follow from its own
// link alone. If they conflict, it runs behind the hub's clock and takes input delay. Its own record
// is a guess too until it is in the log, so the window counts from the closed tick.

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

// up is how long before its deadline a record must be sampled. Heavy loss calls for more spare copies.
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

// overrun is how far past the window a peer with no delay would run before it saw its own record in the log.
func (s stance) overrun() float64 {
	return 2*(s.route.way+s.route.jitter) + max(s.route.frame, 1) - float64(s.window+1)
}

// delay is the least input delay that leaves room between leastLag and mostLag, and keeps it within the window.
func (s stance) delay() engine.Tick {
	need := max(s.leastLag()-s.mostLag(0), s.overrun()+downMargin)
	return engine.Tick(max(0, min(math.Ceil(need-leeway), match.MaxInputDelay)))
}

// lag is halfway between its bounds, where two players see each other equally late.
func (s stance) lag(delay engine.Tick) float64 {
	if s.overrun() > float64(delay+grace) {
		// The game has fixed too little delay. Its records will be late, and it need not stall as well.
		return s.leastLag() + max(0, s.deadlines.own-s.deadlines.others)
	}
	halfway := (s.leastLag() + s.mostLag(min(delay, s.delay()))) / 2
	return min(max(0, halfway), s.mostLag(delay))
}
