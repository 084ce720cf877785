package engine

import (
	"testing"
	"unsafe"

	"github.com/foretick/foretick/rng"
)

func TestAShortLogHoldsWhatALongOneWould(t *testing.T) {
	for _, c := range []struct{ ahead, silence, ticks Tick }{{10, 0, shortLog}, {100, 0, 128}, {10, 70, 128}} {
		short, long, random := newLog(4, shortLog), newLog(4, LogTicks), rng.New(1)
		for present := Tick(1); present < 30_000; present++ {
			tick := present + Tick(random.IntN(int(c.ahead)))
			if have, _ := short.At(tick); have == nil && present%197 >= min(present/197, c.silence) {
				short.MakeRoom(tick, present)
				short.Put(tick, Lag(tick), unsafe.Pointer(&tick))
				long.Put(tick, Lag(tick), unsafe.Pointer(&tick))
			}
			got, gotLag := short.Held(present)
			want, wantLag := long.Held(present)
			if *(*Tick)(got) != *(*Tick)(want) || gotLag != wantLag {
				t.Fatalf("%+v: on tick %d it holds the input of %d; want that of %d", c, present, *(*Tick)(got), *(*Tick)(want))
			}
		}
		if short.ticks > c.ticks {
			t.Errorf("%+v: it grew to %d ticks", c, short.ticks)
		}
	}
}
