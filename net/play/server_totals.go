package play

import (
	"cmp"
	"fmt"
	"maps"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/net/internal/stats"
)

// reportPatience is how long a server's report waits for the ticks that are running.
const reportPatience = 100 * time.Millisecond

// An outcome is what a match has come to.
type outcome struct {
	// played says that it had a world, and closed that its session is.
	played, closed    bool
	report            foretick.Report
	timings           *stats.Timings
	failure, closeErr error
}

// outcome's caller has the back's turn.
func (s *Session) outcome() outcome {
	o := outcome{played: s.host.World() != nil, timings: new(s.host.Acceptor().Counts.Timings)}
	s.reportHost(&o.report)
	return o
}

// totals are the sums over a server's matches.
type totals struct {
	// vitals has the counters, as of each match's last sample.
	vitals Vitals
	// The rest are of the matches that have closed.
	server   foretick.ServerReport
	ticks    int
	desync   *foretick.Desync
	timings  stats.Timings
	firstErr error
	errs     int
}

// growth is what a counter has gained. One that has fallen has started again, in a new world.
func growth[N int | time.Duration](before, after N) N {
	if after < before {
		return after
	}
	return after - before
}

func growAll[K comparable](total *map[K]int, before, after map[K]int) {
	if *total == nil {
		*total = map[K]int{}
	}
	for key, n := range after {
		(*total)[key] += growth(before[key], n)
	}
}

// count adds what a match has counted between two samples.
func (t *totals) count(before, after Vitals) {
	if after.Wakes < before.Wakes {
		before = Vitals{Drops: before.Drops} // it has travelled, and only its link is the same
	}
	v := &t.vitals
	v.Ticks += growth(before.Ticks, after.Ticks)
	v.Strikes += growth(before.Strikes, after.Strikes)
	v.Kicks += growth(before.Kicks, after.Kicks)
	v.LateInputs += growth(before.LateInputs, after.LateInputs)
	v.Rewinds += growth(before.Rewinds, after.Rewinds)
	v.Wakes += growth(before.Wakes, after.Wakes)
	v.Busy += growth(before.Busy, after.Busy)
	growAll(&v.TierBytes, before.TierBytes, after.TierBytes)
	growAll(&v.Drops, before.Drops, after.Drops)
	growAll(&v.WakesWithin, before.WakesWithin, after.WakesWithin)
}

func (t *totals) add(o outcome) {
	sum := &t.server
	if o.played {
		sum.Matches++
	}
	if o.failure != nil {
		sum.MatchesFailed++
	}
	if o.closeErr != nil {
		t.firstErr = cmp.Or(t.firstErr, o.closeErr)
		t.errs++
	}
	r := o.report.Server
	if r == nil {
		return
	}
	t.ticks += o.report.Ticks
	t.desync = cmp.Or(t.desync, o.report.Desync)
	t.timings.Merge(o.timings)
	sum.PlayersJoined += r.PlayersJoined
	sum.Entities += r.Entities
	sum.CodingMicros += r.CodingMicros
	sum.LateInputs += r.LateInputs
	sum.Strikes += r.Strikes
	sum.Kicks += r.Kicks
	sum.EventsLost += r.EventsLost
	sum.CriticalOverBudget += r.CriticalOverBudget
	sum.Backoffs += r.Backoffs
	growAll(&sum.DroppedPackets, nil, r.DroppedPackets)
}

func (t *totals) closeError() error {
	if t.errs > 1 {
		return fmt.Errorf("%d matches did not close cleanly, the first: %w", t.errs, t.firstErr)
	}
	return t.firstErr
}

// Vitals are the sums over the matches, with the last that were read of any that is in a tick. The counts take in those that have closed,
// and Seats those that could be opened. Woke is the server's own, and says nothing of any one match.
func (s *Server) Vitals() Vitals {
	for _, t := range s.started() {
		if free := t.session.back.try(t.sample); !free {
			t.sampleWanted.Store(true)
		}
	}
	drops := s.front.Drops()
	s.mu.Lock()
	defer s.mu.Unlock()
	v := s.totals.vitals
	v.TierBytes, v.WakesWithin = maps.Clone(v.TierBytes), maps.Clone(v.WakesWithin)
	growAll(&drops, nil, v.Drops)
	v.Drops, v.Woke = drops, *s.woke.Load()
	v.Hosting, v.Draining = !s.closed, s.floor.Draining != ""
	v.Matches, v.MostMatches = len(s.open), s.matches.Most
	v.Seats = (v.MostMatches - v.Matches) * s.vacant.Seats
	for _, t := range s.open {
		v.Seats += t.venue.Seats
		v.Players += t.vitals.Players
		v.RemotePlayers += t.vitals.RemotePlayers
		v.Entities += t.vitals.Entities
		v.Links = append(v.Links, t.vitals.Links...)
	}
	return v
}

// Report is the sum of the matches' reports, with the times of all their wakes together. It has no
// state hash and no profiling figures, which each match's own has, and leaves out a match that hangs. It outlives Close.
func (s *Server) Report() foretick.Report {
	s.mu.Lock()
	sum := s.totals
	sum.server.DroppedPackets = maps.Clone(sum.server.DroppedPackets)
	sessions := sessionsOf(s.open, s.closing)
	s.mu.Unlock()
	for _, session := range sessions {
		session.back.tryFor(reportPatience, func() { sum.add(session.outcome()) })
	}
	growAll(&sum.server.DroppedPackets, nil, s.front.Drops())
	sum.server.TickP50Micros, sum.server.TickP99Micros = sum.timings.Micros(0.5), sum.timings.Micros(0.99)
	return foretick.Report{Model: s.vacant.Model, Ticks: sum.ticks, Server: &sum.server, Players: []foretick.PlayerReport{}, Desync: sum.desync}
}

func sessionsOf(lists ...[]*tenant) (sessions []*Session) {
	for _, list := range lists {
		for _, t := range list {
			if t.session != nil {
				sessions = append(sessions, t.session)
			}
		}
	}
	return sessions
}
