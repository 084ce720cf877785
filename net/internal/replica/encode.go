package replica

import (
	"errors"
	"math/bits"

	"github.com/foretick/foretick/internal/bitio"
	"github.com/foretick/foretick/net/internal/interest"
)

// overflowSeconds is how long what a client predicts may be too much for one snapshot.
const overflowSeconds = 5

// The reasons for which a client cannot be served.
var (
	errOwnTooLarge    = errors.New("what changes in the entities that the client predicts is more than one snapshot holds; tag some Unpredicted")
	errEntityTooLarge = errors.New("one entity takes over 2 MB")
)

// A Worker is the scratch for coding feeds, one at a time.
type Worker struct {
	// Sight is for judging, by whoever has the worker.
	Sight *interest.Scratch
	coder
	choice
	// trial codes a record that may be too large for a part.
	trial     coder
	trialData bitio.Writer
	plan      plan
	out       []byte // every part since Reset
	// reach is the furthest back that any of its feeds has needed the history to go.
	reach  send
	slotOf []uint32 // by entity index, for the feed that is looking

	feed *Feed
	room Room
	head head
	part
	control, data, packet bitio.Writer

	roll []uint64
	// rollLeft is how many slots of the roll are yet to be passed.
	rollLeft            int
	onTrend, offTrend   int
	probing, ownMissing bool
	full                bool // there can be no more parts
	err                 error
}

// A part is the state of the one being written.
type part struct {
	limit  int  // bits
	others bool // the own section has ended
	empty  bool
	cursor
}

// A cursor is where the control has got to.
type cursor struct {
	next   uint32 // the slot that a gap of zero means
	length uint64 // of the run so far
}

// NewWorker adds one.
func (s *Source) NewWorker() *Worker {
	w := &Worker{Sight: interest.NewScratch(), coder: newCoder(s.catalog, s.rates, s.counts), trial: newCoder(s.catalog, s.rates, false)}
	s.workers = append(s.workers, w)
	return w
}

// Reset takes back the parts of every snapshot that the worker has coded.
func (w *Worker) Reset() { w.out = w.out[:0] }

// Room is the bytes that a snapshot's parts may have.
type Room struct {
	First, Rest int
	// Overhead is what its first datagram costs besides its part.
	Overhead int
	// Whole asks for all that the client is not known to have, whatever the budget. A part is then
	// larger than its room if one record is.
	Whole bool
}

// A Part is the first Bits of Data.
type Part struct {
	Data []byte
	Bits int
}

// A Snapshot is what one client is sent of the state.
type Snapshot struct {
	// Parts last until the worker's Reset.
	Parts []Part
	// Unsent counts the entities of the client's first view that it has yet to be sent.
	Unsent int
	// Err, if set, is why the client cannot be served.
	Err error
}

// Code follows Look, unless the send is left out for this client.
func (f *Feed) Code(w *Worker, room Room) Snapshot {
	s := f.source
	if f.newest == 0 {
		f.acked = s.now - 1
	}
	f.newest, f.parts = s.now, f.parts[:0]
	if s.now%s.depth == 0 {
		f.releasePins()
	}
	w.choice = choice{want: sized(w.want, len(f.words)), candidates: sized(w.candidates, len(f.words))}
	clear(w.want)
	switch {
	case room.Whole:
		f.chooseAll(&w.choice)
	case !f.stalled():
		f.choose(&w.choice, room.Overhead, room.Rest*maxParts*3/4)
	}
	if f.census == nil {
		w.code(f, room)
	} else {
		w.countIn(f.census, func() { w.code(f, room) })
	}
	if f.ack.through != 0 && !f.distant() {
		w.reach = max(w.reach, f.reach())
	}
	unsent := 0
	for i := range f.words {
		word := &f.words[i]
		unsent += bits.OnesCount64(word.unloaded & (word.fresh | word.parcel | ^word.sent))
	}
	return Snapshot{f.parts, unsent, w.err}
}

func (w *Worker) code(f *Feed, room Room) {
	w.feed, w.room, w.head = f, room, head{acked: f.acked, exact: f.exact}
	w.onTrend, w.offTrend, w.full, w.err = 0, 0, false, nil
	w.probing = f.exact || f.source.now%probeSends == 0
	w.chooseRoll()
	w.begin(room.First)
	w.codeOwn()
	w.endOwn()
	w.codeOthers()
	w.endControl()
	w.codeChunks()
	w.head.last, w.head.caughtUp = true, !w.full && !f.stalled() && !f.queued && len(f.parcels) == 0
	w.finish()
	if w.probing {
		f.exact = w.onTrend > 2*w.offTrend
	}
}

func (w *Worker) begin(room int) {
	w.control.Reset()
	w.data.Reset()
	w.reset(w.feed.source.now)
	w.part = part{limit: room*8 - headBits, empty: true}
}

func (w *Worker) size() int { return w.control.Len() + w.data.Len() }

// finish follows the end of the control.
func (w *Worker) finish() {
	w.packet.Reset()
	w.head.write(&w.packet, w.feed.source.now)
	if w.head.chunks {
		w.data.Bool(false)
	}
	w.packet.Append(&w.control)
	w.packet.Append(&w.data)
	start := len(w.out)
	w.out = append(w.out, w.packet.Bytes()...)
	w.feed.parts = append(w.feed.parts, Part{w.out[start:len(w.out):len(w.out)], w.packet.Len()})
}

// turn ends the part, and starts the next at a slot. It is false if there can be no more.
func (w *Worker) turn(at uint32) bool {
	if w.head.number == maxParts-1 {
		w.full = true
		return false
	}
	others := w.others
	if !others {
		// The roll is not begun, though the control has its section.
		w.control.Bool(false)
	}
	w.endControl()
	w.nextPart()
	if others {
		w.control.Bool(false)
		w.others = true
	}
	if others && w.head.roll != 0 {
		w.head.first, w.next = at, at
	}
	return true
}

func (w *Worker) nextPart() {
	w.finish()
	w.head.number++
	w.head.chunks, w.head.first = false, 0
	w.begin(w.room.Rest)
}

func (w *Worker) codeOwn() {
	f := w.feed
	w.ownMissing = false
	for i := range f.words {
		word := &f.words[i]
		own := w.want[i] & word.own
		w.want[i] &^= own
		w.ownMissing = w.ownMissing || (word.parcel|word.dirty&^own)&word.own != 0
		for n := range slotsIn(i, own) {
			w.codeSlot(n, false)
		}
	}
	if !w.full {
		f.overflows = 0
		return
	}
	w.ownMissing = true
	f.overflows++
	if f.overflows > overflowSeconds*f.source.rates.perSecond {
		w.err = errOwnTooLarge
	}
}

func (w *Worker) endOwn() {
	w.control.Bool(false)
	w.head.ownDone = !w.ownMissing
	w.others, w.next = true, 0
}

func (w *Worker) codeOthers() {
	last := len(w.want) - 1
	for last >= 0 && w.want[last] == 0 {
		last--
	}
	for i := 0; i <= last; i++ {
		want, roll, simple := w.want[i], w.roll[i], w.simpleSlots(i)
		if i == last {
			roll &= 1<<bits.Len64(want) - 1
		}
		for set := want | roll; set != 0; set &= set - 1 {
			set = w.codeSimple(i, set, simple, roll)
			if set == 0 {
				break
			}
			n, bit := uint32(i*64+bits.TrailingZeros64(set)), set&-set
			if want&bit == 0 || !w.codeSlot(n, roll&bit != 0) && roll&bit != 0 {
				w.skip(n)
			}
			if w.full {
				return
			}
		}
	}
}

// codeSlot codes any record, and reports whether a part has it.
func (w *Worker) codeSlot(n uint32, onRoll bool) bool {
	f, p := w.feed, &w.plan
	word, bit := f.word(n)
	if w.full {
		return false
	}
	if !f.plan(n, &w.coder, p) {
		word.dirty &^= bit
		word.owed &^= bit
		return false
	}
	if !w.room.Whole && p.mostBytes() > w.room.Rest && w.tooLarge(n, p) {
		return false
	}
	size, fits := w.try(n, p, onRoll)
	for !fits {
		if !w.turn(n) {
			return false
		}
		size, fits = w.try(n, p, onRoll)
	}
	var rolled uint64
	if w.others && !p.gone && p.pace.rolled() {
		rolled = bit
	}
	w.mark(int(n>>6), bit, rolled)
	if p.rest != 0 {
		f.rests = append(f.rests, rest{positionOf(f.source.now, w.head.number), n, p.rest})
	}
	f.slots[n].bits = uint32(size)
	w.spentOn(p.shape, p.pace.tier, size)
	f.commit(n, p)
	return true
}

// try adds a record and returns its bits, unless the part would pass its limit. After that
// the part must end, since the coder has learnt from the record.
func (w *Worker) try(n uint32, p *plan, onRoll bool) (size int, fits bool) {
	control, data, start := w.control.Mark(), w.data.Mark(), w.size()
	cursor, run, rollLeft := w.cursor, w.run, w.rollLeft
	if !p.gone && p.outerMode() == modeTrend {
		w.codeTrend(n, p.row, &p.basis, onRoll)
	} else {
		w.announce(n, w.writeRecord(&w.data, p), onRoll)
	}
	if w.size() <= w.limit || w.empty && w.head.number > 0 {
		return w.size() - start, true
	}
	w.control.Truncate(control)
	w.data.Truncate(data)
	w.cursor, w.run, w.rollLeft = cursor, run, rollLeft
	return 0, false
}

// mark notes which slots of a word the part has.
func (w *Worker) mark(word int, coded, rolled uint64) {
	f := w.feed
	next := mark{send: f.source.now, part: uint8(w.head.number), word: uint16(word)}
	if last := len(f.marks) - 1; last < f.settled || f.marks[last].send != next.send || f.marks[last].part != next.part || f.marks[last].word != next.word {
		f.marks = append(f.marks, next)
	}
	m := &f.marks[len(f.marks)-1]
	m.coded |= coded
	m.rolled |= rolled
	w.empty = false
}
