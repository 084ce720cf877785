package peer

import (
	"testing"
	"time"

	"github.com/foretick/foretick/internal/engine"
)

func TestOnlyAFloodOfSmallCommandsMovesOneThatItsSenderHasRun(t *testing.T) {
	command := func(size int) engine.Command {
		return engine.Command{Conn: 1, Player: 1, Tick: 1, Data: make([]byte, size)}
	}
	for _, c := range []struct {
		name   string
		window engine.Tick
		before arrival
		times  int
		moved  bool
	}{
		{"after large ones in the other lane", window, arrival{command(engine.MaxCommand), true, true}, 2, false},
		{"after a flood", window, arrival{Command: command(maxInline)}, pageBudget / maxInline, true},
		{"after a flood, under a model that waits", 0, arrival{Command: command(maxInline)}, pageBudget / maxInline, false},
	} {
		now := time.Now()
		h, _ := pair(t, now)
		h.window = c.window
		m := h.members[0]
		for range c.times {
			h.accept(now, m, &m.lanes[0], c.before)
		}
		h.accept(now, m, &m.lanes[1], arrival{Command: command(10)})
		if moved := m.lanes[1].queued > 0; moved != c.moved {
			t.Errorf("%s: moved is %t", c.name, moved)
		}
	}
}
