package replica

import (
	"math"
	"unsafe"

	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/store"
)

// mostSamples is how long a track grows for the sake of a view or a reconciliation that does not come.
const mostSamples = 512

// A stay is one entity's time in the client's view. It outlasts its slot while the entity is
// still drawn, and its slot outlasts the entity, for parts that were overtaken.
type stay struct {
	track
	// Its newest samples are one for each send from steadyFrom to steadyTo, unless that is zero: all
	// Critical, of one shape, and not predicted.
	steadyFrom, steadyTo send
	entity               store.Entity
	// applied is the sample that the world holds, unless that is zero, and shown its shape.
	shown   *shape
	applied send
	// own is set while reconciliation writes it to the world, and listed while Apply must look at it.
	own, listed bool
	// current is set while it is the stay by which its entity is known, and slotted while it has its slot.
	current, slotted bool

	// first is its first send, left the one on which it left the view, and goneAt the last to say so.
	first, left, goneAt send
	// from and until are the view times between which the world has it. timed is set once they
	// have been fitted to its parent's.
	from, until engine.Tick
	timed       bool
	next        *stay // the next current one of the same entity index

	// resumed is the view time at which it last had a new sample after running out of them.
	resumed float64

	bytes, worldBytes int
}

// stays are all that a client has.
type stays struct {
	bySlot  []*stay
	byIndex []indexed
	// own are those that reconciliation writes, and listed the others that are ahead of the world.
	own, listed []*stay
	freeStays   []*stay
	untimed     bool // some that are listed may be
}

// An indexed is what is known of one entity index.
type indexed struct {
	current *stay
	// vanished is the generation that last left the world, on the send leftAt.
	vanished uint32
	leftAt   send
}

// stayBytes is the memory of a stay, with its place in the lists and in the world's.
const stayBytes = int(unsafe.Sizeof(stay{})) + 64

// worldCopies is how many times the world keeps a component, to tell what has changed.
const worldCopies = 3

func (m *Mirror) inSlot(slot uint32) *stay {
	if int(slot) < len(m.bySlot) {
		return m.bySlot[slot]
	}
	return nil
}

// goneSince reports whether a slot was said to be empty on a send or after it.
func (m *Mirror) goneSince(slot uint32, s send) bool {
	st := m.inSlot(slot)
	return st != nil && st.goneAt >= s
}

// find returns the current stay of an entity, or nil.
func (m *Mirror) find(e store.Entity) *stay {
	if i := uint(store.Index(e)); i < uint(len(m.byIndex)) {
		for st := m.byIndex[i].current; st != nil; st = st.next {
			if st.entity == e {
				return st
			}
		}
	}
	return nil
}

func (m *Mirror) newStay(id identity, first send) *stay {
	st := take(&m.freeStays)
	if st.bytes == 0 {
		st.bytes = stayBytes
		m.held += stayBytes
	}
	st.entity, st.first = id.entity, first
	if id.late {
		st.from = m.rates.tickOf(first) + engine.Tick(id.pace.extra)
	}
	return st
}

// charge counts what a stay's track has grown by, and what a shape takes in the world.
func (m *Mirror) charge(st *stay, s *shape, grown int) error {
	more := max(s.bytes-st.worldBytes, 0)
	st.bytes += grown
	st.worldBytes += more
	m.held += grown + more*worldCopies
	if m.held > m.mostHeld {
		return ErrTooMuch
	}
	return nil
}

// recycle takes back a stay, if nothing has a use for it.
func (m *Mirror) recycle(st *stay) {
	if st.slotted || st.current || st.listed || st.own {
		return
	}
	m.held -= st.worldBytes * worldCopies
	if st.bytes > keptStay {
		m.held -= st.bytes
		return
	}
	*st = stay{track: track{ring: st.ring}, bytes: st.bytes}
	m.freeStays = append(m.freeStays, st)
}

// keptStay is the most bytes of one that is kept for another entity.
const keptStay = 8 << 10

// viewTick is the view time, or a second behind the news if the view is not keeping up.
func (m *Mirror) viewTick() engine.Tick {
	behind := m.Newest - min(m.Newest, m.rates.tickOf(m.rates.perSecond))
	return max(engine.Tick(max(m.View, 0)), behind)
}

func (m *Mirror) commit(u *update) {
	st := u.stay
	if st == &m.scrap {
		return
	}
	if st == nil {
		st = m.newStay(identity{}, m.now) // it marks the slot, for a first record that was overtaken
	}
	if !st.slotted {
		m.seat(st, u.slot)
	}
	if u.sampled {
		m.keep(st)
	}
	if u.gone {
		m.dropArrival(u.slot)
		m.end(st, u.left, u.linger)
	}
	m.list(st)
}

func (m *Mirror) keep(st *stay) {
	next := st.at(st.len())
	if !st.own && st.current && next.shape.predicted() {
		st.own, m.own = true, append(m.own, st)
	}
	switch {
	case next.pace != pace{} || next.arrived != next.send || next.shape.predicted() || st.own || st.n > 0 && st.newest().send > next.send:
		st.steadyTo = 0
	case st.steadyTo+1 == next.send && st.n > 0 && st.newest().shape == next.shape && next.rest == 0:
		st.steadyTo = next.send
	default:
		st.steadyFrom, st.steadyTo = next.send, next.send
	}
	// What the budget has held back hurries on from where it stood, and does not jump.
	if next.pace.extra > 0 && st.n > 0 && float64(m.rates.shown(st.newest())) < m.View && st.newest().send < next.send {
		st.resumed = m.View
	}
	st.keep()
	view := m.view
	switch {
	case st.len() > mostSamples:
		view = math.MaxUint32
	case st.own:
		view = min(view, m.OwnComplete)
	}
	st.prune(m.floor, view, m.rates)
}

func (m *Mirror) list(st *stay) {
	if st.current && !st.own && !st.listed {
		st.listed, m.listed = true, append(m.listed, st)
	}
}

func (m *Mirror) end(st *stay, left send, linger uint16) {
	st.goneAt = max(st.goneAt, m.now)
	if st.left != 0 && st.left <= left {
		return
	}
	st.left, st.until, st.timed = left, 0, false
	m.untimed = true
	if linger > 0 {
		st.until = m.rates.tickOf(left) + engine.Tick(linger)
	}
}

// seat gives a new stay its slot, and makes it current unless its entity has a later one.
func (m *Mirror) seat(st *stay, slot uint32) {
	m.bySlot = lengthened(m.bySlot, int(slot)+1)
	if old := m.bySlot[slot]; old != nil {
		old.slotted = false
		if old.left == 0 && old.entity != store.Globals {
			m.end(old, m.now, 0) // no honest server does this
			m.list(old)
		}
		m.recycle(old)
	}
	m.bySlot[slot], st.slotted = st, true
	m.untimed = true
	earlier := m.find(st.entity)
	if st.entity == 0 || earlier != nil && earlier.first > st.first {
		return
	}
	if earlier != nil {
		st.from = min(st.from, earlier.from)
		m.unlink(earlier)
		m.recycle(earlier)
	}
	index := store.Index(st.entity)
	m.byIndex = lengthened(m.byIndex, int(index)+1)
	st.current, st.next = true, m.byIndex[index].current
	m.byIndex[index].current = st
}

func (m *Mirror) unlink(st *stay) {
	link := &m.byIndex[store.Index(st.entity)].current
	for *link != st {
		link = &(*link).next
	}
	*link = st.next
	st.current, st.next = false, nil
}

// asOf is the stay's sample as of a send, or nil if it was not in view then.
func (st *stay) asOf(s send) *sample {
	i := st.upTo(s)
	if i < 0 || st.left != 0 && st.left <= s {
		return nil
	}
	return st.at(i)
}
