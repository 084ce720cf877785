package nettest

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/net/play"
)

const (
	// An outage outlasts a link's patience, and a crash does not, so that a ghost is still there.
	outageLength  = 7 * time.Second
	crashLength   = 2 * time.Second
	relayDowntime = 2 * time.Second
	// suspension is within the default hold of a seat.
	suspension = 20 * time.Second
)

// A mishap is one of the things that a gauntlet does to a match.
type mishap struct {
	name string
	// length is about how long it takes to get over, not counting a suspension.
	length  time.Duration
	offline bool // it can happen to an offline match
	begin   func(*trial)
}

var (
	lateJoin       = &mishap{"late_join", 800 * time.Millisecond, true, (*trial).joinLate}
	leave          = &mishap{"leave", 400 * time.Millisecond, true, (*trial).leave}
	handOver       = &mishap{"hand_over", 800 * time.Millisecond, false, (*trial).handOver}
	relayRestarted = &mishap{"relay_restarted", relayDowntime + time.Second, false, (*trial).restartRelay}

	mishaps = []*mishap{
		lateJoin,
		leave,
		{"outage", outageLength + time.Second, false, (*trial).cutOff},
		{"crash", crashLength + time.Second, false, (*trial).crash},
		{"travel", 800 * time.Millisecond, true, (*trial).travel},
		handOver,
		{"host_killed", 2500 * time.Millisecond, false, (*trial).killHost},
		relayRestarted,
		{"suspended", 2 * time.Second, true, (*trial).suspend},
		{"match_end", 400 * time.Millisecond, true, (*trial).endMatch},
	}
)

// joinLate brings in a player, or with no seat to spare a spectator. Like a person, it tries
// again if it finds no host.
func (tr *trial) joinLate() {
	players := min(tr.freeSeats, 1)
	tr.freeSeats -= players
	var late *actor
	tr.after(0, func() bool {
		if late == nil {
			late = tr.tryJoin(players)
			return false
		}
		if tr.lacksHost(late) && tr.host() != nil && tr.spend() {
			late.fate, late = gone, nil
			return false
		}
		late.admitted = late.status().State == play.Playing
		return late.admitted || !late.live() && (!tr.lacksHost(late) || tr.host() != nil)
	})
}

// lacksHost reports whether an actor's way in has been lost with a host, before it was let in.
func (tr *trial) lacksHost(a *actor) bool {
	hostless := []play.Cause{play.TimedOut, play.NoAnswer, play.Replaced}
	return slices.Contains(hostless, a.status().Cause) && tr.hostsLost > 0 && a.machine.session.Context() == nil
}

// victim is the first in line to host, or by the seed any other machine that nothing has happened to.
func (tr *trial) victim(orHost bool) *actor {
	var able []*actor
	for _, a := range tr.actors {
		if a.fate == staying && a.admitted && !a.struck && (!a.machine.hosting() || orHost || tr.model == foretick.Offline) {
			able = append(able, a)
		}
	}
	if len(able) == 0 {
		return nil
	}
	a := able[tr.random.Uint64()%uint64(len(able))]
	if next := tr.successor(); slices.Contains(able, next) && tr.random.Chance(0.4) {
		a = next
	}
	tr.strike(a)
	return a
}

func (tr *trial) strike(a *actor) {
	a.struck = true
	tr.note("it strikes " + a.String())
	if a.hosted() {
		tr.hostsLost++
	}
}

// successor is the first guest that could host. They declare their uploads in that order.
func (tr *trial) successor() *actor {
	for _, a := range tr.actors {
		if a.fate == staying && a.admitted && len(a.players()) > 0 && !a.hosted() && !a.machine.dead {
			return a
		}
	}
	return nil
}

func (tr *trial) leave() {
	if a := tr.victim(false); a != nil {
		a.leave()
	}
}

func (tr *trial) cutOff() {
	a := tr.victim(true)
	if a == nil {
		return
	}
	link := a.machine.link
	link.Cut(true, true)
	if a.hosted() {
		a.fate = replaceable
	}
	tr.after(outageLength, func() bool {
		if a.hosted() && a.fate == staying {
			a.fate = replaceable // it had been handed the key
		}
		link.Cut(a.fate == killed, a.fate == killed)
		return true
	})
}

func (tr *trial) crash() {
	a := tr.victim(true)
	if a == nil {
		return
	}
	a.machine.kill()
	tr.after(crashLength, func() bool {
		if a.fate == gone {
			return true
		}
		if a.machine.dead {
			tr.restart(a, cmp.Or(a.machine.dialled, a.machine.name()))
			return false
		}
		// A spectator knows no successors, and has to be told where the match has gone.
		untold := len(a.players()) == 0 && tr.lacksHost(a)
		if untold && tr.host() != nil && tr.spend() {
			tr.restart(a, tr.host().name())
			return false
		}
		return a.status().State == play.Playing || !a.live() && (!untold || tr.host() != nil)
	})
}

func (tr *trial) restart(a *actor, at string) {
	if socket := tr.tryConnect(); socket != nil {
		a.machine = a.machine.restart(socket, at)
		tr.counts.Rejoins++
	}
}

func (tr *trial) travel() {
	tr.travels++
	world := tr.travels
	tr.order(order{}, func() bool { return tr.match.world >= world })
}

func (tr *trial) endMatch() {
	tr.ending = true
	tr.order(order{End: true}, func() bool { return false })
}

// order gives each host in turn an order for each of its worlds, until that is done or the match is over.
func (tr *trial) order(o order, done func() bool) {
	var told *machine
	var world int
	tr.after(0, func() bool {
		if host := tr.host(); !done() && host != nil && (host != told || world != tr.match.world) && play.Submit(host.session, o) == nil {
			told, world = host, tr.match.world
		}
		return done()
	})
}

// handOver is done by whoever hosts, as soon as they can.
func (tr *trial) handOver() {
	tr.after(0, func() bool {
		a := tr.actorOf(tr.host())
		if a == nil || a.fate != staying {
			return false
		}
		err := a.machine.session.HandOver()
		if errors.Is(err, play.ErrNoSuccessor) {
			return false
		}
		if err != nil {
			tr.match.t.Errorf("the hand-over failed: %v", err)
		}
		tr.strike(a)
		tr.handOvers++
		a.fate, a.machine.left = gone, true
		return true
	})
}

// killHost kills the host, or while there is none the machine that is about to be.
func (tr *trial) killHost() {
	if tr.dedicated {
		tr.match.host.kill()
		tr.hostsLost++
		return
	}
	a := tr.actorOf(tr.match.hostMachine())
	if a == nil || a.fate != staying || a.machine.dead {
		a = tr.successor()
	}
	if a != nil {
		tr.strike(a)
		a.machine.kill()
		a.fate = killed
	}
}

func (tr *trial) restartRelay() {
	tr.match.room.stopRelay()
	tr.relayBack = tr.clock + relayDowntime
	tr.after(relayDowntime, func() bool {
		if tr.clock >= tr.relayBack && tr.match.room.stop == nil {
			tr.match.startRelay()
		}
		return true
	})
}

func (tr *trial) suspend() { tr.match.Suspend(suspension) }
