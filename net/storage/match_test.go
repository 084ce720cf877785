//go:build !js

package storage_test

import (
	"maps"
	"slices"
	"testing"
	"unsafe"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/account"
)

// A match drives a keeper as a host and its Rules would.
type match struct {
	t      *testing.T
	def    *engine.Definition
	keeper *account.Keeper
	world  *account.World
	tick   engine.Tick
	last   engine.PlayerID

	// given is what Rules last had of each player.
	given    map[engine.PlayerID]engine.Loaded
	outcomes map[engine.WriteID]engine.Failure
	pages    []engine.Page
	voids    []engine.Void
}

func (s *server) newMatch() *match { return s.matchOf(gameOf[Wallet]()) }

func (s *server) matchOf(g *foretick.Game) *match {
	def := (*engine.Game)(g).Def()
	k := must(s.store.NewKeeper(def, quiet()))
	return &match{t: s.t, def: def, keeper: k, world: k.World(0), given: map[engine.PlayerID]engine.Loaded{}, outcomes: map[engine.WriteID]engine.Failure{}}
}

func (m *match) await(l *account.Lease) (refusal error) {
	m.t.Helper()
	eventually(m.t, "a lease", func() (granted bool) {
		granted, refusal = l.State()
		return granted || refusal != nil
	})
	return refusal
}

func (m *match) join(name string) engine.PlayerID {
	m.t.Helper()
	return m.seat(name, m.keeper.Claim(name, 0))
}

func (m *match) seat(name string, l *account.Lease) engine.PlayerID {
	m.t.Helper()
	if err := m.await(l); err != nil {
		m.t.Fatalf("%s was refused: %v", name, err)
	}
	m.last++
	j := engine.Join{Player: m.last, Name: "Name of " + name}
	m.keeper.Seat(j, l)
	m.given[j.Player] = engine.DecodeLoaded(m.world.Join(j).Document)
	m.confirm(&engine.Output{})
	return j.Player
}

func (m *match) confirm(out *engine.Output) {
	m.tick++
	m.world.Keep(&engine.Frame{Tick: m.tick}, out, slices.Sorted(maps.Keys(m.given)))
}

func (m *match) sweep() []engine.PlayerID {
	return m.keeper.Sweep(slices.Collect(maps.Keys(m.given)), nil)
}

func (m *match) leave(p engine.PlayerID) {
	delete(m.given, p)
	m.confirm(&engine.Output{})
	m.sweep()
}

func (m *match) wallet(p engine.PlayerID) (w Wallet) {
	if m.given[p].Stored {
		_ = m.def.Document.Decode([]byte(m.given[p].Document), unsafe.Pointer(&w))
	}
	return w
}

func (m *match) put(p engine.PlayerID, gold int64) engine.Change {
	return engine.Change{Player: p, Document: engine.Encoded(m.def.Document.Encode(unsafe.Pointer(&Wallet{Gold: gold})))}
}

func score(kind engine.ChangeKind, p engine.PlayerID, points int64) engine.Change {
	return engine.Change{Kind: kind, Player: p, Board: "kills", Score: points}
}

func (m *match) write(changes ...engine.Change) engine.WriteID {
	for i := range changes {
		changes[i].Version = m.given[changes[i].Player].Version
	}
	id := engine.WriteID(m.tick+1)<<32 | 1
	m.confirm(&engine.Output{Writes: []engine.Write{{ID: id, Changes: changes}}})
	return id
}

func (m *match) hear() {
	m.t.Helper()
	var news engine.News
	for _, cmd := range m.world.Take(nil, m.tick+1) {
		if !news.Read(cmd.Data) {
			m.t.Fatal("the news is garbled")
		}
	}
	for _, r := range news.Reloads {
		m.given[r.Player] = r.Loaded
	}
	for _, o := range news.Outcomes {
		if _, again := m.outcomes[o.ID]; again {
			m.t.Errorf("write %x has had two outcomes", o.ID)
		}
		m.outcomes[o.ID] = o.Failure
	}
	m.pages = append(m.pages, news.Pages...)
	m.voids = append(m.voids, news.Voids...)
}

func (m *match) heard(id engine.WriteID) bool {
	m.hear()
	_, ok := m.outcomes[id]
	return ok
}

// require waits for a write's outcome.
func (m *match) require(id engine.WriteID, want engine.Failure) {
	m.t.Helper()
	eventually(m.t, "an outcome", func() bool { return m.heard(id) })
	if got := m.outcomes[id]; got != want {
		m.t.Fatalf("the write of tick %d ended with failure %d; want %d", id.Tick(), got, want)
	}
}

func (m *match) read(q engine.Query) engine.Page {
	m.t.Helper()
	m.pages = nil
	m.confirm(&engine.Output{Queries: []engine.Query{q}})
	eventually(m.t, "a page", func() bool { m.hear(); return len(m.pages) > 0 })
	return m.pages[0]
}
