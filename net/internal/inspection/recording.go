package inspection

import (
	"errors"
	"log/slog"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/sim"
	"github.com/foretick/foretick/net/internal/match"
	"github.com/foretick/foretick/net/internal/probe"
	"github.com/foretick/foretick/net/internal/solo"
)

const (
	// scanTime is how long one call of Attend reads on for.
	scanTime = 200 * time.Millisecond
	// mostMarks bounds those of a recording.
	mostMarks = 1 << 16
)

// A recording is the past of a file. It plays that twice, apart from the session that shows it: once
// from end to end for the marks, and once wherever it is asked to.
type recording struct {
	tape    *Tape
	open    func(probe.Probe) (*solo.Playback, error)
	scanner *solo.Playback
	// viewer is nil until it is needed. after hears its ticks.
	viewer *solo.Playback
	after  func(*engine.Loop, sim.Step)
}

// A listener hears a playback's ticks and desyncs. Nothing else happens to one.
type listener struct {
	probe.Probe
	confirmed func(sim.Step)
	desynced  func(*probe.Desync)
}

func (l listener) Confirmed(s sim.Step)     { l.confirmed(s) }
func (l listener) Desynced(d *probe.Desync) { l.desynced(d) }

// Open makes the tape of a replay, or of a recording of states.
func Open(newGame func() *engine.Game, path string) (t *Tape, err error) {
	defer contain(&err, func() {})
	t = &Tape{turn: func(f func()) bool {
		f()
		return true
	}}
	r := &recording{tape: t, open: func(p probe.Probe) (*solo.Playback, error) {
		o := match.Options{Log: slog.New(slog.DiscardHandler), Probe: func(*engine.Loop) probe.Probe { return p }}
		return solo.NewPlayback(newGame(), path, o)
	}}
	var early []*probe.Desync
	hear := listener{confirmed: r.noteTick, desynced: func(d *probe.Desync) { early = append(early, d) }}
	if r.scanner, err = r.open(&hear); err != nil {
		return nil, err
	}
	l := r.scanner.Loop()
	t.loop, t.Def, t.Setup, t.past = l, l.Def, l.Setup, r
	t.first, t.last = min(r.scanner.First, r.scanner.Last), r.scanner.Last
	ticks := t.last - t.first + 1
	t.marks, t.watcher = newMarks(ticks, ticks/mostMarks+1), newWatcher(l, max(ticks/keptPeriods+1, l.Ticks(time.Second/2)))
	t.watcher.attendUntil(t.last)
	hear.desynced = t.Desynced
	for _, d := range early {
		t.Desynced(d)
	}
	return t, nil
}

func (r *recording) noteTick(s sim.Step) {
	r.tape.marks.noteStep(s)
	r.tape.watcher.ticked(s.Frame.Tick)
}

func (r *recording) scanned() engine.Tick {
	if r.scanner.State().Stage == match.Ended {
		return r.tape.last
	}
	return r.scanner.Loop().Tick
}

// scan reads on for a while.
func (r *recording) scan() {
	p := r.scanner
	var failure error
	defer func() {
		if failure != nil {
			p.State().Fail(failure)
		}
	}()
	defer contain(&failure, p.Loop().Abandon)
	for began := time.Now(); p.State().Stage != match.Ended && time.Since(began) < scanTime; {
		p.Advance(p.Loop().Tick + 1)
	}
	// A desync that only a hash shows has told no probe.
	if d, ok := errors.AsType[*foretick.Desync](p.State().Err); ok && len(r.tape.incidents) == 0 {
		r.tape.Desynced(&probe.Desync{Tick: d.Tick, Other: d.Other, Cause: d.Cause})
	}
}

func (r *recording) picture(tick engine.Tick) (*Picture, error) {
	tick = min(tick, r.tape.last)
	if err := r.rerun(rerun{from: tick, to: tick}); err != nil {
		return nil, err
	}
	l := r.viewer.Loop()
	return pictureOf(l, l.Tick), nil
}

// rerun has no use for the start, since the file has all that led to it.
func (r *recording) rerun(run rerun) (err error) {
	defer contain(&err, func() { r.viewer = nil })
	if err := r.seek(run.from); err != nil {
		return err
	}
	p := r.viewer
	defer func() { p.Loop().Watcher, r.after = nil, nil }()
	if run.begin != nil {
		run.begin(p.Loop())
	}
	r.after = run.after
	p.Advance(run.to)
	return r.reached(run.to)
}

func (r *recording) seek(tick engine.Tick) (err error) {
	if r.viewer == nil || r.viewer.State().Err != nil {
		r.viewer, err = r.open(listener{confirmed: r.tell, desynced: func(*probe.Desync) {}})
	}
	if err != nil {
		return err
	}
	r.viewer.Stay = true
	r.viewer.Seek(tick)
	return r.reached(tick)
}

// reached lets the tick of a desync be seen, and no later one that follows from it.
func (r *recording) reached(tick engine.Tick) error {
	if r.viewer.Loop().Tick < tick {
		return r.viewer.State().Err
	}
	return nil
}

func (r *recording) tell(s sim.Step) {
	if r.after != nil {
		r.after(r.viewer.Loop(), s)
	}
}

// drift is never found, since a playback checks each tick itself.
func (r *recording) drift(engine.Tick) (string, error) { return "", nil }
