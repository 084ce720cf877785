package peer

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"
	"unsafe"

	"github.com/foretick/foretick/internal/bitio"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/fixture"
)

func recordOf(t testing.TB, c *recordCoder, inputs map[engine.PlayerID]fixture.Input) (rec record) {
	for p := range engine.PlayerID(100) {
		in, ok := inputs[p]
		if !ok {
			continue
		}
		value, err := c.keep(unsafe.Pointer(&in), nil)
		if err != nil {
			t.Fatal(err)
		}
		rec = append(rec, engine.PlayerInput{Player: p, Value: value})
	}
	return rec
}

// describe prints all that a log says of the ticks after one.
func describe(l *inputLog, after engine.Tick) string {
	var b strings.Builder
	fmt.Fprintln(&b, l.sealed, l.closed(), l.pages)
	for _, s := range l.streams {
		for tick := max(after+1, s.first); tick <= s.have; tick++ {
			for _, in := range s.at(tick) {
				fmt.Fprintln(&b, s.listing, tick, in.Player, *(*fixture.Input)(in.Value))
			}
		}
	}
	for _, s := range l.seats {
		if s.last > after {
			fmt.Fprintln(&b, s.Player, s.span)
		}
	}
	for _, c := range l.commands[l.after(after):] {
		fmt.Fprintln(&b, c.Command, c.tick)
	}
	return b.String()
}

func prefaceOf(t *testing.T, l *inputLog, origin engine.Tick) *inputLog {
	t.Helper()
	var w bitio.Writer
	l.writePreface(&w, origin)
	r := bitio.NewReader(w.Bytes())
	read, err := readPreface(&r, l.coder)
	if err != nil {
		t.Fatal(err)
	}
	return read
}

// Each reader starts from a preface at another moment, and forgets at a pace of its own.
func TestEveryReaderOfThePagesHasTheHubsLog(t *testing.T) {
	h, _ := pair(t, time.Now())
	h.writePage()
	r := rand.New(rand.NewPCG(1, 2))
	var readers []*inputLog
	for page := range 300 {
		switch fresh := engine.ConnID(10 + page); r.IntN(20) {
		case 0:
			h.listStream(listing{fresh, span{h.sealed + 1 + engine.Tick(r.IntN(3)), open}})
			h.join(h.sealed+1, true, engine.Join{Player: engine.PlayerID(fresh)})
		case 1:
			if s := h.streams[len(h.streams)-1]; s.last == open && s.id > 2 {
				h.listStream(listing{s.id, span{s.first, s.have}})
				h.leave(h.sealed, engine.PlayerID(s.id))
			}
		case 2, 3:
			h.place(placed{Command: engine.Command{Conn: 1, Player: 1, Seq: uint32(page), Tick: 1, Data: []byte{1, 2}}, tick: h.sealed + 1})
		}
		for _, s := range h.streams {
			for n := r.IntN(3); n > 0 && s.last == open; n-- {
				inputs := map[engine.PlayerID]fixture.Input{1: {X: float64(r.IntN(3)) / 2, Fire: r.IntN(9) == 0}, engine.PlayerID(2 + r.IntN(20)/19): {Y: 1}}
				h.addRecord(s, recordOf(t, h.coder, inputs))
			}
		}
		h.writePage()
		for _, l := range readers {
			reader := bitio.NewReader(h.writer.Bytes())
			readSort(&reader)
			if _, err := l.read(&reader, &bodies{}); err != nil {
				t.Fatalf("page %d: %v", page, err)
			}
			l.forget(l.closed() - min(l.closed(), engine.Tick(r.IntN(10))))
		}
		if page%40 == 0 {
			readers = append(readers, prefaceOf(t, h.inputLog, max(h.origin, h.closed()-min(h.closed(), 3))))
		}
		h.forget(h.closed() - min(h.closed(), 20))
	}
	for i, l := range readers {
		if got, want := describe(l, l.origin), describe(h.inputLog, l.origin); got != want || l.closed() < 200 {
			t.Errorf("reader %d has\n%s\nand the hub\n%s", i, got, want)
		}
	}
}

func TestAPageWaitsForTheBodyThatItNames(t *testing.T) {
	h, _ := pair(t, time.Now())
	h.writePage()
	l, large := prefaceOf(t, h.inputLog, 0), engine.Command{Player: 1, Conn: 1, Tick: 1, Data: make([]byte, 5000)}
	h.place(placed{large, 3, 7})
	h.addRecord(h.streams[0], nil)
	h.writePage()
	read := func(come map[int]engine.Command) error {
		r := bitio.NewReader(h.writer.Bytes())
		readSort(&r)
		_, err := l.read(&r, &bodies{byNumber: come})
		return err
	}
	before := describe(l, 0)
	if err := read(nil); !errors.Is(err, errNoBody) || describe(l, 0) != before || h.writer.Len() > 200 {
		t.Errorf("a page of %d bits gave %v", h.writer.Len(), err)
	}
	if err := read(map[int]engine.Command{7: large}); err != nil || describe(l, 0) != describe(h.inputLog, 0) {
		t.Errorf("with the body it gave %v", err)
	}
}

func TestAHubCannotFillAPeersMemory(t *testing.T) {
	for name, abuse := range map[string]func(h *Hub, n int){
		"streams": func(h *Hub, n int) { h.listStream(listing{engine.ConnID(n + 3), span{5, 4}}) },
		"seats": func(h *Hub, n int) {
			h.listSeat(seat{Join: engine.Join{Player: engine.PlayerID(n + 3)}, span: span{5, open}})
		},
	} {
		h, _ := pair(t, time.Now())
		h.writePage()
		l := prefaceOf(t, h.inputLog, 0)
		var err error
		for n := 0; n < 5*maxListed && err == nil; n++ {
			abuse(h, n)
			h.writePage()
			r := bitio.NewReader(h.writer.Bytes())
			readSort(&r)
			_, err = l.read(&r, &bodies{})
		}
		if err == nil || l.longest() < maxListed || l.longest() > 2*maxListed+1 {
			t.Errorf("%s: it keeps %d, and has %v", name, l.longest(), err)
		}
	}
}
