package replay

import (
	"fmt"
	"sort"
	"unsafe"

	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/schema"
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

	inputType *schema.Type
	inputs    []unsafe.Pointer // values of inputType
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
	if r.inputType != d.Input.Type {
		r.inputType, r.inputs = d.Input.Type, nil
	}
	rec := &r.record
	f.Reset(tick)
	f.Joins, f.Leaves, f.Commands = append(f.Joins, rec.Joins...), append(f.Leaves, rec.Leaves...), append(f.Commands, rec.Commands...)
	f.Sights = append(f.Sights, rec.Sights...)
	for i := range f.Commands {
		f.Commands[i].Kind = r.kindOf(f.Commands[i].Kind, d)
	}
	for i, in := range rec.Inputs {
		if i == len(r.inputs) {
			r.inputs = append(r.inputs, d.Input.New())
		}
		in.Value = r.inputs[i]
		f.Inputs = append(f.Inputs, in)
		if d.Input.Unrecorded {
			continue
		}
		if err := d.Input.Decode(rec.values[i], in.Value); err != nil {
			return 0, fmt.Errorf("%w: the input of player %d on tick %d: %w", ErrDamaged, in.Player, tick, err)
		}
	}
	return rec.hash, nil
}
