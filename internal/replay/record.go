package replay

// A chunk is written with package byteio. docs/replay-format.md lists the fields.

import (
	"math"

	"github.com/foretick/foretick/internal/byteio"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/revision"
	"github.com/foretick/foretick/internal/sim"
)

const (
	maxChunkTicks = 1024
	maxTickRate   = 1 << 16
)

type encoder struct{ byteio.Writer }

type decoder struct{ byteio.Reader }

func newDecoder(b []byte) decoder { return decoder{byteio.Reader{Rest: b}} }

func (d *decoder) bytes() []byte     { return d.Bytes(maxChunk) }
func (d *decoder) text() string      { return string(d.bytes()) }
func (d *decoder) tick() engine.Tick { return engine.Tick(d.Number(math.MaxUint32)) }
func (d *decoder) lag() engine.Lag   { return engine.Lag(d.Number(math.MaxUint16)) }

func (e *encoder) header(h Header) {
	for _, s := range []string{h.Game, h.Description, h.Model, h.Mode} {
		e.Text(s)
	}
	e.Word(h.Seed)
	e.Count(h.TickRate)
	e.Number(uint64(h.MaxLag))
	e.Bytes(h.Settings)
	e.Bytes(h.Map)
	e.Bytes(h.Save)
	e.Count(int(h.Revision))
	if len(h.Tuning) > 0 {
		e.Bytes(h.Tuning)
	}
}

func (d *decoder) header(version uint32) Header {
	h := Header{
		Game: d.text(), Description: d.text(), Model: d.text(), Mode: d.text(), Seed: d.Word(),
		TickRate: int(d.Number(maxTickRate)), MaxLag: d.lag(), Settings: d.bytes(), Map: d.bytes(),
	}
	if len(d.Rest) > 0 {
		h.Save = d.bytes()
	}
	h.Revision = revision.First
	if version > 1 {
		h.Revision = revision.Revision(d.Count(math.MaxInt32))
	}
	if version > 1 && len(d.Rest) > 0 {
		h.Tuning = d.bytes()
	}
	d.Need(h.TickRate != 0 && h.Revision >= revision.First)
	return h
}

func (e *encoder) keyframe(k Keyframe) {
	e.Number(uint64(k.Tick))
	e.Bytes(k.State)
	e.Bytes(k.History)
}

// A record is a frame whose inputs are still bytes, and the hash after it.
type record struct {
	sim.RawFrame
	hash uint64
}

func (e *encoder) frame(f *engine.Frame, hash uint64, value func(engine.PlayerInput) []byte) {
	e.Word(hash)
	sim.WriteFrame(&e.Writer, f, value)
}

func (d *decoder) frame(tick engine.Tick, r *record) {
	r.hash = d.Word()
	r.Read(&d.Reader, tick)
}
