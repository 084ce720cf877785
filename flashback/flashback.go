// Package flashback shows the last seconds of a match again, beside the live one, as a kill cam or
// a goal replay does. docs/recordings.md has an example, and view.Flashback puts one in a window.
//
// A flashback is what this machine drew, played in a second world that runs only the Present phase.
// Under every model it holds only what a server would send this machine's players: no entity that
// is hidden from them, no field that they are not cleared for, and no event that they would not hear.
package flashback

import (
	"errors"
	"fmt"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/tape"
)

// MaxKeep is the longest that a Reel keeps. A recording of states serves for more.
const MaxKeep = time.Minute

// keyEvery is how often a reel keeps a whole world, and so how much more than was asked it may hold.
const keyEvery = time.Second

// ErrEmpty is for a time of which a Reel has kept nothing.
var ErrEmpty = errors.New("nothing has been kept of those ticks")

// A Reel keeps the last seconds of one session, and plays any of them. It is for the
// goroutine that updates that session.
type Reel struct {
	newGame func() *foretick.Game
	keep    time.Duration

	live     *engine.Loop
	jumps    int
	observer *tape.Observer
	// kept starts with a key, and keyed is the tick of the latest.
	kept  []*tape.Sample
	keyed foretick.Tick

	stage *tape.Stage // nil until this world has had a flashback
	// coming is what is yet to be shown of the flashback that is playing.
	coming  []*tape.Sample
	clock   float64 // in ticks
	playing bool
}

// New returns a reel that keeps so long a time, up to MaxKeep. newGame makes the game of its second
// world, which must have the live game's types. Give it listeners of its own, so that what
// happens in a flashback is not shown in the live match.
func New(newGame func() *foretick.Game, keep time.Duration) *Reel {
	if keep <= 0 || keep > MaxKeep {
		panic(fmt.Sprintf("flashback: cannot keep %v; give a time of up to %v", keep, MaxKeep))
	}
	return &Reel{newGame: newGame, keep: keep}
}

// Record keeps what is being drawn. Call it after each update of the session, with the session's
// context. A new world, or a jump in time, empties the reel and stops its flashback.
func (r *Reel) Record(live *foretick.Context) {
	l := (*engine.Context)(live).Loop()
	l.Need(!l.Stepping(), "flashback.Reel.Record", "in the Present phase, or between updates")
	if l != r.live {
		*r = Reel{newGame: r.newGame, keep: r.keep, live: l, jumps: l.Jumps, observer: tape.Observe(l)}
	}
	if l.Jumps != r.jumps {
		r.Stop()
		r.observer.Restart()
		r.jumps, r.kept = l.Jumps, nil
	}
	if !r.observer.Due() {
		return
	}
	s := &tape.Sample{Key: len(r.kept) == 0 || l.Tick >= r.keyed+l.Ticks(keyEvery)}
	r.observer.Sample(s)
	r.kept = append(r.kept, s)
	if s.Key {
		r.keyed = s.Tick
		r.kept = r.kept[r.keyBefore(s.Tick-min(s.Tick, l.Ticks(r.keep))):]
	}
}

// keyBefore finds the last key that is not after a tick, or else the first.
func (r *Reel) keyBefore(tick foretick.Tick) (at int) {
	for i, s := range r.kept {
		if s.Key && s.Tick <= tick {
			at = i
		}
	}
	return at
}

// Play starts a flashback of the time up to the last Record, or of as much of it as is kept. It
// takes the place of any other. The first in each world builds the second world, as joining does.
func (r *Reel) Play(last time.Duration) error {
	r.Stop()
	if len(r.kept) == 0 {
		return ErrEmpty
	}
	if err := r.build(); err != nil {
		return err
	}
	now := r.kept[len(r.kept)-1].Tick
	from := now - min(now, r.live.Ticks(last))
	// Record only appends to what is kept, so these stay as they are.
	for r.coming = r.kept[r.keyBefore(from):]; ; {
		s := r.coming[0]
		r.coming = r.coming[1:]
		if err := r.stage.Read(s); err != nil {
			return err
		}
		if s.Tick >= from {
			r.clock, r.playing = s.Time(), true
			return r.stage.Jump(s)
		}
	}
}

func (r *Reel) build() error {
	if r.stage != nil {
		return nil
	}
	g, live := (*engine.Game)(r.newGame()), r.live
	def := g.Def()
	def.SetRevision(live.Def.Revision)
	def.Freeze()
	if def.Hash != live.Def.Hash {
		return fmt.Errorf("cannot play a flashback: its game %q does not register what the live game %q does", def.Name, live.Def.Name)
	}
	l, err := engine.NewLoop(g, live.Setup, true)
	if err != nil {
		return fmt.Errorf("cannot play a flashback: %w", err)
	}
	l.OnProblem = live.OnProblem
	var layouts []tape.Layout
	var places []tape.Place
	for _, c := range def.Components {
		layouts = append(layouts, tape.LayoutOf(c.Type))
		places = append(places, tape.Place{Def: c, Write: tape.SetLanes(c.Type)})
	}
	r.stage = tape.NewStage(l, layouts, places)
	return nil
}

// Stop ends the flashback, if one is playing.
func (r *Reel) Stop() { r.playing, r.coming = false, nil }

// Context is that of the flashback's world, to draw from. It is nil while none is playing. It has
// no local players, and its TimeJumps changes with each Play.
func (r *Reel) Context() *foretick.Context {
	if !r.playing {
		return nil
	}
	return (*foretick.Context)(r.stage.Loop.Context())
}

// Update plays so many seconds more of the flashback, and runs its Present phase, in which its
// listeners hear the events again. Pass less than has elapsed for slow motion. Once the
// last of it has been drawn, the next Update stops it.
func (r *Reel) Update(seconds float64) {
	if r.playing && len(r.coming) == 0 && r.stage.Due(r.clock) {
		r.Stop()
	}
	if !r.playing {
		return
	}
	l := r.stage.Loop
	if !(seconds > 0) {
		seconds = 0
	}
	r.clock += seconds / l.Dt
	for len(r.coming) > 0 && r.stage.Due(r.clock) {
		if err := r.showNext(); err != nil {
			l.ReportProblems(fmt.Errorf("a flashback has stopped: %w", err))
			r.Stop()
			return
		}
	}
	l.Present(r.stage.Alpha(r.clock), seconds)
}

func (r *Reel) showNext() error {
	s := r.coming[0]
	r.coming = r.coming[1:]
	if err := r.stage.Read(s); err != nil {
		return err
	}
	r.stage.Loop.ConfirmHeard(s.Events)
	return r.stage.Show(s)
}
