package nettest

import (
	"slices"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/net/play"
)

// judge holds a trial that has settled to what players are promised.
func (tr *trial) judge() {
	t := tr.match.t
	outcome := &tr.counts.Survived
	if !tr.over() {
		tr.judgeConvergence()
	}
	switch desync := tr.desync(); {
	case desync != nil:
		t.Errorf("%v; nettest.SyncTest may name the system", desync)
	case !tr.over():
		tr.judgeSurvivors()
	case tr.finished():
		outcome = &tr.counts.Finished
		tr.judgeFinish()
	default:
		outcome = &tr.counts.Lost
		tr.judgeLoss()
	}
	tr.judgeEvents()
	tr.closeAll()
	tr.judgeCommands()
	tr.match.creep = creep{} // a few seconds of bots are no measure of a game's rates
	tr.match.forgetDesyncs() // the first has been reported above
	tr.match.requireNoFaults()
	if !t.Failed() {
		*outcome++
	}
}

func (tr *trial) judgeConvergence() {
	if tr.match.t.Failed() {
		return
	}
	tr.advance(time.Second, never)
	world := tr.match.world
	// The game's own rules may end the world meanwhile.
	if err := tr.match.Converged(); err != nil && tr.desync() == nil && tr.match.world == world && !tr.finished() {
		tr.match.t.Error(err)
	}
	for _, a := range tr.actors {
		a.calmFrom = tr.clock
	}
	if !tr.advance(recovery, tr.settled) {
		tr.match.t.Error("play did not go on")
	}
}

// desync is the first that any machine has found, or nil.
func (tr *trial) desync() *foretick.Desync {
	for _, mc := range tr.match.sessions() {
		if found := mc.session.Report().Desync; found != nil {
			d := *found
			d.Replay = "" // it goes with the test
			return &d
		}
	}
	return nil
}

// finished reports whether the rules have ended the match, as far as any machine knows.
func (tr *trial) finished() bool {
	return slices.ContainsFunc(append(tr.match.machines, tr.match.host), func(mc *machine) bool {
		status := mc.session.Status()
		return !mc.left && status.Cause == play.Finished && status.Reason != string(play.Finished)
	})
}

// excused reports whether an actor has ended for a cause that is its own, and true.
func (tr *trial) excused(a *actor) bool {
	status := a.status()
	switch {
	case a.fate == gone || a.fate == killed:
		return true
	case a.fate == replaceable:
		return status.Cause == play.Replaced || status.Cause == play.Finished
	case a.late && status.Cause == play.Refused && tr.hostWasReplaced():
		return true // the host that let it in had been cut off, and so told no successor
	}
	return a.late && (a.shutOut() || status.Cause == play.Full && tr.shrunk())
}

func (tr *trial) hostWasReplaced() bool {
	return slices.ContainsFunc(tr.actors, func(a *actor) bool { return a.fate == replaceable && a.status().Cause == play.Replaced })
}

func (tr *trial) judgeSurvivors() {
	t := tr.match.t
	if tr.ending {
		t.Error("the match did not end")
	}
	if n := tr.hosts(); n != 1 {
		t.Errorf("%d machines host", n)
	}
	for _, a := range tr.actors {
		if a.live() {
			tr.judgeSeats(a)
		} else if !tr.excused(a) {
			t.Errorf("%v has ended with %q", a, a.status().Reason)
		}
	}
}

func (tr *trial) judgeSeats(a *actor) {
	t, b := tr.match.t, a.machine.witness.last
	if status := a.status(); !a.playing() {
		t.Errorf("%v gets no results or events any longer; its status is %+v", a, status)
	}
	for _, p := range a.players() {
		switch {
		case !slices.Contains(a.machine.session.Players(), p):
			t.Errorf("%v now has players %v", a, a.machine.session.Players())
		case b.Roll.Joined&bit(p) == 0 || b.Roll.Left&bit(p) != 0:
			t.Errorf("to the rules, player %d has not stayed in the world", p)
		case b.Away&bit(p) != 0:
			t.Errorf("to the rules, player %d is still away", p)
		}
	}
}

// judgeFinish lets a machine miss the end only if the host that could have told it is gone.
func (tr *trial) judgeFinish() {
	for _, a := range tr.actors {
		status := a.status()
		untold := tr.hostsLost > 0 && status.Cause == play.TimedOut || tr.lacksHost(a)
		tooLate := status.Cause == play.Refused && a.machine.session.Context() == nil
		if status.Cause != play.Finished && !untold && !tooLate && !tr.excused(a) {
			tr.match.t.Errorf("the match is over, but %v has ended with %q", a, status.Reason)
		}
	}
}

// survivable reports whether a majority of the guests has been left alone, to replace a lost host.
func (tr *trial) survivable() bool {
	if tr.hostsLost == 0 {
		return true
	}
	if tr.shrunk() {
		return false // who could vote depends on the moment
	}
	members, voters := 0, 0
	for _, a := range tr.actors {
		if len(a.players()) == 0 || a.shutOut() || a.clients[0] == tr.match.Host() {
			continue
		}
		members++
		if a.admitted && !a.struck && a.fate == staying {
			voters++
		}
	}
	if tr.hostsLost == 1 && tr.handOvers == 1 {
		return 2*voters > members || voters > 0 && tr.count(leave) > 0 // the host has voted too
	}
	handedToAll := tr.hostsLost == tr.handOvers && voters == members && members > 0
	return !tr.dedicated && (2*voters > members+1 || handedToAll)
}

func (tr *trial) judgeLoss() {
	t := tr.match.t
	if tr.survivable() {
		t.Errorf("the match was lost, though it could have been survived%s", tr.match.ends())
	}
	for _, a := range tr.actors {
		status := a.status()
		closed := status.Cause == play.Finished && tr.handOvers > 0 // by a host with nobody to hand over to
		if status.Cause != play.TimedOut && !closed && !tr.lacksHost(a) && !tr.excused(a) {
			t.Errorf("the host is gone, but %v has ended with %q", a, status.Reason)
		}
	}
}

// judgeEvents looks for a beat that was skipped with no word of it.
func (tr *trial) judgeEvents() {
	t := tr.match.t
	for _, w := range tr.witnesses {
		for _, ticks := range w.beats {
			tr.counts.Events += len(ticks)
			ticks = slices.Sorted(slices.Values(ticks))
			for i := 1; i < len(ticks); i++ {
				if ticks[i]-ticks[i-1] > beatTicks && !w.warned {
					t.Errorf("%s heard no event between ticks %d and %d, and was not told", w.name, ticks[i-1], ticks[i])
				}
			}
		}
	}
	for _, a := range tr.actors {
		if a.fate == staying && (a.live() || a.status().Cause == play.Finished) {
			tr.judgeLastEvents(a.machine.witness, a.live())
		}
	}
}

// judgeLastEvents requires a session to have heard each world that is over to its end, unless that
// was lost with a host.
func (tr *trial) judgeLastEvents(w *witness, live bool) {
	for world, own := range w.beats {
		if w.warned || live && world == tr.plan().Seed {
			continue
		}
		for _, other := range tr.actors {
			theirs := other.machine.witness.beats[world]
			if other.fate == staying && len(theirs) > 0 && slices.Max(theirs) > slices.Max(own) {
				tr.match.t.Errorf("%s heard a world's events up to tick %d of %d, and was not told", w.name, slices.Max(own), slices.Max(theirs))
				break
			}
		}
	}
}

// closeAll ends every session that has not been killed, which settles its commands.
func (tr *trial) closeAll() {
	m := tr.match
	for _, mc := range m.machines {
		for _, line := range mc.session.Report().Players {
			tr.counts.PacketsLost += line.PacketsLost
		}
		if mc.session.Status().TookOver {
			tr.counts.Migrations++
		}
		if !mc.dead {
			_ = mc.session.Close() // how it ended has been judged
		}
		mc.witness.closed = !mc.dead
	}
}

func (tr *trial) judgeCommands() {
	for _, w := range tr.witnesses {
		tr.counts.Commands += len(w.pings)
		for _, sent := range w.pings {
			if n := len(sent.results); n > 1 || n == 0 && w.closed {
				tr.match.t.Errorf("on %s, a command of player %d got %d results: %v", w.name, sent.player, n, sent.results)
			}
		}
	}
}
