package main

import (
	"testing"

	urban "github.com/foretick/foretick/examples/urban-dm/game"

	"github.com/foretick/foretick/internal/testrun"
)

// Bytes and allocations are the same on every run, so they can gate a change.

func TestTheCrowdStaysSmallOnTheWire(t *testing.T) {
	for steer, most := range map[bool]float64{true: 620, false: 200} {
		s, err := newScript(steer)
		if err != nil {
			t.Fatal(err)
		}
		if c, err := s.send(0); err != nil || c.Bytes > most || c.Bytes < 100 {
			t.Errorf("%s took %.1f bytes a tick, with error %v; want at most %v", s.name, c.Bytes, err, most)
		}
	}
}

func TestASteadyTickAllocatesNothing(t *testing.T) {
	if testing.Short() {
		t.Skip("the race detector allocates")
	}
	if n, err := tickAllocations(); err != nil || n != 0 {
		t.Errorf("got %v allocations a tick, and error %v", n, err)
	}
}

func TestFourPeersStaySmallOnTheWire(t *testing.T) {
	if testing.Short() {
		t.Skip("it plays a match")
	}
	if b, err := fightAmongPeers(urban.New, "deathmatch", 4); err != nil || b.downKbps > targets["peers_4_kbps"] {
		t.Errorf("got %+v, and error %v", b, err)
	}
}

func TestTheArenaMeetsItsTargets(t *testing.T) {
	if testing.Short() {
		t.Skip("it plays matches")
	}
	if b, err := fightInArena(testrun.Length(20, 40)); err != nil || b.worstKbps > targets["arena_kbps"] || b.steadyAllocs > 0 {
		t.Errorf("got %+v, and error %v", b, err)
	}
	if alone, err := castAlone(testrun.Length(30, 60)); err != nil || alone.resimulations > 0 {
		t.Errorf("got %d resimulations, and error %v", alone.resimulations, err)
	}
}
