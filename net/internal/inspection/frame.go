package inspection

// A frame on a reel never leaves the process, and is written on every tick, so it is a plain copy:
//
//	4 bytes   the number of inputs
//	each      2 bytes of player, 2 of lag, and the value as it lies in memory
//	the rest  nothing if the frame has only inputs, or else as sim.WriteFrame has it without them

import (
	"encoding/binary"
	"unsafe"

	"github.com/foretick/foretick/internal/byteio"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/sim"
)

func writeFrame(b []byte, f *engine.Frame, inputSize int) []byte {
	b = binary.LittleEndian.AppendUint32(b, uint32(len(f.Inputs)))
	for _, in := range f.Inputs {
		b = binary.LittleEndian.AppendUint32(b, uint32(in.Player)|uint32(in.Lag)<<16)
		b = append(b, unsafe.Slice((*byte)(in.Value), inputSize)...)
	}
	if len(f.Joins)+len(f.Leaves)+len(f.Away)+len(f.Commands)+len(f.Sights) == 0 {
		return b
	}
	rest, w := *f, byteio.Writer(b)
	rest.Inputs = nil
	sim.WriteFrame(&w, &rest, nil)
	return w
}

// A frameReader undoes writeFrame.
type frameReader struct {
	raw    sim.RawFrame
	values []unsafe.Pointer
}

// read returns a frame that lasts until the next call.
func (r *frameReader) read(b []byte, tick engine.Tick, input engine.Message) *engine.Frame {
	const head = 4
	n, each := int(binary.LittleEndian.Uint32(b)), head+int(input.Go.Size())
	inputs, rest := b[head:][:n*each], b[head+n*each:]
	f := &r.raw.Frame
	f.Reset(tick)
	if len(rest) > 0 {
		r.raw.Read(&byteio.Reader{Rest: rest}, tick)
	}
	for i := range n {
		if i == len(r.values) {
			r.values = append(r.values, input.New())
		}
		entry := inputs[i*each:][:each]
		word := binary.LittleEndian.Uint32(entry)
		copy(input.Bytes(r.values[i]), entry[head:])
		f.Inputs = append(f.Inputs, engine.PlayerInput{Player: engine.PlayerID(word), Lag: engine.Lag(word >> 16), Value: r.values[i]})
	}
	return f
}
