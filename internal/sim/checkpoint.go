package sim

import (
	"bytes"
	"compress/flate"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/foretick/foretick/internal/byteio"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/state"
	"github.com/foretick/foretick/internal/store"
)

// MaxImage is the most bytes that a packed image may expand to.
const MaxImage = 64 << 20

// A Checkpoint is all that a loop needs in order to go on from a tick. It fits that loop alone.
type Checkpoint struct {
	Tick    engine.Tick
	World   *store.Snapshot
	History []byte
}

// Take makes a checkpoint of the loop's present tick.
func Take(l *engine.Loop) Checkpoint {
	world := new(store.Snapshot)
	l.World.Save(world)
	return At(l, l.Tick, world)
}

// At makes a checkpoint of a world that was saved after a tick. The history is the loop's
// present one, which is right for a past tick wherever there is no lag compensation.
func At(l *engine.Loop, tick engine.Tick, world *store.Snapshot) Checkpoint {
	return Checkpoint{tick, world, l.AppendHistory(nil)}
}

// Restore puts the loop that it was taken from back there.
func (c Checkpoint) Restore(l *engine.Loop) {
	l.World.Restore(c.World)
	l.Seek(c.Tick)
	_ = l.LoadHistory(c.History) // the same loop wrote it
}

// Image gives the checkpoint in the form that any loop of the game can load.
func (c Checkpoint) Image() Image { return Image{c.Tick, state.Capture(c.World).Bytes(), c.History} }

// An Image is a checkpoint as bytes.
type Image struct {
	Tick           engine.Tick
	State, History []byte
}

// Load puts a loop in the image's state. It trusts nothing in it.
func (m Image) Load(l *engine.Loop) error {
	world, err := state.Decode(m.State)
	if err != nil {
		return err
	}
	if err := world.Load(l.World); err != nil {
		return err
	}
	for _, c := range l.Def.Components {
		if c.Resource && c.Unrecorded {
			l.World.Resource(c.Store)
		}
		if c.Resource && l.World.Peek(store.Globals, c.Store) == nil {
			return fmt.Errorf("cannot load the state: it lacks resource %s", c.Name)
		}
	}
	l.Seek(m.Tick)
	return l.LoadHistory(m.History)
}

// Pack compresses the image for the wire. It is nil if Unpack would refuse it.
func (m Image) Pack() []byte {
	var w byteio.Writer
	w.Number(uint64(m.Tick))
	w.Bytes(m.State)
	w.Bytes(m.History)
	if len(w) > MaxImage {
		return nil
	}
	return Compress(w)
}

// Unpack undoes Pack.
func Unpack(packed []byte) (Image, error) {
	plain, err := Expand(packed)
	if err != nil {
		return Image{}, err
	}
	r := byteio.Reader{Rest: plain}
	m := Image{engine.Tick(r.Number(math.MaxInt32)), r.Bytes(MaxImage), r.Bytes(MaxImage)}
	if !r.Done() {
		return Image{}, errors.New("the state is garbled")
	}
	return m, nil
}

// Compress shrinks something that is sent once, such as a whole world.
func Compress(data []byte) []byte {
	var b bytes.Buffer
	// Neither the level nor a write to memory can fail.
	w, _ := flate.NewWriter(&b, flate.DefaultCompression)
	_, _ = w.Write(data)
	_ = w.Close()
	return b.Bytes()
}

// Expand undoes Compress, and trusts nothing.
func Expand(data []byte) ([]byte, error) {
	out, err := io.ReadAll(io.LimitReader(flate.NewReader(bytes.NewReader(data)), MaxImage+1))
	if len(out) > MaxImage {
		return nil, errors.New("it expands to over 64 MiB")
	}
	return out, err
}
