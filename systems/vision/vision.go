// Package vision is the fog of war: a team sees an enemy only within the radius of one of its eyes,
// with no wall in between, and in brush only from inside the same patch.
//
// An eye is an entity with a team, a Transform and a foretick.Vision that is Shared. The fog
// covers each entity with a team and a Transform that is not foretick.AlwaysRelevant. A server
// never sends what the fog hides. Peers have the whole world, so whatever draws it or plays in it
// must ask [Sees]. docs/visibility.md is the guide.
package vision

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/internal/number"
)

// LookSystem (Rules, last) works out which teams see each entity.
const LookSystem = "vision"

// Config describes a game's fog. Lengths are in the game's units.
type Config struct {
	// Height is the Z at which lines of sight run: 1.5 m. So a wall hides, and cover does not.
	Height float64
	// Brush adds patches to the level's objects of class "brush". Each is the corners of a polygon.
	Brush [][]geom.Vec2
	// SpectatorsSeeAll has a server lift the fog for spectators. Otherwise they see only what
	// every team does, since a player could watch through one.
	SpectatorsSeeAll bool
}

// Install adds the fog to a game. Call it after level.Install. It panics if it is called twice,
// or if config is out of range.
func Install(g *foretick.Game, config Config) {
	if g.HasSystem(LookSystem) {
		panic("vision: Install was called twice; a game has one fog")
	}
	config.Height = cmp.Or(config.Height, 1.5*g.Scale())
	if err := config.check(); err != nil {
		panic("vision: " + err.Error())
	}
	foretick.Replicate[components.Obstacle](g)
	foretick.Replicate[components.Dead](g)
	foretick.AddStatic(g, config, fmt.Append(nil, config.Height, config.Brush))
	g.UseFog(foretick.Fog{
		SeesPlace:        func(c *foretick.Context, team foretick.Team, at geom.Vec3) bool { return SeesPlace(c, team, at.XY()) },
		SpectatorsSeeAll: config.SpectatorsSeeAll,
	})
	g.OnLoad(func(c *foretick.Context) error {
		b, err := newBrush(c, config.Brush)
		ecs.SetStatic(c.World(), b)
		return err
	})
	g.AddSystem(foretick.Rules, LookSystem, look, foretick.Last())
}

func (c Config) check() error {
	if !number.Finite(c.Height) {
		return fmt.Errorf("Config.Height is %v; it must be finite", c.Height)
	}
	for i, corners := range c.Brush {
		if len(corners) < 3 {
			return fmt.Errorf("Config.Brush[%d] has %d corners; a patch needs at least 3", i, len(corners))
		}
		if at := slices.IndexFunc(corners, func(p geom.Vec2) bool { return !number.Finite(p.X) || !number.Finite(p.Y) }); at >= 0 {
			return fmt.Errorf("Config.Brush[%d][%d] is %v; each corner must be finite", i, at, corners[at])
		}
	}
	return nil
}

// Sees reports whether a team sees e: through the fog as the last tick left it, and as Hide, Reveal
// and TeamOnly allow. It takes constant time, in any phase and under any model. A server's client
// sees all that it has been sent, so it can answer only for its own team.
//
// In a game with no fog it is true of all that is alive and not hidden.
func Sees(c *foretick.Context, team foretick.Team, e ecs.Entity) bool { return c.TeamSees(team, e) }

// SeesPlace reports whether a team would now see an enemy that stood at a place. It goes through
// all the world's eyes and obstacles, so use a Sight to ask about many places. In a game with no
// fog it is true.
func SeesPlace(c *foretick.Context, team foretick.Team, at geom.Vec2) bool {
	s := &workspaceOf(c).asked
	s.Update(c, team)
	return s.Sees(at)
}

// InBrush reports whether a place is in a patch of brush.
func InBrush(w *ecs.World, at geom.Vec2) bool {
	b, ok := ecs.Static[*brush](w)
	return ok && len(b.around(at)) > 0
}
