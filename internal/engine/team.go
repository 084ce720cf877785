package engine

import (
	"slices"
	"unsafe"

	"github.com/foretick/foretick/internal/store"
)

// A Team is a number that players and entities share. Zero is none.
type Team uint8

// OnTeam puts an entity on a team, whatever its owner's is.
type OnTeam struct {
	Team Team `net:"snap"`
}

// TeamOnly keeps a whole entity from all but its owner and its team.
type TeamOnly struct{}

// A Roster is the component that says which team each player is on.
type Roster struct {
	Component *ComponentDef
	Read      func(value unsafe.Pointer) (PlayerID, Team)
}

// Members yields each player that the roster lists, with their team.
func (l *Loop) Members(yield func(PlayerID, Team) bool) {
	roster := l.Def.Teams
	if roster == nil {
		return
	}
	for _, t := range l.World.Tables() {
		col := t.Column(roster.Component.Store)
		if col == nil || t.Local() {
			continue
		}
		for row := range t.Entities {
			if p, team := roster.Read(col.At(row)); p != 0 && !yield(p, team) {
				return
			}
		}
	}
}

// TeamOf is zero for a player who is on no team.
func (l *Loop) TeamOf(p PlayerID) Team {
	if p == 0 {
		return 0
	}
	for member, team := range l.Members {
		if member == p {
			return team
		}
	}
	return 0
}

// An allegiance is whose an entity is.
type allegiance struct {
	owner   PlayerID
	team    Team // only with hasTeam
	hasTeam bool
	// copredicted is set, on a server's client, if it has PredictedByViewers.
	copredicted bool
	// stable is what Stable gave for it, and is kept only once it has been despawned.
	stable store.Entity
}

// allegianceOf is that of an entity which is alive, or was despawned in this tick.
func (l *Loop) allegianceOf(e store.Entity) allegiance {
	if !l.World.Alive(e) {
		return l.departed[e]
	}
	a := allegiance{owner: l.OwnerOf(e)}
	a.copredicted = l.Predicting && l.World.Peek(e, l.PredictedByViewers) != nil
	if on := (*OnTeam)(l.World.Peek(e, l.OnTeam)); on != nil {
		a.team, a.hasTeam = on.Team, true
	}
	return a
}

func (l *Loop) despawning(e store.Entity) {
	a, stable := l.allegianceOf(e), l.Stable(e)
	if (a != allegiance{} || stable != e) && l.Stepping() {
		a.stable = stable
		l.departed[e] = a
	}
	if l.Predicting {
		l.formerKeys.add(e, stable)
	}
	if l.World.HasSpawns() {
		l.keepTraits(e)
	}
	if l.BeforeDespawn != nil {
		l.BeforeDespawn(e)
	}
	l.tellDespawning(e)
}

// TeamOfEntity is the entity's own team, or else its owner's.
func (l *Loop) TeamOfEntity(e store.Entity) Team {
	a := l.allegianceOf(e)
	if a.hasTeam {
		return a.team
	}
	return l.TeamOf(a.owner)
}

// appendTeam adds a team's players, in order of id.
func (l *Loop) appendTeam(players []PlayerID, team Team) []PlayerID {
	first := len(players)
	for member, theirs := range l.Members {
		if theirs == team && team != 0 {
			players = append(players, member)
		}
	}
	slices.Sort(players[first:])
	return players
}
