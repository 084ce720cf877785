package match

import (
	"errors"
	"slices"
	"sync"

	"github.com/foretick/foretick/internal/engine"
)

// maxSubmitted bounds the host's commands that wait for a tick.
const maxSubmitted = 4096

// Submitted is the mailbox of the commands of the host's process. A nil one is empty.
type Submitted struct {
	mu       sync.Mutex
	commands []engine.Command
	seq      uint32
}

// Add queues some commands of a kind, all or none, from any goroutine.
func (s *Submitted) Add(kind int, commands ...[]byte) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.commands)+len(commands) > maxSubmitted {
		return errors.New("too many commands are waiting for a tick")
	}
	for _, data := range commands {
		s.seq += 2
		s.commands = append(s.commands, engine.Command{Kind: kind, Seq: s.seq, Data: data})
	}
	return nil
}

// Take appends up to most of those, stamped with a tick.
func (s *Submitted) Take(to []engine.Command, tick engine.Tick, most int) []engine.Command {
	if s == nil {
		return to
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	n := max(0, min(most, len(s.commands)))
	for _, cmd := range s.commands[:n] {
		cmd.Tick = tick
		to = append(to, cmd)
	}
	s.commands = slices.Delete(s.commands, 0, n)
	return to
}

// Return puts back some that were taken and have not run, to be taken first.
func (s *Submitted) Return(commands []engine.Command) {
	if len(commands) == 0 {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.commands = slices.Concat(commands, s.commands)
}

// Len counts those that are waiting.
func (s *Submitted) Len() int {
	if s == nil {
		return 0
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.commands)
}
