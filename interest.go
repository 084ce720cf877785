package foretick

import (
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/store"
)

// AlwaysRelevant is a tag that has an entity sent at any distance. One with no
// Transform is too, unless it is the child of one that has.
type AlwaysRelevant = engine.AlwaysRelevant

// MissionCritical is a tag that puts an entity in the Critical tier wherever it
// is seen. Whatever has an Owner is there already, unless it is Unpredicted.
type MissionCritical = engine.MissionCritical

// InEncounter is a tag that makes an entity Important at the least.
type InEncounter = engine.InEncounter

// OnSchedule is a tag for an NPC that is only following its routine. In the
// distance it is sent rarely, and beyond Tiers.ScheduleRadius not at all.
type OnSchedule = engine.OnSchedule

// A Tier is how often a client is sent an entity. See Tiers.
type Tier uint8

// String gives the tier in a word, such as "critical".
func (t Tier) String() string { return engine.Tier(t).String() }

// The tiers. TierScheduled is the slow part of Background.
const (
	TierCritical   = Tier(engine.Critical)
	TierImportant  = Tier(engine.Important)
	TierBackground = Tier(engine.Background)
	TierScheduled  = Tier(engine.Scheduled)
)

// TierOf is the tier in which this machine was last sent e. Without a server it
// is TierCritical. The simulation may not ask.
func (c *Context) TierOf(e ecs.Entity) Tier {
	l := c.loop()
	l.Need(!l.Stepping(), "TierOf", "in the Input or Present phase")
	if l.Remote == nil {
		return TierCritical
	}
	return Tier(l.Remote.Tier(store.Entity(e)))
}

// Vision has an entity's owner see what lies near it, where the mode has an InterestRadius.
//
// On a pawn it takes the place of the InterestRadius. An Unpredicted entity, a predicted
// spawn and an entity with no owner see nothing without it. It needs a Transform beside it.
// With package vision, a Shared one is also an eye in the fog, whatever the mode.
type Vision struct {
	// Radius is in the game's units.
	Radius float64 `net:"team,snap,step=1/16,length"`
	// Shared has the entity's team see that too.
	Shared bool `net:"team"`
}

// Visibility is the component in which Reveal and Hide keep what they were told. Remove it
// to undo them all.
type Visibility = engine.Visibility

// Reveal has a server send e to an audience at any distance, even if it is OwnerOnly or
// TeamOnly. The interest filter and a hidden parent still hide it.
//
// What Reveal or Hide said of a player counts over what they said of that player's team, and
// that over ToAll. A call with ToAll starts afresh. One entity can name 64 players and teams,
// and a call that would name more changes nothing and returns an error. Inside a query the call
// may have to wait for its end, and the error is then logged.
func (c *Context) Reveal(e ecs.Entity, to Audience) error {
	return c.setVisibility("Reveal", e, to, engine.Revealed)
}

// Hide has a server keep e, and all that hangs from it, from an audience. Its owner always
// sees it, and a spectator sees nothing that is hidden from anyone. See Reveal.
func (c *Context) Hide(e ecs.Entity, from Audience) error {
	return c.setVisibility("Hide", e, from, engine.Hidden)
}

func (c *Context) setVisibility(call string, e ecs.Entity, who Audience, verdict engine.Verdict) error {
	l := c.loop()
	l.Need(l.Stepping(), call, "in the simulation")
	return l.SetVisibility(store.Entity(e), engine.Event{Reach: who.reach, Players: who.players, Team: who.team}, verdict)
}

// SetInterestFilter narrows what a server sends, by room or line of sight. visible is asked,
// before every send, about each entity in range that the viewer does not own, and about the
// source of an event on the tick of that event: at its end, or just before the source is
// despawned. Vision, TeamOnly and Hide cost far less where they serve. It must only read the
// world. The viewer is zero for a spectator, of whom there are none unless the host sets
// play.Config.Spectators.
func (g *Game) SetInterestFilter(visible func(c *Context, viewer PlayerID, e ecs.Entity) bool) {
	g.def().Change()
	g.def().Visible = func(c *engine.Context, p PlayerID, e store.Entity) bool {
		return visible((*Context)(c), p, ecs.Entity(e))
	}
}
