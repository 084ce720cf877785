package play

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"unsafe"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine"
)

// A Tuner chooses the tuning values of the matches that this process hosts, before they start and
// while they run. Give one to any number of sessions, in Config.Tuner. Package tuning
// has one that follows a file. It is safe on any goroutine.
type Tuner struct {
	mu sync.Mutex
	// def is of a game that runs no world, in which values are tried.
	def *engine.Definition
	// values is nil until Set.
	values   unsafe.Pointer
	sessions []*Session
}

// NewTuner returns a tuner that has the game's defaults. It fails unless the game calls foretick.UseTuning.
func NewTuner(newGame func() *foretick.Game) (*Tuner, error) {
	def := schemaOf(newGame)()
	if _, err := def.Tunable(); err != nil {
		return nil, err
	}
	return &Tuner{def: def}, nil
}

// Set replaces all of the values, or else says which is unfit and changes nothing. In a running
// match they come into force about half a second later, on the same tick on every machine.
// A session that is not the host ignores them.
func (t *Tuner) Set(values foretick.Tuning) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	tuning := t.def.Tuning
	given := engine.Boxed(values).Open(tuning.Go)
	if given == nil {
		return fmt.Errorf("game %q is tuned by a %s; pass one to foretick.WithTuning", t.def.Name, tuning.Name)
	}
	if err := tuning.Check(given); err != nil {
		return err
	}
	given = tuning.Clone(given)
	tuning.Round(given)
	if err := tuning.Adopt(given); err != nil {
		return err
	}
	t.values = given
	var errs []error
	for _, s := range t.sessions {
		errs = append(errs, t.pass(s))
	}
	return errors.Join(errs...)
}

func (t *Tuner) pass(s *Session) error {
	if !s.hosts() {
		return nil
	}
	return s.retune(t.def.Tuning, t.def.Tuning.Edits(t.values))
}

// retune submits one change.
func (s *Session) retune(t *engine.Tuning, edits []engine.TuningEdit) error {
	return s.submitted.Add(t.Command.Kind, t.Commands(edits)...)
}

// opening encodes the values that a match of def starts with. A nil tuner has the defaults.
func (t *Tuner) opening(def *engine.Definition) ([]byte, error) {
	if t == nil && def.Tuning == nil {
		return nil, nil
	}
	if t == nil {
		return def.Tuning.Encode(def.Tuning.Defaults), nil
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	switch {
	case def.Tuning == nil || def.Tuning.Go != t.def.Tuning.Go:
		return nil, fmt.Errorf("the tuner is of game %q, and this is %q", t.def.Name, def.Name)
	case t.values == nil:
		return def.Tuning.Encode(def.Tuning.Defaults), nil
	}
	return def.Tuning.Encode(t.values), nil
}

// follow has a session that has been built get each change, and any that came as it was built.
func (t *Tuner) follow(s *Session) {
	if t == nil {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.sessions = append(t.sessions, s)
	if t.values != nil && !slices.Equal(s.openingTuning, t.def.Tuning.Encode(t.values)) {
		_ = t.pass(s) // a new session has room
	}
}

func (t *Tuner) forget(s *Session) {
	if t == nil {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.sessions = slices.DeleteFunc(t.sessions, func(other *Session) bool { return other == s })
}
