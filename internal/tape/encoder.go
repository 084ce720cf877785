// Package tape keeps a world's states one after another, and shows them again in a world that
// simulates nothing. Flashbacks and recordings of states are both made of it.
//
// A sample's changes are a run of records, written with package byteio. An entity has a
// handle, which is a small number that it keeps until it goes, or until the next key.
//
//	step      signed: the handle less that of the record before, times 2, plus 1 for a new shape
//	shape     if new: the entity, or 0 if it has gone; a count, and the number of each type
//	mask      a bit for each component that follows; with a new shape there is none, and all follow
//	component a bit for each field that is not as expected, and for those the difference (signed)
//
// A field is expected to be as it was, or zero in a new shape. A stepped float is expected
// to change by as much as it did the last time that its component was written.
package tape

import (
	"bytes"
	"unsafe"

	"github.com/foretick/foretick/internal/byteio"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/store"
)

// A Sample is the world at one moment, and the events since the sample before.
type Sample struct {
	Tick engine.Tick
	// Phase is when it is drawn whole, from 1 to Phases of a tick after Tick. A tick's own state has the last.
	Phase int
	// Key is set if the changes are from an empty world, so that playback can start here.
	Key     bool
	Changes byteio.Writer
	Events  []engine.Event
}

// Phases is how many make a tick.
const Phases = 64

// Time is when the sample is drawn whole, in ticks.
func (s *Sample) Time() float64 { return float64(s.Tick) + float64(float64(s.Phase)/Phases) }

// A Value is one component of an entity. Its bytes need not be aligned.
type Value struct {
	Def   *engine.ComponentDef
	Bytes []byte
}

// A field is one lane, and the change that is expected of it.
type field struct{ lane, trend int64 }

func (f *field) expected() int64 { return f.lane + f.trend }

func (f *field) set(lane int64, follows bool) {
	if follows {
		f.trend = lane - f.lane
	}
	f.lane = lane
}

// An Encoder writes what has changed between samples. It numbers types as their game does.
// The zero value is ready for a key.
type Encoder struct {
	byEntity map[store.Entity]*entry
	byHandle []*entry
	// unkeyed are the entries from before a key that is under way.
	unkeyed  []*entry
	free     []int
	sample   *Sample
	serial   int // counts samples
	previous int // the handle of the last record
}

// An entry is an entity as it was last written.
type entry struct {
	entity store.Entity
	handle int // or -1
	serial int // of the last sample that had it
	parts  []written
}

type written struct {
	def    *engine.ComponentDef
	value  unsafe.Pointer
	fields []field
}

// Begin starts a sample's changes. Entity must follow for all that it has, and then End.
func (e *Encoder) Begin(s *Sample) {
	e.sample = s
	e.previous = 0
	e.serial++
	if e.byEntity == nil {
		e.byEntity = map[store.Entity]*entry{}
	}
	if !s.Key {
		return
	}
	e.unkeyed, e.byHandle, e.free = e.byHandle, nil, nil
	for _, en := range e.unkeyed {
		if en != nil {
			en.handle = -1
		}
	}
}

// Has reports whether an entity was in the last sample.
func (e *Encoder) Has(entity store.Entity) bool { return e.byEntity[entity] != nil }

// Entity adds one to the sample.
func (e *Encoder) Entity(entity store.Entity, values []Value) {
	en := e.byEntity[entity]
	if en == nil {
		en = &entry{entity: entity, handle: -1}
		e.byEntity[entity] = en
	}
	en.serial = e.serial
	if en.handle >= 0 && en.holds(values) {
		e.update(en, values)
	} else {
		e.introduce(en, values)
	}
}

func (en *entry) holds(values []Value) bool {
	if len(values) != len(en.parts) {
		return false
	}
	for i := range values {
		if values[i].Def != en.parts[i].def {
			return false
		}
	}
	return true
}

func (e *Encoder) step(handle int, newShape int64) {
	e.sample.Changes.Signed(2*int64(handle-e.previous) + newShape)
	e.previous = handle
}

func (e *Encoder) takeHandle(en *entry) {
	if n := len(e.free) - 1; n >= 0 {
		en.handle, e.free = e.free[n], e.free[:n]
		e.byHandle[en.handle] = en
		return
	}
	en.handle = len(e.byHandle)
	e.byHandle = append(e.byHandle, en)
}

func (e *Encoder) introduce(en *entry, values []Value) {
	if en.handle < 0 {
		e.takeHandle(en)
	}
	if !en.holds(values) {
		en.parts = make([]written, len(values))
		for i, v := range values {
			en.parts[i] = written{v.Def, v.Def.New(), make([]field, len(v.Def.Fields))}
		}
	}
	w := &e.sample.Changes
	e.step(en.handle, 1)
	w.Number(uint64(en.entity))
	w.Count(len(values))
	for _, v := range values {
		w.Count(v.Def.Index)
	}
	for i, v := range values {
		clear(en.parts[i].fields)
		en.parts[i].write(w, v.Bytes, false)
	}
}

func (e *Encoder) update(en *entry, values []Value) {
	w, mask := &e.sample.Changes, -1
	for i, v := range values {
		part := &en.parts[i]
		if bytes.Equal(v.Bytes, unsafe.Slice((*byte)(part.value), len(v.Bytes))) {
			continue
		}
		if mask < 0 {
			e.step(en.handle, 0)
			mask = reserveMask(w, len(values))
		}
		(*w)[mask+i/8] |= 1 << (i % 8)
		part.write(w, v.Bytes, true)
	}
}

// reserveMask writes so many bits of zero, and returns where they are.
func reserveMask(w *byteio.Writer, bits int) int {
	at := len(*w)
	*w = append(*w, make([]byte, (bits+7)/8)...)
	return at
}

func (p *written) write(w *byteio.Writer, value []byte, follows bool) {
	copy(unsafe.Slice((*byte)(p.value), len(value)), value)
	mask := reserveMask(w, len(p.fields))
	for i := range p.fields {
		was, f := &p.fields[i], &p.def.Fields[i]
		lane := f.Lane(p.value)
		if off := lane - was.expected(); off != 0 {
			(*w)[mask+i/8] |= 1 << (i % 8)
			w.Signed(off)
		}
		was.set(lane, follows && f.Stepped())
	}
}

// End notes what has gone.
func (e *Encoder) End() {
	for _, en := range e.unkeyed {
		if en != nil && en.serial != e.serial {
			delete(e.byEntity, en.entity)
		}
	}
	for handle, en := range e.byHandle {
		if en == nil || en.serial == e.serial {
			continue
		}
		e.step(handle, 1)
		e.sample.Changes.Number(0)
		e.byHandle[handle] = nil
		e.free = append(e.free, handle)
		delete(e.byEntity, en.entity)
	}
	e.unkeyed, e.sample = nil, nil
}
