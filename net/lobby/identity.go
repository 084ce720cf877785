package lobby

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"strings"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/net/play"
)

// An Identity is the player's side of an online service. One for Steam or EOS
// would put that service's session ticket in the credential.
type Identity interface {
	// Ticket gets what it takes to enter a room, of which only the address may be known.
	Ticket(ctx context.Context, r Room) (Ticket, error)
}

// A Verifier is the host's side. It runs off the tick, and may take its time.
type Verifier interface {
	// Verify says whose a credential is. The player is shown its error only if that is a
	// foretick.Rejection.
	Verify(ctx context.Context, credential []byte) (Account, error)
}

// A Ticket says where to connect, whom to expect there, and what to show them.
type Ticket struct {
	Address string `json:"address"`
	// Key, unless zero, is pinned: a server with any other never sees the credential.
	Key        play.PublicKey `json:"key,omitzero"`
	Credential []byte         `json:"credential,omitempty"`
	// Web is the room's, for a browser.
	Web Gateway `json:"web,omitzero"`
	// Match, unless empty, is the one to enter on a server that runs many.
	Match string `json:"match,omitempty"`
	// Team, unless zero, is the one that a queue has put this machine's players on.
	Team foretick.Team `json:"team,omitempty"`
}

// An Account is who a service says that someone is.
type Account struct {
	// ID is the service's own, and is empty for a guest.
	ID string
	// Name, if set, replaces the one that the player chose.
	Name string
	// Rating, if set, replaces the one that the player claims in a directory's queue.
	Rating *int
}

// Guests is the identity of a game with no online service: anyone may come, under any name.
type Guests struct{}

// Ticket implements [Identity].
func (Guests) Ticket(_ context.Context, r Room) (Ticket, error) {
	return Ticket{Address: r.Address, Key: r.Key, Web: r.Web, Match: r.Match}, nil
}

// Verify implements [Verifier].
func (Guests) Verify(context.Context, []byte) (Account, error) { return Account{}, nil }

// A Token is a signed connect token as its player holds it. Package token issues
// and verifies them.
type Token string

// Ticket implements [Identity]. It has the token's public key, match and team, and the token's
// address unless the room has one. It checks no signature: the server does.
func (t Token) Ticket(_ context.Context, r Room) (Ticket, error) {
	var claims struct {
		Audience []string       `json:"aud"`
		Key      play.PublicKey `json:"key"`
		seatClaims
	}
	text := strings.TrimSpace(string(t))
	parts := strings.Split(text, ".")
	if len(parts) == 3 {
		payload, err := base64.RawURLEncoding.DecodeString(parts[1])
		if err == nil && json.Unmarshal(payload, &claims) == nil && len(claims.Audience) == 1 && !claims.Key.IsZero() && checkAddress(claims.Audience[0]) == nil {
			if r.Address == "" {
				r.Address = claims.Audience[0]
			}
			return Ticket{Address: r.Address, Key: claims.Key, Credential: []byte(text), Web: r.Web, Match: cmp.Or(claims.Match, r.Match), Team: claims.Team}, nil
		}
	}
	return Ticket{}, errors.New("the connect token is damaged, or is not one; get a new one")
}
