package level

import (
	"fmt"
	"math"

	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/internal/clearing"
)

// A Spawn is a place to start, from an object of class "spawn".
type Spawn struct {
	// Pos is on top of whatever is there, and where there is room, far enough from any
	// wall for a person to stand.
	Pos        geom.Vec3
	Yaw        float64
	Properties Properties

	id     uint32    // of its object
	marked geom.Vec2 // where its object is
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
		if min(s.marked.X-lo.X, s.marked.Y-lo.Y, hi.X-s.marked.X, hi.Y-s.marked.Y) < 0 {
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
			l.spawns = append(l.spawns, l.place(o))
		}
	}
	return nil
}

func (l *Level) place(o Object) Spawn {
	s := Spawn{Yaw: o.Yaw, Properties: o.Properties, id: o.ID, marked: o.Center}
	if l.format == firstFormat {
		// Stored replays have it on top of anything within a person's reach.
		s.Pos = o.Center.WithZ(l.standingHeight(o.Center, personRadius, personHeight))
		return s
	}
	const point = 1.0 / 1024 // metres
	under := o.Center.WithZ(l.standingHeight(o.Center, point, personHeight))
	// It stays close, since a narrow place may suit the game's own bodies.
	pos, fits := clearing.Nearest(l, 1, geom.Cylinder{Base: under, Radius: personRadius, Height: personHeight}, personStep, clearing.Beside)
	if fits {
		// Its feet may reach over a kerb.
		pos.Z = max(pos.Z, min(l.standingHeight(pos.XY(), personRadius-point, personHeight), pos.Z+personStep))
	}
	s.Pos = pos
	return s
}
