package replay

// Inside a chunk a number is a uvarint, a word is 8 bytes, little-endian, and
// bytes and text follow their length. docs/replay-format.md lists the fields.

import (
	"encoding/binary"
	"math"

	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/store"
)

const (
	maxItems      = 1 << 16 // in each list of a frame
	maxChunkTicks = 1024
	maxTickRate   = 1 << 16
)

type encoder []byte

func (e *encoder) number(v uint64) { *e = binary.AppendUvarint(*e, v) }
func (e *encoder) count(n int)     { e.number(uint64(n)) }
func (e *encoder) word(v uint64)   { *e = binary.LittleEndian.AppendUint64(*e, v) }
func (e *encoder) bytes(b []byte)  { e.count(len(b)); *e = append(*e, b...) }
func (e *encoder) text(s string)   { e.count(len(s)); *e = append(*e, s...) }

func (e *encoder) flag(b bool) {
	if b {
		e.number(1)
	} else {
		e.number(0)
	}
}

// A decoder gives zeros once it has gone bad.
type decoder struct {
	rest []byte
	bad  bool
}

func (d *decoder) number(limit uint64) uint64 {
	v, n := binary.Uvarint(d.rest)
	if d.bad = d.bad || n <= 0 || v > limit; d.bad {
		return 0
	}
	d.rest = d.rest[n:]
	return v
}

func (d *decoder) take(n uint64) []byte {
	if d.bad = d.bad || n > uint64(len(d.rest)); d.bad || n == 0 {
		return nil
	}
	b := d.rest[:n:n]
	d.rest = d.rest[n:]
	return b
}

func (d *decoder) word() uint64 {
	var b [8]byte
	copy(b[:], d.take(8))
	return binary.LittleEndian.Uint64(b[:])
}

func (d *decoder) count() uint64           { return d.number(uint64(min(maxItems, len(d.rest)))) }
func (d *decoder) bytes() []byte           { return d.take(d.number(maxChunk)) }
func (d *decoder) text() string            { return string(d.bytes()) }
func (d *decoder) flag() bool              { return d.number(1) == 1 }
func (d *decoder) tick() engine.Tick       { return engine.Tick(d.number(math.MaxUint32)) }
func (d *decoder) lag() engine.Lag         { return engine.Lag(d.number(math.MaxUint16)) }
func (d *decoder) player() engine.PlayerID { return engine.PlayerID(d.number(math.MaxUint16)) }

func (e *encoder) header(h Header) {
	for _, s := range []string{h.Game, h.Description, h.Model, h.Mode} {
		e.text(s)
	}
	e.word(h.Seed)
	e.count(h.TickRate)
	e.number(uint64(h.MaxLag))
	e.bytes(h.Settings)
	e.bytes(h.Map)
	if len(h.Save) > 0 {
		e.bytes(h.Save)
	}
}

func (d *decoder) header() Header {
	h := Header{
		Game: d.text(), Description: d.text(), Model: d.text(), Mode: d.text(), Seed: d.word(),
		TickRate: int(d.number(maxTickRate)), MaxLag: d.lag(), Settings: d.bytes(), Map: d.bytes(),
	}
	if len(d.rest) > 0 {
		h.Save = d.bytes()
	}
	d.bad = d.bad || h.TickRate == 0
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
	e.word(hash)
	e.count(len(f.Joins))
	for _, j := range f.Joins {
		e.number(uint64(j.Player))
		e.text(j.Name)
		var flags uint64
		if j.Bot {
			flags = joinBot
		}
		if j.Payload == "" {
			e.number(flags)
		} else {
			e.number(flags | joinPayload)
			e.text(string(j.Payload))
		}
	}
	e.count(len(f.Leaves))
	for _, p := range f.Leaves {
		e.number(uint64(p))
	}
	e.count(len(f.Inputs))
	for _, in := range f.Inputs {
		e.number(uint64(in.Player))
		e.number(uint64(in.Lag))
		e.bytes(value(in))
	}
	e.count(len(f.Commands))
	for _, c := range f.Commands {
		e.number(uint64(c.Player))
		e.number(uint64(c.Conn))
		e.count(c.Kind)
		e.number(uint64(c.Seq))
		e.flag(c.Reply)
		e.number(uint64(c.Tick))
		e.number(uint64(c.Lag))
		e.bytes(c.Data)
	}
	e.count(len(f.Sights))
	for _, s := range f.Sights {
		e.count(s.Question)
		e.number(uint64(s.Entity))
		for _, v := range [...]float64{s.Pos.X, s.Pos.Y, s.Pos.Z} {
			e.word(math.Float64bits(v))
		}
	}
}

func (d *decoder) frame(tick engine.Tick, r *record) {
	r.Reset(tick)
	r.hash, r.values = d.word(), r.values[:0]
	for range d.count() {
		j := engine.Join{Player: d.player(), Name: d.text()}
		flags := d.number(joinBot | joinPayload)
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
			Player: d.player(), Conn: engine.ConnID(d.number(math.MaxUint32)), Kind: int(d.number(math.MaxUint64)),
			Seq: uint32(d.number(math.MaxUint32)), Reply: d.flag(), Tick: d.tick(), Lag: d.lag(), Data: d.bytes(),
		})
	}
	for range d.count() {
		r.Sights = append(r.Sights, engine.Sight{
			Question: int(d.number(math.MaxInt32)), Entity: store.Entity(d.number(math.MaxUint64)),
			Pos: geom.Vec3{X: math.Float64frombits(d.word()), Y: math.Float64frombits(d.word()), Z: math.Float64frombits(d.word())},
		})
	}
}
