// Package match runs the structure of a match: warm-up, rounds, scores, respawns
// and a winner.
//
// Its rules exist only where the world has authority. Everyone else reads the
// outcome from components.MatchState and components.PlayerState, so someone who
// joins late needs no catching up.
package match

import (
	"cmp"
	"slices"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
)

// The systems that Install adds, both to Rules. Install combat first, so that a
// death is scored on its own tick and not the next.
const (
	// ScoreSystem counts each pawn that is newly components.Dead, and asks for its respawn.
	ScoreSystem = "match-score"
	// PhaseSystem starts and ends rounds.
	PhaseSystem = "match-phase"
)

// Rules are a match's numbers. With the zero value, one endless round starts as
// soon as there is a player.
type Rules struct {
	// MinPlayers is how many end the wait: 1. If fewer remain after a round, the
	// match goes back to its warm-up.
	MinPlayers int
	// Warmup is the countdown once there are enough players.
	Warmup time.Duration
	// Round is a round's time limit, and ScoreLimit the score that wins it. Zero is none.
	Round      time.Duration
	ScoreLimit int
	// Intermission is the pause after a round.
	Intermission time.Duration
	// WinsNeeded is how many rounds win the match: 2 for best of three. With zero
	// it goes on for ever.
	WinsNeeded int
	// Rematch starts a new match after the last intermission, in place of ending
	// the session.
	Rematch bool

	// RespawnDelay is how long the dead wait.
	RespawnDelay time.Duration
	// Elimination keeps the dead out until the next round, and gives the round to
	// the last player or team alive.
	Elimination bool
	// Closed admits nobody from the first round until the match is back in its warm-up,
	// as it is at once if everyone leaves a round.
	Closed bool
}

// Config is a match's rules, and the places where a game has a say. Each function
// is optional, and is called in Rules.
type Config struct {
	Rules
	// Tune changes the rules by the match's mode or settings. It is called on every tick.
	Tune func(c *foretick.Context, r *Rules)
	// Decide is asked on each tick of a round whether someone has won it, ahead of the rules.
	Decide func(c *foretick.Context) (winner components.Winner, decided bool)
	// OnPhase is called as each phase after the first warm-up begins. It is the
	// place to put back doors and pickups.
	OnPhase func(c *foretick.Context, phase components.MatchPhase)
}

// PhaseChanged is the event of a phase beginning, for a sound or a banner. It
// plays once it is confirmed.
type PhaseChanged struct {
	Phase  components.MatchPhase `net:"enum=4"`
	Round  uint16
	Winner components.Winner
}

// Install adds the match. It scores the players that have a
// components.PlayerState, which package players gives each of them.
func Install(g *foretick.Game, c Config) {
	foretick.ReplicateResource[components.MatchState](g)
	foretick.Replicate[components.PlayerState](g)
	foretick.Replicate[components.Pawn](g)
	foretick.Replicate[components.Dead](g)
	foretick.Replicate[components.Frozen](g)
	foretick.Replicate[components.Respawn](g)
	foretick.RegisterResource[contest](g)
	foretick.NeverSave[components.MatchState](g)
	foretick.NeverSave[contest](g)
	foretick.DeclareEvent[PhaseChanged](g, foretick.EventOptions{Reliable: true, Wait: true})
	g.AddSystem(foretick.Rules, ScoreSystem, c.score)
	g.AddSystem(foretick.Rules, PhaseSystem, c.advance)
}

func (m *Config) rules(c *foretick.Context) Rules {
	if m.Tune == nil {
		return m.Rules
	}
	r := ecs.Scratch[Rules](c.World())
	*r = m.Rules
	m.Tune(c, r)
	return *r
}

// State returns how the match stands.
func State(w *ecs.World) components.MatchState { return ecs.ReadResource[components.MatchState](w) }

// Remaining returns what is left of the phase, and false if it has no set end.
func Remaining(c *foretick.Context) (time.Duration, bool) {
	end := State(c.World()).EndsAt
	return time.Duration(float64(end-min(end, c.Tick())) * c.Dt() * float64(time.Second)), end != 0
}

// Standings returns the players in list[:0], best first: by score, then by
// fewest deaths, then by id.
func Standings(w *ecs.World, list []components.PlayerState) []components.PlayerState {
	list = list[:0]
	for q := ecs.NewFilter1[components.PlayerState](w).WithUnpredicted().Read(); q.Next(); {
		list = append(list, q.Get())
	}
	slices.SortFunc(list, func(a, b components.PlayerState) int {
		return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(a.Deaths, b.Deaths), cmp.Compare(a.Player, b.Player))
	})
	return list
}
