package replay

import (
	"fmt"
	"slices"
	"unsafe"

	"github.com/foretick/foretick/internal/engine"
)

// A retuning fits the commands that change tuning values, which name each field by its place.
type retuning struct {
	tuning  *engine.Tuning
	pairing *pairing
	// lanes are those of some values that were recorded, and so fit.
	lanes []int64
	value unsafe.Pointer
}

// fitTuning refuses a loss at once, since the resource would name it three times more.
func (f *Fitting) fitTuning() error {
	t := f.def.Tuning
	if t == nil || len(f.tuning) == 0 {
		return nil
	}
	for _, copied := range []string{".Before", ".After", ".Queued"} {
		f.fitter.AlsoAt(t.Name, t.Resource.Name+copied)
	}
	r := &retuning{tuning: t, pairing: newPairing(f.fitter, f.tuningType, t.Type, ""), value: t.Clone(t.Defaults)}
	if !r.pairing.decode(f.tuning, r.value) {
		return fmt.Errorf("%w: its tuning is garbled; use another copy", ErrDamaged)
	}
	d := newDecoder(f.tuning)
	for range f.tuningType.Fields {
		r.lanes = append(r.lanes, d.Signed())
	}
	f.Tuning, f.retuning = t.Encode(r.value), r
	return f.fitter.Err("recording")
}

// renumber rewrites the command in its type's Scratch, and reports whether it made sense.
func (r *retuning) renumber() bool {
	if !r.pairing.changed {
		return true
	}
	command := r.tuning.Command
	edits := (*[]engine.TuningEdit)(unsafe.Add(command.Scratch, command.Lists[0].Offset))
	lanes := slices.Clone(r.lanes)
	for _, edit := range *edits {
		if int(edit.Field) >= len(lanes) {
			return false
		}
		lanes[edit.Field] = edit.Lane
	}
	r.pairing.Write(lanes, r.value)
	var kept []engine.TuningEdit
	for _, edit := range *edits {
		for i := range r.tuning.Fields {
			if field := &r.tuning.Fields[i]; field == r.pairing.fit.Fields[edit.Field] {
				kept = append(kept, engine.TuningEdit{Field: uint16(i), Lane: field.Lane(r.value)})
			}
		}
	}
	*edits = kept
	return true
}
