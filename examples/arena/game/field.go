package game

import (
	"errors"
	"fmt"
	"slices"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/level"
)

// A Base is what the map gives one team.
type Base struct {
	Shop, Core geom.Vec2
	Towers     []geom.Vec2
	// Lanes lead from its core to the other's.
	Lanes [][]geom.Vec2
}

// bases are those of teams 1 and 2.
type bases [3]Base

// BaseOf returns a team's base. Do not change its slices.
func BaseOf(w *ecs.World, team foretick.Team) *Base {
	all, _ := ecs.Static[*bases](w)
	return &all[min(team, 2)]
}

// survey reads the bases from the map, which a host may have chosen.
func survey(c *foretick.Context) error {
	l, all := level.Of(c.World()), &bases{}
	for team := 1; team <= 2; team++ {
		places := func(class string) (found []geom.Vec2) {
			for _, o := range l.Objects(class) {
				if o.Properties.Float("team", 0) == float64(team) {
					found = append(found, o.Center)
				}
			}
			return found
		}
		shops, cores := places("shop"), places("core")
		if len(shops) != 1 || len(cores) != 1 {
			return fmt.Errorf(`the map has %d objects of class "shop" and %d of "core" with team %d; it needs one of each`, len(shops), len(cores), team)
		}
		all[team] = Base{Shop: shops[0], Core: cores[0], Towers: places("tower")}
	}
	for _, lane := range l.Objects("lane") {
		if len(lane.Points) < 2 {
			return fmt.Errorf("lane %d of the map is no polyline; draw it from team 1's core to team 2's", lane.ID)
		}
		back := slices.Clone(lane.Points)
		slices.Reverse(back)
		all[1].Lanes = append(all[1].Lanes, slices.Concat(lane.Points, []geom.Vec2{all[2].Core}))
		all[2].Lanes = append(all[2].Lanes, append(back, all[1].Core))
	}
	if len(all[1].Lanes) == 0 {
		return errors.New(`the map has no polyline of class "lane"; draw one from team 1's core to team 2's`)
	}
	ecs.SetStatic(c.World(), all)
	return nil
}
