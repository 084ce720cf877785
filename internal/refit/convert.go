package refit

import (
	"math"
	"reflect"
)

var goTypes = [...]reflect.Type{
	reflect.Bool: reflect.TypeFor[bool](), reflect.Float32: reflect.TypeFor[float32](), reflect.Float64: reflect.TypeFor[float64](),
	reflect.Int8: reflect.TypeFor[int8](), reflect.Int16: reflect.TypeFor[int16](), reflect.Int32: reflect.TypeFor[int32](), reflect.Int64: reflect.TypeFor[int64](),
	reflect.Uint8: reflect.TypeFor[uint8](), reflect.Uint16: reflect.TypeFor[uint16](), reflect.Uint32: reflect.TypeFor[uint32](), reflect.Uint64: reflect.TypeFor[uint64](),
}

// convert stores a saved word, and reports whether it kept its value.
func convert(kind reflect.Kind, word int64, to reflect.Value) (exact bool) {
	// Whole numbers go by sign and size, since a float cannot hold them all.
	number, negative, size := float64(word), word < 0, uint64(max(word, -word))
	switch kind {
	case reflect.Uint64:
		number, negative, size = float64(uint64(word)), false, uint64(word)
	case reflect.Float32, reflect.Float64:
		number = math.Float64frombits(uint64(word))
		if kind == reflect.Float32 {
			number = float64(math.Float32frombits(uint32(word)))
		}
		negative, size = number < 0, sizeOf(number)
	}
	whole := kind != reflect.Float32 && kind != reflect.Float64
	// exactly reports whether the result, of that size, is what was saved.
	exactly := func(kept uint64) bool {
		return kept == size && (whole || math.Abs(number) == float64(size) && size != math.MaxUint64)
	}
	switch {
	case to.CanFloat():
		to.SetFloat(number)
		if to.OverflowFloat(number) {
			to.SetFloat(math.Copysign(math.MaxFloat32, number))
		}
		if whole {
			return sizeOf(to.Float()) == size && size != math.MaxUint64
		}
		return to.Float() == number || math.IsNaN(number)
	case to.Kind() == reflect.Bool:
		to.SetBool(size != 0)
		return !negative && exactly(min(size, 1))
	case to.CanUint() && negative:
		to.SetUint(0)
		return false
	case to.CanUint():
		to.SetUint(min(size, math.MaxUint64>>(64-to.Type().Bits())))
		return exactly(to.Uint())
	}
	most := uint64(1) << (to.Type().Bits() - 1)
	if negative {
		to.SetInt(-int64(min(size, most)))
		return exactly(min(size, most))
	}
	to.SetInt(int64(min(size, most-1)))
	return exactly(min(size, most-1))
}

// sizeOf is the nearest whole number to a float, without its sign, as far as one can go.
func sizeOf(number float64) uint64 {
	switch size := math.Abs(math.Round(number)); {
	case math.IsNaN(size):
		return 0
	case size >= 1<<64:
		return math.MaxUint64
	default:
		return uint64(size)
	}
}
