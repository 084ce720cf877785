package peer

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/foretick/foretick/internal/bitio"
)

const aTick = time.Second / 60

// A wayOver is packets in flight to one end of a pipe.
type wayOver struct {
	to     *pipe
	flying map[int][][]byte // by the tick of their arrival
	bytes  int
}

func (w *wayOver) send(from *pipe, tick int, fate func() (ticks int, lost bool)) {
	c := conditions{copies: leastCopies, catchUp: catchUpBytes, trip: 12 * aTick, patience: 14 * aTick}
	start, end := from.out.span(time.Time{}.Add(time.Duration(tick)*aTick), c)
	w.bytes += int(end - start)
	for more := true; more; more = start < end {
		var packet bitio.Writer
		next := min(end, start+1000)
		if ticks, lost := fate(); !lost {
			w.flying[tick+ticks] = append(w.flying[tick+ticks], from.write(&packet, start, next))
		}
		start = next
	}
}

func (w *wayOver) arrive(tick int) {
	for _, packet := range w.flying[tick] {
		r := bitio.NewReader(packet)
		w.to.read(time.Time{}, &r, packet)
	}
	delete(w.flying, tick)
}

// flow sends a page a tick, and returns how many ticks each took and the bytes that were sent.
func flow(t *testing.T, pages [][]byte, fate func(tick int) (ticks int, lost bool)) (took []int, sent int) {
	t.Helper()
	var sender, receiver pipe
	// The offsets' low bits wrap on the way.
	const start = 1<<offsetBits - 500
	sender.out.acked, sender.out.next, sender.out.sent, receiver.in.have = start, start, start, start
	there, back := wayOver{to: &receiver, flying: map[int][][]byte{}}, wayOver{to: &sender, flying: map[int][][]byte{}}
	for tick := 0; len(took) < len(pages); tick++ {
		if tick > len(pages)+2000 {
			t.Fatalf("only %d of %d pages came", len(took), len(pages))
		}
		there.arrive(tick)
		back.arrive(tick)
		for page, size := receiver.in.page(); size > 0; page, size = receiver.in.page() {
			if !bytes.Equal(page, pages[len(took)]) {
				t.Fatalf("page %d differs", len(took))
			}
			receiver.in.skip(size)
			took = append(took, tick-len(took))
		}
		if tick < len(pages) {
			sender.out.add(pages[tick])
		}
		there.send(&sender, tick, func() (int, bool) { return fate(tick) })
		back.send(&receiver, tick, func() (int, bool) { return fate(-1) })
	}
	return took, there.bytes
}

func TestAPipeDeliversEveryPageOnceAndInOrder(t *testing.T) {
	for seed := range uint64(20) {
		r := rand.New(rand.NewPCG(seed, 1))
		pages := make([][]byte, 300)
		for i := range pages {
			pages[i] = bytes.Repeat([]byte{byte(i)}, []int{0, 5, 80, 80, 80, 3000}[r.IntN(6)])
		}
		took, _ := flow(t, pages, func(tick int) (int, bool) { return 3 + r.IntN(5), r.Float64() < 0.25 || tick > 100 && tick < 160 })
		if slices.Max(took) < 50 {
			t.Errorf("seed %d: the outage held nothing up", seed)
		}
	}
}

func TestAPipeRidesOutLossAndRecoversFromMore(t *testing.T) {
	const size, way = 80, 5
	pages := slices.Repeat([][]byte{make([]byte, size)}, 300)
	for _, c := range []struct{ burst, slowest int }{{0, way}, {2, way + 2}, {5, 3*way + 6}, {60, 60 + 3*way}} {
		took, sent := flow(t, pages, func(tick int) (int, bool) { return way, tick >= 100 && tick < 100+c.burst })
		if slowest := slices.Max(took); slowest > c.slowest || slowest < way+c.burst || took[250] != way {
			t.Errorf("after %d lost packets a page took %d ticks, and a later one %d", c.burst, slowest, took[250])
		}
		if copies := float64(sent) / float64(len(pages)*(size+1)); c.burst < leastCopies && copies > leastCopies+0.05 {
			t.Errorf("with %d lost packets each byte went %.2f times", c.burst, copies)
		}
	}
}

func TestAnAckOfWhatWasNeverSentIsIgnored(t *testing.T) {
	var o outbox
	o.add(make([]byte, 10))
	o.ack(5, false)
	if o.acked != 0 || len(o.unacked) != 11 {
		t.Errorf("it has %d bytes after %d", len(o.unacked), o.acked)
	}
}

func TestAPipeThatHasMetABurstRidesOutTheNext(t *testing.T) {
	const way, burst = 5, 6
	pages := slices.Repeat([][]byte{make([]byte, 10)}, 300)
	took, _ := flow(t, pages, func(tick int) (int, bool) { return way, tick >= 100 && tick%100 < burst })
	if first, second := slices.Max(took[:200]), slices.Max(took[200:]); first <= way+burst || second != way+burst {
		t.Errorf("the first burst held a page for %d ticks, and the second for %d", first, second)
	}
}
