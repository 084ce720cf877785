package match

import (
	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
)

// AddScore gives points to a player and to their team. It does nothing between
// rounds, and the warm-up's points are wiped when the round starts. It belongs
// to Rules.
func AddScore(c *foretick.Context, p foretick.PlayerID, points int) {
	c.RequirePhase("match.AddScore", foretick.Rules)
	w := c.World()
	match, player := ecs.Resource[components.MatchState](w), components.StateOf(w, p)
	if player == nil || match.Phase > components.Playing {
		return
	}
	if player.Score += int32(points); player.Team != 0 {
		match.Scores[min(player.Team, components.MaxTeams)] += int32(points)
	}
}

// score only adds, so the order of one tick's deaths cannot matter.
func (m *Config) score(c *foretick.Context) {
	w, rules := c.World(), m.rules(c)
	phase := State(w).Phase
	for q := ecs.NewFilter1[components.Dead](w).With(ecs.Type[components.Pawn]()).Query(); q.Next(); {
		dead := q.Get()
		if dead.Scored || phase > components.Playing {
			continue
		}
		dead.Scored = true
		countDeath(c, c.OwnerOf(q.Entity()), dead.Killer)
		if (phase == components.Warmup || !rules.Elimination) && !ecs.Has[components.Respawn](w, q.Entity()) {
			ecs.Set(w, q.Entity(), components.Respawn{At: c.Tick() + c.Ticks(rules.RespawnDelay)})
		}
	}
}

// countDeath gives a point for killing an enemy, and takes one for killing
// oneself or a teammate.
func countDeath(c *foretick.Context, victimID, killerID foretick.PlayerID) {
	victim, killer := components.StateOf(c.World(), victimID), components.StateOf(c.World(), killerID)
	if victim == nil {
		return
	}
	switch victim.Deaths++; {
	case killer == nil:
	case sideOf(killer) == sideOf(victim):
		AddScore(c, killerID, -1)
	default:
		killer.Kills++
		AddScore(c, killerID, 1)
	}
}

func sideOf(p *components.PlayerState) components.Winner {
	if p.Team != 0 {
		return components.Winner{Team: min(p.Team, components.MaxTeams)}
	}
	return components.Winner{Player: p.Player}
}

// leader returns the side with the top score, or nobody if it is shared.
func leader(w *ecs.World) (side components.Winner, top int32) {
	match, first := State(w), true
	for q := ecs.NewFilter1[components.PlayerState](w).Read(); q.Next(); {
		p := q.Get()
		s, score := sideOf(&p), p.Score
		if s.Team != 0 {
			score = match.Scores[s.Team]
		}
		if first || score > top {
			side, top, first = s, score, false
		} else if score == top && s != side {
			side = components.Winner{}
		}
	}
	return side, top
}

// survivors counts the sides with a living pawn, up to 2, and returns the side
// if there is just one.
func survivors(w *ecs.World) (side components.Winner, n int) {
	living := ecs.NewFilter1[foretick.Owner](w).With(ecs.Type[components.Pawn]()).Without(ecs.Type[components.Dead]())
	for q := living.Read(); q.Next(); {
		if p := components.StateOf(w, q.Get().Player); p != nil && n == 0 {
			side, n = sideOf(p), 1
		} else if p != nil && sideOf(p) != side {
			side, n = components.Winner{}, 2
		}
	}
	return side, n
}
