package peer

// The hub's pipe to a peer has three sorts of page. Most add to the log, and are coded once for everyone:
//
//	sealed     how far that has moved
//	commands   each with its tick, and either whole or as the number of a body that has gone ahead
//	news       of the roster
//	records    for each stream that may still have any, their count, and each against the one before
//
// A preface is such a page that starts a log from nothing, after its term, count of pages and
// origin. It begins each pipe, and is what a peer gives a successor. A note is for one peer.

import (
	"errors"
	"math"

	"github.com/foretick/foretick/internal/bitio"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/match"
	"github.com/foretick/foretick/net/internal/wire"
)

// maxEntries bounds the records and commands that a hub can have a peer keep. Ten minutes of 32
// players are half as many.
const maxEntries = 2_400_000

var (
	errPage = errors.New("a page of the log cannot be read")
	// errNoBody says that a page has come before a command that it names.
	errNoBody = errors.New("a command's body has not come")
)

// A pageSort is written as 1 for an addition, 01 for a note and 00 for a preface.
type pageSort uint8

const (
	additionPage pageSort = iota
	notePage
	prefacePage
)

func beginPage(w *bitio.Writer, sort pageSort) {
	w.Reset()
	w.Bool(sort == additionPage)
	if sort != additionPage {
		w.Bool(sort == notePage)
	}
}

func readSort(r *bitio.Reader) pageSort {
	addition := r.Bool()
	if addition {
		return additionPage
	}
	note := r.Bool()
	if note {
		return notePage
	}
	return prefacePage
}

// An addition is what a reader lacks of a log.
type addition struct {
	sealed   engine.Tick // as the reader has it
	commands []placed
	news     *news
	// has is the last tick of a stream that the reader has, and its record if it has that.
	has func(*stream) (engine.Tick, record)
}

// writeCount is shortest for one, which is the usual number.
func writeCount(w *bitio.Writer, n engine.Tick) { w.Int(int64(n)-1, 0) }

func readCount(r *bitio.Reader, most int64) engine.Tick {
	n := r.Int(0) + 1
	if n < 0 || n > most {
		r.Fail()
		return 0
	}
	return engine.Tick(n)
}

func (l *inputLog) write(w *bitio.Writer, a addition) {
	writeCount(w, l.sealed-a.sealed)
	w.Uint(uint64(len(a.commands)), 0)
	for i := range a.commands {
		writePlaced(w, &a.commands[i], l.sealed)
	}
	a.news.write(w)
	for _, s := range l.streams {
		has, before := a.has(s)
		if has >= s.last {
			continue
		}
		writeCount(w, s.have-has)
		for tick := has + 1; tick <= s.have; tick++ {
			l.coder.write(w, s.at(tick), before)
			before = s.at(tick)
		}
	}
}

// bodies are the large commands that wait for the page that names them.
type bodies struct {
	byNumber map[int]engine.Command
	size     int // about their bytes
}

const bodyOverhead = 128

func (b *bodies) add(number int, cmd engine.Command) {
	if b.byNumber == nil {
		b.byNumber = map[int]engine.Command{}
	}
	b.byNumber[number] = cmd
	b.size += len(cmd.Data) + bodyOverhead
}

func (b *bodies) remove(number int) {
	if cmd, ok := b.byNumber[number]; ok {
		b.size -= len(cmd.Data) + bodyOverhead
		delete(b.byNumber, number)
	}
}

func writePlaced(w *bitio.Writer, c *placed, sealed engine.Tick) {
	w.Int(int64(c.tick)-int64(sealed), 1)
	w.Uint(uint64(c.tick-c.Tick), 0)
	w.Uint(uint64(c.Conn), 3)
	w.Uint(uint64(c.body), 0)
	if c.body == 0 {
		wire.WriteCommand(w, &c.Command)
	}
}

func readPlaced(r *bitio.Reader, sealed engine.Tick, bodies *bodies) (c placed, err error) {
	tick, late := int64(sealed)+r.Int(1), r.Count(0, int(open))
	conn := engine.ConnID(r.Uint(3))
	c.body = r.Count(0, math.MaxInt32)
	found := true
	if c.body == 0 {
		c.Command = wire.ReadCommand(r)
	} else {
		c.Command, found = bodies.byNumber[c.body]
	}
	switch {
	case !r.OK() || tick <= int64(late) || tick >= int64(open):
		return c, errPage
	case !found:
		return c, errNoBody
	}
	c.tick = engine.Tick(tick)
	c.Tick, c.Conn = c.tick-engine.Tick(late), conn
	return c, nil
}

// read adds a page to the log, and returns its commands. After errNoBody the log is as it was.
func (l *inputLog) read(r *bitio.Reader, bodies *bodies) ([]placed, error) {
	sealed := l.sealed + readCount(r, int64(engine.LastTick+maxAhead)-int64(l.sealed))
	room := maxEntries - l.size()
	var commands []placed
	for range r.Count(0, room) {
		c, err := readPlaced(r, sealed, bodies)
		if err != nil {
			return nil, err
		}
		commands = append(commands, c)
	}
	n := readNews(r)
	if !r.OK() {
		return nil, errPage
	}
	l.sealed = sealed
	l.pages++
	l.learn(&n, l.origin)
	for _, c := range commands {
		bodies.remove(c.body)
		c.body = 0
		l.insert(c)
	}
	if l.longest() > 2*maxListed {
		return nil, errPage
	}
	return commands, l.readRecords(r, room-len(commands))
}

func (l *inputLog) readRecords(r *bitio.Reader, room int) error {
	for _, s := range l.streams {
		if s.have >= s.last {
			continue
		}
		n := readCount(r, min(int64(room), int64(s.last-s.have)))
		room -= int(n)
		for range n {
			rec, err := l.coder.read(r, s.newest())
			if err != nil {
				return err
			}
			s.add(rec)
		}
	}
	if !r.Done() {
		return errPage
	}
	return nil
}

// writePreface writes all that follows a tick. That tick's own records go too, since the next are coded against them.
func (l *inputLog) writePreface(w *bitio.Writer, origin engine.Tick) {
	w.Uint(uint64(l.term), 0)
	w.Uint(uint64(l.pages), 8)
	w.Uint(uint64(origin), 8)
	whole := append([]placed(nil), l.commands[l.after(origin):]...)
	for i := range whole {
		whole[i].body = 0
	}
	has := func(s *stream) (engine.Tick, record) { return max(s.first, origin) - 1, nil }
	l.write(w, addition{origin, whole, l.all(), has})
}

func readPreface(r *bitio.Reader, coder *recordCoder) (*inputLog, error) {
	l := &inputLog{coder: coder, term: r.Count(0, math.MaxInt32)}
	pages := r.Count(8, math.MaxInt32)
	l.origin = engine.Tick(r.Count(8, engine.LastTick))
	l.sealed = l.origin
	_, err := l.read(r, &bodies{})
	if err != nil || l.closed() < l.origin {
		return nil, errPage
	}
	l.pages = pages
	return l, nil
}

// quarters is how many steps of a deadline make a tick.
const quarters = 4

// A note is what the hub has to tell one peer.
type note struct {
	terms
	// These count, since the last note, its hashes that were found right and its records that came late.
	agreed, late int
}

// terms are what the hub asks of a peer's timing.
type terms struct {
	delay     engine.Tick // under the models that wait
	deadlines deadlines   // under rollback
}

func (n *note) write(w *bitio.Writer, before terms) {
	w.Uint(uint64(n.agreed), 0)
	w.Uint(uint64(n.late), 0)
	w.Bool(n.terms != before)
	if n.terms != before {
		w.Uint(uint64(n.delay), 2)
		w.Uint(uint64(n.deadlines.own*quarters), 4)
		w.Uint(uint64(n.deadlines.others*quarters), 4)
	}
}

func readNote(r *bitio.Reader, before terms) note {
	n := note{before, r.Count(0, math.MaxInt32), r.Count(0, math.MaxInt32)}
	changed := r.Bool()
	if changed {
		n.delay = engine.Tick(r.Count(2, match.MaxInputDelay))
		n.deadlines.own = float64(r.Count(4, maxAhead*quarters)) / quarters
		n.deadlines.others = float64(r.Count(4, maxAhead*quarters)) / quarters
	}
	return n
}
