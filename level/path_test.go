package level

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/foretick/foretick/geom"
)

// courtyard has a wall down x = 10 with a gap at the bottom, a sealed room in
// the top left, and stairs up to a platform on the right.
const courtyard = `<map orientation="orthogonal" width="20" height="20" tilewidth="10" tileheight="10"><objectgroup>
<object type="wall" x="100" width="1" height="180"/>
<object type="wall"><polyline points="0,40 40,40 40,0"/></object>
<object type="step" x="150" y="100" width="20" height="20"/>
<object x="150" y="80" width="20" height="20"><properties><property name="height" value="0.5"/></properties></object>
<object x="140" y="40" width="40" height="40"><properties><property name="height" value="0.75"/></properties></object>
<object type="spawn" x="160" y="60"/>
</objectgroup></map>`

func TestPathGoesRoundWallsAndUpStairs(t *testing.T) {
	l := mustLoad(t, courtyard)
	nav, search := NewNav(l, NavConfig{}), new(Search)
	if z := l.Spawns()[0].Pos.Z; z != 0.75 {
		t.Errorf("the spawn is at height %v; want the platform's", z)
	}
	path, ok := nav.Path(search, xy(9.59, 2), xy(10.51, 2), nil)
	if !ok || len(path) > 5 || path[0].Y < 17 || path[len(path)-1] != xy(10.51, 2) {
		t.Errorf("round the wall: %v", path)
	}
	path, ok = nav.Path(search, xy(16, 2), xy(16, 6), path)
	if !ok || !slices.ContainsFunc(path, func(p geom.Vec2) bool { return p.Y > 9.5 }) || path[len(path)-1] != xy(16, 6) {
		t.Errorf("onto the platform: %v", path)
	}
	if n := testing.AllocsPerRun(5, func() { nav.Path(search, xy(16, 2), xy(16, 6), path) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
	if path, ok = nav.Path(search, xy(6, 6), xy(2, 2), path); ok {
		t.Errorf("into the sealed room: %v", path)
	}
	if !nav.Walkable(xy(5, 19), xy(15, 19)) || nav.Walkable(xy(5, 9), xy(12, 9)) {
		t.Error("Walkable disagrees with the wall")
	}
	if _, ok := NewNav(l, NavConfig{Radius: 1.1}).Path(search, xy(6, 9), xy(12, 15), nil); ok {
		t.Error("a wide body passed the gap")
	}
}

func TestStepDoesNotMakeDistantCoverWalkable(t *testing.T) {
	nav := NewNav(mustLoad(t, objects(`<object type="step" width="20" height="40"/>
		<object x="50" width="10" height="40">`+property("height", "0.5")+`</object>`)), NavConfig{})
	if !nav.Walkable(xy(1, 2), xy(4, 2)) || nav.Walkable(xy(1, 2), xy(8, 2)) {
		t.Error("want to walk off the step, and not over the cover beyond it")
	}
}

func TestRandomPointsCanBeReached(t *testing.T) {
	l := mustLoad(t, scatter(40, 60))
	nav, r := NewNav(l, NavConfig{}), rand.New(rand.NewPCG(5, 5))
	used, places, corners := new(Search), map[geom.Vec2]bool{}, 0
	at, _ := nav.RandomPoint(xy(20, 20), r.Uint64())
	for i := range uint64(200) {
		to, _ := nav.RandomPoint(at, i)
		places[to] = true
		path, ok := nav.Path(used, at, to, nil)
		if fresh, _ := nav.Path(new(Search), at, to, nil); !ok || !slices.Equal(path, fresh) {
			t.Fatalf("%v to %v: %v, but %v with fresh memory", at, to, path, fresh)
		}
		for _, p := range path {
			if hit, ok := l.Sweep(geom.Cylinder{Base: at.WithZ(0.7), Radius: 0.399, Height: 1}, p.Sub(at).WithZ(0)); ok {
				t.Fatalf("%v to %v strikes %v", at, p, hit.Point)
			}
			at = p
			corners++
		}
	}
	if len(places) < 180 || corners < 300 || corners > 1200 {
		t.Errorf("%d places and %d corners in 200 paths", len(places), corners)
	}
}

func Example() {
	l, err := Load(fstest.MapFS{"yard.tmx": {Data: []byte(`
		<map orientation="orthogonal" width="10" height="10" tilewidth="32" tileheight="32">
		 <objectgroup name="things">
		  <object type="spawn" x="64" y="64"><point/></object>
		  <object type="wall" x="160" y="0" width="32" height="192"/>
		 </objectgroup>
		</map>`)}}, "yard.tmx")
	if err != nil {
		fmt.Println(err)
		return
	}
	start := l.Spawns()[0].Pos
	hit, _ := l.Ray(start, geom.Vec3{X: 8})
	fmt.Println("wall at", hit.Point)

	path, ok := NewNav(l, NavConfig{}).Path(new(Search), start.XY(), geom.Vec2{X: 8, Y: 2}, nil)
	fmt.Println(ok, path[len(path)-1])
	// Output:
	// wall at {5 2 0}
	// true {8 2}
}
