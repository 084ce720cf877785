package sim_test

import (
	"testing"

	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/sim"
)

func TestOnlyASoundImageBringsAnotherLoopToItsTick(t *testing.T) {
	from := newLoop(t)
	step(from, engine.Frame{})
	image := sim.Take(from).Image()
	packed := image.Pack()
	plain, _ := sim.Expand(packed)
	for _, c := range []struct {
		name   string
		packed []byte
		loads  bool
	}{
		{"sound", packed, true},
		{"empty", nil, false},
		{"cut short", packed[:len(packed)/2], false},
		{"a byte too many", sim.Compress(append(plain, 0)), false},
		{"half a state", sim.Image{Tick: 1, State: image.State[:len(image.State)/2]}.Pack(), false},
		{"a tick out of range", sim.Image{Tick: 1 << 31, State: image.State, History: image.History}.Pack(), false},
	} {
		to := newLoop(t)
		m, err := sim.Unpack(c.packed)
		if err == nil {
			err = m.Load(to)
		}
		if (err == nil) != c.loads || c.loads && (to.Tick != 1 || to.World.Hash() != from.World.Hash()) {
			t.Errorf("%s: got %v, on tick %d", c.name, err, to.Tick)
		}
	}
}

func TestAnImageThatIsTooLargeIsNeitherPackedNorExpanded(t *testing.T) {
	huge := make([]byte, sim.MaxImage+1)
	if packed := (sim.Image{State: huge[:sim.MaxImage]}).Pack(); packed != nil {
		t.Errorf("it was packed into %d bytes", len(packed))
	}
	if plain, err := sim.Expand(sim.Compress(huge)); err == nil {
		t.Errorf("it expanded to %d bytes", len(plain))
	}
}
