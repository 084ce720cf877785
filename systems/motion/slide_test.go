package motion

import (
	"math"
	"testing"

	"github.com/foretick/foretick/geom"
)

// plank is a thin wall that starts at from and runs along yaw.
func plank(from geom.Vec2, yaw, length, bottom, top float64) geom.Prism {
	along, across := geom.Vec2{X: length}.Rotate(yaw), geom.Vec2{Y: 0.05}.Rotate(yaw)
	return geom.Prism{
		Points: []geom.Vec2{from, from.Add(along), from.Add(along).Add(across), from.Add(across)},
		Bottom: bottom, Top: top,
	}
}

func TestSlidesAlongSeamedWallsAtAnyAngle(t *testing.T) {
	for yaw := 0.0; yaw < 2*math.Pi; yaw += 0.0503 {
		var world scene
		for i := -1.0; i < 12; i++ {
			world = append(world, plank(geom.Vec2{X: i, Y: 0.41}.Rotate(yaw), yaw, 1, 0, 3))
		}
		for _, into := range []float64{0, 0.002, 0.8, 1.5} {
			w := Wish{Move: east.Rotate(yaw + into)}
			s := run(State{}, w, world, 60)
			for range 40 {
				next := tick(s, w, world)
				speed := next.Pos.Sub(s.Pos).XY().Rotate(-yaw).X / dt
				if want := 5 * geom.Cos(into); math.Abs(speed-want) > 0.1 {
					t.Fatalf("wall at %v, pressing %v: %v m/s; want %v", yaw, into, speed, want)
				}
				s = next
			}
		}
	}
}

func TestCornersHoldStillAndLetGo(t *testing.T) {
	for yaw := 0.0; yaw < 2*math.Pi; yaw += 0.21 {
		tip := geom.Vec2{X: 4}.Rotate(yaw)
		worlds := []scene{{
			geom.Cylinder{Base: geom.Vec2{X: 3, Y: 1.2}.Rotate(yaw).WithZ(0), Radius: 1, Height: 3},
			geom.Cylinder{Base: geom.Vec2{X: 3, Y: -1.1}.Rotate(yaw).WithZ(0), Radius: 0.9, Height: 3},
		}}
		for _, half := range []float64{0.15, 0.4, math.Pi / 4, 1.3} {
			worlds = append(worlds, scene{plank(tip, yaw+math.Pi+half, 9, 0, 3), plank(tip, yaw+math.Pi-half, 9, 0, 3)})
		}
		for i, world := range worlds {
			w := Wish{Move: east.Rotate(yaw + 0.05), Sprint: true}
			s := run(State{}, w, world, 120)
			if next := tick(s, w, world); next != s || s.Pos.Len() < 0.5 || s.Pos.Len() > 4 {
				t.Fatalf("corner %d at %v: %+v, then %+v; want stillness in the corner", i, yaw, s, next)
			}
			if out := run(s, Wish{Move: east.Rotate(yaw + math.Pi + 0.6)}, world, 30); out.Pos.Dist(s.Pos) < 1.5 {
				t.Fatalf("corner %d at %v: stuck at %v", i, yaw, out.Pos)
			}
		}
	}
}
