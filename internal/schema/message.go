package schema

import (
	"errors"
	"math/bits"
	"reflect"
	"unsafe"

	"github.com/foretick/foretick/internal/bitio"
	"github.com/foretick/foretick/internal/store"
)

// A message is its fields in order, then its strings and slices, each with a
// count. A field whose range fits 24 bits takes exactly the bits of that range.
// An exact float takes its own bits, and the rest are variable-length, as is a report's
// 16-bit integer with no range.

const (
	maxFixedBits = 24
	wideOrder    = 6
	// maxEmptyItems bounds a slice whose items take no bits.
	maxEmptyItems = 1 << 16
)

// ErrMalformed is the error for bytes that are not a message at all.
var ErrMalformed = errors.New("it is cut short or garbled")

func (f *Field) fixedBits() (uint, bool) {
	if f.Float() && !f.Stepped() {
		if f.Kind == reflect.Float32 {
			return 32, true
		}
		return 64, true
	}
	n := uint(bits.Len64(uint64(f.Max - f.Min)))
	return n, n <= maxFixedBits && !f.short
}

// origin is the lane that a fixed-width field writes as zero.
func (f *Field) origin() int64 {
	if f.Float() && !f.Stepped() {
		return 0
	}
	return f.Min
}

// WriteEntity writes an id.
func WriteEntity(w *bitio.Writer, e store.Entity) {
	if w.Bool(e != 0) {
		w.Uint(uint64(store.Index(e)), 7)
		w.Uint(uint64(store.Generation(e)), 1)
	}
}

// ReadEntity reads an id.
func ReadEntity(r *bitio.Reader) store.Entity {
	if !r.Bool() {
		return 0
	}
	return store.MakeEntity(uint32(r.Uint(7)), uint32(r.Uint(1)))
}

// Write encodes value, rounding and clamping its fields. Check says whether that would
// lose anything, and whether its lists are too long for a reader.
func (t *Type) Write(w *bitio.Writer, value unsafe.Pointer) { t.write(w, value, true) }

// EncodeUnchecked is Encode for a test of the receiver's checks. It sends what is
// out of range as it is, where the bits allow.
func (t *Type) EncodeUnchecked(value unsafe.Pointer) []byte {
	var w bitio.Writer
	t.write(&w, value, false)
	return w.Bytes()
}

func (t *Type) write(w *bitio.Writer, value unsafe.Pointer, fit bool) {
	for i := range t.Fields {
		f := &t.Fields[i]
		lane := f.unclamped(value)
		if fit || f.AngleBits != 0 {
			lane = f.fit(lane)
		}
		switch n, fixed := f.fixedBits(); {
		case f.Entity:
			WriteEntity(w, store.Entity(lane))
		case fixed:
			w.Bits(uint64(lane-f.origin()), n)
		case f.Min >= 0:
			w.Uint(uint64(lane), wideOrder)
		default:
			w.Int(lane, wideOrder)
		}
	}
	for i := range t.Lists {
		l := &t.Lists[i]
		if l.Elem == nil {
			w.Blob([]byte(*l.text(value)))
			continue
		}
		first, n := l.items(value)
		w.Uint(uint64(n), 2)
		for k := range n {
			l.Elem.write(w, l.item(first, k), fit)
		}
	}
}

func (l *List) text(value unsafe.Pointer) *string { return (*string)(unsafe.Add(value, l.Offset)) }

func (l *List) slice(value unsafe.Pointer) reflect.Value {
	return reflect.NewAt(l.Go, unsafe.Add(value, l.Offset)).Elem()
}

func (l *List) items(value unsafe.Pointer) (first unsafe.Pointer, n int) {
	s := l.slice(value)
	return s.UnsafePointer(), s.Len()
}

func (l *List) item(first unsafe.Pointer, k int) unsafe.Pointer {
	return unsafe.Add(first, uintptr(k)*l.Elem.Go.Size())
}

// Read decodes into value. It refuses what CheckValues would, and in a request what Check would.
func (t *Type) Read(r *bitio.Reader, value unsafe.Pointer) error {
	for i := range t.Fields {
		if err := t.readField(r, &t.Fields[i], value); err != nil && r.OK() {
			return err
		}
	}
	for i := range t.Lists {
		if err := t.readList(r, &t.Lists[i], value); err != nil {
			return err
		}
	}
	if !r.OK() {
		return ErrMalformed
	}
	return nil
}

func (t *Type) readField(r *bitio.Reader, f *Field, value unsafe.Pointer) error {
	var lane int64
	switch n, fixed := f.fixedBits(); {
	case f.Entity:
		lane = int64(ReadEntity(r))
	case fixed:
		lane = int64(r.Bits(n)) + f.origin()
	case f.Min >= 0:
		lane = int64(r.Uint(wideOrder))
	default:
		lane = r.Int(wideOrder)
	}
	f.SetLane(value, lane)
	if lane != f.fit(lane) {
		return f.outside(f.Format(lane))
	}
	return t.checkFinite(f, value)
}

func (t *Type) readList(r *bitio.Reader, l *List, value unsafe.Pointer) error {
	limit := l.Limit
	if t.trusted {
		limit = unlimited
	}
	if l.Elem == nil {
		*l.text(value) = string(r.Blob(nil, limit))
		return t.checkText(l, value)
	}
	// The input bounds what it can make us allocate.
	n := r.Count(2, min(limit, l.Elem.mostItems(r.Left())))
	l.slice(value).SetZero()
	if n == 0 {
		return nil
	}
	l.slice(value).Set(reflect.MakeSlice(l.Go, n, n))
	first, _ := l.items(value)
	for k := range n {
		if err := l.Elem.Read(r, l.item(first, k)); err != nil {
			return err
		}
	}
	return nil
}

// mostItems is how many values of this type may follow in so many bits.
func (t *Type) mostItems(bits int) int {
	least := len(t.Lists)
	for i := range t.Fields {
		if n, fixed := t.Fields[i].fixedBits(); fixed {
			least += int(n)
		} else {
			least++
		}
	}
	if least == 0 {
		return maxEmptyItems
	}
	return bits / least
}

// Decode reads a whole message from data.
func (t *Type) Decode(data []byte, value unsafe.Pointer) error {
	r := bitio.NewReader(data)
	err := t.Read(&r, value)
	if err == nil && !r.Done() {
		return ErrMalformed
	}
	return err
}

// Encode returns value as a new message.
func (t *Type) Encode(value unsafe.Pointer) []byte {
	var w bitio.Writer
	t.Write(&w, value)
	return w.Bytes()
}

// Entities calls visit for each entity reference in value.
func (t *Type) Entities(value unsafe.Pointer, visit func(*Field, *store.Entity)) {
	for i := range t.Fields {
		if f := &t.Fields[i]; f.Entity {
			visit(f, (*store.Entity)(unsafe.Add(value, f.Offset)))
		}
	}
	for i := range t.Lists {
		if l := &t.Lists[i]; l.Elem != nil {
			first, n := l.items(value)
			for k := range n {
				l.Elem.Entities(l.item(first, k), visit)
			}
		}
	}
}
