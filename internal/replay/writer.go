package replay

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/foretick/foretick/internal/bitio"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/sim"
)

// flushBytes ends a chunk of ticks early, so that a burst of commands stays far
// below the format's limit.
const flushBytes = 1 << 20

var errClosed = errors.New("cannot write the replay: it is closed")

// A Writer records a match as it goes. It writes a chunk about once a second of
// ticks, in one call, so its destination needs no buffer. After a failed write
// every method returns that error.
type Writer struct {
	chunks   *chunkWriter
	def      *engine.Definition
	perChunk int // ticks

	starts  []engine.Tick // the ticks with which recording may begin
	last    engine.Tick   // zero before the first
	pending encoder
	held    int // ticks in pending
	bits    bitio.Writer
}

// NewWriter writes the header, taking an empty Game, Description or Revision from d. It
// freezes d.
func NewWriter(w io.Writer, h Header, d *engine.Definition) (*Writer, error) {
	if h.TickRate < 1 || h.TickRate > maxTickRate {
		return nil, fmt.Errorf("cannot record a replay at %d ticks a second; the rate must be from 1 to %d", h.TickRate, maxTickRate)
	}
	d.Freeze()
	h.Game, h.Description = cmp.Or(h.Game, d.Name), cmp.Or(h.Description, d.Description)
	h.Revision = cmp.Or(h.Revision, d.Revision)
	var e encoder
	e.header(h)
	chunks := newChunkWriter(w, format{magic, version})
	if err := chunks.write(headerChunk, e.Writer); err != nil {
		return nil, err
	}
	return &Writer{chunks: chunks, def: d, perChunk: min(h.TickRate, maxChunkTicks), starts: []engine.Tick{1}}, nil
}

// Tick records a frame and the hash of the world after it. Ticks are consecutive,
// from 1 or from the tick after a keyframe already written. Inputs must have been
// rounded, as they are before any tick.
func (w *Writer) Tick(f *engine.Frame, hash uint64) error {
	switch {
	case w.chunks.err != nil:
		return w.chunks.err
	case f.Tick == 0 || w.last == 0 && !slices.Contains(w.starts, f.Tick):
		return fmt.Errorf("cannot start a replay at tick %d; start at 1, or write a keyframe of the tick before", f.Tick)
	case w.last != 0 && f.Tick != w.last+1:
		return fmt.Errorf("cannot record tick %d after tick %d; ticks must be consecutive", f.Tick, w.last)
	case max(len(f.Joins)+len(f.Away), len(f.Leaves), len(f.Inputs), len(f.Commands)) > sim.MaxItems:
		return fmt.Errorf("cannot record tick %d: a frame holds at most %d items of each kind", f.Tick, sim.MaxItems)
	}
	if w.held == 0 {
		w.pending.Writer = w.pending.Writer[:0]
		w.pending.Number(uint64(f.Tick))
	}
	w.pending.frame(f, hash, w.input)
	w.last = f.Tick
	if w.held++; w.held >= w.perChunk || len(w.pending.Writer) >= flushBytes {
		return w.flush()
	}
	return nil
}

func (w *Writer) input(in engine.PlayerInput) []byte {
	w.bits.Reset()
	w.def.Input.Write(&w.bits, in.Value)
	return w.bits.Bytes()
}

func (w *Writer) flush() error {
	if w.held > 0 {
		w.held = 0
		w.chunks.err = w.chunks.write(ticksChunk, w.pending.Writer)
	}
	return w.chunks.err
}

// put writes a chunk after the ticks so far, so that a file cut at any point
// holds the frames that led up to it.
func (w *Writer) put(kind byte, e encoder) error {
	if err := w.flush(); err != nil {
		return err
	}
	return w.chunks.write(kind, e.Writer)
}

// Keyframe records a state from which playback can start.
func (w *Writer) Keyframe(k Keyframe) error {
	var e encoder
	e.keyframe(k)
	err := w.put(keyframeChunk, e)
	if err == nil && w.last == 0 {
		w.starts = append(w.starts, k.Tick+1)
	}
	return err
}

// Witness records a state that some machine had.
func (w *Writer) Witness(x Witness) error {
	var e encoder
	e.Number(uint64(x.Tick))
	e.Text(x.Who)
	e.Bytes(x.State)
	return w.put(witnessChunk, e)
}

// Close writes what is pending and the end marker. It leaves the destination
// open. Closing again does nothing.
func (w *Writer) Close(reason string) error {
	if errors.Is(w.chunks.err, errClosed) {
		return nil
	}
	var e encoder
	e.Text(reason)
	if err := w.put(endChunk, e); err != nil {
		return err
	}
	w.chunks.err = errClosed
	return nil
}
