package game

import (
	"fmt"
	"strings"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
)

// The teams. Blue defends the goal at -X.
const (
	Blue   foretick.Team = 1
	Orange foretick.Team = 2
)

// Teams lists both.
func Teams() [2]foretick.Team { return [...]foretick.Team{Blue, Orange} }

// Forward is the sign of X in which a team attacks.
func Forward(team foretick.Team) float64 {
	if team == Orange {
		return -1
	}
	return 1
}

// rankInTeam counts a player's team-mates who have a lower id.
func rankInTeam(c *foretick.Context, p foretick.PlayerID) (rank int) {
	team := c.TeamOfPlayer(p)
	for q := ecs.NewFilter1[components.PlayerState](c.World()).WithUnpredicted().Read(); q.Next(); {
		if other := q.Get(); other.Team == team && other.Player < p {
			rank++
		}
	}
	return rank
}

// evenTeams moves the newest player of a team that leavers have left two or three ahead.
// With three a side, one move is always enough.
func evenTeams(w *ecs.World) {
	var size [Orange + 1]int
	var newest [Orange + 1]foretick.PlayerID
	for q := ecs.NewFilter1[components.PlayerState](w).Read(); q.Next(); {
		s := q.Get()
		size[s.Team]++
		newest[s.Team] = max(newest[s.Team], s.Player)
	}
	switch {
	case size[Blue] > size[Orange]+1:
		components.StateOf(w, newest[Blue]).Team = Orange
	case size[Orange] > size[Blue]+1:
		components.StateOf(w, newest[Orange]).Team = Blue
	}
}

var nicknames = [...]string{"Axle", "Clutch", "Diesel", "Nitro", "Piston", "Sprocket", "Torque", "Turbo"}

// NameOf returns a player's name. A bot that was given only a number, and anyone
// who has left, goes by a nickname.
func NameOf(w *ecs.World, p foretick.PlayerID) string {
	s := components.StateOf(w, p)
	numbered := s != nil && s.Bot && strings.HasPrefix(s.Name.String(), "Bot ")
	if s != nil && !numbered {
		return s.Name.String()
	}
	if int(p) < len(nicknames) {
		return nicknames[p]
	}
	return fmt.Sprint(nicknames[int(p)%len(nicknames)], " ", p)
}
