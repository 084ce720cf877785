package replay

// A chunk is written with package byteio. docs/replay-format.md lists the fields.

import (
	"math"

	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/internal/byteio"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/revision"
	"github.com/foretick/foretick/internal/store"
)

const (
	maxItems      = 1 << 16 // in each list of a frame
	maxChunkTicks = 1024
	maxTickRate   = 1 << 16
)

type encoder struct{ byteio.Writer }

func (e *encoder) flag(b bool) {
	if b {
		e.Number(1)
	} else {
		e.Number(0)
	}
}

type decoder struct{ byteio.Reader }

func newDecoder(b []byte) decoder { return decoder{byteio.Reader{Rest: b}} }

func (d *decoder) count() int              { return d.Count(min(maxItems, len(d.Rest))) }
func (d *decoder) bytes() []byte           { return d.Bytes(maxChunk) }
func (d *decoder) text() string            { return string(d.bytes()) }
func (d *decoder) flag() bool              { return d.Number(1) == 1 }
func (d *decoder) tick() engine.Tick       { return engine.Tick(d.Number(math.MaxUint32)) }
func (d *decoder) lag() engine.Lag         { return engine.Lag(d.Number(math.MaxUint16)) }
func (d *decoder) player() engine.PlayerID { return engine.PlayerID(d.Number(math.MaxUint16)) }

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
	d.Need(h.TickRate != 0 && h.Revision >= revision.First)
	return h
}

// The flags of a join.
const (
	joinBot = 1 << iota
	joinPayload
)

// A record is a frame whose inputs are still bytes, so it needs no game.
type record struct {
	engine.Frame
	hash   uint64
	values [][]byte // like Inputs
}

func (e *encoder) frame(f *engine.Frame, hash uint64, value func(engine.PlayerInput) []byte) {
	e.Word(hash)
	e.Count(len(f.Joins))
	for _, j := range f.Joins {
		e.Number(uint64(j.Player))
		e.Text(j.Name)
		var flags uint64
		if j.Bot {
			flags = joinBot
		}
		if j.Payload == "" {
			e.Number(flags)
		} else {
			e.Number(flags | joinPayload)
			e.Text(string(j.Payload))
		}
	}
	e.Count(len(f.Leaves))
	for _, p := range f.Leaves {
		e.Number(uint64(p))
	}
	e.Count(len(f.Inputs))
	for _, in := range f.Inputs {
		e.Number(uint64(in.Player))
		e.Number(uint64(in.Lag))
		e.Bytes(value(in))
	}
	e.Count(len(f.Commands))
	for _, c := range f.Commands {
		e.Number(uint64(c.Player))
		e.Number(uint64(c.Conn))
		e.Count(c.Kind)
		e.Number(uint64(c.Seq))
		e.flag(c.Reply)
		e.Number(uint64(c.Tick))
		e.Number(uint64(c.Lag))
		e.Bytes(c.Data)
	}
	e.Count(len(f.Sights))
	for _, s := range f.Sights {
		e.Count(s.Question)
		e.Number(uint64(s.Entity))
		for _, v := range [...]float64{s.Pos.X, s.Pos.Y, s.Pos.Z} {
			e.Word(math.Float64bits(v))
		}
	}
}

func (d *decoder) frame(tick engine.Tick, r *record) {
	r.Reset(tick)
	r.hash, r.values = d.Word(), r.values[:0]
	for range d.count() {
		j := engine.Join{Player: d.player(), Name: d.text()}
		flags := d.Number(joinBot | joinPayload)
		if j.Bot = flags&joinBot != 0; flags&joinPayload != 0 {
			j.Payload = engine.Encoded(d.text())
		}
		r.Joins = append(r.Joins, j)
	}
	for range d.count() {
		r.Leaves = append(r.Leaves, d.player())
	}
	for range d.count() {
		r.Inputs = append(r.Inputs, engine.PlayerInput{Player: d.player(), Lag: d.lag()})
		r.values = append(r.values, d.bytes())
	}
	for range d.count() {
		r.Commands = append(r.Commands, engine.Command{
			Player: d.player(), Conn: engine.ConnID(d.Number(math.MaxUint32)), Kind: int(d.Number(math.MaxUint64)),
			Seq: uint32(d.Number(math.MaxUint32)), Reply: d.flag(), Tick: d.tick(), Lag: d.lag(), Data: d.bytes(),
		})
	}
	for range d.count() {
		r.Sights = append(r.Sights, engine.Sight{
			Question: int(d.Number(math.MaxInt32)), Entity: store.Entity(d.Number(math.MaxUint64)),
			Pos: geom.Vec3{X: math.Float64frombits(d.Word()), Y: math.Float64frombits(d.Word()), Z: math.Float64frombits(d.Word())},
		})
	}
}
