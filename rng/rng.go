// Package rng gives random numbers that are the same on every platform:
// xoshiro256+, seeded through SplitMix64.
//
// Inside a game, take a Source from the system's context. Its keyed streams
// predict correctly, and its sequential ones are saved with the world.
package rng

import "math/bits"

// A Source is one generator. It is plain data, so it can live in a component.
// The zero Source is not usable; make one with New or Keyed.
type Source struct {
	s     [4]uint64
	draws uint32
}

// A Stream names one use of randomness, such as "spread" or "loot", so that
// an extra draw for one use does not disturb the others.
type Stream string

// Key is the stream's name as a number (FNV-1a).
func (s Stream) Key() uint64 {
	h := uint64(14695981039346656037)
	for i := range len(s) {
		h = (h ^ uint64(s[i])) * 1099511628211
	}
	return h
}

func splitMix(state *uint64) uint64 {
	*state += 0x9e3779b97f4a7c15
	z := *state
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// New returns a generator whose state is four SplitMix64 draws from seed.
func New(seed uint64) Source {
	var r Source
	for i := range r.s {
		r.s[i] = splitMix(&seed)
	}
	return r
}

// Keyed returns the generator of one (seed, stream, owner, tick). Whoever knows
// the four gets the same numbers, whatever else has been drawn.
func Keyed(seed uint64, stream Stream, owner, tick uint64) Source {
	for _, part := range [...]uint64{stream.Key(), owner, tick} {
		seed = splitMix(&seed) ^ part
	}
	return New(splitMix(&seed))
}

// Uint64 draws 64 bits. The lowest three are the weakest, so the other methods
// use the highest.
func (r *Source) Uint64() uint64 {
	s := &r.s
	out, t := s[0]+s[3], s[1]<<17
	s[2] ^= s[0]
	s[3] ^= s[1]
	s[1] ^= s[2]
	s[0] ^= s[3]
	s[2] ^= t
	s[3] = bits.RotateLeft64(s[3], 45)
	r.draws++
	return out
}

// Float draws a number in [0, 1) from the top 24 bits, which a float32 also holds exactly.
func (r *Source) Float() float64 { return float64(float64(r.Uint64()>>40) / (1 << 24)) }

// Range draws a number from lo up to hi.
func (r *Source) Range(lo, hi float64) float64 { return lo + float64(r.Float()*(hi-lo)) }

// IntN draws a whole number in [0, n), with one draw. It panics unless n is positive.
func (r *Source) IntN(n int) int {
	if n <= 0 {
		panic("rng: IntN needs a positive n")
	}
	hi, _ := bits.Mul64(r.Uint64(), uint64(n))
	return int(hi)
}

// Chance is true with probability p.
func (r *Source) Chance(p float64) bool { return r.Float() < p }

// Draws counts the numbers drawn so far.
func (r *Source) Draws() int { return int(r.draws) }
