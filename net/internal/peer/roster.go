package peer

import (
	"cmp"
	"slices"

	"github.com/foretick/foretick/internal/bitio"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/match"
	"github.com/foretick/foretick/net/internal/wire"
)

// maxOrders bounds the host's commands that someone has yet to confirm.
const maxOrders = 64

// A roster is all that the hub decides. Whatever it adds is on a tick after the
// sealed one, or after a stream's last record, which nobody can have confirmed.
type roster struct {
	streams  []*stream
	seats    []seat // in order of player
	absences []absence
	orders   []order
}

// An order is a command of the host's. At the hub that took it in, version is the
// first of the roster that held it, and elsewhere zero.
type order struct {
	engine.Command
	version uint32
}

// A listing is a stream as the roster has it.
type listing struct {
	id          engine.ConnID
	first, last engine.Tick
}

// A seat is a player who joins on first, and leaves on the tick after last.
type seat struct {
	engine.Join
	first, last engine.Tick
	// newcomer is set for one who is refused if the rules admit nobody when that tick comes.
	newcomer bool
}

// An absence is the ticks on which a player's seat is held.
type absence struct {
	player      engine.PlayerID
	first, last engine.Tick
}

// absence is the player's that takes in a tick, or nil.
func (r *roster) absence(p engine.PlayerID, tick engine.Tick) *absence {
	if i := slices.IndexFunc(r.absences, func(a absence) bool { return a.player == p && a.first <= tick && tick <= a.last }); i >= 0 {
		return &r.absences[i]
	}
	return nil
}

func (s *seat) active(tick engine.Tick) bool { return s.first <= tick && tick <= s.last }

// crowded reports whether the roster should take no more for now. It lists all who have
// come and gone since the tick that the slowest has confirmed, and must stay readable.
func (r *roster) crowded() bool {
	return max(len(r.streams), len(r.seats), len(r.absences)) > maxStreams-2*match.MaxPeers
}

func (r *roster) stream(id engine.ConnID) *stream {
	if i := slices.IndexFunc(r.streams, func(s *stream) bool { return s.id == id }); i >= 0 {
		return r.streams[i]
	}
	return nil
}

func (r *roster) seat(p engine.PlayerID) *seat {
	if i := slices.IndexFunc(r.seats, func(s seat) bool { return s.Player == p }); i >= 0 {
		return &r.seats[i]
	}
	return nil
}

// learn adds what news has and r lacks. If news is newer, it also says what has ended.
func (r *roster) learn(news *roster, newer bool) {
	for _, s := range news.streams {
		if known := r.stream(s.id); known == nil {
			r.streams = append(r.streams, s)
		} else if newer {
			known.last = s.last
		}
	}
	for _, s := range news.seats {
		if known := r.seat(s.Player); known == nil {
			r.seats = append(r.seats, s)
		} else if newer {
			known.last = s.last
		}
	}
	for _, a := range news.absences {
		if i := slices.IndexFunc(r.absences, func(o absence) bool { return o.player == a.player && o.first == a.first }); i < 0 {
			r.absences = append(r.absences, a)
		} else if newer {
			r.absences[i].last = a.last
		}
	}
	for _, cmd := range news.orders {
		if !slices.ContainsFunc(r.orders, func(o order) bool { return o.Seq == cmd.Seq && o.Tick == cmd.Tick }) {
			r.orders = append(r.orders, cmd)
		}
	}
	slices.SortFunc(r.seats, func(a, b seat) int { return cmp.Compare(a.Player, b.Player) })
	slices.SortFunc(r.orders, func(a, b order) int { return cmp.Or(cmp.Compare(a.Tick, b.Tick), cmp.Compare(a.Seq, b.Seq)) })
}

// forget drops what matters only up to a tick.
func (r *roster) forget(tick engine.Tick) {
	r.streams = slices.DeleteFunc(r.streams, func(s *stream) bool { return s.last < tick })
	r.seats = slices.DeleteFunc(r.seats, func(s seat) bool { return s.last < tick })
	r.absences = slices.DeleteFunc(r.absences, func(a absence) bool { return a.last < tick })
	r.orders = slices.DeleteFunc(r.orders, func(cmd order) bool { return cmd.Tick <= tick })
	for i := range r.seats {
		if r.seats[i].first <= tick {
			r.seats[i].Payload, r.seats[i].Account = "", ""
		}
	}
}

// beyond leaves out the orders that whoever has a version of the roster knows.
func (r *roster) beyond(version uint32) *roster {
	known := func(o order) bool { return o.version != 0 && o.version <= version }
	return &roster{r.streams, r.seats, r.absences, slices.DeleteFunc(slices.Clone(r.orders), known)}
}

func writeSpan(w *bitio.Writer, first, last engine.Tick) {
	if w.Uint(uint64(first), 8); w.Bool(last != open) {
		w.Uint(uint64(last), 8)
	}
}

func readSpan(r *bitio.Reader) (first, last engine.Tick) {
	if first, last = engine.Tick(r.Count(8, int(open))), open; r.Bool() {
		last = engine.Tick(r.Count(8, int(open)))
	}
	if first == 0 {
		r.Fail()
	}
	return first, last
}

func (r *roster) write(w *bitio.Writer) {
	w.Uint(uint64(len(r.streams)), 2)
	for _, s := range r.streams {
		w.Uint(uint64(s.id), 3)
		writeSpan(w, s.first, s.last)
	}
	w.Uint(uint64(len(r.seats)), 2)
	for _, s := range r.seats {
		wire.WriteJoin(w, s.Join)
		writeSpan(w, s.first, s.last)
		w.Bool(s.newcomer)
	}
	w.Uint(uint64(len(r.absences)), 0)
	for _, a := range r.absences {
		w.Uint(uint64(a.player), 3)
		writeSpan(w, a.first, a.last)
	}
	w.Uint(uint64(len(r.orders)), 0)
	for i := range r.orders {
		w.Bits(uint64(r.orders[i].Tick), 32)
		wire.WriteCommand(w, &r.orders[i].Command)
	}
}

// readRoster gives streams that have no record yet.
func readRoster(r *bitio.Reader) (list roster) {
	for range r.Count(2, maxStreams) {
		s := &stream{listing: listing{id: engine.ConnID(r.Uint(3))}}
		s.first, s.last = readSpan(r)
		s.have, list.streams = s.first-1, append(list.streams, s)
	}
	for range r.Count(2, maxStreams) {
		s := seat{Join: wire.ReadJoin(r)}
		s.first, s.last = readSpan(r)
		s.newcomer = r.Bool()
		list.seats = append(list.seats, s)
	}
	for range r.Count(0, maxStreams) {
		a := absence{player: engine.PlayerID(r.Uint(3))}
		a.first, a.last = readSpan(r)
		list.absences = append(list.absences, a)
	}
	for range r.Count(0, maxStreams) {
		tick, cmd := engine.Tick(r.Bits(32)), wire.ReadCommand(r)
		cmd.Tick = tick
		list.orders = append(list.orders, order{Command: cmd})
	}
	return list
}
