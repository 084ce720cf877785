package inspect

import (
	"slices"
	"sync"

	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/inspection"
	"github.com/foretick/foretick/net/internal/probe"
)

// keptWorlds is how many a session keeps, so that those before a travel or a desync can still be seen.
const keptWorlds = 6

// A catalog is the sessions that are watched, and their worlds.
type catalog struct {
	mu       sync.Mutex
	sessions []*session
	lastID   int
}

type session struct {
	probe.Session
	catalog *catalog
	// These are under the catalog's lock. replay is the file of a tape that has yet to be opened.
	worlds []*world // oldest first
	replay string
	closed bool
	// checker is a game that runs no world, in which tuning is tried. It is nil until needed.
	checker *engine.Definition
}

// A world is a tape that has begun.
type world struct {
	*inspection.Tape
	id      int
	role    inspection.Role
	session *session
}

// Watch implements probe.Inspector.
func (c *catalog) Watch(of probe.Session) probe.Watch {
	c.mu.Lock()
	defer c.mu.Unlock()
	s := &session{Session: of, catalog: c}
	c.sessions = append(c.sessions, s)
	return s
}

// Probe implements probe.Watch.
func (s *session) Probe(l *engine.Loop, turn probe.Turn) probe.Probe {
	return inspection.New(l, turn, s.NewGame, s.add)
}

func (s *session) add(t *inspection.Tape) {
	c := s.catalog
	c.mu.Lock()
	defer c.mu.Unlock()
	c.lastID++
	s.worlds = append(s.worlds, &world{Tape: t, id: c.lastID, role: t.Role(), session: s})
	s.worlds = slices.Delete(s.worlds, 0, max(len(s.worlds)-keptWorlds, 0))
}

// Replays implements probe.Watch.
func (s *session) Replays(path string) {
	s.catalog.mu.Lock()
	defer s.catalog.mu.Unlock()
	s.replay = path
}

// Close implements probe.Watch. The session stays to be looked at, until another that had a world has closed.
func (s *session) Close() {
	c := s.catalog
	c.mu.Lock()
	defer c.mu.Unlock()
	s.closed = true
	empty := len(s.worlds) == 0 && s.replay == ""
	c.sessions = slices.DeleteFunc(c.sessions, func(other *session) bool { return other.closed && (other == s) == empty })
}

// openReplays makes the tapes of recordings, which is put off until somebody asks.
func (c *catalog) openReplays() error {
	for {
		s, path := c.unopened()
		if s == nil {
			return nil
		}
		t, err := inspection.Open(s.NewGame, path)
		if err != nil {
			return err
		}
		s.add(t)
		s.Replays("")
	}
}

func (c *catalog) unopened() (*session, string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, s := range c.sessions {
		if s.replay != "" {
			return s, s.replay
		}
	}
	return nil, ""
}

// A listing is a world, and whether another has taken its place.
type listing struct {
	*world
	ended bool
}

// list puts first the world that is shown unless another is asked for: one that goes on, and has authority.
func (c *catalog) list() []listing {
	c.mu.Lock()
	defer c.mu.Unlock()
	var all []listing
	for _, s := range c.sessions {
		for i, w := range slices.Backward(s.worlds) {
			replaced := slices.ContainsFunc(s.worlds[i+1:], func(later *world) bool { return later.role == w.role })
			all = append(all, listing{w, replaced || s.closed})
		}
	}
	slices.SortStableFunc(all, func(a, b listing) int { return a.rank() - b.rank() })
	return all
}

func (l listing) rank() (rank int) {
	if l.ended {
		rank += 2
	}
	if l.role == inspection.Client {
		rank++
	}
	return rank
}

// counterparts lists the worlds of w's session that are of the same match, in a role: a server's own
// clients, or a client's server.
func (w *world) counterparts(role inspection.Role) []*world {
	c := w.session.catalog
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(w.session.worlds), func(other *world) bool {
		return other.role != role || !serves(w, other) && !serves(other, w)
	})
}

// serves tells a travel by its new seed. A client that began before a server was the old host's.
func serves(server, client *world) bool {
	return server.role == inspection.Server && client.role == inspection.Client && server.Setup.Seed == client.Setup.Seed && server.id < client.id
}
