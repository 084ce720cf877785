package wire

import (
	"errors"
	"math/bits"
	"unsafe"

	"github.com/foretick/foretick/internal/bitio"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/schema"
)

// A packet of inputs:
//
//	ack        a bit, and if it is set the ack of snapshots
//	head       the count of ticks, and if there are any: steady, the newest, and each one's view lag
//	inputs     by seat: the player, the newest input whole, each older one against the one
//	           after it, and a bit for whether another seat follows
//	commands   the predicted ones of all those ticks, each after a set bit
//
// An older input is 0 if it is the same, 11 and all of it, or 10 and for each field a bit for
// whether it differs, with the difference unless that can only be one thing.
const (
	// MaxInputs is the most ticks of input in one packet.
	MaxInputs = 8
	// inputTickBits reaches over two minutes either way at 60 Hz, and a link times out in seconds.
	inputTickBits = 14

	// These are orders of the variable-length code.
	countOrder  = 2
	lagOrder    = 1
	playerOrder = 4
	changeOrder = 3
)

var errOlderInput = errors.New("an earlier copy is out of range")

// An InputHead says which ticks a packet has inputs for.
type InputHead struct {
	Count, Newest engine.Tick
	// Steady says that the inputs have stopped changing, so the next tick may have no packet of its own.
	Steady bool
	// Lags is newest first.
	Lags [MaxInputs]engine.Lag
}

// Write writes the head.
func (h *InputHead) Write(w *bitio.Writer) {
	w.Uint(uint64(h.Count), countOrder)
	if h.Count == 0 {
		return
	}
	w.Bool(h.Steady)
	w.Bits(uint64(h.Newest), inputTickBits)
	WriteLag(w, h.Lags[0])
	for i := engine.Tick(1); i < h.Count; i++ {
		w.Int(int64(int16(h.Lags[i]-h.Lags[i-1])), lagOrder)
	}
}

// ReadInputHead reads a head, with the tick that is closest to near.
func ReadInputHead(r *bitio.Reader, near engine.Tick) (h InputHead) {
	h.Count = engine.Tick(r.Count(countOrder, MaxInputs))
	if h.Count == 0 {
		return h
	}
	h.Steady = r.Bool()
	newest := int64(near) + Wrap(int64(r.Bits(inputTickBits))-int64(near), inputTickBits)
	if newest < int64(h.Count) {
		r.Fail()
		return InputHead{}
	}
	h.Newest = engine.Tick(newest)
	h.Lags[0] = ReadLag(r)
	for i := engine.Tick(1); i < h.Count; i++ {
		h.Lags[i] = h.Lags[i-1] + engine.Lag(r.Int(lagOrder))
	}
	return h
}

// Wrap returns the number nearest to zero that has the low n bits of v.
func Wrap(v int64, n uint) int64 { return v << (64 - n) >> (64 - n) }

// WritePlayer writes a seat's player, after that of the seat before or zero.
func WritePlayer(w *bitio.Writer, p, before engine.PlayerID) { w.Uint(uint64(p-before), playerOrder) }

// ReadPlayer reads a seat's player.
func ReadPlayer(r *bitio.Reader, before engine.PlayerID) engine.PlayerID {
	return before + engine.PlayerID(r.Uint(playerOrder))
}

// WriteOlderInput writes an input of type t against the one after it. It goes whole if the
// differences would take more than wholeBits.
func WriteOlderInput(w *bitio.Writer, t *schema.Type, older, newer unsafe.Pointer, wholeBits int) {
	differs := !t.Equal(older, newer)
	w.Bool(differs)
	if !differs {
		return
	}
	mark := w.Mark()
	w.Bool(false)
	start := w.Len()
	for i := range t.Fields {
		f := &t.Fields[i]
		writeChange(w, f, f.Lane(older)-f.Lane(newer))
	}
	if w.Len()-start > wholeBits {
		w.Truncate(mark)
		w.Bool(true)
		t.Write(w, older)
	}
}

func writeChange(w *bitio.Writer, f *schema.Field, change int64) {
	if f.AngleBits != 0 {
		change = Wrap(change, f.AngleBits)
	}
	w.Bool(change != 0)
	if change != 0 && !twoValued(f) {
		w.Int(change, changeOrder)
	}
}

func twoValued(f *schema.Field) bool { return bits.Len64(uint64(f.Max-f.Min)) == 1 }

// ReadOlderInput turns an input into the one before it. If that is not wanted, and so none
// before it can be, it only passes over the bits, and leaves value of no use.
func ReadOlderInput(r *bitio.Reader, t *schema.Type, value unsafe.Pointer, wanted bool) error {
	differs := r.Bool()
	if !differs {
		return nil
	}
	whole := r.Bool()
	if whole {
		return t.Read(r, value)
	}
	for i := range t.Fields {
		f := &t.Fields[i]
		var change int64
		changed := r.Bool()
		if changed && !twoValued(f) {
			change = r.Int(changeOrder)
		}
		if !wanted {
			continue
		}
		lane := f.Lane(value) + change
		if changed && twoValued(f) {
			lane = f.Min + f.Max - lane
		}
		// Even one that is the same is set, since it may be in a list's slot that has just been filled.
		f.SetLane(value, lane)
		if changed && f.AngleBits == 0 && f.Lane(value) != lane {
			return errOlderInput
		}
	}
	if !wanted {
		return nil
	}
	return t.CheckValues(value)
}
