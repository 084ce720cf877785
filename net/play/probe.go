package play

import (
	"errors"
	"time"

	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/match"
	"github.com/foretick/foretick/net/internal/probe"
)

// turnPatience is how long an inspector waits for an update to end.
const turnPatience = 2 * time.Second

// An inspectorSlot is empty unless package inspect has filled it.
type inspectorSlot = probe.Slot

// admitInspector shows the session to the config's inspector, if it has one.
func (s *Session) admitInspector() {
	if in := probe.In(s.config.inspectorSlot); in != nil {
		s.watch = in.Watch(probe.Session{NewGame: s.cores.NewGame, Name: func() string { return s.plan().MatchName() }, Retune: s.edit})
	}
}

// probed gives the inspector each world that is built with o, and stepped by a flow.
func (s *Session) probed(o match.Options, by *flow) match.Options {
	if s.watch != nil {
		turn := func(f func()) bool { return s.lendTurn(by, f) }
		o.Probe = func(l *engine.Loop) probe.Probe { return s.watch.Probe(l, turn) }
	}
	return o
}

// lendTurn runs an inspector's f. Between two updates the game is drawing the front's world, and holds
// no turn, so there f waits for the next. A panic in it is the inspector's, and not the game's.
func (s *Session) lendTurn(of *flow, f func()) (ran bool) {
	if of == s.back || s.tested() {
		return of.tryFor(turnPatience, f)
	}
	var cause any
	ran = of.await(func() {
		defer func() { cause = recover() }()
		f()
	}, s.stopped, turnPatience)
	if cause != nil {
		panic(cause)
	}
	return ran
}

func (s *Session) showRecording(path string) {
	if s.watch != nil {
		s.watch.Replays(path)
	}
}

func (s *Session) edit(edits []engine.TuningEdit) error {
	if !s.hosts() {
		return errors.New("only the host of a running match can change its tuning")
	}
	return s.retune(s.schema().Tuning, edits)
}
