package foretick

import (
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/internal/engine"
)

// AlwaysRelevant is a tag that has an entity sent at any distance. One with no
// Transform is too, unless it is the child of one that has.
type AlwaysRelevant = engine.AlwaysRelevant

// MissionCritical is a tag that puts an entity in the Critical tier wherever it
// is seen. Whatever has an Owner is there already.
type MissionCritical = engine.MissionCritical

// InEncounter is a tag that makes an entity Important at the least.
type InEncounter = engine.InEncounter

// OnSchedule is a tag for an NPC that is only following its routine. In the
// distance it is sent rarely, and beyond Tiers.ScheduleRadius not at all.
type OnSchedule = engine.OnSchedule

// A Tier is how often a client is sent an entity. See Tiers.
type Tier = engine.Tier

// The tiers. TierScheduled is the slow part of Background.
const (
	TierCritical   = engine.Critical
	TierImportant  = engine.Important
	TierBackground = engine.Background
	TierScheduled  = engine.Scheduled
)

// TierOf is the tier in which this machine was last sent e. Without a server it
// is TierCritical. The simulation may not ask.
func (c *Context) TierOf(e ecs.Entity) Tier {
	l := c.loop()
	l.Need(!l.Stepping(), "TierOf", "in the Input or Present phase")
	if l.Remote == nil {
		return TierCritical
	}
	return l.Remote.Tier(e)
}

// SetInterestFilter narrows what a server sends, by team, room or line of sight.
// visible is asked about each entity in range that the viewer does not own:
// before any change to it is sent, and otherwise four times a second. It must
// only read the world. The viewer is zero for a spectator, of whom there are none
// unless the host sets play.Config.Spectators.
func (g *Game) SetInterestFilter(visible func(c *Context, viewer PlayerID, e ecs.Entity) bool) {
	g.def().Change()
	g.def().Visible = func(c *engine.Context, p PlayerID, e ecs.Entity) bool { return visible((*Context)(c), p, e) }
}
