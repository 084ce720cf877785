package replica

// A record that is too large for a part is coded once, and sent as a parcel: in chunks, at the
// budget's pace, each again only if it is lost. Its slot has no other record until all are acked,
// and the client takes it whole or not at all.
//
//	parcel   how many sends before its own the acked one lies, whether it is own, mode, data
//	chunk    a one, then slot, sends since the parcel's, its size, offset, length and the bytes

import (
	"slices"

	"github.com/foretick/foretick/internal/bitio"
)

const (
	// maxParcel is in bytes, and leaves a world's last snapshot within one reliable message.
	maxParcel = 2 << 20
	// chunkBits is the most that a chunk takes besides its bytes, and leastChunk the fewest bytes
	// that are worth that.
	chunkBits  = 144
	leastChunk = 32
)

type parcel struct {
	slot       uint32
	send, rest send
	own        bool
	data       []byte
	unsent     []extent
	flying     []chunk
}

type extent struct{ from, to int }

type chunk struct {
	extent
	at position
}

// tooLarge codes a record on trial, and unless it will fit a part does what can be done with it.
func (w *Worker) tooLarge(n uint32, p *plan) bool {
	f := w.feed
	word, bit := f.word(n)
	own := word.own&bit != 0
	size := w.codeParcel(p, own)
	switch {
	case size*8 <= w.room.Rest*8-headBits-laneBits:
		return false
	case p.gone:
		p.row = row{} // it is drawn to where it last was sent
		return false
	case own && w.ownMissing:
		// Parcels that begin together give the client one whole state to reconcile with.
		return true
	case size*8 > p.shape.rawBits():
		p.mode, p.rest = modeRaw, 0
		p.identity.shapeKey, p.identity.pace = p.shape.shapeKey, p.pace
		size = w.codeParcel(p, own)
	}
	if size > maxParcel {
		w.err = errEntityTooLarge
		return true
	}
	place := len(f.parcels)
	if own {
		w.head.ownParcels++
		place = 0
	}
	f.parcels = slices.Insert(f.parcels, place, &parcel{slot: n, send: p.send, rest: p.rest, own: own, data: slices.Clone(w.trialData.Bytes()), unsent: []extent{{0, size}}})
	word.parcel |= bit
	w.spentOn(p.shape, p.pace.tier, size*8)
	f.commit(n, p)
	return true
}

// codeParcel returns the size in bytes.
func (w *Worker) codeParcel(p *plan, own bool) int {
	out := &w.trialData
	out.Reset()
	w.trial.reset(w.feed.source.now)
	out.Uint(uint64(w.feed.source.now-w.head.acked-1), 1)
	out.Bool(own)
	writeMode(out, p.outerMode())
	w.trial.writeRecord(out, p)
	return (out.Len() + 7) / 8
}

// unsentParcels is in bytes.
func (f *Feed) unsentParcels() (own, others int) {
	for _, p := range f.parcels {
		bytes := &others
		if p.own {
			bytes = &own
		}
		for _, e := range p.unsent {
			*bytes += e.to - e.from
		}
	}
	return own, others
}

// codeChunks follows the control of the last part that has records.
func (w *Worker) codeChunks() {
	for _, p := range w.feed.parcels {
		for len(p.unsent) > 0 && w.chunks > 0 {
			room := (w.limit - w.size() - chunkBits) / 8
			if room >= leastChunk {
				w.codeChunk(p, min(room, max(w.chunks, leastChunk)))
				continue
			}
			if w.head.number == maxParts-1 {
				return
			}
			w.nextPart()
			// It has no records, and so no use for a roll.
			w.head.roll, w.rollLeft = 0, 0
			w.control.Bits(0, 2)
		}
	}
}

func (w *Worker) codeChunk(p *parcel, most int) {
	now, e := w.feed.source.now, &p.unsent[0]
	piece := extent{e.from, min(e.to, e.from+most)}
	e.from = piece.to
	if e.from == e.to {
		p.unsent = p.unsent[1:]
	}
	p.flying = append(p.flying, chunk{piece, positionOf(now, w.head.number)})
	w.chunks -= piece.to - piece.from
	w.head.chunks = true
	out := &w.data
	out.Bool(true)
	out.Uint(uint64(p.slot), 6)
	out.Uint(uint64(now-p.send), 4)
	out.Uint(uint64(len(p.data)), 14)
	out.Uint(uint64(piece.from), 14)
	out.Blob(p.data[piece.from:piece.to])
}

// settleParcels follows an ack.
func (f *Feed) settleParcels() {
	f.parcels = slices.DeleteFunc(f.parcels, func(p *parcel) bool {
		for len(p.flying) > 0 && p.flying[0].at.send() <= f.acked {
			if f.ack.lost(p.flying[0].at) {
				p.unsent = append(p.unsent, p.flying[0].extent)
			}
			p.flying = p.flying[1:]
		}
		if len(p.flying)+len(p.unsent) > 0 {
			return false
		}
		f.delivered(p)
		return true
	})
}

func (f *Feed) delivered(p *parcel) {
	w, bit := f.word(p.slot)
	sl := &f.slots[p.slot]
	sl.older, sl.newer, sl.bits = sl.newer, p.send, typicalBits
	if sl.older != 0 {
		sl.older = max(sl.older, p.rest)
	}
	w.parcel &^= bit
	w.unloaded &^= bit
	w.own &^= bit &^ w.predicted
	f.annexes[p.slot].pins.exactly(p.send).arrived = f.acked
}

// typicalBits stands in for the size of a record that there is nothing to go by for.
const typicalBits = 32

// dropParcel gives up a slot's parcel, if it has one. The client may yet get all of it, so its
// baselines are no longer known.
func (f *Feed) dropParcel(n uint32) {
	w, bit := f.word(n)
	if w.parcel&bit == 0 {
		return
	}
	i := slices.IndexFunc(f.parcels, func(p *parcel) bool { return p.slot == n })
	f.annexes[n].pins.forget(f.parcels[i].send)
	f.parcels = slices.Delete(f.parcels, i, i+1)
	w.parcel &^= bit
	w.dirty |= bit
	sl := &f.slots[n]
	sl.newer, sl.older, sl.since = 0, 0, f.source.now
}

// An arrival is a parcel of which a client has had some.
type arrival struct {
	send, latest send
	data         []byte
	missing      int
}

// A piece is a chunk that has been read, and not yet taken.
type piece struct {
	slot         uint32
	send         send
	size, offset int
	data         []byte
}

func (m *Mirror) readChunks(r *bitio.Reader, now send) {
	for r.Bool() {
		p := piece{slot: uint32(r.Count(6, maxSlots-1))}
		p.send = now - send(r.Count(4, int(min(now-1, 1<<30))))
		p.size = r.Count(14, maxParcel)
		p.offset = r.Count(14, p.size)
		p.data = r.Blob(nil, p.size-p.offset)
		m.pieces = append(m.pieces, p)
	}
}

// takePiece decodes a parcel once it has all of it. Each byte comes once, since a server sends
// one again only when the client has given up on its part.
func (m *Mirror) takePiece(p piece, now send) error {
	a := m.arrivals[p.slot]
	if a != nil && a.send > p.send || m.goneSince(p.slot, p.send) {
		return nil
	}
	if a == nil || a.send < p.send {
		m.dropArrival(p.slot)
		m.held += p.size + arrivalBytes
		if m.held > m.mostHeld {
			return ErrTooMuch
		}
		a = &arrival{send: p.send, data: make([]byte, p.size), missing: p.size}
		m.arrivals[p.slot] = a
	}
	if len(a.data) != p.size {
		return ErrMalformed
	}
	a.latest = max(a.latest, now)
	a.missing -= copy(a.data[p.offset:], p.data)
	if a.missing > 0 {
		return nil
	}
	m.dropArrival(p.slot)
	return m.readParcel(p.slot, a)
}

// arrivalBytes is the memory of an arrival, without its data.
const arrivalBytes = 128

func (m *Mirror) dropArrival(slot uint32) {
	if a := m.arrivals[slot]; a != nil {
		m.held -= len(a.data) + arrivalBytes
		delete(m.arrivals, slot)
	}
}

func (m *Mirror) readParcel(slot uint32, a *arrival) error {
	r := bitio.NewReader(a.data)
	acked := a.send - 1 - send(r.Count(1, int(min(a.send-1, 1<<30))))
	own := r.Bool()
	m.beginPart(a.send, acked, a.latest)
	_, err := m.readRecord(&r, step{slot, readMode(&r)})
	if err = m.endPart(&r, err); err != nil {
		return err
	}
	if own {
		m.ownParcelCame(a.send)
	}
	return nil
}
