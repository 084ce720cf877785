package lobby

import (
	"context"
	"fmt"
	"time"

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

// verifyPatience is how long an online service has to answer.
const verifyPatience = 5 * time.Second

// Admit returns a play.Config.Admit that lets in whom v verifies. An account's
// ID goes in Applicant.Account, and its name to the machine's first player,
// and with a number to the others.
func Admit(v Verifier) func(*play.Applicant) error {
	return func(a *play.Applicant) error {
		ctx, cancel := context.WithTimeout(context.Background(), verifyPatience)
		defer cancel()
		account, err := v.Verify(ctx, a.Credential)
		if a.Account = account.ID; err != nil || account.Name == "" {
			return err
		}
		for i := range a.Names {
			if a.Names[i] = account.Name; i > 0 {
				a.Names[i] = fmt.Sprint(account.Name, " ", i+1)
			}
		}
		return nil
	}
}
