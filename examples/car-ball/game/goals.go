package game

import (
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/systems/match"
	"github.com/foretick/foretick/systems/physics"
)

// Celebration is how long the cars drive on after play stops, before they line up.
const Celebration = 2500 * time.Millisecond

// Scored is the event of a goal. It plays once it is confirmed, so nobody cheers a guess.
type Scored struct {
	Team foretick.Team
	// Scorer is the last of that team to touch the ball since the kick-off. It is zero for an own goal.
	Scorer foretick.PlayerID
	At     geom.Vec2 `net:"step=1/16"`
}

// lastTouches is the resource with each team's last player to touch the ball.
type lastTouches struct{ By [Orange + 1]foretick.PlayerID }

const goalSystem = "goals"

func installGoals(g *foretick.Game) {
	foretick.RegisterResource[lastTouches](g)
	foretick.DeclareEvent[Scored](g, foretick.EventOptions{Reliable: true, Wait: true})
	g.AddSystem(foretick.Rules, "note-touches", noteTouches)
	g.AddSystem(foretick.Rules, goalSystem, awardGoals)
}

func noteTouches(c *foretick.Context) {
	w := c.World()
	if !ScheduleOf(w).InPlay(c.Tick()) {
		*ecs.Resource[lastTouches](w) = lastTouches{}
		return
	}
	for _, contact := range physics.Began(c) {
		if car, ok := Toucher(w, contact); ok {
			ecs.Resource[lastTouches](w).By[c.TeamOf(car)] = c.OwnerOf(car)
		}
	}
}

// awardGoals counts a goal once, because play then stops until the ball is back on the centre spot.
func awardGoals(c *foretick.Context) {
	w := c.World()
	for _, contact := range physics.Began(c) {
		goal, isGoal := ecs.Read[Goal](w, contact.A)
		if isGoal && ScheduleOf(w).InPlay(c.Tick()) {
			award(c, goal.Attackers, contact.B)
		}
	}
}

func award(c *foretick.Context, team foretick.Team, ball ecs.Entity) {
	w := c.World()
	scorer := ecs.ReadResource[lastTouches](w).By[team]
	if components.StateOf(w, scorer) != nil {
		match.AddScore(c, scorer, 1)
	} else {
		ecs.Resource[components.MatchState](w).Scores[team]++
	}
	at, _ := ecs.Read[foretick.Transform](w, ball)
	foretick.Emit(c, 0, foretick.ToAll(), Scored{Team: team, Scorer: scorer, At: at.Pos.XY()})
	announceKickoff(c, c.Tick()+c.Ticks(Celebration), ScheduleOf(w).Left(c.Tick()))
}
