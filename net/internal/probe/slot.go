package probe

import "github.com/foretick/foretick/internal/engine"

// An Inspector watches sessions.
type Inspector interface {
	// Watch is called as a session is built.
	Watch(Session) Watch
}

// A Session is what an inspector may use of one. Its functions are safe on any goroutine.
type Session struct {
	NewGame func() *engine.Game
	// Name is that of one of a server's many matches, or empty.
	Name func() string
	// Retune fails unless the session hosts.
	Retune func([]engine.TuningEdit) error
}

// A Turn calls f while a world stands still between two steps. It is false if the world stays busy.
type Turn func(f func()) bool

// A Watch is an inspector's hold on one session.
type Watch interface {
	// Probe is called for each world that is built, on any goroutine.
	Probe(*engine.Loop, Turn) Probe
	// Replays says that the session plays a recording, and has no probes.
	Replays(path string)
	Close()
}

// A Slot carries an inspector in a public config, which embeds it under an unexported name.
type Slot struct{ inspector Inspector }

func (s *Slot) inspectorSlot() *Slot { return s }

// Fill puts an inspector in the slot of a config.
func Fill(config interface{ inspectorSlot() *Slot }, in Inspector) {
	config.inspectorSlot().inspector = in
}

// In is nil unless the slot was filled.
func In(s Slot) Inspector { return s.inspector }
