package sim_test

import (
	"slices"
	"testing"

	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/sim"
)

type hashes []uint64

func (h *hashes) Record(t sim.Step) { *h = append(*h, t.Hash) }

func TestConfirmingRecordsATickAndPassesOnWhatItDid(t *testing.T) {
	l, recorded, heard := newLoop(t), new(hashes), 0
	s := &sim.Sim{Loop: l, Recorders: []sim.Recorder{recorded}, Listener: &sim.Listener{Hear: func(engine.Event) { heard++ }}}
	for i, c := range []struct {
		frame   engine.Frame
		present []engine.PlayerID
		heard   int
		ends    bool
	}{
		{engine.Frame{Joins: []engine.Join{{Player: 1}, {Player: 2}}}, []engine.PlayerID{1, 2}, 0, false},
		{engine.Frame{Leaves: []engine.PlayerID{1}}, []engine.PlayerID{2}, 1, true},
		{engine.Frame{}, []engine.PlayerID{2}, 1, false},
	} {
		_, ends := s.Confirm(step(l, c.frame)).Final()
		if ends != c.ends || heard != c.heard || !slices.Equal(s.Present, c.present) || (*recorded)[i] != l.World.Hash() {
			t.Errorf("tick %d: it ends: %v, with %d events heard, %v present and the hashes %x", l.Tick, ends, heard, s.Present, *recorded)
		}
	}

	past := step(l, engine.Frame{})
	past.After, past.Hash = sim.Take(l).World, l.World.Hash()
	step(l, engine.Frame{})
	s.Confirm(past)
	if (*recorded)[3] != past.Hash {
		t.Error("a past tick was recorded with the hash of the present")
	}
}

func TestAFarewellIsHeardOnceAndLeavesNoTrace(t *testing.T) {
	l, recorded := newLoop(t), new(hashes)
	var heard []engine.Tick
	s := &sim.Sim{Loop: l, Recorders: []sim.Recorder{recorded}, Listener: &sim.Listener{Hear: func(ev engine.Event) { heard = append(heard, ev.Tick) }}}
	s.Confirm(step(l, engine.Frame{Joins: []engine.Join{{Player: 2}, {Player: 1}}}))
	s.Farewell()
	s.Farewell()
	if !slices.Equal(heard, []engine.Tick{2, 2}) || l.Tick != 1 || !slices.Equal(*recorded, hashes{l.World.Hash()}) {
		t.Errorf("heard events of the ticks %v, and it is at tick %d with the hashes %x", heard, l.Tick, *recorded)
	}
}
