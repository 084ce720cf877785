package peer

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"unsafe"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/bitio"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/schema"
	"github.com/foretick/foretick/net/internal/wire"
)

var errRecord = errors.New("a record cannot be read")

// A record is the inputs of one connection's players on one tick. One that it leaves out presses
// nothing. It never changes, so records share the inputs that are the same.
type record []engine.PlayerInput

func (rec record) of(p engine.PlayerID) unsafe.Pointer {
	for _, in := range rec {
		if in.Player == p {
			return in.Value
		}
	}
	return nil
}

func (rec record) samePlayers(other record) bool {
	return slices.EqualFunc(rec, other, func(a, b engine.PlayerInput) bool { return a.Player == b.Player })
}

// A recordCoder writes each record against the one before: a bit for whether it has the same
// players, or else their ids, and then each input as its differences, or whole if it has no forerunner.
type recordCoder struct {
	input   *schema.Type
	scratch unsafe.Pointer
	whole   bitio.Writer
}

func newRecordCoder(def *engine.Definition) *recordCoder {
	return &recordCoder{input: def.Input.Type, scratch: def.Input.New()}
}

// keep copies an input as the wire has it, so that every machine holds the same bytes whichever
// way it came. It returns before, if that is the same.
func (c *recordCoder) keep(value, before unsafe.Pointer) (unsafe.Pointer, error) {
	if before != nil && c.input.Equal(value, before) {
		return before, nil
	}
	c.whole.Reset()
	c.input.Write(&c.whole, value)
	r, kept := bitio.NewReader(c.whole.Bytes()), c.input.New()
	return kept, c.input.Read(&r, kept)
}

func (c *recordCoder) write(w *bitio.Writer, rec, before record) {
	same := rec.samePlayers(before)
	w.Bool(same)
	if !same {
		w.Uint(uint64(len(rec)), 0)
		for _, in := range rec {
			w.Uint(uint64(in.Player), 3)
		}
	}
	for _, in := range rec {
		c.writeInput(w, in.Value, before.of(in.Player))
	}
}

func (c *recordCoder) writeInput(w *bitio.Writer, value, before unsafe.Pointer) {
	if before == nil {
		c.input.Write(w, value)
		return
	}
	c.whole.Reset()
	if value != before {
		c.input.Write(&c.whole, value)
	}
	wire.WriteOlderInput(w, c.input, value, before, c.whole.Len())
}

func (c *recordCoder) read(r *bitio.Reader, before record) (record, error) {
	rec, shared := before, r.Bool()
	if !shared {
		rec = make(record, r.Count(0, foretick.MaxPeers))
		for i := range rec {
			rec[i].Player = engine.PlayerID(r.Count(3, math.MaxUint16))
		}
	}
	for i := range rec {
		value, err := c.readInput(r, before.of(rec[i].Player))
		if err != nil {
			return nil, fmt.Errorf("bad input: %w", err)
		}
		if value == rec[i].Value {
			continue
		}
		if shared {
			rec, shared = slices.Clone(rec), false
		}
		rec[i].Value = value
	}
	if !r.OK() {
		return nil, errRecord
	}
	return rec, nil
}

func (c *recordCoder) readInput(r *bitio.Reader, before unsafe.Pointer) (unsafe.Pointer, error) {
	var err error
	if before == nil {
		err = c.input.Read(r, c.scratch)
	} else {
		copy(c.input.Bytes(c.scratch), c.input.Bytes(before))
		err = wire.ReadOlderInput(r, c.input, c.scratch, true)
	}
	if err != nil {
		return nil, err
	}
	return c.keep(c.scratch, before)
}

// A run is the records of consecutive ticks.
type run struct {
	have    engine.Tick // the last of those ticks
	records []record
}

// at is nil for a tick that the run does not hold.
func (r *run) at(tick engine.Tick) record {
	if back := int(r.have) - int(tick); back >= 0 && back < len(r.records) {
		return r.records[len(r.records)-1-back]
	}
	return nil
}

func (r *run) newest() record { return r.at(r.have) }

func (r *run) add(rec record) {
	r.records = append(r.records, rec)
	r.have++
}

// trim forgets the records before a tick, but never the newest.
func (r *run) trim(tick engine.Tick) {
	kept := int(r.have-min(tick, r.have)) + 1
	r.records = r.records[max(0, len(r.records)-kept):]
}
