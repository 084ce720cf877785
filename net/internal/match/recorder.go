package match

import (
	"cmp"
	"fmt"
	"log/slog"
	"os"

	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/replay"
	"github.com/foretick/foretick/internal/state"
	"github.com/foretick/foretick/internal/store"
)

// keyframeSeconds is how far apart keyframes are, and so the most that a seek
// has to simulate.
const keyframeSeconds = 10

// A Recorder writes a match's confirmed ticks to a file. A nil one does nothing.
// A failed write ends the recording and not the match; Close reports it.
type Recorder struct {
	Path     string
	file     *os.File
	writer   *replay.Writer
	loop     *engine.Loop
	snapshot store.Snapshot
	err      error
}

// Record starts a replay at path, or returns nil if that is empty. What was there is moved aside.
func Record(path string, plan *Plan, l *engine.Loop, log *slog.Logger) (*Recorder, error) {
	if path == "" {
		return nil, nil
	}
	aside, err := moveAside(path)
	if err != nil {
		return nil, fmt.Errorf("cannot record to %s, since the recording that is there cannot be moved aside: %w", path, err)
	}
	if aside != "" {
		log.Warn("an earlier recording was moved aside", "from", path, "to", aside)
	}
	f, err := os.Create(path)
	if err != nil {
		return nil, fmt.Errorf("cannot record: %w", err)
	}
	s := l.Setup
	w, err := replay.NewWriter(f, replay.Header{
		Model: string(plan.Model), Mode: s.Mode, Seed: s.Secret, TickRate: s.TickRate, MaxLag: s.MaxLag, Settings: s.Settings, Map: s.Map.Bytes, Save: s.Map.Save,
	}, l.Def)
	if err != nil {
		_ = f.Close() // the write's error says more
		return nil, fmt.Errorf("cannot record to %s: %w", path, err)
	}
	return &Recorder{Path: path, file: f, writer: w, loop: l}, nil
}

// Keyframe records the world after tick: s, or the loop's own if that is nil.
func (r *Recorder) Keyframe(tick engine.Tick, s *store.Snapshot) {
	if r == nil {
		return
	}
	if s == nil {
		s = &r.snapshot
		r.loop.World.Save(s)
	}
	r.note(r.writer.Keyframe(replay.Keyframe{Tick: tick, State: state.Capture(s).Bytes(), History: r.loop.AppendHistory(nil)}))
}

// Tick records a frame and the world after it, with s as for Keyframe.
func (r *Recorder) Tick(f *engine.Frame, hash uint64, s *store.Snapshot) {
	if r == nil {
		return
	}
	r.note(r.writer.Tick(f, hash))
	if int(f.Tick)%(keyframeSeconds*r.loop.Setup.TickRate) == 0 {
		r.Keyframe(f.Tick, s)
	}
}

// Stepped records the tick that the loop has just stepped, and tells the probe.
func (r *Recorder) Stepped(l *engine.Loop, f *engine.Frame, p *Probe) {
	if r == nil && p.Confirmed == nil {
		return
	}
	hash := l.World.Hash()
	if r.Tick(f, hash, nil); p.Confirmed != nil {
		p.Confirmed(f.Tick, hash)
	}
}

// Witness records a state that some machine had.
func (r *Recorder) Witness(w replay.Witness) { r.note(r.writer.Witness(w)) }

func (r *Recorder) note(err error) { r.err = cmp.Or(r.err, err) }

// Close finishes the file. If it could not be written, a clean end becomes a failure.
func (r *Recorder) Close(s *State) {
	if r == nil || r.file == nil {
		return
	}
	r.note(r.writer.Close(cmp.Or(s.Reason, "finished")))
	r.note(r.file.Close())
	if r.file = nil; r.err != nil && s.Err == nil {
		*s = State{}
		s.Fail(fmt.Errorf("cannot record to %s: %w", r.Path, r.err))
	}
}

// Load puts the loop in a stored state.
func Load(l *engine.Loop, tick engine.Tick, stored, history []byte) error {
	image, err := state.Decode(stored)
	if err != nil {
		return err
	}
	if err := image.Load(l.World); err != nil {
		return err
	}
	for _, c := range l.Def.Components {
		if c.Resource && c.Unrecorded {
			l.World.Resource(c.Store)
		}
		if c.Resource && l.World.Peek(store.Globals, c.Store) == nil {
			return fmt.Errorf("cannot load the state: it lacks resource %s", c.Name)
		}
	}
	l.Seek(tick)
	return l.LoadHistory(history)
}
