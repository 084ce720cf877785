package rng

import (
	"fmt"
	"math"
	"testing"
)

func Example() {
	client, server := Keyed(7, "spread", 3, 120), Keyed(7, "spread", 3, 120)
	fmt.Println(client.Float() == server.Float())
	// Output: true
}

// The first two vectors are the reference outputs published in the rand_xoshiro
// crate (MIT OR Apache-2.0).
func TestKnownOutputs(t *testing.T) {
	state := uint64(1477776061723855037)
	for i, want := range []uint64{1985237415132408290, 2979275885539914483, 13511426838097143398, 8488337342461049707} {
		if got := splitMix(&state); got != want {
			t.Errorf("SplitMix64 draw %d = %d; want %d", i+1, got, want)
		}
	}
	r := Source{s: [4]uint64{1, 2, 3, 4}}
	for i, want := range []uint64{
		5, 211106232532999, 211106635186183, 9223759065350669058, 9250833439874351877,
		13862484359527728515, 2346507365006083650, 1168864526675804870, 34095955243042024, 3466914240207415127,
	} {
		if got := r.Uint64(); got != want {
			t.Errorf("xoshiro256+ draw %d = %d; want %d", i+1, got, want)
		}
	}
	r = New(12345)
	for i, want := range []uint32{0x3e9e4f20, 0x3f52ae33, 0x3f228f6e, 0x3e04fbd0, 0x3edf94fe} {
		if got := r.Float(); got != float64(math.Float32frombits(want)) {
			t.Errorf("unit float %d = %v; want bits %#x", i+1, got, want)
		}
	}
	if r.Draws() != 5 {
		t.Errorf("counted %d draws; want 5", r.Draws())
	}
}

func TestNeighbouringKeysAreIndependent(t *testing.T) {
	seen := map[uint64]bool{}
	var buckets [6]int
	for _, stream := range []Stream{"a", "b"} {
		for key := range uint64(3000) {
			r := Keyed(key%3, stream, key/3%10, key/30)
			buckets[r.IntN(len(buckets))]++
			seen[r.Uint64()] = true
		}
	}
	if len(seen) != 6000 {
		t.Errorf("6000 keys gave %d different generators", len(seen))
	}
	for face, n := range buckets {
		if n < 900 || n > 1100 {
			t.Errorf("face %d came up %d times in 6000", face, n)
		}
	}
}
