package level_test

import (
	"testing"

	"github.com/foretick/foretick/assets"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/level"
)

func TestEachCopyOfARepeatedLevelHasTheTilesAndWalls(t *testing.T) {
	one, err := level.Load(assets.FS, assets.QuarterMap)
	if err != nil {
		t.Fatal(err)
	}
	six, err := one.Repeat(3, 2)
	if err != nil {
		t.Fatal(err)
	}
	if want := (geom.Vec2{X: 3 * 74, Y: 2 * 74}); six.Size() != want || len(six.Spawns()) != 6*len(one.Spawns()) {
		t.Errorf("it is %v with %d spawn points; want %v and six times as many", six.Size(), len(six.Spawns()), want)
	}
	if got, want := six.Layers()[0].At(2*74+20, 74+9), one.Layers()[0].At(20, 9); got != want || got == 0 {
		t.Errorf("the last copy has tile %d; want %d", got, want)
	}
	from, west := geom.Vec3{X: 20, Y: 10, Z: 1}, geom.Vec3{X: -8}
	want, _ := one.Ray(from, west)
	if got, hit := six.Ray(from.Add(geom.Vec3{X: 2 * 74, Y: 74}), west); !hit || got.Fraction != want.Fraction {
		t.Errorf("a ray in the last copy met %+v; want %+v", got, want)
	}
	for _, n := range []int{0, -1, 1000, 1 << 30} {
		if _, err := one.Repeat(n, n); err == nil {
			t.Errorf("%d copies each way were accepted", n)
		}
	}
}
