package replica

import (
	"github.com/foretick/foretick/internal/bitio"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/store"
	"github.com/foretick/foretick/net/internal/interest"
)

// A decoder is the scratch for reading a part. Most samples go into the spare of their track,
// and are kept only when the whole part has been read. A usual one is kept at once.
type decoder struct {
	// now is the part's send, basis the acked one that it names, and arriving its samples' arrived.
	now, basis, arriving send
	view                 engine.Tick
	steps                []step
	updates              []update
	pieces               []piece
	rolled               []uint32
	scrap                stay // takes what is said of an entity that has come and gone already
}

// A step is what the control says of one slot.
type step struct {
	slot uint32
	mode mode
}

// An update is a record that has been read.
type update struct {
	stay    *stay
	slot    uint32
	sampled bool // the stay's spare sample is filled
	gone    bool
	linger  uint16
	left    send
}

func (m *Mirror) readPart(r *bitio.Reader, now send, h *head) error {
	m.beginPart(now, h.acked, now)
	m.pieces, m.rolled = m.pieces[:0], m.rolled[:0]
	own := m.readControl(r, h)
	if !r.OK() || repeats(m.steps[:own], m.steps[own:]) {
		return ErrMalformed
	}
	err := m.readSteps(r, h.exact, own)
	if err == nil && h.chunks {
		m.readChunks(r, now)
	}
	if err = m.endPart(r, err); err != nil {
		m.undoUsual()
	}
	return err
}

func (m *Mirror) readSteps(r *bitio.Reader, exact bool, own int) error {
	for i := 0; i < len(m.steps); i++ {
		i += m.followRun(m.steps[i:], exact)
		m.readPending(r)
		if i == len(m.steps) {
			break
		}
		if err := m.readStep(r, m.steps[i], exact, i < own); err != nil {
			m.steps = m.steps[:i]
			return err
		}
	}
	return nil
}

func (m *Mirror) readStep(r *bitio.Reader, s step, exact, own bool) (err error) {
	start := r.Left()
	var got *sample
	if s.mode == modeUsual {
		got, err = m.readUsual(s.slot, exact)
		m.readPending(r)
	} else {
		got, err = m.readRecord(r, s)
	}
	switch {
	case err != nil:
		return err
	case m.kindBits == nil:
	case got == nil:
		m.spentOn(nil, engine.Critical, start-r.Left())
	default:
		m.spentOn(got.shape, got.pace.tier, start-r.Left())
	}
	if s.mode != modeGone && !own && got.pace.rolled() {
		m.rolled = append(m.rolled, s.slot)
	}
	return nil
}

// followRun is the hot path. It takes the first steps for as long as they are usual and their
// stays are steady, and returns how many. Their residuals are left pending.
func (m *Mirror) followRun(steps []step, exact bool) (taken int) {
	const longest = 64 // records, whose residuals then stay in the first-level cache
	now, lag := m.now, int32(min(m.now-m.basis, mostSamples))
	if m.kindBits != nil || m.basis < 2 {
		return 0
	}
	// Samples from this send on are baselines of parts that are yet to come, or are yet to be drawn.
	needed := int32(min(now-min(m.floor-min(m.floor, 1), send(m.view/m.rates.every)), mostSamples))
	ratio := m.ratioOf(now, m.basis, m.basis-1)
	for ; taken < min(len(steps), longest) && steps[taken].mode == modeUsual; taken++ {
		slot := steps[taken].slot
		st := m.bySlot[slot]
		if st.steadyTo != now-1 || st.steadyFrom >= m.basis || st.n <= lag || int(st.n) == len(st.ring) {
			break
		}
		ring, end := st.ring, st.head+st.n
		mask := int32(len(ring) - 1)
		next, newer := &ring[end&mask], &ring[(end-lag)&mask]
		shape := newer.shape
		if next.shape != shape {
			break
		}
		next.send, next.rest, next.arrived, next.pace = now, 0, now, pace{}
		out := foretell(shape.lanes, startOf(next.lanes), startOf(newer.lanes), startOf(ring[(end-lag-1)&mask].lanes), ratio, m.room(len(shape.lanes)))
		if !exact {
			m.extendTo(out)
		}
		st.n++
		st.steadyTo = now
		if keep := max(needed+1, 2); st.n > keep && st.steadyFrom+send(keep) <= now+1 {
			st.head, st.n = (end+1-keep)&mask, keep
		}
		m.list(st)
		m.rolled = append(m.rolled, slot)
	}
	return taken
}

// undoUsual takes back the samples that readUsual has kept.
func (m *Mirror) undoUsual() {
	for _, s := range m.steps {
		if s.mode == modeUsual {
			st := m.bySlot[s.slot]
			st.remove(st.upTo(m.now))
			st.steadyTo = 0
		}
	}
}

func (m *Mirror) beginPart(now, acked, arriving send) {
	m.reset(now)
	m.now, m.basis, m.arriving = now, acked, arriving
	m.updates, m.view = m.updates[:0], m.viewTick()
}

// endPart takes the records, unless anything was wrong.
func (m *Mirror) endPart(r *bitio.Reader, err error) error {
	if err == nil && !r.Done() {
		err = ErrMalformed
	}
	if err != nil {
		return err
	}
	for i := range m.updates {
		m.commit(&m.updates[i])
	}
	return nil
}

// readUsual leaves its residuals, if it has any, pending.
func (m *Mirror) readUsual(slot uint32, exact bool) (*sample, error) {
	st := m.bySlot[slot]
	newer, older := m.baselines(st)
	if older == nil || older.shape.form != newer.shape.form {
		return nil, ErrNoBaseline
	}
	shape, pace := newer.shape, newer.pace
	b := basis{ratio: m.ratioOf(m.now, newer.send, max(older.send, newer.rest))}
	b.newer, b.older = m.conform(shape, newer.row, older.row)
	next, err := m.prepare(st, shape, m.now)
	if err != nil {
		return nil, err
	}
	next.pace = pace
	m.followTrend(next.row, &b, exact)
	m.keep(st)
	m.list(st)
	return st.exactly(m.now), nil
}

// baselines are a stay's two newest samples that the server knows of. Either may be nil.
func (m *Mirror) baselines(st *stay) (newer, older *sample) {
	ring, acked := st.ring, m.basis
	for i := int(st.head + st.n - 1); i >= int(st.head); i-- {
		switch s := &ring[i&(len(ring)-1)]; {
		case s.arrived > acked:
		case newer == nil:
			newer = s
		default:
			return newer, s
		}
	}
	return newer, nil
}

// prepare readies a stay's spare sample.
func (m *Mirror) prepare(st *stay, s *shape, at send) (*sample, error) {
	if st.n > 0 && st.newest().send >= at && st.exactly(at) != nil {
		return nil, ErrMalformed
	}
	next, grown := st.spare(s)
	next.send, next.rest, next.arrived = at, 0, m.arriving
	if grown > 0 || s.bytes > st.worldBytes {
		return next, m.charge(st, s, grown)
	}
	return next, nil
}

// readRecord returns the sample, if the record has one.
func (m *Mirror) readRecord(r *bitio.Reader, s step) (*sample, error) {
	u := update{stay: m.inSlot(s.slot), slot: s.slot, sampled: true}
	at := m.now
	if s.mode == modeGone {
		u.gone, u.left, u.sampled = true, m.now, false
		u.linger = uint16(r.Count(0, maxExtra))
	}
	if u.linger > 0 {
		u.left -= send(r.Count(0, int(min(m.now-1, 1<<30))))
		u.sampled, at = r.Bool(), u.left-1
	}
	if u.gone && u.sampled {
		s.mode = readMode(r)
	}
	var err error
	switch {
	case !r.OK() || at == 0 || u.sampled && s.mode == modeGone || u.gone && u.stay != nil && u.stay.entity == store.Globals:
		err = ErrMalformed
	case !u.sampled:
	case s.mode == modeFull || s.mode == modeRaw:
		err = m.readFull(r, &u, s.mode, at)
	default:
		err = m.readDelta(r, u.stay, s.mode, at)
	}
	m.updates = append(m.updates, u)
	if err != nil || !u.sampled {
		return nil, err
	}
	return u.stay.at(u.stay.len()), nil
}

func (m *Mirror) readFull(r *bitio.Reader, u *update, mode mode, at send) error {
	id := m.readIdentity(r)
	resources := store.Index(id.entity) == store.Index(store.Globals)
	if !r.OK() || resources && (id.entity != store.Globals || id.form != interest.Onlooker || u.gone) {
		return ErrMalformed
	}
	switch st := u.stay; {
	case st != nil && st.entity == id.entity && (st.goneAt == 0 || st.goneAt >= m.now):
	case st != nil && st.goneAt >= m.now:
		u.stay = &m.scrap
	default:
		u.stay = m.newStay(id, at)
	}
	next, err := m.prepare(u.stay, m.shape(id.shapeKey), at)
	if err != nil {
		return err
	}
	next.pace = id.pace
	if mode == modeRaw {
		readRaw(r, next.row)
		return nil
	}
	clear(next.lanes)
	m.readList(r, next.row, m.nothing(next.shape), useFirst, false)
	return nil
}

func (m *Mirror) readDelta(r *bitio.Reader, st *stay, mode mode, at send) error {
	if st == nil {
		return ErrNoBaseline
	}
	newer, older := m.baselines(st)
	if newer == nil || newer.send >= at {
		return ErrNoBaseline
	}
	shape, pace := newer.shape, newer.pace
	if mode == modeAmended {
		shape, pace, mode = m.readAmendment(r, newer)
	}
	var b basis
	var rest send
	switch {
	case mode == modePlain:
		if r.Bool() {
			rest = at - 1 - send(r.Count(1, int(min(at-1-newer.send, 1<<30))))
		}
		b.newer, b.older = m.conform(shape, newer.row, row{})
	case older == nil || older.shape.form != shape.form:
		return ErrNoBaseline
	default:
		b.newer, b.older = m.conform(shape, newer.row, older.row)
		b.ratio = m.ratioOf(at, newer.send, max(older.send, newer.rest))
	}
	next, err := m.prepare(st, shape, at)
	if err != nil {
		return err
	}
	next.pace, next.rest = pace, rest
	m.followTrend(next.row, &b, false)
	m.readPending(r)
	m.readList(r, next.row, &b, useChanged, mode == modeListed)
	return nil
}

func (m *Mirror) readAmendment(r *bitio.Reader, newer *sample) (*shape, pace, mode) {
	shape, key, pace := newer.shape, newer.shape.shapeKey, newer.pace
	if r.Bool() {
		pace = m.readPace(r)
	}
	m.readToggles(r, &key.componentSet)
	if key != shape.shapeKey {
		shape = m.shape(key)
	}
	if r.Bool() {
		return shape, pace, modePlain
	}
	return shape, pace, modeTrend
}
