package geom

import (
	"fmt"
	"testing"
)

var (
	crate  = Box{Vec3{2, -1, 0}, Vec3{4, 1, 1}}
	pillar = Cylinder{Vec3{3, 0, 0}, 1, 2}
	wedge  = Prism{[]Vec2{{2, 1}, {4, -1}, {4, 1}}, 0, 2}
)

func TestKnownContacts(t *testing.T) {
	type result struct {
		Hit
		ok bool
	}
	of := func(h Hit, ok bool) result { return result{h, ok} }
	at := func(x, y, z float64) Cylinder { return Cylinder{Vec3{x, y, z}, 0.5, 2} }
	east, west, up, down := Vec3{X: 10}, Vec3{X: -1}, Vec3{Z: 1}, Vec3{Z: -4}
	diagonal := Vec3{-1, -1, 0}.Normalize()
	for name, c := range map[string][2]result{
		"ray at box":       {of(crate.Ray(Vec3{Z: 0.5}, east)), {Hit{0.2, Vec3{2, 0, 0.5}, west}, true}},
		"ray over box":     {of(crate.Ray(Vec3{Z: 1.5}, east))},
		"ray on a seam":    {of(crate.Ray(Vec3{Y: -1}, east)), {Hit{0.2, Vec3{2, -1, 0}, west}, true}},
		"ray on the other": {of(crate.Ray(Vec3{Y: 1}, east)), {Hit{0.2, Vec3{2, 1, 0}, west}, true}},
		"ray falls short":  {of(crate.Ray(Vec3{Z: 0.5}, Vec3{X: 1.9}))},
		"ray inside":       {of(crate.Ray(Vec3{3, 0, 0.5}, east)), {Hit{0, Vec3{3, 0, 0.5}, west}, true}},
		"ray at cylinder":  {of(pillar.Ray(Vec3{0, 0.6, 1}, east)), {Hit{0.22, Vec3{2.2, 0.6, 1}, Vec3{-0.8, 0.6, 0}}, true}},
		"ray at its cap":   {of(pillar.Ray(Vec3{3, 0, 3}, down)), {Hit{0.25, Vec3{3, 0, 2}, up}, true}},
		"ray at prism":     {of(wedge.Ray(Vec3{Z: 1}, east)), {Hit{0.3, Vec3{3, 0, 1}, diagonal}, true}},
		"ray at sphere":    {of(Sphere{Vec3{X: 5}, 1}.Ray(Vec3{}, east)), {Hit{0.4, Vec3{X: 4}, west}, true}},
		"ray past sphere":  {of(Sphere{Vec3{5, 1.1, 0}, 1}.Ray(Vec3{}, east))},
		"ray at floor":     {of(Floor{1}.Ray(Vec3{Z: 3}, down)), {Hit{0.5, up, up}, true}},
		"body at box":      {of(crate.Sweep(at(0, 0, 0), east)), {Hit{0.15, Vec3{2, 0, 0.5}, west}, true}},
		"body at corner":   {of(crate.Sweep(at(0, 1.3, 0), east)), {Hit{0.16, Vec3{2, 1, 0.5}, Vec3{-0.8, 0.6, 0}}, true}},
		"body on its edge": {of(crate.Sweep(at(1.7, 0, 2), down)), {Hit{0.25, Vec3{2, 0, 1}, up}, true}},
		"body along top":   {of(crate.Sweep(at(0, 0, 1), east))},
		"body along side":  {of(crate.Sweep(at(0, 1.5, 0), east))},
		"body along floor": {of(Floor{}.Sweep(at(0, 0, 0), east))},
		"overlap, inward":  {of(crate.Sweep(at(1.7, 0, 0), east)), {Hit{0, Vec3{2, 0, 0.5}, west}, true}},
		"overlap, outward": {of(crate.Sweep(at(1.7, 0, 0), west))},
		"overlap, along":   {of(crate.Sweep(at(1.7, 0, 0), Vec3{Y: 3}))},
		"empty prism":      {of(Prism{Top: 1}.Sweep(at(0, 0, 0), east))},
	} {
		got, want := c[0], c[1]
		if off := got.Point.Dist(want.Point) + got.Normal.Dist(want.Normal) + Hypot(got.Fraction-want.Fraction, 0); got.ok != want.ok || !(off < 1e-8) {
			t.Errorf("%s: got %+v; want %+v", name, got, want)
		}
	}
}

func TestShapesDoNotAllocate(t *testing.T) {
	for _, c := range []Collider{crate, pillar, wedge, Floor{}} {
		if n := testing.AllocsPerRun(10, func() {
			c.Ray(Vec3{Z: 0.5}, Vec3{X: 9})
			c.Sweep(Cylinder{Radius: 0.5, Height: 2}, Vec3{X: 9})
		}); n != 0 {
			t.Errorf("%T allocates %v times", c, n)
		}
	}
}

func ExampleBox_Sweep() {
	wall := Box{Min: Vec3{X: 3, Y: -5}, Max: Vec3{X: 4, Y: 5, Z: 3}}
	hit, ok := wall.Sweep(Cylinder{Radius: 0.5, Height: 1.8}, Vec3{X: 10})
	fmt.Println(ok, hit.Fraction, hit.Normal.X)
	// Output: true 0.25 -1
}
