package assets_test

import (
	"bytes"
	"fmt"
	"io/fs"
	"testing"

	"github.com/foretick/foretick/assets"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/level"
	"github.com/foretick/foretick/systems/motion"
)

// TestCityCanBeWalked steers a real character from place to place along the paths that bots use.
func TestCityCanBeWalked(t *testing.T) {
	city, err := level.Load(assets.FS, assets.CityMap)
	if err != nil {
		t.Fatal(err)
	}
	var stops []geom.Vec2
	for _, class := range []string{"spawn", "pickup", "door"} {
		for _, o := range city.Objects(class) {
			stops = append(stops, o.Center)
		}
	}
	p := motion.DefaultParams()
	nav, search := level.NewNav(city, level.NavConfig{}), new(level.Search)
	s := motion.State{Pos: city.Spawns()[0].Pos}
	for _, stop := range stops {
		path, _ := nav.Path(search, s.Pos.XY(), stop, nil)
		for tick := 0; tick < 3000 && len(path) > 0; tick++ {
			way := path[0].Sub(s.Pos.XY())
			if s = motion.Move(p, s, motion.Wish{Move: way.Normalize()}, city, 1.0/60); way.Len() < 0.15 {
				path = path[1:]
			}
		}
		if s.Pos.Dist(stop.WithZ(0)) > 0.3 || !nav.Walkable(stop, stop.Add(geom.Vec2{X: 0.01})) {
			t.Errorf("heading for %v, stopped at %v", stop, s.Pos)
		}
	}
	for _, spawn := range city.Spawns() {
		if spawn.Pos.Z != 0 {
			t.Errorf("spawn %v is on top of something", spawn.Pos)
		}
	}
	tile, _ := city.Tile(1)
	if _, ok := city.Image(tile.Image); !ok || len(stops) < 60 {
		t.Errorf("%d stops; tileset image found: %v", len(stops), ok)
	}
}

func TestNoSoundIsSilent(t *testing.T) {
	names, _ := fs.Glob(assets.FS, "sounds/*")
	if len(names) == 0 {
		t.Fatal("there are no sounds")
	}
	for _, name := range names {
		data, err := assets.FS.ReadFile(name)
		if err != nil || !bytes.HasPrefix(data, []byte("RIFF")) || bytes.Count(data, []byte{0}) > len(data)*3/4 {
			t.Errorf("%s is missing or silent: %v", name, err)
		}
	}
}

func Example() {
	city, err := level.Load(assets.FS, assets.CityMap)
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(city.Size(), len(city.Spawns()))
	// Output: {64 64} 32
}
