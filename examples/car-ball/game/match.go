package game

import (
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/systems/match"
)

// installMatch makes each match a round of package match. The round has no time limit
// of its own, since the clock in the Schedule stops for goals.
func installMatch(g *foretick.Game) {
	g.AddSystem(foretick.Rules, "overtime", startOvertime, foretick.After(goalSystem))
	match.Install(g, match.Config{
		Rules:   match.Rules{Intermission: 8 * time.Second},
		Decide:  decide,
		OnPhase: enterPhase,
	})
}

// leader is the team that is ahead, or zero.
func leader(w *ecs.World) foretick.Team {
	scores := match.State(w).Scores
	switch {
	case scores[Blue] > scores[Orange]:
		return Blue
	case scores[Orange] > scores[Blue]:
		return Orange
	}
	return 0
}

func startOvertime(c *foretick.Context) {
	w := c.World()
	s := ScheduleOf(w)
	timeUp := match.State(w).Phase == components.Playing && c.Tick() >= s.FullTimeAt
	if !timeUp || s.Overtime || leader(w) != 0 {
		return
	}
	length := c.Ticks(foretick.SettingsOf[Settings](c).Overtime)
	if length > 0 {
		announceKickoff(c, c.Tick()+c.Ticks(Celebration), length)
		ecs.Resource[Schedule](w).Overtime = true
	}
}

func decide(c *foretick.Context) (components.Winner, bool) {
	s := ScheduleOf(c.World())
	ahead := leader(c.World())
	goldenGoal := s.Overtime && ahead != 0
	deserted := ecs.NewFilter1[components.PlayerState](c.World()).Count() == 0
	return components.Winner{Team: ahead}, goldenGoal || deserted || c.Tick() >= s.FullTimeAt
}

func enterPhase(c *foretick.Context, phase components.MatchPhase) {
	w := c.World()
	length := c.Ticks(foretick.SettingsOf[Settings](c).Length)
	switch phase {
	case components.Intermission:
		// The rematch is announced now, so that its line-up is predicted too.
		announceKickoff(c, match.State(w).EndsAt, length)
	case components.Playing:
		if match.State(w).Round == 1 {
			announceKickoff(c, c.Tick(), length)
		}
		ecs.Resource[Schedule](w).Overtime = false
		evenTeams(w)
	case components.Warmup:
		// Everyone has left, and the next to join starts afresh.
		*ecs.Resource[Schedule](w) = Schedule{}
	}
}
