package store

import (
	"encoding/binary"
	"reflect"
	"unsafe"
)

// This file holds the package's pointer arithmetic.
//
// Invariant: a block comes from alloc and is typed as an array of its
// component, so the collector sees any pointers in it; a row index is below
// the count given to alloc. Plain components are moved as bytes, all others
// through reflect, which applies write barriers.

func typeKey(t reflect.Type) unsafe.Pointer { return reflect.ValueOf(t).UnsafePointer() }

func (c *Component) alloc(n int) unsafe.Pointer {
	return reflect.MakeSlice(reflect.SliceOf(c.Type), n, n).UnsafePointer()
}

func (c *Component) at(block unsafe.Pointer, row int) unsafe.Pointer {
	return unsafe.Add(block, uintptr(row)*c.Size)
}

// Bytes views n values at p as memory.
func (c *Component) Bytes(p unsafe.Pointer, n int) []byte {
	return unsafe.Slice((*byte)(p), uintptr(n)*c.Size)
}

// copyOne is copy for one value. Small ones move as words, which beats a call.
func (c *Component) copyOne(dst, src unsafe.Pointer) {
	switch c.words {
	case 1:
		*(*[8]byte)(dst) = *(*[8]byte)(src)
	case 2:
		*(*[16]byte)(dst) = *(*[16]byte)(src)
	default:
		c.copy(dst, src, 1)
	}
}

// copyPlain is copyOne for a plain component. It does not make src escape to the heap.
func (c *Component) copyPlain(dst, src unsafe.Pointer) {
	if c.Size == 16 {
		*(*[16]byte)(dst) = *(*[16]byte)(src)
		return
	}
	copy(c.Bytes(dst, 1), c.Bytes(src, 1))
}

// same compares one plain value.
func (c *Component) same(a, b unsafe.Pointer) bool {
	if c.words == 0 {
		return c.equal(a, b, 1)
	}
	var differences uint64
	for i := uintptr(0); i < c.Size; i += 8 {
		differences |= binary.NativeEndian.Uint64((*[8]byte)(unsafe.Add(a, i))[:]) ^ binary.NativeEndian.Uint64((*[8]byte)(unsafe.Add(b, i))[:])
	}
	return differences == 0
}

// differing has a bit for each of n values, up to 64, that is not the same in two blocks. It does
// not branch on which, since that cannot be guessed.
func (c *Component) differing(a, b unsafe.Pointer, n int) (rows uint64) {
	if c.words == 1 {
		xs, ys := unsafe.Slice((*[8]byte)(a), n), unsafe.Slice((*[8]byte)(b), n)
		for i := n - 1; i >= 0; i-- {
			rows = rows<<1 | oneIf(xs[i] != ys[i])
		}
		return rows
	}
	for i := n - 1; i >= 0; i-- {
		rows = rows<<1 | oneIf(!c.same(c.at(a, i), c.at(b, i)))
	}
	return rows
}

func oneIf(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

func (c *Component) copy(dst, src unsafe.Pointer, n int) {
	if c.notPlain == nil {
		copy(c.Bytes(dst, n), c.Bytes(src, n))
		return
	}
	for i := range n {
		reflect.NewAt(c.Type, c.at(dst, i)).Elem().Set(reflect.NewAt(c.Type, c.at(src, i)).Elem())
	}
}

func (c *Component) zero(p unsafe.Pointer) {
	if c.words == 2 {
		*(*[16]byte)(p) = [16]byte{}
		return
	}
	if c.notPlain == nil {
		clear(c.Bytes(p, 1))
		return
	}
	reflect.NewAt(c.Type, p).Elem().SetZero()
}

func (c *Component) equal(a, b unsafe.Pointer, n int) bool {
	return string(c.Bytes(a, n)) == string(c.Bytes(b, n))
}

// scrub zeroes the padding of n values, which Go leaves undefined.
func (c *Component) scrub(block unsafe.Pointer, n int) {
	for _, offset := range c.padding {
		for row := range n {
			*(*byte)(unsafe.Add(c.at(block, row), offset)) = 0
		}
	}
}

func ref(value unsafe.Pointer, offset uintptr) *Entity { return (*Entity)(unsafe.Add(value, offset)) }

func bytesOf[T Entity | uint32 | slot](s []T) []byte {
	var t T
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s))), uintptr(len(s))*unsafe.Sizeof(t))
}

// An arena keeps the values of deferred changes until they are applied.
type arena struct{ words []uint64 }

func (a *arena) alloc(c *Component) unsafe.Pointer {
	if c.notPlain != nil {
		return c.alloc(1)
	}
	return a.take(c.Size)
}

// keep copies a plain value.
func (a *arena) keep(value unsafe.Pointer, size uintptr) unsafe.Pointer {
	p := a.take(size)
	copy(unsafe.Slice((*byte)(p), size), unsafe.Slice((*byte)(value), size))
	return p
}

func (a *arena) take(size uintptr) unsafe.Pointer {
	n := int(size)/8 + 1
	if len(a.words)+n > cap(a.words) {
		// Earlier values stay where they are: their pointers keep the old block alive.
		a.words = make([]uint64, 0, 2*cap(a.words)+n+64)
	}
	a.words = a.words[:len(a.words)+n]
	return unsafe.Pointer(&a.words[len(a.words)-n])
}
