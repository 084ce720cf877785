package lobby

import (
	"cmp"
	"strings"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/text"
	"github.com/foretick/foretick/net/play"
)

// Describe returns the room of a session, named after its game and mode, and
// whether this machine is the host of it now. It may be called from any goroutine.
func Describe(s *play.Session) (Room, bool) {
	l := s.Listing()
	return RoomOf(l), !l.Address.IsZero()
}

// RoomOf returns the room of a listing, named after its game, its mode and any match.
func RoomOf(l play.Listing) Room {
	l.Crossplay.Reason = text.Clean(l.Crossplay.Reason, maxReason)
	name := strings.TrimSpace(l.Game + " " + l.Mode + " " + l.Match)
	return Room{
		Name: text.Clean(name, MaxName), Address: l.Address.String(), Key: l.Key, Match: l.Match, Spare: l.Spare,
		Game: l.Game, Mode: l.Mode, Model: l.Model, Profile: text.Clean(l.Profile, maxWord),
		Players: l.Players, Seats: l.Seats, Teams: l.Teams, TeamSizes: l.TeamSizes, Closed: l.Closed, Reserved: l.Reserved,
		Private: l.Private, Crossplay: l.Crossplay, Device: l.Device,
	}
}

// Join is play.Join with the ticket's address and credential, and any public key, match and team that it has.
func (t Ticket) Join(newGame func() *foretick.Game, c play.Config) (*play.Session, error) {
	c.Credential = t.Credential
	c.Pin = cmp.Or(t.Key, c.Pin)
	c.Match = cmp.Or(t.Match, c.Match)
	c.Team = cmp.Or(t.Team, c.Team)
	return play.Join(newGame, t.Address, c)
}
