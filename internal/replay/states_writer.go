package replay

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"unsafe"

	"github.com/foretick/foretick/internal/byteio"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/schema"
	"github.com/foretick/foretick/internal/sim"
	"github.com/foretick/foretick/internal/store"
	"github.com/foretick/foretick/internal/tape"
)

const (
	// keySeconds is how far apart keys are, and so the most that a seek has to read.
	keySeconds = 5
	// maxEvents bounds those of one sample.
	maxEvents = 1 << 16
)

var errTooLarge = errors.New("the world is larger than a recording of states may be; docs/recordings.md has the limits")

// A Chunk is a part of a recording of states that is yet to be compressed.
type Chunk struct {
	kind  byte
	plain []byte
}

// Size is in bytes.
func (c Chunk) Size() int { return len(c.plain) }

// A StateFile compresses chunks and writes them, which is the part that need not be done on the tick.
type StateFile struct {
	Out    io.Writer
	chunks *chunkWriter
}

// Write takes the chunks of a StateWriter, in order. After one has failed, so do the rest.
func (f *StateFile) Write(c Chunk) error {
	if f.chunks == nil {
		f.chunks = newChunkWriter(f.Out, format{statesMagic, statesVersion})
	}
	f.chunks.err = f.chunks.write(c.kind, c.plain)
	return f.chunks.err
}

// A StateWriter records a world's states as it goes, and sends a chunk about once a second of
// ticks. After an error it must not be used.
type StateWriter struct {
	loop *engine.Loop
	send func(Chunk) error

	// observer is set if it records what is drawn, and named once it has said by whom.
	observer *tape.Observer
	named    bool

	// These are for whole ticks.
	encoder  tape.Encoder
	defs     [store.MaxComponents]*engine.ComponentDef
	snapshot store.Snapshot
	rows     store.Rows
	values   []tape.Value
	frame    engine.Frame

	sample  tape.Sample
	pending encoder
	kind    byte
	held    int // samples in pending
	// last is the tick of the latest sample, and keyed and opened those of the latest key and of the first in pending.
	last, keyed, opened engine.Tick

	events, frameBytes, message byteio.Writer
}

// NewStateWriter sends the header. For a server's client Drawn must follow, and for any other world Tick.
func NewStateWriter(send func(Chunk) error, model string, l *engine.Loop) (*StateWriter, error) {
	d, s := l.Def, l.Setup
	w := &StateWriter{loop: l, send: send}
	h := StateHeader{
		Game: d.Name, Model: model, Mode: s.Mode, Drawn: l.Predicting, Revision: d.Revision, Seed: s.Seed, Secret: s.Secret,
		TickRate: s.TickRate, MaxLag: s.MaxLag, Map: s.Map.Bytes, Save: s.Map.Save,
		input: describe(d.Input.Type), payload: describe(d.Payload.Type), document: describeDocument(d), settingsType: describe(d.Settings.Type),
		settings: slices.Clone(w.encode(d.Settings.Type, l.Settings)), tuningType: &Type{},
	}
	if len(s.Tuning) > 0 && d.Tuning != nil {
		h.tuningType, h.tuning = describe(d.Tuning.Type), w.recode(&d.Tuning.Message, s.Tuning)
	}
	for _, c := range d.Components {
		h.Components = append(h.Components, describe(c.Type))
		h.Resources = append(h.Resources, c.Resource)
		w.defs[c.Store.ID] = c
	}
	for _, e := range d.Events {
		h.Events = append(h.Events, describe(e.Type))
	}
	for _, c := range d.Commands {
		h.Commands = append(h.Commands, describe(c.Type))
	}
	if h.Drawn {
		w.observer = tape.Observe(l)
	}
	var e encoder
	e.stateHeader(&h)
	return w, send(Chunk{headerChunk, e.Writer})
}

func describeDocument(d *engine.Definition) *Type {
	if d.Document == nil {
		return &Type{}
	}
	return describe(d.Document.Type)
}

// encode is valid until the next call.
func (w *StateWriter) encode(t *schema.Type, value unsafe.Pointer) []byte {
	w.message = w.message[:0]
	writeMessage(&w.message, t, value)
	return w.message
}

// Start records the world from which the ticks go on, if none has been recorded yet.
func (w *StateWriter) Start(c sim.Checkpoint) error {
	if w.last != 0 {
		return nil
	}
	var e encoder
	e.keyframe(c.Image())
	return w.send(Chunk{imageChunk, e.Writer})
}

// Tick records a confirmed tick. Ticks are consecutive.
func (w *StateWriter) Tick(t sim.Step) error {
	if w.last != 0 && t.Frame.Tick != w.last+1 {
		return fmt.Errorf("cannot record tick %d after tick %d; ticks must be consecutive", t.Frame.Tick, w.last)
	}
	after := t.After
	if after == nil {
		after = &w.snapshot
		w.loop.World.Save(after)
	}
	w.begin(t.Frame.Tick)
	if !w.encodeWorld(after) {
		return errTooLarge
	}
	w.encodeFrame(t.Frame)
	return w.add(t.Output.Events)
}

// Drawn records what the Present phase has just drawn, unless this tick has been drawn before.
func (w *StateWriter) Drawn() error {
	if !w.observer.Due() {
		return nil
	}
	if seats := w.loop.Seats; !w.named && len(seats) > 0 {
		w.named = true
		var e encoder
		e.Number(uint64(seats[0].Player))
		if err := w.send(Chunk{playerChunk, e.Writer}); err != nil {
			return err
		}
	}
	return w.observe()
}

func (w *StateWriter) observe() error {
	w.begin(max(w.loop.Tick, w.last+1))
	w.observer.Sample(&w.sample)
	return w.add(w.sample.Events)
}

func (w *StateWriter) begin(tick engine.Tick) {
	span := engine.Tick(min(keySeconds*w.loop.Setup.TickRate, maxUnkeyed))
	s := &w.sample
	*s = tape.Sample{Tick: tick, Phase: tape.Phases, Key: w.last == 0 || tick >= w.keyed+span, Changes: s.Changes[:0], Events: s.Events[:0]}
	if s.Key {
		w.keyed = tick
	}
}

// encodeWorld reports whether a reader would take so large a world.
func (w *StateWriter) encodeWorld(s *store.Snapshot) bool {
	var size tape.Size
	rows := &w.rows
	w.encoder.Begin(&w.sample)
	s.EachTable(rows, func() {
		rows.Columns = slices.DeleteFunc(rows.Columns, func(col store.RawColumn) bool { return w.defs[col.Component.ID] == nil })
		w.values = w.values[:0]
		for _, col := range rows.Columns {
			w.values = append(w.values, tape.Value{Def: w.defs[col.Component.ID]})
		}
		size.Add(rows.Count, w.values)
		for row := range rows.Count {
			for i, col := range rows.Columns {
				width := int(col.Component.Size)
				w.values[i].Bytes = col.Data[row*width:][:width]
			}
			w.encoder.Entity(rows.Entity(row), w.values)
		}
	})
	w.encoder.End()
	return size.Fits()
}

// encodeFrame writes a frame as a replay does, but for its messages, which are written so that any build can read them.
func (w *StateWriter) encodeFrame(from *engine.Frame) {
	d, f := w.loop.Def, &w.frame
	joins, commands := append(f.Joins[:0], from.Joins...), append(f.Commands[:0], from.Commands...)
	*f = *from
	f.Joins, f.Commands = joins, commands
	for i := range f.Joins {
		if j := &f.Joins[i]; j.Payload != "" {
			j.Payload = engine.Encoded(w.recode(&d.Payload, []byte(j.Payload)))
		}
	}
	for i := range f.Commands {
		c := &f.Commands[i]
		if c.Kind < 0 || c.Kind >= len(d.Commands) {
			continue
		}
		c.Data = slices.Clone(w.recode(&d.Commands[c.Kind].Message, c.Data))
		if c.Data == nil {
			c.Kind = len(d.Commands) // an unknown command earns a strike, as this one did
		}
	}
	w.frameBytes = w.frameBytes[:0]
	sim.WriteFrame(&w.frameBytes, f, func(in engine.PlayerInput) []byte { return w.encode(d.Input.Type, in.Value) })
}

// recode is encode for a message as the wire has it. It is nil for one that is garbled.
func (w *StateWriter) recode(m *engine.Message, data []byte) []byte {
	if m.Decode(data, m.Scratch) != nil {
		return nil
	}
	return w.encode(m.Type, m.Scratch)
}

func (w *StateWriter) encodeEvents(events []engine.Event) (count int, err error) {
	w.events = w.events[:0]
	for i := range events {
		ev, out := &events[i], &w.events
		def := w.loop.Def.Events[ev.Kind]
		value := w.recode(&def.Message, ev.Data)
		if value == nil {
			continue // no listener hears it either
		}
		if count++; count > maxEvents || len(value) > maxMessage {
			return 0, fmt.Errorf("a tick has over %d events, or its %s takes over %d MiB", maxEvents, def.Name, maxMessage>>20)
		}
		out.Count(ev.Kind)
		out.Signed(int64(w.sample.Tick) - int64(ev.Tick))
		out.Number(uint64(ev.Source))
		out.Count(int(ev.Reach))
		out.Count(len(ev.Players))
		for _, p := range ev.Players {
			out.Number(uint64(p))
		}
		out.Bytes(value)
	}
	return count, nil
}

func (w *StateWriter) add(events []engine.Event) error {
	s, e := &w.sample, &w.pending
	count, err := w.encodeEvents(events)
	if err == nil && s.Key {
		err = w.flush()
	}
	if err != nil {
		return err
	}
	gap := s.Tick - w.last
	if w.held == 0 {
		gap, w.opened, w.kind = s.Tick, s.Tick, samplesChunk
	}
	if s.Key {
		w.kind = keyChunk
	}
	e.Number(uint64(gap))
	e.Count(s.Phase)
	e.Bytes(s.Changes)
	e.Count(count)
	e.Bytes(w.events)
	e.Bytes(w.frameBytes)
	w.last = s.Tick
	w.held++
	if int(s.Tick-w.opened)+1 >= min(w.loop.Setup.TickRate, maxChunkTicks) || len(e.Writer) >= flushBytes {
		return w.flush()
	}
	return nil
}

func (w *StateWriter) flush() error {
	if w.held == 0 {
		return nil
	}
	c := Chunk{w.kind, slices.Clone(w.pending.Writer)}
	w.held, w.pending.Writer = 0, w.pending.Writer[:0]
	return w.send(c)
}

// Close sends what is pending, and the end marker.
func (w *StateWriter) Close(reason string) error {
	if w.observer != nil && w.last != 0 {
		// A client plays the events that it has held back as its world ends.
		if err := w.observe(); err != nil {
			return err
		}
	}
	if err := w.flush(); err != nil {
		return err
	}
	var e encoder
	e.Text(reason)
	return w.send(Chunk{endChunk, e.Writer})
}
