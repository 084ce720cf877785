// Package geom is vectors, angles, elementary functions and collision shapes
// that give the same bits on every platform.
//
// X is right and Y is down, as on a Tiled map, and Z is up. Lengths are metres
// and angles radians. Yaw 0 is +X and grows toward +Y; pitch is positive upward.
//
// Go may fuse x*y+z into one instruction with one rounding, even across inlined
// calls, and the standard library's trigonometry differs by architecture. Every
// product here is therefore written float64(x*y), which forbids the fusing, and
// only exactly specified operations are taken from package math. Nothing in the
// package allocates.
package geom
