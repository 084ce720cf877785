package play

import (
	"unsafe"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/net/internal/session"
)

// WhatIf runs the frames of a replay, or of a recording of states, under this build's rules. If
// c.Tuner is set, its present values take the place of all the recorded ones. The log and
// Report.WhatIf say where the run parts ways with what was recorded, which is no error. In all
// else the session is as Replay's. What a server's client has recorded has no frames, and is refused.
func WhatIf(newGame func() *foretick.Game, path string, c Config) (*Session, error) {
	c.Record, c.RecordState = "", ""
	s := newSession(newGame, c)
	tuning, err := s.tunedValues()
	if err != nil {
		return s.start(err)
	}
	s.showRecording(path)
	return s.startPlayback(session.NewWhatIf(s.coreConfig(s.options()), path, tuning))
}

// tunedValues is nil for a session with no tuner.
func (s *Session) tunedValues() (unsafe.Pointer, error) {
	if s.config.Tuner == nil {
		return nil, nil
	}
	def := s.schema()
	encoded, err := s.config.Tuner.opening(def)
	if err != nil {
		return nil, err
	}
	values := def.Tuning.New()
	return values, def.Tuning.Decode(encoded, values)
}
