package components

import (
	"unsafe"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/internal/store"
)

// A Team is a [foretick.Team], numbered from 1 to MaxTeams. Zero is none.
type Team = foretick.Team

// MaxTeams is the most teams that a match has.
const MaxTeams = 8

// PlayerState is what everyone may know about a player. It is on an entity of
// its own, which has no owner and outlives the player's pawns.
type PlayerState struct {
	Player foretick.PlayerID `net:"snap"`
	Name   Text
	Bot    bool
	Team   Team `net:"snap,max=8"`
	// Score, Kills and Deaths are for this round, and Wins counts rounds.
	Score               int32  `net:"snap"`
	Kills, Deaths, Wins uint16 `net:"snap"`
}

// Away tags the entity with a player's state while their seat is held, as after a lost link or a closed page.
type Away struct{}

// IsAway reports whether a player's seat is being held. Unlike foretick.Context.Away, it answers on any machine and in any phase.
func IsAway(w *ecs.World, p foretick.PlayerID) bool { return ecs.Has[Away](w, stateHolder(w, p)) }

// StateOf returns a player's state, or nil if they are not in the match.
func StateOf(w *ecs.World, p foretick.PlayerID) *PlayerState {
	return ecs.Get[PlayerState](w, stateHolder(w, p))
}

// stateHolder is the entity that has a player's state, or zero.
func stateHolder(world *ecs.World, p foretick.PlayerID) ecs.Entity {
	w := (*store.World)(world)
	return ecs.Entity(w.Lookup(store.ComponentOf[PlayerState](w), nil, playerKey).One(uint64(p)))
}

func playerKey(state unsafe.Pointer) uint64 { return uint64((*PlayerState)(state).Player) }

// TeamOf returns a player's team, or zero.
func TeamOf(w *ecs.World, p foretick.PlayerID) Team {
	state, _ := ecs.Read[PlayerState](w, stateHolder(w, p))
	return state.Team
}

// A MatchPhase is a stage of a match.
type MatchPhase uint8

// The phases of a match.
const (
	Warmup       MatchPhase = iota // waiting for players; nothing counts
	Playing                        // a round
	Intermission                   // between rounds
	Over                           // the match is decided
)

// String gives the phase in a word.
func (p MatchPhase) String() string {
	return [...]string{"warm-up", "playing", "intermission", "over"}[min(p, Over)]
}

// A Winner is a player, or a team in a match that has teams. The zero value is a draw.
type Winner struct {
	Player foretick.PlayerID
	Team   Team
}

// MatchState is the resource that says how the match stands.
type MatchState struct {
	Phase MatchPhase `net:"snap,enum=4"`
	// Round counts from 1, and is zero in the first warm-up.
	Round uint16 `net:"snap"`
	// EndsAt is the tick on which the phase ends, or zero if it has no set end.
	// Clients derive the countdown from it.
	EndsAt foretick.Tick `net:"snap"`
	// Scores is this round's, and Wins counts rounds, by team. Index 0 is unused.
	Scores [MaxTeams + 1]int32  `net:"snap"`
	Wins   [MaxTeams + 1]uint16 `net:"snap"`
	// Winner is that of the last round or, once it is over, of the match.
	Winner Winner `net:"snap"`
}
