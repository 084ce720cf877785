package engine

import (
	"reflect"
	"sync"
	"unsafe"

	"github.com/foretick/foretick/internal/bitio"
)

// A Packing is a shorter form, for the wire alone, of an event that is sent very often. It can
// use what a field table cannot know, such as that two fields are mostly equal. It needs no
// length and no padding, and loses nothing. Both functions may be called from any goroutine.
type Packing struct {
	// Pack writes an event's Data.
	Pack func(w *bitio.Writer, data []byte)
	// Unpack returns that Data, in memory of its own.
	Unpack func(r *bitio.Reader) []byte
}

// PackEvent gives the declared event E a Packing. unpack must read back all that pack wrote.
func PackEvent[E any](g *Game, pack func(*bitio.Writer, *E), unpack func(*bitio.Reader) E) {
	def := g.def.Event(reflect.TypeFor[E]())
	values := &sync.Pool{New: func() any { return new(E) }}
	def.Packing = &Packing{
		Pack: func(w *bitio.Writer, data []byte) {
			value, _ := values.Get().(*E)
			_ = def.Decode(data, unsafe.Pointer(value)) // the loop encoded it
			pack(w, value)
			values.Put(value)
		},
		Unpack: func(r *bitio.Reader) []byte {
			value, _ := values.Get().(*E)
			defer values.Put(value)
			*value = unpack(r)
			return def.Encode(unsafe.Pointer(value))
		},
	}
}
