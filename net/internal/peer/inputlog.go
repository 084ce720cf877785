// Package peer is the rollback, delay and lockstep models, which are one
// implementation with different settings.
//
// A Hub, which simulates nothing, keeps the match's time and writes its input log: on which tick
// each player joins and leaves, what they press on every tick, and on which tick each command runs.
// Nothing in the log is ever taken back. It goes to every Peer page by page, and each simulates
// the whole world from it. A tick is closed once the log has all of it, and is confirmed once a
// peer has simulated it so.
package peer

import (
	"cmp"
	"math"
	"slices"

	"github.com/foretick/foretick/internal/engine"
)

const (
	// maxAhead is how many ticks past its confirmed one a peer reads the log.
	maxAhead = 256
	// open is the last tick of what has not ended.
	open = engine.Tick(math.MaxInt32)
)

// An inputLog is the recent part of a match's input log.
type inputLog struct {
	coder *recordCoder
	// term is that of the host who wrote the latest page, and pages counts those of all hosts.
	term, pages int
	// origin is the tick after which it has everything.
	origin engine.Tick
	// sealed is the tick up to which nobody is to join, and no command to run that has no record.
	sealed engine.Tick
	roster
	commands []placed // in order of tick
}

// A stream is one connection's records, one for each tick from first to last.
type stream struct {
	listing
	run
	// paged is, at the hub, the last of its ticks that is in a page.
	paged engine.Tick
}

// A placed command runs on a tick, which is the one that it was meant for unless it came late.
type placed struct {
	engine.Command
	tick engine.Tick
	// body, if not zero, numbers the reliable message that has brought the command to each peer.
	body int
}

// closed is the newest tick of which the log has everything.
func (l *inputLog) closed() engine.Tick { return l.closedWithout(nil) }

// closedWithout is closed, leaving one stream aside.
func (l *inputLog) closedWithout(own *stream) engine.Tick {
	tick := l.sealed
	for _, s := range l.streams {
		if s.have < s.last && s != own {
			tick = min(tick, s.have)
		}
	}
	return tick
}

// after is the index of the first command that runs after a tick.
func (l *inputLog) after(tick engine.Tick) int {
	i, _ := slices.BinarySearchFunc(l.commands, tick+1, func(c placed, t engine.Tick) int { return cmp.Compare(c.tick, t) })
	return i
}

func (l *inputLog) commandsOn(tick engine.Tick) []placed {
	return l.commands[l.after(tick-1):l.after(tick)]
}

func (l *inputLog) insert(cmd placed) { l.commands = slices.Insert(l.commands, l.after(cmd.tick), cmd) }

// forget drops what matters only up to a tick, as far as that is closed.
func (l *inputLog) forget(tick engine.Tick) {
	tick = min(tick, l.closed())
	if tick <= l.origin {
		return
	}
	l.origin = tick
	l.roster.forget(tick)
	for _, s := range l.streams {
		s.trim(tick)
	}
	l.commands = l.commands[l.after(tick):]
}

// size counts the records and the commands.
func (l *inputLog) size() int {
	n := len(l.commands)
	for _, s := range l.streams {
		n += len(s.records)
	}
	return n
}
