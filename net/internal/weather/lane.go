package weather

import (
	"slices"
	"time"

	"github.com/foretick/foretick/net/transport"
)

// laneLimit is how many packets a conditioner holds in each direction. Later
// ones are lost, as at a router.
const laneLimit = 8192

type delayed struct {
	addr transport.Addr
	data []byte
	due  time.Time
}

// A lane is one direction of a conditioner.
type lane struct {
	dice
	queue     []delayed // from head on, by due time and then by order of entry
	head      int
	cut, held bool
	released  bool // no longer held, since a moment that the next call will tell
	script    []Fate
	log       []Fate
}

func (l *lane) size() int { return len(l.queue) - l.head }

// clear reports whether a perfect link would have nothing to do here.
func (l *lane) clear() bool { return !l.cut && !l.held && l.size() == 0 && len(l.script) == 0 }

func (l *lane) push(d delayed) {
	if l.head > l.size() {
		l.queue = l.queue[:copy(l.queue, l.queue[l.head:])]
		l.head = 0
	}
	i := len(l.queue)
	for i > l.head && l.queue[i-1].due.After(d.due) {
		i--
	}
	l.queue = slices.Insert(l.queue, i, d)
}

func (l *lane) hold(on bool) {
	l.released = !on && (l.held || l.released)
	l.held = on
}

// settle makes released packets arrive now, not back when they were first due.
func (l *lane) settle(now time.Time) {
	if !l.released {
		return
	}
	l.released = false
	for i := l.head; i < len(l.queue) && l.queue[i].due.Before(now); i++ {
		l.queue[i].due = now
	}
}

func (l *lane) next() (time.Time, bool) {
	if l.held || l.size() == 0 {
		return time.Time{}, false
	}
	return l.queue[l.head].due, true
}

func (l *lane) pop(now time.Time) (delayed, bool) {
	l.settle(now)
	if due, ok := l.next(); !ok || due.After(now) {
		return delayed{}, false
	}
	l.head++
	return l.queue[l.head-1], true
}
