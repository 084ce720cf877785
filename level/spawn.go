package level

import (
	"fmt"
	"math"

	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/geom"
)

// A Spawn is a place to start, from an object of class "spawn".
type Spawn struct {
	Pos        geom.Vec3 // on top of whatever is there
	Yaw        float64
	Properties Properties

	id uint32 // of its object
}

// Spawns returns the spawn points, in file order.
func (l *Level) Spawns() []Spawn { return l.spawns }

// Playable returns an error if there is no spawn point, or one lies outside the
// map or names no possible team. Loading does not ask this, so that tools can
// open unfinished maps.
func (l *Level) Playable() error {
	if len(l.spawns) == 0 {
		return fmt.Errorf(`level: %s: has no spawn point; add a point object of class "spawn"`, l.name)
	}
	lo, hi := l.bounds.Min, l.bounds.Max
	for _, s := range l.spawns {
		if min(s.Pos.X-lo.X, s.Pos.Y-lo.Y, hi.X-s.Pos.X, hi.Y-s.Pos.Y) < 0 {
			return fmt.Errorf("level: %s: spawn point %d is outside the map's edges; move it, or enlarge the map", l.name, s.id)
		}
		text, team := s.Properties.Text("team"), s.Properties.Float("team", -1)
		if text != "" && (team < 0 || team > components.MaxTeams || team != math.Floor(team)) {
			return fmt.Errorf("level: %s: spawn point %d: team is %.40q; it must be a whole number from 1 to %d, or 0 for any", l.name, s.id, text, components.MaxTeams)
		}
	}
	return nil
}

func (l *Level) placeSpawns() error {
	for _, layer := range l.layers {
		for _, o := range layer.Objects {
			if !isSpawn(o.Class) {
				continue
			}
			if len(l.spawns) == maxSpawns {
				return overLimit("spawn points", maxSpawns)
			}
			l.spawns = append(l.spawns, Spawn{o.Center.WithZ(l.standingHeight(o.Center, personRadius, personHeight)), o.Yaw, o.Properties, o.ID})
		}
	}
	return nil
}
