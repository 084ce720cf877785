package game

import (
	"slices"
	"sync"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/accounts"
	"github.com/foretick/foretick/assets"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/level"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/presets"
	"github.com/foretick/foretick/rng"
)

// Roam is the mode that has a whole city, and no rounds.
const Roam = "roam"

func roaming(c *foretick.Context) bool { return c.Mode() == Roam }

// quarters is how many copies of the 74 m quarter lie along each side of the city.
const quarters = 14

// These never change, so every world in a process shares them.
var (
	blockMap = sync.OnceValues(func() (*level.Level, error) { return level.Load(assets.UrbanFS, assets.CityMap) })
	blockNav = sync.OnceValue(func() *level.Nav {
		block, _ := blockMap()
		return newNav(block)
	})
	cityMap = sync.OnceValues(func() (*level.Level, error) {
		quarter, err := level.Load(assets.UrbanFS, assets.QuarterMap)
		if err != nil {
			return nil, err
		}
		return quarter.Repeat(quarters, quarters)
	})
)

func builtinMap(mode string) (*level.Level, error) {
	if mode == Roam {
		return cityMap()
	}
	return blockMap()
}

func installRoam(g *foretick.Game) {
	g.OnLoad(loadGrid)
	installCitizens(g)
	installCars(g)
	installInventory(g)
	installLaw(g)
}

// settleIn gives a controller what outlasts its player's deaths.
func settleIn(c *foretick.Context, j foretick.Join, controller ecs.Entity) {
	resume(c, j.Player, accounts.DocumentOf[Career](c, j))
	if roaming(c) {
		ecs.Set(c.World(), controller, presets.NewHonor())
	}
}

// placeInCity starts the first few players downtown, where they will meet. Each
// of the rest has a neighbourhood, so that a respawn seldom brings a whole new view.
func placeInCity(c *foretick.Context, p foretick.PlayerID) foretick.Transform {
	const reach = 35 // m
	w := c.World()
	grid, random := gridOf(w), c.Random("spawn", p)
	home := grid.middle()
	if seat := ecs.Get[players.Controller](w, players.ControllerOf(w, p)).Seat; int(seat) >= int(foretick.SettingsOf[Settings](c).Downtown) {
		// Two seats share each.
		address := rng.Keyed(c.Seed(), "neighbourhood", uint64(seat/2), 0)
		home = grid.anywhere(&address)
	}
	near := grid.around(home, reach, random)
	at := geom.Vec3{X: grid.xs.beside(near.X, walkway), Y: near.Y}
	if random.Chance(0.5) {
		at = geom.Vec3{X: near.X, Y: grid.ys.beside(near.Y, walkway)}
	}
	return foretick.Transform{Pos: at}
}

func healthOf(w *ecs.World, e ecs.Entity) *float64 {
	if h := ecs.Get[components.Health](w, e); h != nil {
		return &h.Current
	}
	if r := ecs.Get[routine](w, e); r != nil {
		return &r.Health
	}
	if v := ecs.Get[presets.Vehicle](w, e); v != nil {
		return &v.Health
	}
	return nil
}

// sorted lists what a filter selects by id, for rules whose effects depend on order.
func sorted[T any](f ecs.Filter1[T], keep func(*T) bool) (list []ecs.Entity) {
	for q := f.Query(); q.Next(); {
		if keep(q.Get()) {
			list = append(list, q.Entity())
		}
	}
	slices.Sort(list)
	return list
}

// tag adds or removes the tag T, and leaves the entity alone if it is so already.
func tag[T any](w *ecs.World, e ecs.Entity, on bool) {
	var zero T
	if has := ecs.Has[T](w, e); on && !has {
		ecs.Set(w, e, zero)
	} else if has && !on {
		ecs.Remove[T](w, e)
	}
}
