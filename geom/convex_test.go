package geom

import (
	"encoding/binary"
	"hash/fnv"
	"math/rand/v2"
	"testing"
)

func randomPoint(r *rand.Rand) Vec3 {
	return Vec3{between(r, -1, 7), between(r, -4, 4), between(r, -3, 4)}
}

func TestSweepAgreesWithSampling(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	hits := 0
	for range 5000 {
		body := Cylinder{randomPoint(r), between(r, 0.01, 1), between(r, 0.1, 2)}
		delta := randomPoint(r).Sub(body.Base)
		inside := func(share, margin float64) bool {
			p := body.Base.Add(delta.Scale(share))
			closest := Vec2{Clamp(p.X, 2, 4), Clamp(p.Y, -1, 1)}
			return p.XY().Dist(closest) < body.Radius+margin && p.Z < 1+margin && p.Z+body.Height > -margin
		}
		if inside(0, 0) {
			continue
		}
		free := 1.0
		if hit, ok := crate.Sweep(body, delta); ok {
			hits++
			if free = hit.Fraction; !inside(free, 1e-8) || hit.Normal.Dot(delta) >= 0 {
				t.Fatalf("%+v by %v: %+v touches nothing", body, delta, hit)
			}
		}
		for i := range 101 {
			if inside(free*float64(i)/100, -1e-8) {
				t.Fatalf("%+v by %v passes through the box", body, delta)
			}
		}
	}
	if hits < 500 {
		t.Errorf("only %d hits", hits)
	}
}

func TestHashAcrossPlatforms(t *testing.T) {
	r, h := rand.New(rand.NewPCG(4, 4)), fnv.New64a()
	record := func(values ...any) {
		for _, v := range values {
			if err := binary.Write(h, binary.LittleEndian, v); err != nil {
				t.Fatal(err)
			}
		}
	}
	for range 2000 {
		v, w, s := randomPoint(r), randomPoint(r), between(r, 0, 1)
		a := float64(v.X * 50)
		record(Sin(a), Cos(a), Atan2(v.Y, v.Z), Asin(s), Acos(-s), Exp(a), Log(s), Pow(s, v.Y), Pow(v.X, 5), Hypot(v.X, v.Y),
			WrapAngle(a), LerpAngle(a, w.X, s), Direction(v.X, v.Y).Add(w),
			v.Scale(s).Add(w), v.Cross(w), v.Dot(w), v.Normalize(), v.Lerp(w, s), v.ClampLen(2).Sub(w),
			v.XY().Rotate(a), v.XY().Cross(w.XY()), v.XY().Scale(s).Add(w.XY()))
		record(Sphere{Vec3{X: 3}, 2}.Ray(v, w.Sub(v)))
		for _, c := range []Collider{crate, pillar, wedge, Floor{}} {
			record(c.Ray(v, w.Sub(v)))
			record(c.Sweep(Cylinder{v, s, 1.8}, w.Sub(v)))
		}
	}
	if got, want := h.Sum64(), uint64(0x6fa58917ddab487a); got != want {
		t.Errorf("hash %#x; want %#x", got, want)
	}
}
