// Package rules is a library whose faults only another package reaches.
package rules

import (
	"math"
	"time"
)

var Total int

type Brain interface{ Think() }

type Hasty struct{}

func (Hasty) Think() { _ = time.Now() } // want wall clock

// Painter fits Brain, but only drawing has one.
type Painter struct{}

func (Painter) Think() { _ = time.Now() }

func Wobble(a float64) float64 { return math.Sin(a) } // want geom.Sin

func Unused() float64 { return math.Cos(1) }

func Each(n int, f func()) {
	for range n {
		f()
	}
}

func Keys[M ~map[int]int](m M) (sum int) {
	for k := range m { // want visits a map
		sum = sum*3 + k
	}
	return sum
}
