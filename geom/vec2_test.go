package geom

import (
	"math"
	"testing"
)

func TestVec2(t *testing.T) {
	v := Vec2{3, 4}
	near(t, "Rotate", v.Rotate(math.Pi/2).Dist(Vec2{-4, 3}), 0, 1e-15)
	near(t, "Angle", Vec2{0, 2}.Angle(), math.Pi/2, 0)
	near(t, "Cross", v.Cross(Vec2{-4, 3}), 25, 0)
	near(t, "ClampLen long", v.ClampLen(2.5).Dist(Vec2{1.5, 2}), 0, 0)
	near(t, "ClampLen short", v.ClampLen(6).Len(), 5, 0)
	near(t, "Normalize zero", Vec2{}.Normalize().Len(), 0, 0)
	near(t, "Lerp", v.Lerp(Vec2{5, 0}, 0.5).Dist(Vec2{4, 2}), 0, 0)
}
