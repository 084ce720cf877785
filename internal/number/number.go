// Package number checks the numbers that a game hands in.
package number

import "math"

// Finite is false for a NaN and for an infinity.
func Finite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }
