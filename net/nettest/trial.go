package nettest

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/rng"
)

const (
	// tendEvery is how often a trial acts between the machines' updates.
	tendEvery = 10 * time.Millisecond
	// recovery is how long a match has to get over its mishaps, beyond the search for a lost host.
	recovery = 10 * time.Second
	// dealing is the time for the last guest to have come to be given shares.
	dealing = 700 * time.Millisecond
	// maxRetries bounds the joins that a trial makes again.
	maxRetries = 3
)

// A trial is one run of a gauntlet.
type trial struct {
	plot
	setup  GauntletConfig
	counts *GauntletCounts
	match  *Match
	random rng.Source
	story  story

	troupe
	// clock stands still while everyone is suspended.
	clock  time.Duration
	agenda []*task

	// These say what has been done to the match.
	travels, hostsLost, handOvers, retries int
	ending                                 bool
	relayBack                              time.Duration
}

// A task is tried from a time on, until it reports true.
type task struct {
	due time.Duration
	do  func() bool
}

func (tr *trial) run(t *testing.T, newGame func() *foretick.Game) {
	defer func() {
		if t.Failed() {
			tr.counts.Failed++
			tr.explain(t)
		}
	}()
	c := tr.setup.Match
	c.Model, c.Seed, c.Hosted, c.Record, c.Trace = tr.model, tr.seed, !tr.dedicated, "", Trace{}
	tr.random, tr.match = rng.New(tr.seed), &Match{config: c, outfit: tr.outfit}
	tr.hostKey = keyOf(tr.seed, "host")
	if tr.count(relayRestarted) > 0 {
		tr.match.room = &room{key: tr.hostKey}
	}
	tr.match.run(t, newGame, func(*testing.T, *Match) { tr.play() })
}

func (tr *trial) explain(t *testing.T) {
	t.Logf("%s, then %s, under the %s model; tokens: %v, dedicated: %v. Run it again with: FORETICK_GAUNTLET=all FORETICK_SEED=%d go test -run '%s'\n%s",
		tr.first.name, tr.second.name, tr.model, tr.tokens, tr.dedicated, tr.setup.Match.Seed, t.Name(), &tr.story)
}

func (tr *trial) play() {
	defer func() {
		if cause := recover(); cause != nil {
			tr.explain(tr.match.t)
			panic(cause)
		}
	}()
	tr.cast()
	if !tr.advance(patience, tr.prepared) {
		tr.match.t.Fatalf("the match did not get going%s", tr.match.ends())
	}
	tr.advance(dealing, never)
	tr.begin(tr.first)
	if tr.moment > 0 {
		share := (float64(tr.moment-1) + tr.random.Float()) / (moments - 1)
		tr.advance(time.Duration(share*float64(tr.first.length)), never)
	}
	tr.begin(tr.second)
	settled := tr.advance(outageLength+recovery, tr.settled)
	if !settled && tr.hostsLost > 0 {
		// Whoever is left without a host looks for one for as long as seats are held.
		settled = tr.advance(min(tr.plan().Profile.SeatHold, 5*time.Minute), tr.settled)
	}
	if !settled {
		tr.match.t.Error("the match has neither recovered nor ended")
	}
	tr.judge()
}

func never() bool { return false }

func (tr *trial) begin(m *mishap) {
	tr.note(strings.ReplaceAll(m.name, "_", " "))
	m.begin(tr)
	tr.tend()
}

func (tr *trial) note(text string) { tr.story.add("gauntlet", text) }

func (tr *trial) after(d time.Duration, do func() bool) {
	tr.agenda = append(tr.agenda, &task{tr.clock + d, do})
}

func (tr *trial) spend() bool {
	tr.retries++
	return tr.retries <= maxRetries
}

// advance runs the match until done, and is false if that takes longer than limit.
func (tr *trial) advance(limit time.Duration, done func() bool) bool {
	for end := tr.clock + limit; !done(); tr.tend() {
		if tr.clock >= end {
			return false
		}
		step := min(tendEvery, end-tr.clock)
		tr.match.Run(step)
		tr.clock += step
	}
	return true
}

func (tr *trial) tend() {
	busy := len(tr.agenda) > 0
	tr.agenda = slices.DeleteFunc(tr.agenda, func(k *task) bool { return tr.clock >= k.due && k.do() })
	for _, a := range tr.actors {
		if busy {
			a.calmFrom = tr.clock
		}
		a.act(tr)
	}
}

// host is nil while nobody hosts.
func (tr *trial) host() *machine {
	if mc := tr.match.hostMachine(); mc.hosting() || tr.model == foretick.Offline && mc.session.Status().State != play.Ended {
		return mc
	}
	return nil
}

// prepared reports whether everyone plays, and the successors could take over.
func (tr *trial) prepared() bool {
	if !tr.settled() {
		return false
	}
	guests := 0
	for _, a := range tr.actors {
		a.admitted = a.live()
		if a.shutOut() {
			a.fate = gone // the round closed while the cast was coming in
		} else if a.live() && !a.hosted() && len(a.players()) > 0 {
			guests++
		}
	}
	if tr.dedicated || tr.model == foretick.Offline || tr.over() {
		return true
	}
	ready := slices.DeleteFunc(tr.match.host.session.Successors(), func(s play.Successor) bool { return !s.Ready })
	return len(ready) >= min(2, guests)
}

// settled reports whether nothing more will come of the mishaps.
func (tr *trial) settled() bool {
	if tr.over() {
		return true
	}
	busy := func(a *actor) bool { return a.live() && !a.playing() }
	return len(tr.agenda) == 0 && tr.hosts() == 1 && !slices.ContainsFunc(tr.actors, busy)
}

// over reports whether every session has ended, and none is about to start.
func (tr *trial) over() bool {
	return !slices.ContainsFunc(tr.actors, func(a *actor) bool { return a.live() || a.fate == staying && a.machine.dead })
}

func (tr *trial) hosts() (n int) {
	if tr.dedicated || tr.model == foretick.Offline {
		if tr.host() == nil {
			return 0
		}
		return 1
	}
	for _, mc := range tr.match.machines {
		if mc.hosting() {
			n++
		}
	}
	return n
}
