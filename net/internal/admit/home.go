package admit

import (
	"slices"
	"time"

	"github.com/foretick/foretick/internal/engine"
)

// A household is those of the host's own machines that have yet to come for the first time.
type household struct {
	machines, players int
	since             time.Time // by the acceptor's uptime
}

func (h *household) arrive(players int) {
	h.machines, h.players = max(h.machines-1, 0), max(h.players-players, 0)
}

// expire gives up on one that never comes, as when the host does not call Update.
func (h *household) expire(uptime time.Time) {
	if h.since.IsZero() {
		h.since = uptime
	}
	if uptime.Sub(h.since) > stepPatience {
		h.machines, h.players = 0, 0
	}
}

// Expect keeps seats, and the next ids, for one of the host's own machines.
func (a *Acceptor) Expect(players int) (first engine.PlayerID) {
	a.home.machines++
	a.home.players += players
	first = a.LastPlayer + 1
	a.LastPlayer += engine.PlayerID(players)
	return first
}

// HomeLoading reports whether any of the host's own machines has yet to enter the world.
func (a *Acceptor) HomeLoading() bool {
	loading := func(p *Party) bool { return p.Home && p.Conn != nil && !p.InWorld }
	return a.home.machines > 0 || slices.ContainsFunc(a.Parties, loading)
}
