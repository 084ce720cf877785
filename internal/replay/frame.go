package replay

import (
	"fmt"
	"sort"

	"github.com/foretick/foretick/internal/engine"
)

// A run is a chunk of consecutive ticks.
type run struct {
	first engine.Tick
	chunk
}

// A playhead keeps the run that was last used, inflated.
type playhead struct {
	from   engine.Tick
	frames [][]byte // the run from each of its ticks on
	record record
}

// seek decodes a tick into r.record.
func (r *Replay) seek(tick engine.Tick) error {
	if len(r.runs) == 0 {
		return fmt.Errorf("the replay has no tick %d, nor any other", tick)
	}
	if tick < r.First || tick > r.Last {
		return fmt.Errorf("the replay has no tick %d; it runs from %d to %d", tick, r.First, r.Last)
	}
	if tick < r.from || uint64(tick-r.from) >= uint64(len(r.frames)) {
		run := r.runs[sort.Search(len(r.runs), func(i int) bool { return r.runs[i].first > tick })-1]
		plain, err := run.inflate(r.zip)
		if err != nil {
			return err
		}
		// Read has walked these bytes already, so they are sound.
		d := newDecoder(plain)
		for r.from, r.frames = d.tick(), r.frames[:0]; len(d.Rest) > 0; d.frame(0, &r.record) {
			r.frames = append(r.frames, d.Rest)
		}
	}
	d := newDecoder(r.frames[tick-r.from])
	d.frame(tick, &r.record)
	return nil
}

// Frame fills f with a tick's frame, and returns the hash of the world after it.
// d must have passed Fit. The input values are valid until the next call; the
// commands' data stays valid, and must not be written to.
func (r *Replay) Frame(tick engine.Tick, d *engine.Definition, f *engine.Frame) (hash uint64, err error) {
	if err := r.seek(tick); err != nil {
		return 0, err
	}
	rec := &r.record
	if err := rec.Decode(d, f); err != nil {
		return 0, fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	for i := range f.Commands {
		f.Commands[i].Kind = r.kindOf(f.Commands[i].Kind, d)
	}
	return rec.hash, nil
}
