package assets_test

import (
	"slices"
	"testing"

	"github.com/foretick/foretick/assets"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/level"
)

func loadArena(t *testing.T) *level.Level {
	t.Helper()
	arena, err := level.Load(assets.ArenaFS, assets.ArenaMap)
	if err != nil {
		t.Fatal(err)
	}
	return arena
}

func TestArenaIsConnected(t *testing.T) {
	arena := loadArena(t)
	nav := level.NewNav(arena, level.NavConfig{Radius: 1.2})
	var stops []geom.Vec2
	for _, class := range []string{"spawn", "shop", "core", "tower", "brush"} {
		for _, o := range arena.Objects(class) {
			stops = append(stops, o.Center)
		}
	}
	for _, lane := range arena.Objects("lane") {
		stops = append(stops, lane.Points...)
	}
	if len(arena.Spawns()) != 6 || len(stops) != 40 {
		t.Fatalf("got %d spawns and %d stops; want 6 and 40", len(arena.Spawns()), len(stops))
	}
	var search level.Search
	for _, spawn := range arena.Spawns() {
		for _, stop := range stops {
			path, ok := nav.Path(&search, spawn.Pos.XY(), stop, nil)
			if !ok || len(path) > 0 && path[len(path)-1].Dist(stop) > 0.5 {
				t.Errorf("no way from %v to %v: %v", spawn.Pos, stop, path)
			}
		}
	}
}

func TestArenaLanesAreWideAndClearOfTowers(t *testing.T) {
	arena := loadArena(t)
	nav := level.NewNav(arena, level.NavConfig{Radius: 3})
	for _, lane := range arena.Objects("lane") {
		for i, to := range lane.Points[1:] {
			from := lane.Points[i]
			if !nav.Walkable(from, to) {
				t.Errorf("the lane from %v to %v is under 6 m wide", from, to)
			}
			for _, tower := range arena.Objects("tower") {
				way := to.Sub(from)
				along := geom.Clamp(tower.Center.Sub(from).Dot(way)/way.LenSq(), 0, 1)
				if gap := from.Add(way.Scale(along)).Dist(tower.Center); gap < 3.5 {
					t.Errorf("the tower at %v is %.1f m from a lane", tower.Center, gap)
				}
			}
		}
	}
}

func TestArenaIsTheSameForBothTeams(t *testing.T) {
	arena := loadArena(t)
	for _, class := range []string{"spawn", "shop", "core", "tower", "brush", "lane", "wall"} {
		objects := arena.Objects(class)
		for _, o := range objects {
			opposite := func(other level.Object) bool { return other.Center.Add(o.Center).Dist(arena.Size()) < 1e-6 }
			if !slices.ContainsFunc(objects, opposite) {
				t.Errorf("the %s at %v has no counterpart", class, o.Center)
			}
		}
		if len(objects) == 0 {
			t.Errorf("there is no %s", class)
		}
	}
}
