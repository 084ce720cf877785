package geom

import "testing"

func TestVec3(t *testing.T) {
	v := Vec3{2, 3, 6}
	near(t, "Len", v.Len(), 7, 0)
	near(t, "Cross", v.Cross(Vec3{1, 5, 4}).Dist(Vec3{-18, -2, 7}), 0, 0)
	near(t, "ClampLen", v.ClampLen(3.5).Dist(Vec3{1, 1.5, 3}), 0, 0)
	near(t, "Normalize", v.Normalize().Dot(v), 7, 1e-15)
	near(t, "Normalize zero", Vec3{}.Normalize().Len(), 0, 0)
	near(t, "Lerp", v.Lerp(v.XY().WithZ(0), 0.5).Z, 3, 0)
}
