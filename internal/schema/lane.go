package schema

import (
	"math"
	"reflect"
	"strconv"
	"unsafe"

	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/internal/number"
	"github.com/foretick/foretick/internal/store"
)

// Invariant for this package: a pointer passed with a Type, or with one of its
// fields, points at a value of Type.Go.

// Raw reads a scalar of the given kind. A float gives its bits.
func Raw(kind reflect.Kind, p unsafe.Pointer) int64 {
	switch kind {
	case reflect.Bool, reflect.Uint8:
		return int64(*(*uint8)(p))
	case reflect.Int8:
		return int64(*(*int8)(p))
	case reflect.Uint16:
		return int64(*(*uint16)(p))
	case reflect.Int16:
		return int64(*(*int16)(p))
	case reflect.Uint32, reflect.Float32:
		return int64(*(*uint32)(p))
	case reflect.Int32:
		return int64(*(*int32)(p))
	}
	return *(*int64)(p)
}

func (f *Field) float(value unsafe.Pointer) float64 {
	if f.Kind == reflect.Float32 {
		return float64(*(*float32)(unsafe.Add(value, f.Offset)))
	}
	return *(*float64)(unsafe.Add(value, f.Offset))
}

func (f *Field) setFloat(value unsafe.Pointer, v float64) {
	if f.Kind == reflect.Float32 {
		*(*float32)(unsafe.Add(value, f.Offset)) = float32(v)
	} else {
		*(*float64)(unsafe.Add(value, f.Offset)) = v
	}
}

// unclamped is the lane before its range is applied. NaN becomes zero.
func (f *Field) unclamped(value unsafe.Pointer) int64 {
	if !f.Stepped() {
		return Raw(f.Kind, unsafe.Add(value, f.Offset))
	}
	switch v := f.float(value) * f.den / f.num; {
	case v >= 0 && v < maxLane:
		return int64(v + 0.5)
	case v < 0 && v > -maxLane:
		return int64(v - 0.5)
	case math.IsNaN(v):
		return 0
	default:
		return int64(math.Round(max(-f.reach, min(f.reach, v))))
	}
}

// Lane reads the field of value.
func (f *Field) Lane(value unsafe.Pointer) int64 { return f.fit(f.unclamped(value)) }

// InRange reports whether the field of value needs no clamping.
func (f *Field) InRange(value unsafe.Pointer) bool {
	if f.AngleBits != 0 || !f.slot.Filled(value) {
		return true
	}
	if f.Stepped() {
		return f.steppedInRange(value)
	}
	lane := f.unclamped(value)
	return lane == f.fit(lane)
}

func (f *Field) steppedInRange(value unsafe.Pointer) bool {
	v, lane := f.float(value), f.unclamped(value)
	if v >= f.least && v <= f.most {
		return true
	}
	// Just outside, it may round to a lane inside.
	return lane == f.fit(lane) && math.Abs(v*f.den/f.num) <= f.reach
}

func (f *Field) fit(lane int64) int64 {
	if f.AngleBits != 0 {
		return (lane-f.Min)&(1<<f.AngleBits-1) + f.Min
	}
	return max(f.Min^f.flip, min(f.Max^f.flip, lane^f.flip)) ^ f.flip
}

// valueOf is the float that a lane stands for.
func (f *Field) valueOf(lane int64) float64 { return float64(lane) * f.num / f.den }

// SetLane writes the field of value. Any lane gives a valid value. In a list, write
// which slots are used first, as the order of the fields has it.
func (f *Field) SetLane(value unsafe.Pointer, lane int64) {
	lane = f.fit(lane)
	if f.emptyIsZero && !f.slot.Filled(value) {
		lane = 0
	}
	if f.Stepped() {
		f.setFloat(value, f.valueOf(lane))
		return
	}
	switch p := unsafe.Add(value, f.Offset); f.Kind {
	case reflect.Bool, reflect.Uint8, reflect.Int8:
		*(*uint8)(p) = uint8(lane)
	case reflect.Uint16, reflect.Int16:
		*(*uint16)(p) = uint16(lane)
	case reflect.Uint32, reflect.Int32, reflect.Float32:
		*(*uint32)(p) = uint32(lane)
	default:
		*(*int64)(p) = lane
	}
}

// Coarsen turns a lane into the nearest count of onlookers' steps.
func (f *Field) Coarsen(lane int64) int64 {
	if f.Coarse == 1 {
		return lane
	}
	if lane < 0 {
		return (lane - f.Coarse/2) / f.Coarse
	}
	return (lane + f.Coarse/2) / f.Coarse
}

// Format prints the value that a lane stands for.
func (f *Field) Format(lane int64) string {
	if f.Stepped() {
		return strconv.FormatFloat(f.valueOf(lane), 'g', -1, 64)
	}
	return FormatRaw(f.Kind, f.Entity, lane)
}

// FormatRaw prints what Raw read.
func FormatRaw(kind reflect.Kind, entity bool, raw int64) string {
	switch {
	case entity:
		return store.Entity(raw).String()
	case kind == reflect.Bool:
		return strconv.FormatBool(raw != 0)
	case kind == reflect.Float32:
		return strconv.FormatFloat(float64(math.Float32frombits(uint32(raw))), 'g', -1, 32)
	case kind == reflect.Float64:
		return strconv.FormatFloat(math.Float64frombits(uint64(raw)), 'g', -1, 64)
	case kind >= reflect.Uint:
		return strconv.FormatUint(uint64(raw), 10)
	}
	return strconv.FormatInt(raw, 10)
}

// Rounds reports whether Round can change a value of this type.
func (t *Type) Rounds() bool { return len(t.rounded) > 0 }

// Round puts every field on its step and inside its range. It returns one that was NaN, if any was.
func (t *Type) Round(value unsafe.Pointer) (wasNaN *Field) {
	for _, f := range t.rounded {
		lane := f.unclamped(value)
		if lane == 0 && f.Stepped() && f.slot.Filled(value) && math.IsNaN(f.float(value)) {
			wasNaN = f
		}
		f.SetLane(value, lane)
	}
	return wasNaN
}

// RoundForOnlookers is Round, to the steps that onlookers get.
func (t *Type) RoundForOnlookers(value unsafe.Pointer) {
	for _, f := range t.rounded {
		f.SetLane(value, f.Coarsen(f.Lane(value))*f.Coarse)
	}
}

// MaxDistortion is the share of a rate that rounding may add or take away before a check reports it.
const MaxDistortion = 0.03

// A Write is what rounding makes of one change to a stepped float.
type Write struct {
	// From and To are the lanes before and after.
	From, To int64
	// Wanted and Kept are the change as it was made and as it is left, in steps.
	Wanted, Kept float64
}

// Written describes the change from old to value, which is yet to be rounded. It is false
// if there is none, or if it runs into the end of the field's range.
func (f *Field) Written(value, old unsafe.Pointer) (Write, bool) {
	if !f.Stepped() || f.float(value) == f.float(old) {
		return Write{}, false
	}
	w := Write{From: f.Lane(old), To: f.Lane(value), Wanted: (f.float(value) - f.float(old)) * f.den / f.num}
	w.Kept = float64(f.unclamped(value) - f.unclamped(old))
	atEnd := w.Wanted > 0 && w.To == f.Max || w.Wanted < 0 && w.To == f.Min
	return w, f.AngleBits != 0 || !atEnd
}

// Equal compares two plain values lane by lane.
func (t *Type) Equal(a, b unsafe.Pointer) bool {
	for i := range t.Fields {
		if f := &t.Fields[i]; f.Lane(a) != f.Lane(b) {
			return false
		}
	}
	return true
}

// Blend sets the interpolated fields of dst a fraction of the way from a to b. It leaves
// the others, all of them across a cut, and those of an item that is in only one of the
// two. dst may be a or b.
func (t *Type) Blend(dst, a, b unsafe.Pointer, fraction float64) {
	for i := range t.Fields {
		if f := &t.Fields[i]; f.Cut && f.inBoth(a, b) && f.Lane(a) != f.Lane(b) {
			return
		}
	}
	for i := range t.Fields {
		if f := &t.Fields[i]; f.Float() && !f.Snap && f.inBoth(a, b) {
			f.blend(dst, f.float(a), f.float(b), fraction)
		}
	}
}

func (f *Field) inBoth(a, b unsafe.Pointer) bool { return f.slot.Filled(a) && f.slot.Filled(b) }

func (f *Field) blend(dst unsafe.Pointer, from, to, fraction float64) {
	switch {
	case !number.Finite(from) || !number.Finite(to):
		// Nothing lies on the way to infinity.
	case f.AngleBits != 0:
		f.setFloat(dst, geom.LerpAngle(from, to, fraction))
	case !number.Finite(to - from):
		f.setFloat(dst, 2*geom.Lerp(from/2, to/2, fraction))
	default:
		f.setFloat(dst, geom.Clamp(geom.Lerp(from, to, fraction), min(from, to), max(from, to)))
	}
}

// New allocates a zero value.
func (t *Type) New() unsafe.Pointer { return reflect.New(t.Go).UnsafePointer() }

// Bytes views a plain value as memory.
func (t *Type) Bytes(value unsafe.Pointer) []byte { return unsafe.Slice((*byte)(value), t.Go.Size()) }

// MakeFinite zeroes exact floats that are infinite or not a number, which no
// receiver would accept.
func (t *Type) MakeFinite(value unsafe.Pointer) {
	for i := range t.Fields {
		if f := &t.Fields[i]; f.Float() && !number.Finite(f.float(value)) {
			f.setFloat(value, 0)
		}
	}
}
