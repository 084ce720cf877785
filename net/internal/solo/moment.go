package solo

import (
	"errors"
	"slices"

	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/store"
	"github.com/foretick/foretick/net/internal/match"
)

// A Moment is an offline world after one tick.
type Moment struct {
	of       *Offline
	tick     engine.Tick
	snapshot store.Snapshot
	history  []byte
	present  []engine.PlayerID
}

// Save keeps the present moment.
func (s *Offline) Save() *Moment {
	m := &Moment{of: s, tick: s.loop.Tick, history: s.loop.AppendHistory(nil), present: slices.Clone(s.present)}
	s.loop.World.Save(&m.snapshot)
	return m
}

// Restore goes back, or forward, to a moment. A replay's ticks cannot, so the
// recording goes on in the file named.
func (s *Offline) Restore(m *Moment, record string) error {
	if m.of != s || !s.running() {
		return errors.New("the moment is of another world, or of one that has ended")
	}
	l := s.loop
	l.World.Restore(&m.snapshot)
	l.Seek(m.tick)
	l.Forget()
	for _, seat := range l.Seats {
		seat.Log = engine.NewLog(l.Def)
	}
	s.present, s.clock = slices.Clone(m.present), float64(m.tick)+0.999
	ended := match.State{Reason: "a moment was restored"}
	s.recorder.Close(&ended)
	err := l.LoadHistory(m.history)
	if err == nil {
		s.recorder, err = match.Record(record, s.plan, l, s.options.Log)
		s.recorder.Keyframe(m.tick, nil)
	}
	return errors.Join(err, ended.Err)
}
