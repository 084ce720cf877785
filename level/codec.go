package level

import (
	"encoding/binary"
	"fmt"
	"image/color"
	"math"
	"reflect"

	"github.com/foretick/foretick/geom"
)

// A codec reads or writes, so that one walk over the content defines both
// directions and the same checks. Writing never stores into the content, which
// other goroutines may be reading. After an error it does nothing.
type codec struct {
	format  format
	data    []byte // written so far, or still to read
	reading bool
	memory  int64 // bytes that the lists and text so far take once decoded
	err     error
}

func (c *codec) fail(err error) {
	if c.err == nil {
		c.err = err
	}
}

func (c *codec) require(ok bool, otherwise string) {
	if !ok && c.err == nil {
		c.err = fmt.Errorf("is damaged: %s", otherwise)
	}
}

// varint writes v, or ignores it and returns what it reads.
func (c *codec) varint(v int64) int64 {
	if c.err != nil {
		return 0
	}
	if !c.reading {
		c.data = binary.AppendVarint(c.data, v)
		return v
	}
	v, n := binary.Varint(c.data)
	c.require(n > 0, "it ends early")
	c.data = c.data[max(n, 0):]
	return v
}

// raw does the same for n bytes, which it borrows from the input.
func (c *codec) raw(b []byte, n int) []byte {
	c.require(!c.reading || n <= len(c.data), "it ends early")
	switch {
	case c.err != nil:
		return nil
	case c.reading:
		b, c.data = c.data[:n:n], c.data[n:]
	case len(c.data)+n > maxContentBytes:
		c.fail(overLimit("bytes of content", maxContentBytes))
	default:
		c.data = append(c.data, b...)
	}
	return b
}

// length codes the number of items in a list, and charges for them before they are allocated.
func (c *codec) length(n int, itemBytes uintptr) int {
	v := c.varint(int64(n))
	c.require(v >= 0 && (!c.reading || v <= int64(len(c.data))), "a list is longer than the map")
	if c.memory += v * int64(itemBytes); c.memory > maxMemory {
		c.fail(overLimit("bytes in memory", maxMemory))
	}
	if c.err != nil {
		return 0
	}
	return int(v)
}

// store sets *field if the codec is reading.
func store[T any](c *codec, field *T, v T) {
	if c.reading {
		*field = v
	}
}

func (c *codec) inRange(v float64) {
	if !(math.Abs(v) <= maxNumber) {
		c.fail(fmt.Errorf("holds the number %v; positions and sizes must be within ±%d", v, maxNumber))
	}
}

func (c *codec) ints(fields ...*int) {
	for _, f := range fields {
		v := c.varint(int64(*f))
		c.inRange(float64(v))
		store(c, f, int(v))
	}
}

func (c *codec) floats(fields ...*float64) {
	for _, f := range fields {
		var buffer [8]byte
		binary.LittleEndian.PutUint64(buffer[:], math.Float64bits(*f))
		if b := c.raw(buffer[:], 8); b != nil {
			store(c, f, math.Float64frombits(binary.LittleEndian.Uint64(b)))
			c.inRange(*f)
		}
	}
}

func (c *codec) flag(f *bool) {
	var v int64
	if *f {
		v = 1
	}
	store(c, f, c.varint(v) != 0)
}

func (c *codec) color(f *color.NRGBA) {
	if b := c.raw([]byte{f.R, f.G, f.B, f.A}, 4); b != nil {
		store(c, f, color.NRGBA{b[0], b[1], b[2], b[3]})
	}
}

func (c *codec) blob(b *[]byte) {
	// A copy, so that an image does not keep the whole input alive.
	if got := c.raw(*b, c.length(len(*b), 1)); c.reading {
		*b = append([]byte(nil), got...)
	}
}

func unsigned[T ~uint32](c *codec, f *T) { store(c, f, T(c.varint(int64(*f)))) }

func text[T ~string](c *codec, s *T) { store(c, s, T(c.raw([]byte(*s), c.length(len(*s), 1)))) }

func point(p *geom.Vec2, c *codec) { c.floats(&p.X, &p.Y) }

func list[T any](c *codec, items *[]T, walk func(*T, *codec)) {
	n := c.length(len(*items), reflect.TypeFor[T]().Size())
	if c.reading && n > 0 {
		*items = make([]T, n)
	}
	for i := 0; i < n && c.err == nil; i++ {
		walk(&(*items)[i], c)
	}
}
