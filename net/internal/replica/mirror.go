package replica

import (
	"cmp"
	"encoding/binary"
	"errors"
	"math"
	"unsafe"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/bitio"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/store"
)

const (
	// These bound the memory that a server can make a client take.
	maxShapes  = 4096
	maxSamples = 2048
	// overtakeSends is how far a part may be overtaken and still be decoded.
	overtakeSends = 4
)

// The reasons for which a part is dropped.
var (
	ErrMalformed  = errors.New("malformed")
	ErrNoBaseline = errors.New("no_baseline")
	ErrStale      = errors.New("stale")
)

// A Mirror is what a client knows of the server's world.
type Mirror struct {
	// View is the server's tick at which entities are drawn.
	View float64
	// Newest is the latest tick heard of, and OwnComplete the latest for which the
	// whole predicted set is known. By CaughtUp every spawn had arrived.
	Newest, OwnComplete, CaughtUp engine.Tick

	coder   *coder
	loop    *engine.Loop
	slots   []slot   // by entity index
	own     []uint32 // the slots that reconciliation writes to the world
	changed []uint32 // the others, where they are ahead of the world
	decoded []decoded
	spares  []unsafe.Pointer // by component
	ack     Ack
	acking  bool
	parts   [8]partsOf
	rolls   [2 * (maxRollBack + 1)]heard // by sequence number
	// slack is how long baselines are kept past their use, once parts have been overtaken.
	slack engine.Tick
}

type slot struct {
	track
	keep         engine.Tick // the oldest tick that the server may use as a baseline
	applied      *state      // what the world holds, unless own
	own, changed bool
}

type decoded struct {
	index uint32
	sample
	keep     engine.Tick
	rest     engine.Tick
	baseline *state
}

// heard is the entities of one part, other than the predicted ones.
type heard struct {
	seq     uint16
	tick    engine.Tick
	indexes []uint32
}

// partsOf notes which parts of one snapshot have come.
type partsOf struct {
	tick engine.Tick
	have uint32
	own  uint32 // those that hold the predicted set, once that is known
}

// NewMirror fills l's world. With profile set it counts where the bits go.
func NewMirror(l *engine.Loop, p foretick.Profile, profile bool) *Mirror {
	m := &Mirror{coder: newCoder(newCatalog(l), newRates(p), profile), loop: l}
	for _, def := range l.Def.Components {
		m.spares = append(m.spares, def.New())
	}
	return m
}

// Ack is what to tell the server, and false before there is anything.
func (m *Mirror) Ack() (Ack, bool) { return m.ack, m.acking }

// Read takes one part of the snapshot for tick. After an error nothing has changed.
func (m *Mirror) Read(tick engine.Tick, part []byte) error {
	if len(part) < headerBytes || tick == 0 {
		return ErrMalformed
	}
	seq, flags := binary.LittleEndian.Uint16(part), part[2]
	behind := m.ack.Newest - seq
	ahead := !m.acking || tick > m.Newest || tick == m.Newest && int16(behind) < 0
	if !ahead && (behind == 0 || behind > ackWindow || m.ack.Before>>(behind-1)&1 != 0) {
		return ErrStale
	}
	if !ahead {
		m.slack = overtakeSends * m.coder.rates.every
	}
	own, err := m.decode(tick, seq, flags&flagExact != 0, part[headerBytes:])
	if err != nil {
		for i := range m.decoded {
			m.decoded[i].state.release()
			m.decoded[i].baseline.release()
		}
		return err
	}
	kept := &m.rolls[int(seq)%len(m.rolls)]
	kept.seq, kept.tick, kept.indexes = seq, tick, kept.indexes[:0]
	for i := range m.decoded {
		if m.commit(&m.decoded[i]); i >= own {
			kept.indexes = append(kept.indexes, m.decoded[i].index)
		}
	}
	switch {
	case !m.acking:
		m.ack, m.acking = Ack{Newest: seq}, true
	case ahead:
		m.ack = Ack{seq, (m.ack.Before<<1 | 1) << (-behind - 1)}
	default:
		m.ack.Before |= 1 << (behind - 1)
	}
	m.Newest = max(m.Newest, tick)
	m.count(tick, flags)
	return nil
}

func (m *Mirror) count(tick engine.Tick, flags byte) {
	p := &m.parts[int(tick/m.coder.rates.every)%len(m.parts)]
	if p.tick > tick {
		return
	}
	if p.tick < tick {
		*p = partsOf{tick: tick}
	}
	bit := uint32(1) << (flags % maxParts)
	if p.have |= bit; flags&flagOwnDone != 0 && (p.own == 0 || bit < p.own) {
		p.own = bit<<1 - 1
	}
	if flags&flagCaughtUp != 0 {
		m.CaughtUp = max(m.CaughtUp, tick)
	}
	if p.own != 0 && p.have&p.own == p.own {
		m.OwnComplete = max(m.OwnComplete, tick)
	}
}

func atEnd(r bitio.Reader) bool { return r.Done() && r.Bits(uint(r.Left())) == 0 }

// decode reads a part into m.decoded, and returns how many of its records are own.
func (m *Mirror) decode(tick engine.Tick, seq uint16, exact bool, data []byte) (own int, err error) {
	k, r := m.coder, bitio.NewReader(data)
	k.reset()
	m.decoded = m.decoded[:0]
	for err == nil && r.Bool() {
		err = m.readRecord(&r, tick)
	}
	own, k.next = len(m.decoded), 0
	if back := uint16(r.Count(1, maxRollBack)); back != 0 {
		kept := &m.rolls[int(seq-back)%len(m.rolls)]
		if k.roll = kept.indexes; kept.seq != seq-back || kept.tick == 0 {
			return own, cmp.Or(err, ErrNoBaseline)
		}
	}
	lanes := &r
	if exact {
		lanes = nil
	}
	for err == nil && r.OK() && !atEnd(r) {
		err = m.readRecord(&r, tick)
		if len(k.roll) == 0 || atEnd(r) {
			continue
		}
		n := get(&r, &k.run, runOrder)
		if n > uint64(len(k.roll)) {
			r.Fail()
		}
		for ; n > 0 && err == nil && r.OK(); n, k.roll = n-1, k.roll[1:] {
			start := r.Left()
			d := m.push(k.roll[0], tick)
			if err = m.readDelta(lanes, d, 0); k.fieldBits != nil {
				k.spentOn(d.state, d.tier, start-r.Left())
			}
		}
	}
	if !r.OK() {
		return own, ErrMalformed
	}
	return own, err
}

func (m *Mirror) push(index uint32, tick engine.Tick) *decoded {
	m.coder.next, m.decoded = index+1, append(m.decoded, decoded{index: index, sample: sample{tick: tick}})
	return &m.decoded[len(m.decoded)-1]
}

func (m *Mirror) readRecord(r *bitio.Reader, tick engine.Tick) error {
	k, start := m.coder, r.Left()
	code := r.Count(0, codeGone)
	index := k.readIndex(r)
	if !r.OK() {
		return ErrMalformed
	}
	d := m.push(index, tick)
	switch code {
	case codeGone:
	case codeFull:
		m.readFull(r, d)
	default:
		if err := m.readDelta(r, d, k.readBasis(r, code)); err != nil {
			return err
		}
		k.readChanged(r, d.state, useChanged)
	}
	if !r.OK() || index == 0 && (d.state == nil || d.state.entity != store.Globals || d.state.private()) {
		return ErrMalformed
	}
	if k.fieldBits != nil {
		k.spentOn(d.state, d.tier, start-r.Left()+1)
	}
	return nil
}

func (m *Mirror) readFull(r *bitio.Reader, d *decoded) {
	k := m.coder
	generation := uint32(r.Uint(1))
	key := shapeKey{private: r.Bool()}
	for i := range k.components {
		if r.Bool() {
			key.add(i)
		}
	}
	if d.pace = k.readPace(r); !r.OK() || generation == 0 || len(k.shapes) >= maxShapes && k.shapes[key] == nil {
		r.Fail()
		return
	}
	s := k.shape(key)
	d.state = s.take(store.MakeEntity(d.index, generation))
	clear(d.state.lanes)
	k.readChanged(r, d.state, useFirst)
}

// readDelta follows the trend of a recent basis, with the residuals in r unless that is nil.
func (m *Mirror) readDelta(r *bitio.Reader, d *decoded, recent int) error {
	b := &m.coder.recent[recent]
	if b.age == 0 || int(d.index) >= len(m.slots) || uint64(b.age)+uint64(b.span) >= uint64(d.tick) {
		return ErrNoBaseline
	}
	t, at := m.slots[d.index].track, d.tick-b.age
	i := t.upTo(at)
	if i < 0 || t[i].tick != at && !b.rested || t[i].state == nil {
		return ErrNoBaseline
	}
	d.pace, d.keep = b.pace, at-b.span
	newer, older := t[i].state, t[:i+1].exactly(d.keep)
	if b.rested {
		// The server's baseline is one of the samples of that rest.
		for i > 0 && equal(t[i-1].state, newer) {
			i--
		}
		d.keep, d.rest, d.baseline, older = t[i].tick, at, newer.hold(), newer
	} else if !alike(newer, older) {
		return ErrNoBaseline
	}
	d.state = newer.shape.take(newer.entity)
	m.coder.readMoving(r, d.state, newer.lanes, older.lanes, m.coder.ratios[recent])
	return nil
}

func (m *Mirror) commit(d *decoded) {
	if missing := int(d.index) + 1 - len(m.slots); missing > 0 {
		m.slots = append(m.slots, make([]slot, missing)...)
	}
	s := &m.slots[d.index]
	if d.baseline != nil {
		s.add(sample{d.baseline, d.rest, d.pace})
	}
	if d.keep == 0 {
		// The server starts afresh with each entity and shape.
		d.keep = d.tick
		for i := s.upTo(d.tick); i >= 0 && d.state != nil && alike(s.track[i].state, d.state); i-- {
			d.keep = s.track[i].tick
		}
	}
	private := d.state.private()
	s.add(d.sample)
	s.keep = max(s.keep, d.keep-min(d.keep, m.slack))
	view := engine.Tick(max(m.View, 0))
	if s.own {
		view = min(view, m.OwnComplete)
	}
	if s.prune(s.keep, view); len(s.track) > maxSamples {
		s.prune(s.track[1].tick, math.MaxUint32)
	}
	if private && !s.own {
		s.own, m.own = true, append(m.own, d.index)
	}
	if !s.own && !s.changed {
		s.changed, m.changed = true, append(m.changed, d.index)
	}
}
