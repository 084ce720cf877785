package session

import (
	"errors"
	"time"
	"unsafe"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/match"
	"github.com/foretick/foretick/net/internal/solo"
	"github.com/foretick/foretick/net/internal/wire"
)

// A Replay shows a recording.
type Replay struct {
	screen
	Playback *solo.Playback
	plan     *match.Plan
	left     bool
}

// NewReplay opens a recording. It stays at its last tick until it is left, or rushed.
func NewReplay(c Config, path string) (*Replay, error) {
	p, err := solo.NewPlayback(c.NewGame(), path, c.Options)
	if err != nil {
		return nil, err
	}
	return newReplay(c, p), nil
}

// NewWhatIf is NewReplay for solo.NewWhatIf.
func NewWhatIf(c Config, path string, tuning unsafe.Pointer) (*Replay, error) {
	p, err := solo.NewWhatIf(c.NewGame, path, tuning, c.Options)
	if err != nil {
		return nil, err
	}
	return newReplay(c, p), nil
}

func newReplay(c Config, p *solo.Playback) *Replay {
	p.Stay = true
	plan := &match.Plan{Model: foretick.Model(wire.CleanLine(p.Model)), Mode: wire.CleanLine(p.Mode)}
	return &Replay{screen: screen{config: c, current: p}, Playback: p, plan: plan}
}

// Do calls f, which may run the game's systems, unless the replay has been left or has crashed.
func (r *Replay) Do(now time.Time, f func()) {
	defer r.rescue(now, r.failed)
	if !r.left && r.crashed == nil {
		f()
	}
}

func (r *Replay) failed(time.Time) { *r.Playback.State() = match.Failed(r.crashed) }

// Step implements Front.
func (r *Replay) Step(now time.Time) {
	r.closeQueries()
	r.Do(now, func() { r.Playback.Update(now) })
}

// Present implements Front.
func (r *Replay) Present(now time.Time) { r.Do(now, func() { r.present(now) }) }

// Next implements Front.
func (r *Replay) Next(now time.Time) time.Time { return r.Playback.Next(now) }

// View implements Front.
func (r *Replay) View() View { return View{State: *r.Playback.State(), Plan: r.plan} }

// Players implements Front.
func (r *Replay) Players(to []engine.PlayerID) []engine.PlayerID { return to }

// Add implements Front.
func (r *Replay) Add(who *match.Local) {
	who.Answer(errors.New("only a session that is playing can add a player"))
}

// Remove implements Front.
func (r *Replay) Remove(engine.PlayerID) bool { return false }

// Inspect implements Front.
func (r *Replay) Inspect(f func(*engine.Loop)) bool {
	f(r.Playback.Loop())
	return true
}

// Leave implements Front.
func (r *Replay) Leave(time.Time, bool) {
	r.left = true
	r.Playback.State().Finish("")
}

// Idle implements Front.
func (r *Replay) Idle() bool { return true }

// Report implements Front.
func (r *Replay) Report(report *foretick.Report) { r.Playback.Report(report) }
