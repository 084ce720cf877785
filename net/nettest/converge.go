package nettest

import (
	"encoding/binary"
	"errors"
	"fmt"
	"reflect"
	"time"
	"unsafe"

	"github.com/zeebo/xxh3"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/schema"
	"github.com/foretick/foretick/internal/store"
	"github.com/foretick/foretick/net/internal/server"
	"github.com/foretick/foretick/net/play"
)

// RequireConverged runs the match until every client that is still in it agrees
// with the authority, and fails the test if one has not within 20 s.
//
// Peers must have confirmed the present tick, with the same hash on every tick, and none may have had
// a desync that Faults has not returned. A server's client must have all that it should see and
// nothing else, each with values that the server has had since the call, so the world need not be at rest.
func (m *Match) RequireConverged() {
	m.t.Helper()
	if err := m.Converged(); err != nil {
		m.t.Fatal(err)
	}
}

// Converged is RequireConverged, but returns the difference as an error.
func (m *Match) Converged() (err error) {
	m.t.Helper()
	var check func(*machine) error
	switch {
	case m.config.Model == foretick.Offline:
		return m.host.session.Status().Err
	case m.config.Model.Peers():
		tick := m.newest()
		check = func(mc *machine) error { return m.sameHashes(mc, tick) }
	default:
		past := &serverPast{server: m.judge.cores.Host().World().(*server.Server), values: map[fingerprint]bool{}, seen: map[sighting]int{}}
		past.note()
		m.sent, check = past.note, past.check
		defer func() { m.sent = nil }()
	}
	for end := time.Now().Add(patience); ; m.Run(50 * time.Millisecond) {
		err = errNoClient
		for _, mc := range m.machines {
			status := mc.session.Status()
			if status.Cause == play.Desynced {
				return status.Err
			}
			if d := mc.desync(); d != nil {
				return d
			}
			if status.State == play.Ended || mc.dead || mc == m.judge && !m.config.Hosted {
				continue
			}
			if err = check(mc); err != nil {
				err = fmt.Errorf("nettest: the client of players %v has not converged: %w", mc.session.Players(), err)
				break
			}
		}
		if err == nil {
			return nil
		}
		if time.Now().After(end) {
			return fmt.Errorf("%w%s", err, m.ends())
		}
	}
}

func (m *Match) sameHashes(mc *machine, tick foretick.Tick) error {
	own, judged := mc.confirmed(), m.judge.confirmed()
	if n := min(len(own), len(judged)); n <= int(tick) {
		return fmt.Errorf("tick %d is not confirmed, only %d", tick, n-1)
	}
	for i, hash := range own[:tick+1] {
		if other := judged[i]; hash != other && hash != 0 && other != 0 {
			return fmt.Errorf("its hash differs on tick %d", i)
		}
	}
	return nil
}

// serverPast is every value that the server has had at a send. It is read straight
// from the world, so that it does not share a mistake with the code that sends it.
type serverPast struct {
	server *server.Server
	values map[fingerprint]bool
	// seen counts the sends on which each client was to have each entity, of so many in all.
	seen  map[sighting]int
	sends int
	lanes []byte
}

type sighting struct {
	client engine.ConnID
	entity store.Entity
}

// A precision is how a client is sent an entity.
type precision struct {
	clearance schema.Clearance
	exact     bool
}

var precisions = [...]precision{{schema.Anyone, false}, {schema.Private, true}, {schema.Team, false}, {schema.Private, false}, {schema.Owner, true}}

type fingerprint struct {
	entity    store.Entity
	component int
	precision
	hash uint64 // zero if the entity lacks the component
}

func (p *serverPast) print(e store.Entity, c *engine.ComponentDef, value unsafe.Pointer, as precision) fingerprint {
	if !c.Secretive() {
		as.clearance = schema.Anyone
	}
	if value == nil {
		return fingerprint{e, c.Index, as, 0}
	}
	p.lanes = p.lanes[:0]
	for i := range c.Fields {
		f := &c.Fields[i]
		lane := f.Lane(value)
		if f.Secrecy > as.clearance {
			continue
		}
		if !as.exact {
			if lane = f.Coarsen(lane) * f.Coarse; f.AngleBits != 0 {
				lane &= 1<<f.AngleBits - 1
			} else {
				lane = max(f.Min, min(f.Max, lane))
			}
		}
		p.lanes = binary.AppendVarint(p.lanes, lane)
	}
	return fingerprint{e, c.Index, as, xxh3.Hash(p.lanes) | 1}
}

func entities(w *store.World, visit func(store.Entity) error) error {
	for _, t := range w.Tables() {
		for _, e := range t.Entities {
			if t.Local() || store.IsKey(e) {
				continue
			}
			if err := visit(e); err != nil {
				return err
			}
		}
	}
	return nil
}

func (p *serverPast) note() {
	l := p.server.Loop()
	p.sends++
	for client, e := range p.server.Sightings {
		p.seen[sighting{client, e}]++
	}
	_ = entities(l.World, func(e store.Entity) error {
		for _, c := range l.Def.Components {
			if c.Replicated {
				p.noteComponent(e, c, l.World.Peek(e, c.Store))
			}
		}
		return nil
	})
}

func (p *serverPast) noteComponent(e store.Entity, c *engine.ComponentDef, value unsafe.Pointer) {
	for i, as := range precisions {
		if i < 2 || c.Secretive() {
			p.values[p.print(e, c, value, as)] = true
		}
	}
}

// check allows for the client's view being in the past: it must have what it has been sent all
// along, and nothing that it has not been sent at all.
func (p *serverPast) check(mc *machine) error {
	c := mc.client()
	if c == nil || mc.session.Status().State != play.Playing {
		return fmt.Errorf("it is still %v", mc.session.Status().State)
	}
	l, truth := c.Loop(), p.server.Loop()
	if err := entities(truth.World, func(e store.Entity) error {
		if p.seen[sighting{c.Conn(), e}] == p.sends && !l.World.Alive(e) {
			return fmt.Errorf("it lacks entity %v", e)
		}
		return nil
	}); err != nil {
		return err
	}
	return entities(l.World, func(e store.Entity) error {
		if p.seen[sighting{c.Conn(), e}] == 0 && e != store.Globals {
			return fmt.Errorf("it has entity %v, which is gone or out of its sight", e)
		}
		predicted := l.World.Peek(e, l.Predicted) != nil
		as := precision{c.Mirror().Clearance(e), predicted}
		for _, def := range l.Def.Components {
			value := l.World.Peek(e, def.Store)
			if predicted {
				// Its world is ahead of the server's, so go by what it was told.
				if value = nil; l.Authoritative(e, def) {
					value = def.Scratch
				}
			}
			if def.Replicated && !p.values[p.print(e, def, value, as)] {
				return fmt.Errorf("entity %v has %s %s, and the server %s", e, def.Name, show(def, value), show(def, truth.World.Peek(e, truth.Def.Components[def.Index].Store)))
			}
		}
		return nil
	})
}

func show(c *engine.ComponentDef, value unsafe.Pointer) string {
	if value == nil {
		return "absent"
	}
	return fmt.Sprintf("%+v", reflect.NewAt(c.Go, value).Elem())
}

var errNoClient = errors.New("nettest: no client is playing, so there is nothing to converge")
