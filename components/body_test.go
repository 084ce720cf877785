package components

import (
	"math"
	"reflect"
	"testing"
	"unsafe"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/internal/revision"
	"github.com/foretick/foretick/internal/schema"
	"github.com/foretick/foretick/rng"
)

func TestAnObstacleIsPlacedAlikeByServerAndOnlooker(t *testing.T) {
	table, err := schema.Compile(reflect.TypeFor[foretick.Transform](), schema.Plain, schema.Options{Scale: 1, Revision: revision.Newest})
	if err != nil {
		t.Fatal(err)
	}
	random := rng.New(1)
	for range 20000 {
		exact := foretick.Transform{Pos: geom.Vec3{X: random.Range(-50, 50), Y: random.Range(-50, 50)}, Yaw: random.Range(-4, 4)}
		table.Round(unsafe.Pointer(&exact))
		seen := exact
		for i := range table.Fields {
			f := &table.Fields[i]
			f.SetLane(unsafe.Pointer(&seen), f.Coarsen(f.Lane(unsafe.Pointer(&exact)))*f.Coarse)
		}
		var o Obstacle
		if a, b := o.Place(&exact, 1), o.Place(&seen, 1); a != b || a.Pos != seen.Pos || math.Abs(a.Yaw-seen.Yaw) > 1e-12 {
			t.Fatalf("%+v is placed at %+v, and %+v at %+v", exact, a, seen, b)
		}
	}
}

func TestAPlacedBoxTurns(t *testing.T) {
	p := Placed{geom.Box{Max: geom.Vec3{X: 4, Y: 1, Z: 1}}, geom.Vec3{X: 10}, math.Pi / 2}
	hit, ok := p.Ray(geom.Vec3{Y: 3, Z: 0.5}, geom.Vec3{X: 20})
	if !ok || hit.Point.Dist(geom.Vec3{X: 9, Y: 3, Z: 0.5}) > 1e-9 || hit.Normal.Dist(geom.Vec3{X: -1}) > 1e-9 {
		t.Errorf("ray: %+v, %t", hit, ok)
	}
	if hit, ok := p.Sweep(geom.Cylinder{Base: geom.Vec3{Y: 3}, Radius: 1, Height: 2}, geom.Vec3{X: 20}); !ok || math.Abs(hit.Fraction-0.4) > 1e-9 {
		t.Errorf("sweep: %+v, %t", hit, ok)
	}
}

func TestAWorldHasAFloorUntilItIsGivenACollider(t *testing.T) {
	w := ecs.NewWorld()
	if Collider(w) != (geom.Floor{}) {
		t.Errorf("got %v", Collider(w))
	}
	if SetCollider(w, geom.Floor{Z: 2}); Collider(w) != (geom.Floor{Z: 2}) {
		t.Errorf("got %v", Collider(w))
	}
}
