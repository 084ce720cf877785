package main

import (
	"image/color"
	"testing"

	"github.com/foretick/foretick/geom"
)

func TestLiveriesAreLightAndDistinct(t *testing.T) {
	point := func(c color.NRGBA) geom.Vec3 { return geom.Vec3{X: float64(c.R), Y: float64(c.G), Z: float64(c.B)} }
	for i, a := range liveries {
		if color.GrayModel.Convert(a).(color.Gray).Y < 128 {
			t.Errorf("%v is too dark", a)
		}
		for _, b := range liveries[:i] {
			if point(a).Dist(point(b)) < 40 {
				t.Errorf("%v is too like %v", a, b)
			}
		}
	}
}
