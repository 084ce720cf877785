package geom

// A Hit is the first contact along a ray or a sweep.
type Hit struct {
	Fraction float64 // share of delta travelled before contact, in [0, 1]
	Point    Vec3    // where the two touch, on the obstacle's surface
	Normal   Vec3    // unit length, out of the obstacle
}

// A Collider is anything solid: one shape, or a whole level.
type Collider interface {
	// Ray returns the first contact on the segment from from to from+delta.
	// A ray that starts strictly inside hits at once, facing back along itself.
	Ray(from, delta Vec3) (Hit, bool)
	// Sweep returns the first contact of body as it moves by delta. A body that
	// starts overlapping may move out or along, never further in.
	Sweep(body Cylinder, delta Vec3) (Hit, bool)
}

// A Floor is endless ground, solid below Z.
type Floor struct{ Z float64 }

// Ray implements Collider.
func (f Floor) Ray(from, delta Vec3) (Hit, bool) {
	if from.Z < f.Z {
		return hitInside(from, delta), true
	}
	return f.Sweep(Cylinder{Base: from}, delta)
}

// Sweep implements Collider.
func (f Floor) Sweep(body Cylinder, delta Vec3) (Hit, bool) {
	gap := body.Base.Z - f.Z
	if !(delta.Z < 0 && gap <= -delta.Z) {
		return Hit{}, false
	}
	t := max(gap/-delta.Z, 0)
	return Hit{t, body.Base.Add(delta.Scale(t)).XY().WithZ(f.Z), Vec3{Z: 1}}, true
}

func hitInside(from, delta Vec3) Hit {
	if delta.LenSq() == 0 {
		return Hit{Point: from, Normal: Vec3{Z: 1}}
	}
	return Hit{Point: from, Normal: Vec3{}.Sub(delta).Normalize()}
}
