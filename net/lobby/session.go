package lobby

import (
	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/text"
	"github.com/foretick/foretick/net/play"
)

// Describe returns the room of a session, named after its game and mode, and
// whether this machine is the host of it now. It may be called from any goroutine.
func Describe(s *play.Session) (Room, bool) {
	l := s.Listing()
	l.Crossplay.Reason = text.Clean(l.Crossplay.Reason, maxReason)
	return Room{
		Name: text.Clean(l.Game+" "+l.Mode, MaxName), Address: l.Address.String(), Key: l.Key,
		Game: l.Game, Mode: l.Mode, Model: l.Model, Profile: text.Clean(l.Profile, maxWord), Players: l.Players, Seats: l.Seats,
		Private: l.Private, Crossplay: l.Crossplay, Device: l.Device,
	}, !l.Address.IsZero()
}

// Join is play.Join with the ticket's address, key and credential.
func (t Ticket) Join(newGame func() *foretick.Game, c play.Config) (*play.Session, error) {
	if c.Credential = t.Credential; !t.Key.IsZero() {
		c.Pin = t.Key
	}
	return play.Join(newGame, t.Address, c)
}
