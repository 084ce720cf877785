package geom

import "math"

const turn = 2 * math.Pi

// Lerp returns the value a share t of the way from from to to. It is exact at
// t = 0, at t = 1 and when the two are equal.
func Lerp(from, to, t float64) float64 {
	if t == 1 {
		return to
	}
	return from + float64((to-from)*t)
}

// Clamp returns x, held within [lo, hi].
func Clamp(x, lo, hi float64) float64 {
	if x < lo {
		return lo
	}
	if x > hi {
		return hi
	}
	return x
}

// WrapAngle returns the angle in [-pi, pi) that points the same way as a. An
// angle already in that range is unchanged.
func WrapAngle(a float64) float64 {
	if a >= -math.Pi && a < math.Pi {
		return a
	}
	a = math.Mod(a, turn)
	if a >= math.Pi {
		return a - turn
	}
	if a < -math.Pi {
		return a + turn
	}
	return a
}

// AngleDiff returns the shortest signed turn from from to to, in [-pi, pi).
func AngleDiff(from, to float64) float64 { return WrapAngle(to - from) }

// LerpAngle turns a share t of the short way from from to to, and wraps the result.
func LerpAngle(from, to, t float64) float64 {
	if t == 1 {
		return WrapAngle(to)
	}
	return WrapAngle(from + float64(AngleDiff(from, to)*t))
}

// Direction returns the unit vector that looks along yaw and pitch.
func Direction(yaw, pitch float64) Vec3 {
	sy, cy := SinCos(yaw)
	sp, cp := SinCos(pitch)
	return Vec3{float64(cy * cp), float64(sy * cp), sp}
}
