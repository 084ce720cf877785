package directory

import (
	"cmp"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/foretick/foretick/net/lobby"
)

// A table holds rooms by address, so a server that restarts replaces itself.
type table struct {
	capacity int
	log      *slog.Logger

	mu      sync.Mutex
	entries map[string]entry
}

type entry struct {
	room    lobby.Room
	expires time.Time
	// promised has when each ticket was given for a seat that the listing does not show as taken yet.
	promised []time.Time
}

func (t *table) sweep(now time.Time) {
	for address, e := range t.entries {
		if !now.Before(e.expires) {
			delete(t.entries, address)
			t.log.Info("room expired", "name", e.room.Name, "address", address)
		}
	}
}

// put reports false if the table is full. A renewal always fits.
func (t *table) put(now time.Time, r lobby.Room, lease time.Duration) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if _, known := t.entries[r.Address]; !known {
		if t.sweep(now); len(t.entries) >= t.capacity {
			return false
		}
		t.log.Info("room listed", "name", r.Name, "address", r.Address, "game", r.Game)
	}
	old := t.entries[r.Address]
	arrived := min(max(r.Players-old.room.Players, 0), len(old.promised))
	t.entries[r.Address] = entry{r, now.Add(lease), old.promised[arrived:]}
	return true
}

// remove leaves alone a newer server that has taken the address.
func (t *table) remove(r lobby.Room) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if e, ok := t.entries[r.Address]; ok && e.room.Key == r.Key {
		delete(t.entries, r.Address)
		t.log.Info("room removed", "name", e.room.Name, "address", r.Address)
	}
}

func (t *table) find(now time.Time, address string) (lobby.Room, bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	e := t.entries[address]
	return e.room, now.Before(e.expires)
}

// search puts first the rooms most worth sending: the busiest that have a seat free.
func (t *table) search(now time.Time, f lobby.Filter) []lobby.Room {
	rooms := []lobby.Room{}
	t.mu.Lock()
	t.sweep(now)
	for _, e := range t.entries {
		if f.Match(e.room) {
			rooms = append(rooms, e.room)
		}
	}
	t.mu.Unlock()
	worth := func(r lobby.Room) int {
		if r.Players >= r.Seats {
			return -1
		}
		return r.Players
	}
	slices.SortFunc(rooms, func(a, b lobby.Room) int {
		return cmp.Or(cmp.Compare(worth(b), worth(a)), cmp.Compare(a.Address, b.Address))
	})
	return rooms
}

// promise counts one more player for the busiest room that suits and has a seat.
func (t *table) promise(now time.Time, suits func(lobby.Room) bool) (lobby.Room, bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.sweep(now)
	var best entry
	most := -1
	for _, e := range t.entries {
		for len(e.promised) > 0 && now.Sub(e.promised[0]) > promiseLife {
			e.promised = e.promised[1:]
		}
		if n := e.room.Players + len(e.promised); n > most && n < e.room.Seats && suits(e.room) {
			best, most = e, n
		}
	}
	if most >= 0 {
		best.promised = append(best.promised, now)
		t.entries[best.room.Address] = best
	}
	return best.room, most >= 0
}
