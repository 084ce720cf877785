package geom

import (
	"math"
	"testing"
)

func TestAngles(t *testing.T) {
	near(t, "WrapAngle(pi)", WrapAngle(math.Pi), -math.Pi, 0)
	near(t, "WrapAngle(-pi)", WrapAngle(-math.Pi), -math.Pi, 0)
	for a := -40.0; a < 40; a += 0.37 {
		w := WrapAngle(a)
		if w < -math.Pi || w >= math.Pi {
			t.Fatalf("WrapAngle(%v) = %v", a, w)
		}
		near(t, "wrapped direction", Direction(w, 0.3).Dist(Direction(a, 0.3)), 0, 1e-14)
	}
	near(t, "AngleDiff", AngleDiff(3, -3), turn-6, 1e-15)
	near(t, "LerpAngle", LerpAngle(3, -3, 0.25), 3+(turn-6)/4, 1e-15)
	near(t, "yaw toward +Y", Direction(math.Pi/2, 0).Y, 1, 0)
	near(t, "pitch upward", Direction(1, math.Pi/2).Z, 1, 0)
	near(t, "Lerp at 1", Lerp(1e9, 0.1, 1), 0.1, 0)
	near(t, "Clamp", Clamp(-3, -1, 2)+Clamp(3, -1, 2)+Clamp(0.5, -1, 2), 1.5, 0)
}
