package schema

import (
	"math"
	"math/bits"
	"reflect"
	"unsafe"
)

// A Column is some rows of an array of values.
type Column struct {
	First unsafe.Pointer
	Size  uintptr // of a value
	Rows  []int32
}

// Gather is Lane for each row of a column. It writes to every stride-th of lanes.
func (f *Field) Gather(c Column, lanes []int64, stride int) {
	switch {
	case f.Kind == reflect.Float64 && f.Stepped():
		f.gatherStepped(c, lanes, stride)
	case f.ranged || f.Stepped():
		for i, row := range c.Rows {
			lanes[i*stride] = f.Lane(unsafe.Add(c.First, uintptr(row)*c.Size))
		}
	case f.Kind == reflect.Uint8:
		gather[uint8](c, f.Offset, lanes, stride)
	case f.Kind == reflect.Uint16:
		gather[uint16](c, f.Offset, lanes, stride)
	default:
		for i, row := range c.Rows {
			lanes[i*stride] = f.fit(Raw(f.Kind, unsafe.Add(c.First, uintptr(row)*c.Size+f.Offset)))
		}
	}
}

func gather[T uint8 | uint16](c Column, offset uintptr, lanes []int64, stride int) {
	first := unsafe.Add(c.First, offset)
	for i, row := range c.Rows {
		lanes[i*stride] = int64(*(*T)(unsafe.Add(first, uintptr(row)*c.Size)))
	}
}

func (f *Field) gatherStepped(c Column, lanes []int64, stride int) {
	first, scale := unsafe.Add(c.First, f.Offset), f.den
	for i, row := range c.Rows {
		v := *(*float64)(unsafe.Add(first, uintptr(row)*c.Size)) * scale
		if f.num != 1 {
			v /= f.num
		}
		if math.Abs(v) < maxLane {
			lanes[i*stride] = f.fit(int64(float64(v) + math.Copysign(0.5, v)))
		} else {
			lanes[i*stride] = f.Lane(unsafe.Add(c.First, uintptr(row)*c.Size))
		}
	}
}

// Direct is the size of an integer that any bits are a valid value of, and otherwise zero.
func (f *Field) Direct() int {
	switch {
	case f.ranged || f.emptyIsZero:
	case f.Kind == reflect.Uint8, f.Kind == reflect.Int8:
		return 1
	case f.Kind == reflect.Uint16, f.Kind == reflect.Int16:
		return 2
	case f.Kind == reflect.Uint32, f.Kind == reflect.Int32:
		return 4
	}
	return 0
}

// PerUnit is how many lanes of a stepped float make 1.
func (f *Field) PerUnit() float64 { return min(f.den/f.num, maxLane) }

// CoarsenAll is Coarsen for every stride-th of lanes.
func (f *Field) CoarsenAll(lanes []int64, stride int) {
	if f.Coarse&(f.Coarse-1) != 0 {
		for i := 0; i < len(lanes); i += stride {
			lanes[i] = f.Coarsen(lanes[i])
		}
		return
	}
	// A shift takes the place of the division, and rounds away from zero as it does.
	shift, half := uint(bits.TrailingZeros64(uint64(f.Coarse))), f.Coarse/2
	for i := 0; i < len(lanes); i += stride {
		sign := lanes[i] >> 63
		lanes[i] = (lanes[i]^sign-sign+half)>>(shift&63) ^ sign - sign
	}
}
