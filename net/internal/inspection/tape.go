// Package inspection keeps the last minute of a world for an inspector, and answers questions about it.
//
// Keeping must cost next to nothing, so it holds no state for most ticks. A world with authority
// is kept as frames and a few checkpoints, and a second world simulates them again when asked.
// What costs more, such as timing each system, is done only while somebody attends.
//
// A Tape's exported methods are for one goroutine at a time, apart from those of probe.Probe,
// which are the world's. The two meet only in the world's turn.
package inspection

import (
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/sim"
	"github.com/foretick/foretick/net/internal/probe"
)

const (
	// keptTime is how far back a live world's tape goes, unless that takes over keptBytes.
	keptTime  = time.Minute
	keptBytes = 256 << 20
	// attention is how long a world stays closely watched after a call of Attend.
	attention = 5 * time.Second
	// keptIncidents bounds the corrections and desyncs.
	keptIncidents = 4096
)

// ErrBusy is the error for a world whose turn cannot be had.
var ErrBusy = errors.New("the game has not updated that world for two seconds")

// A Role is what a world is to its match.
type Role string

// The roles.
const (
	Server    Role = "server"
	Client    Role = "client"
	Peer      Role = "peer"
	Offline   Role = "offline"
	Recording Role = "recording"
)

// A Tape is the recent past of one world.
type Tape struct {
	// Def and Setup never change.
	Def   *engine.Definition
	Setup engine.Setup

	loop *engine.Loop
	turn probe.Turn
	// begin is called on the world's first tick.
	begin func()
	past  past
	keeps engine.Tick

	// The rest is the world's, and is read in its turn.
	first, last engine.Tick
	jumps       int
	marks       marks
	reel        reel
	stills      stills
	incidents   []*Incident
	incidentID  int
	clients     probe.Clients
	watcher     watcher
}

// New makes the tape of a world that has just been built. begun is called on its first tick,
// on the world's goroutine.
func New(l *engine.Loop, turn probe.Turn, newGame func() *engine.Game, begun func(*Tape)) *Tape {
	t := &Tape{Def: l.Def, Setup: l.Setup, loop: l, turn: turn, keeps: l.Ticks(keptTime)}
	t.begin = sync.OnceFunc(func() { begun(t) })
	t.marks = newMarks(t.keeps+engine.LogTicks, 1)
	t.watcher = newWatcher(l, max(l.Ticks(time.Second/2), 1))
	if l.Predicting {
		t.past = stillPast{t}
	} else {
		t.past = &shadow{tape: t, newGame: newGame}
	}
	return t
}

// inTurn calls f while the world stands still.
func (t *Tape) inTurn(f func()) error {
	if !t.turn(f) {
		return ErrBusy
	}
	return nil
}

// Role says what the world is. It is settled by its first tick.
func (t *Tape) Role() Role {
	_, recorded := t.past.(*recording)
	switch {
	case recorded:
		return Recording
	case t.loop.Predicting:
		return Client
	case t.loop.Peer:
		return Peer
	case t.clients != nil:
		return Server
	}
	return Offline
}

// Attend has the world watched closely for the next few seconds. A recording is read some way further.
func (t *Tape) Attend() error {
	if r, ok := t.past.(*recording); ok {
		r.scan()
		return nil
	}
	return t.inTurn(func() { t.watcher.attendUntil(t.last + t.loop.Ticks(attention)) })
}

// advance moves the tape on to a tick, and reports whether it has had to start afresh there.
func (t *Tape) advance(tick engine.Tick) (afresh bool) {
	afresh = t.first == 0 || t.jumps != t.loop.Jumps || !t.loop.Predicting && tick != t.last+1
	if afresh {
		t.first, t.jumps = tick, t.loop.Jumps
		t.incidents = nil
		t.marks.clear()
		t.watcher.forget()
		t.begin()
	}
	t.last = tick
	t.first = max(t.first, tick-min(tick, t.keeps))
	if t.watcher.attended() && !t.watcher.ticked(tick) && t.clients != nil {
		t.clients.StopCounting()
	}
	return afresh
}

// Confirmed implements probe.Probe.
func (t *Tape) Confirmed(s sim.Step) {
	if t.advance(s.Frame.Tick) {
		t.reel.clear()
	}
	t.marks.noteStep(s)
	t.reel.record(t.loop, s, t.first)
	t.first = max(t.first, t.reel.oldest())
}

// Predicted implements probe.Probe.
func (t *Tape) Predicted(sent []engine.Command) {
	t.advance(t.loop.Tick)
	if len(sent) > 0 {
		t.marks.at(t.last).Commands += len(sent)
		t.stills.noteCommands(sent)
	}
	t.stills.record(t.loop, t.watcher.attended(), t.first)
	t.first = max(t.first, t.stills.oldest())
}

// Heard implements probe.Probe.
func (t *Tape) Heard(ev engine.Event) {
	if t.first != 0 && ev.Tick >= t.first {
		t.marks.at(ev.Tick).Events++
		t.stills.noteEvent(ev)
	}
}

// RolledBack implements probe.Probe.
func (t *Tape) RolledBack(depth int) {
	m := t.marks.at(t.loop.Tick)
	m.Rollback = max(m.Rollback, depth)
}

// Lost implements probe.Probe.
func (t *Tape) Lost(packets int) { t.marks.at(t.last).Lost += packets }

// Replicates implements probe.Probe.
func (t *Tape) Replicates(c probe.Clients) { t.clients = c }

// Corrected implements probe.Probe.
func (t *Tape) Corrected(c *probe.Correction) {
	t.marks.at(c.Tick).Corrections++
	in := &Incident{Tick: c.Tick, correction: c}
	in.writes, in.traced = t.watcher.writesIn(c.Agreed, c.Tick)
	t.note(in)
}

// Desynced implements probe.Probe.
func (t *Tape) Desynced(d *probe.Desync) {
	t.marks.at(d.Tick).Corrections++
	t.note(&Incident{Tick: d.Tick, desync: d})
}

func (t *Tape) note(in *Incident) {
	t.incidentID++
	in.ID = t.incidentID
	stale := max(len(t.incidents)+1-keptIncidents, 0)
	for stale < len(t.incidents) && t.incidents[stale].Tick < t.first {
		stale++
	}
	t.incidents = append(t.incidents[stale:], in)
}

// A Timeline is what happened on the ticks that a tape has.
type Timeline struct {
	First, Last engine.Tick
	// Known is the last tick that has its marks. It is short of Last while a recording is being read.
	Known     engine.Tick
	Incidents []*Incident
	marks     marks
}

// Timeline copies the marks.
func (t *Tape) Timeline() (line Timeline, err error) {
	err = t.inTurn(func() {
		line = Timeline{First: t.first, Last: t.last, Known: t.last, Incidents: slices.Clone(t.incidents), marks: t.marks.clone()}
	})
	if r, ok := t.past.(*recording); ok {
		line.Known = r.scanned()
	}
	line.Incidents = slices.DeleteFunc(line.Incidents, func(in *Incident) bool { return in.Tick < line.First })
	return line, err
}

// Span gives the first and last ticks.
func (t *Tape) Span() (first, last engine.Tick, err error) {
	err = t.inTurn(func() { first, last = t.first, t.last })
	return first, last, err
}

// Clients lists those whose view is known here.
func (t *Tape) Clients() (list []probe.Client, err error) {
	err = t.inTurn(func() {
		if t.clients != nil {
			list = t.clients.Clients()
		}
	})
	return list, err
}

// View is what one of them is sent now.
func (t *Tape) View(conn engine.ConnID) (view probe.View, found bool, err error) {
	err = t.inTurn(func() {
		if t.clients != nil {
			t.watcher.attendUntil(t.last + t.loop.Ticks(attention)) // so that the count ends
			view, found = t.clients.View(conn)
		}
	})
	return view, found, err
}

// Tuning encodes the last values that the world has been given. It is nil if it has none.
func (t *Tape) Tuning() (values []byte, err error) {
	err = t.inTurn(func() { values = t.loop.LatestTuning() })
	return values, err
}

// Times is how long each system took, while somebody attended.
func (t *Tape) Times() (times Times, err error) {
	err = t.inTurn(func() { times = t.watcher.times() })
	return times, err
}
