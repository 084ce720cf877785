package match

import (
	"slices"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
)

// contest is what the rules remember that clients need not know.
type contest struct {
	// Began is the tick on which the round started.
	Began foretick.Tick
	// Rivals is set once two sides have been alive in it, so that someone who
	// plays alone does not win by elimination.
	Rivals bool
}

func (m *Config) advance(c *foretick.Context) {
	w, rules := c.World(), m.rules(c)
	state := State(w)
	players := ecs.NewFilter1[components.PlayerState](w).Count()
	enough := players >= max(rules.MinPlayers, 1)
	due := state.EndsAt != 0 && c.Tick() >= state.EndsAt
	switch state.Phase {
	case components.Warmup:
		m.warmUp(c, rules, enough)
	case components.Playing:
		if winner, decided := m.decide(c, rules, due); decided {
			m.endRound(c, rules, winner)
		} else if rules.Closed && players == 0 {
			m.reset(c, rules)
		}
	case components.Intermission:
		if due && enough {
			m.startRound(c, rules)
		} else if due {
			m.reset(c, rules)
		}
	case components.Over:
		if due && rules.Rematch {
			m.reset(c, rules)
		} else if due {
			ecs.Resource[components.MatchState](w).EndsAt = 0
			c.EndMatch("the match is over")
		}
	}
	if State(w).Phase > components.Playing {
		for q := ecs.NewFilter1[components.Pawn](w).Without(ecs.Type[components.Frozen]()).Read(); q.Next(); {
			ecs.Set(w, q.Entity(), components.Frozen{})
		}
	}
}

func (m *Config) warmUp(c *foretick.Context, rules Rules, enough bool) {
	state := ecs.Resource[components.MatchState](c.World())
	if !enough {
		state.EndsAt = 0
		return
	}
	if state.EndsAt == 0 {
		state.EndsAt = c.Tick() + c.Ticks(rules.Warmup)
	}
	if c.Tick() >= state.EndsAt {
		m.startRound(c, rules)
	}
}

func (m *Config) decide(c *foretick.Context, rules Rules, timeUp bool) (components.Winner, bool) {
	w := c.World()
	// The round's respawns take a tick or two, and until then the dead of the
	// last round are still about.
	if c.Tick() < ecs.ReadResource[contest](w).Began+2 {
		return components.Winner{}, false
	}
	if m.Decide != nil {
		if winner, decided := m.Decide(c); decided {
			return winner, true
		}
	}
	if rules.Elimination {
		side, alive := survivors(w)
		round := ecs.Resource[contest](w)
		if round.Rivals = round.Rivals || alive > 1; alive == 0 || alive == 1 && round.Rivals {
			return side, true
		}
	}
	side, top := leader(w)
	return side, timeUp || rules.ScoreLimit > 0 && int(top) >= rules.ScoreLimit
}

func (m *Config) startRound(c *foretick.Context, rules Rules) {
	w := c.World()
	state := ecs.Resource[components.MatchState](w)
	// With no warm-up to speak of, the pawns were made a moment ago.
	if state.Round > 0 || rules.Warmup > 0 || rules.MinPlayers > 1 {
		respawnAll(c)
	} else {
		spawnWaiting(c)
	}
	state.Round++
	*ecs.Resource[contest](w) = contest{Began: c.Tick()}
	clearScores(w)
	if rules.Closed {
		c.SetAdmission(false)
	}
	m.enter(c, components.Playing, rules.Round)
}

func (m *Config) endRound(c *foretick.Context, rules Rules, winner components.Winner) {
	w := c.World()
	state, wins := ecs.Resource[components.MatchState](w), 0
	state.Winner = winner
	if winner.Team != 0 && winner.Team <= components.MaxTeams {
		state.Wins[winner.Team]++
		wins = int(state.Wins[winner.Team])
	}
	for q := ecs.NewFilter1[components.PlayerState](w).Query(); q.Next(); {
		if p := q.Get(); p.Player == winner.Player || p.Team != 0 && p.Team == winner.Team {
			p.Wins++
			wins = max(wins, int(p.Wins))
		}
	}
	for q := ecs.NewFilter1[components.Respawn](w).Read(); q.Next(); {
		ecs.Remove[components.Respawn](w, q.Entity())
	}
	next := components.Intermission
	if rules.WinsNeeded > 0 && wins >= rules.WinsNeeded {
		next = components.Over
	}
	m.enter(c, next, max(rules.Intermission, time.Nanosecond))
}

func (m *Config) reset(c *foretick.Context, rules Rules) {
	w := c.World()
	*ecs.Resource[components.MatchState](w) = components.MatchState{}
	for q := ecs.NewFilter1[components.PlayerState](w).Query(); q.Next(); {
		q.Get().Wins = 0
	}
	clearScores(w)
	respawnAll(c)
	if rules.Closed {
		c.SetAdmission(true)
	}
	m.enter(c, components.Warmup, 0)
}

func (m *Config) enter(c *foretick.Context, phase components.MatchPhase, lasts time.Duration) {
	state := ecs.Resource[components.MatchState](c.World())
	if state.Phase, state.EndsAt = phase, 0; lasts > 0 {
		state.EndsAt = c.Tick() + max(c.Ticks(lasts), 1)
	}
	foretick.Emit(c, 0, foretick.ToAll(), PhaseChanged{phase, state.Round, state.Winner})
	if m.OnPhase != nil {
		m.OnPhase(c, phase)
	}
}

func clearScores(w *ecs.World) {
	clear(ecs.Resource[components.MatchState](w).Scores[:])
	for q := ecs.NewFilter1[components.PlayerState](w).Query(); q.Next(); {
		p := q.Get()
		p.Score, p.Kills, p.Deaths = 0, 0, 0
	}
}

// spawnWaiting asks for a body for each player who has none.
func spawnWaiting(c *foretick.Context) {
	w := c.World()
	var embodied []foretick.PlayerID
	for q := ecs.NewFilter1[foretick.Owner](w).With(ecs.Type[components.Pawn]()).Read(); q.Next(); {
		embodied = append(embodied, q.Get().Player)
	}
	for q := ecs.NewFilter1[foretick.Owner](w).With(ecs.Type[foretick.OwnerOnly]()).Read(); q.Next(); {
		if !slices.Contains(embodied, q.Get().Player) {
			ecs.Set(w, q.Entity(), components.Respawn{At: c.Tick()})
		}
	}
}

// respawnAll asks through each player's hidden entities as well as their pawn,
// so that someone who has no body gets one too.
func respawnAll(c *foretick.Context) {
	w, now := c.World(), components.Respawn{At: c.Tick()}
	for q := ecs.NewFilter1[components.Pawn](w).Read(); q.Next(); {
		ecs.Remove[components.Frozen](w, q.Entity())
		ecs.Set(w, q.Entity(), now)
		if dead := ecs.Get[components.Dead](w, q.Entity()); dead != nil {
			dead.Scored = true
		}
	}
	for q := ecs.NewFilter1[foretick.OwnerOnly](w).With(ecs.Type[foretick.Owner]()).Read(); q.Next(); {
		ecs.Set(w, q.Entity(), now)
	}
}
