package launch

import (
	"cmp"
	"context"

	"github.com/foretick/foretick/net/lobby"
	"github.com/foretick/foretick/net/play"
)

// Again does once more what led to the latest match, with the name and device now chosen, and any new password.
// If Rejoins, it joins that match again. Otherwise it starts another like it, which through a relay has the same code.
func (m *Menu) Again(ctx context.Context, c Choices) error {
	last := m.last
	c.Mode, c.Password = last.mode.Name, cmp.Or(c.Password, last.password)
	if m.replaced() {
		r := m.after(last, "join", c)
		r.target, r.password = last.wayBack(), last.password
		return m.enter(ctx, r, c)
	}
	r := m.after(last, last.command.Name, c)
	r.anyPort = last.anyPort
	if last.does(Hosts) {
		r.password, r.roomKey = last.password, last.roomKey
		m.Leave() // which frees the room's code
		return m.enter(ctx, r, c)
	}
	// A server that has been restarted has another key, which a directory would know.
	r.target = last.asked
	r.target.Key = play.PublicKey{}
	return m.enter(ctx, r, c)
}

// Rejoins reports whether the latest match is another machine's, by now if not from its start.
func (m *Menu) Rejoins() bool { return m.last.does(Joins) || m.replaced() }

// replaced reports whether this machine started the latest match, which has gone on under another host.
func (m *Menu) replaced() bool {
	return m.last.does(Hosts) && len(m.last.sessions) > 0 && m.last.sessions[0].Status().Cause == play.Replaced
}

// wayBack is what to join in order to come to the run's match again. The identity knows where that has moved to.
func (r *run) wayBack() lobby.Room {
	status := r.sessions[0].Status()
	if r.code != "" {
		return lobby.Room{Address: r.code}
	}
	return lobby.Room{Address: cmp.Or(r.joined.Address, status.Address), Web: r.joined.Web, Match: cmp.Or(status.Match, r.target.Match)}
}
