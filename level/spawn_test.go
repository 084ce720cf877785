package level

import (
	"fmt"
	"testing"

	"github.com/foretick/foretick/geom"
)

func TestASpawnPointHasRoomForAPerson(t *testing.T) {
	l := mustLoad(t, objects(`<object id="9" type="spawn" x="40" y="40"><point/></object>`))
	pixels := l.pixelsPerMetre
	box := func(class string, x, y, width, depth float64, properties string) string {
		return fmt.Sprintf(`<object type=%q x="%v" y="%v" width="%v" height="%v">%s</object>`, class, x*pixels, y*pixels, width*pixels, depth*pixels, properties)
	}
	for name, c := range map[string]struct {
		solids     string
		mark, want geom.Vec3
	}{
		"in the open":    {box("wall", 0, 0, 1, 4, ""), geom.Vec3{X: 2, Y: 2}, geom.Vec3{X: 2, Y: 2}},
		"beside a wall":  {box("wall", 0, 0, 1, 4, ""), geom.Vec3{X: 1.05, Y: 2}, geom.Vec3{X: 1.4, Y: 2}},
		"by a thin wall": {box("wall", 2, 0, 0.05, 4, ""), geom.Vec3{X: 2.07, Y: 2}, geom.Vec3{X: 2.45, Y: 2}},
		"in a corner":    {box("wall", 0, 0, 1, 4, "") + box("wall", 0, 0, 4, 1, ""), geom.Vec3{X: 1.05, Y: 1.05}, geom.Vec3{X: 1.4, Y: 1.4}},
		"at the edge":    {"", geom.Vec3{X: 0.1, Y: 2}, geom.Vec3{X: 0.4, Y: 2}},
		"on a platform":  {box("wall", 1, 1, 2, 2, property("height", "2")), geom.Vec3{X: 2, Y: 2}, geom.Vec3{X: 2, Y: 2, Z: 2}},
		"beside a kerb":  {box("wall", 0, 0, 1, 4, property("height", "0.25")), geom.Vec3{X: 1.2, Y: 2}, geom.Vec3{X: 1.2, Y: 2, Z: 0.25}},
		"in a slot":      {box("wall", 0, 0, 2, 4, "") + box("wall", 2.5, 0, 0.1, 4, ""), geom.Vec3{X: 2.25, Y: 2}, geom.Vec3{X: 2.25, Y: 2}},
	} {
		l := mustLoad(t, objects(c.solids+fmt.Sprintf(`<object id="9" type="spawn" x="%v" y="%v"><point/></object>`, c.mark.X*pixels, c.mark.Y*pixels)))
		err := l.Playable()
		if got := l.Spawns()[0].Pos; err != nil || got.Dist(c.want) > 0.04 || got.X < c.want.X-1e-9 {
			t.Errorf("%s: it is at %v, with %v; want %v", name, got, err, c.want)
		}
	}
}
