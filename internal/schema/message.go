package schema

import (
	"errors"
	"fmt"
	"math"
	"math/bits"
	"reflect"
	"unicode/utf8"
	"unsafe"

	"github.com/foretick/foretick/internal/bitio"
	"github.com/foretick/foretick/internal/store"
)

// A message is its fields in order, then its strings and slices, each with a
// count. A field whose range fits 24 bits takes exactly the bits of that range.
// An exact float takes its own bits, and the rest are variable-length.

const (
	maxFixedBits = 24
	wideOrder    = 6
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
	return n, n <= maxFixedBits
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

// Write encodes value, rounding fields and cutting lists to their limits.
func (t *Type) Write(w *bitio.Writer, value unsafe.Pointer) { t.write(w, value, true) }

// EncodeUnchecked is Encode for a test of the receiver's checks. It sends what is
// out of range or too long as it is, where the bits allow.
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
		limit := l.Limit
		if !fit {
			limit = math.MaxInt
		}
		if l.Elem == nil {
			w.Blob([]byte(Clip(*l.text(value), limit)))
			continue
		}
		first, n := l.items(value)
		n = min(n, limit)
		w.Uint(uint64(n), 2)
		for k := range n {
			l.Elem.write(w, l.item(first, k), fit)
		}
	}
}

// Clip cuts s to at most limit bytes of valid UTF-8.
func Clip(s string, limit int) string {
	for i, r := range s {
		n := utf8.RuneLen(r)
		if _, size := utf8.DecodeRuneInString(s[i:]); size != n || i+n > limit {
			return s[:i]
		}
	}
	return s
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

// Read decodes into value, and refuses what Check would.
func (t *Type) Read(r *bitio.Reader, value unsafe.Pointer) error {
	for i := range t.Fields {
		f := &t.Fields[i]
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
		if err := f.check(value, lane); err != nil && r.OK() {
			return err
		}
	}
	for i := range t.Lists {
		if err := t.Lists[i].read(r, value); err != nil {
			return err
		}
	}
	if !r.OK() {
		return ErrMalformed
	}
	return nil
}

func (l *List) read(r *bitio.Reader, value unsafe.Pointer) error {
	if l.Elem == nil {
		*l.text(value) = string(r.Blob(nil, l.Limit))
		return l.check(value)
	}
	n := r.Count(2, l.Limit)
	if l.slice(value).SetZero(); n == 0 {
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

// Check names the first field that is not a number, out of range or too long.
func (t *Type) Check(value unsafe.Pointer) error {
	for i := range t.Fields {
		f := &t.Fields[i]
		lane := f.unclamped(value)
		if f.AngleBits != 0 {
			lane = f.fit(lane)
		}
		if err := f.check(value, lane); err != nil {
			return err
		}
	}
	for i := range t.Lists {
		if err := t.Lists[i].check(value); err != nil {
			return err
		}
	}
	return nil
}

func (f *Field) check(value unsafe.Pointer, lane int64) error {
	if f.Float() && !f.finite(value) {
		return fmt.Errorf("field %s is not a finite number", f.Name)
	}
	if lane < f.Min || lane > f.Max {
		return fmt.Errorf("field %s is %s, outside %s to %s", f.Name, f.Format(lane), f.Format(f.Min), f.Format(f.Max))
	}
	return nil
}

func (l *List) check(value unsafe.Pointer) error {
	if l.Elem == nil {
		if s := *l.text(value); len(s) > l.Limit || !utf8.ValidString(s) {
			return fmt.Errorf("field %s must be UTF-8 text of at most %d bytes, and has %d", l.Name, l.Limit, len(s))
		}
		return nil
	}
	first, n := l.items(value)
	if n > l.Limit {
		return fmt.Errorf("field %s has %d items, over its limit of %d", l.Name, n, l.Limit)
	}
	for k := range n {
		if err := l.Elem.Check(l.item(first, k)); err != nil {
			return fmt.Errorf("in %s[%d], %w", l.Name, k, err)
		}
	}
	return nil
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
