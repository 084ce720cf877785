// Package token issues and verifies connect tokens. A token is a JWT signed with
// EdDSA that names one player and one server, pins that server's public key, and expires.
//
// Only the [Issuer] holds a secret. A server holds the issuer's public key, and a
// player only the token, as a [lobby.Token].
package token

import (
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/net/lobby"
	"github.com/foretick/foretick/net/play"
)

// The reasons for which a token is refused. Each is a foretick.Rejection, for the player to read.
var (
	ErrMissing     error = foretick.Rejection("this server takes only players with a connect token")
	ErrMalformed   error = foretick.Rejection("the connect token is damaged, or is not one")
	ErrAltered     error = foretick.Rejection("the connect token was altered, or signed by another issuer")
	ErrExpired     error = foretick.Rejection("the connect token has expired")
	ErrMisdirected error = foretick.Rejection("the connect token is for another server")
)

// maxSize is the longest token in bytes.
const maxSize = 1024

type claims struct {
	jwt.RegisteredClaims
	Name  string         `json:"name,omitempty"`
	Key   play.PublicKey `json:"key"`
	Match string         `json:"match,omitempty"`
	Team  foretick.Team  `json:"team,omitempty"`
}

// An Issuer signs tokens.
type Issuer struct{ key ed25519.PrivateKey }

// NewIssuer returns the issuer with a private key, such as that of lobby.KeyFile.
func NewIssuer(key play.Key) *Issuer { return &Issuer{ed25519.NewKeyFromSeed(key[:])} }

// Public is the key that servers verify with.
func (i *Issuer) Public() play.PublicKey { return play.PublicKey(i.key.Public().(ed25519.PublicKey)) }

// A Grant is what a token allows.
type Grant struct {
	Account lobby.Account
	// Address and Key are the server's.
	Address string
	Key     play.PublicKey
	// Match, if set, is the only one that it admits to, on a server that runs many. Team, if set,
	// is its holder's. [lobby.Admit] holds them to both.
	Match string
	Team  foretick.Team
	// Expires is the last moment to join, to the second. A player who is in stays in.
	Expires time.Time
}

// Issue signs a grant. No two tokens are alike, since each binds to the first machine that uses it.
func (i *Issuer) Issue(g Grant) (lobby.Token, error) {
	if g.Account.ID == "" || g.Key.IsZero() || g.Expires.IsZero() {
		return "", errors.New("a connect token needs an account's id, a server's key and a time to expire")
	}
	if err := play.CheckMatchName(g.Match); err != nil {
		return "", err
	}
	signed, err := jwt.NewWithClaims(jwt.SigningMethodEdDSA, claims{
		RegisteredClaims: jwt.RegisteredClaims{
			ID: rand.Text(), Subject: g.Account.ID, Audience: jwt.ClaimStrings{g.Address}, ExpiresAt: jwt.NewNumericDate(g.Expires),
		},
		Name: g.Account.Name, Key: g.Key, Match: g.Match, Team: g.Team,
	}).SignedString(i.key)
	if err != nil {
		return "", fmt.Errorf("cannot sign the connect token: %w", err)
	}
	if len(signed) > maxSize {
		return "", fmt.Errorf("the connect token would take %d bytes, and the most is %d; shorten the id or the name", len(signed), maxSize)
	}
	if _, err := lobby.Token(signed).Ticket(context.Background(), lobby.Room{}); err != nil {
		return "", fmt.Errorf("a connect token needs its server's address as HOST:PORT, and got %q", g.Address)
	}
	return lobby.Token(signed), nil
}

// A Verifier is a [lobby.Verifier] for one server.
type Verifier struct {
	Issuer play.PublicKey
	// Key is this server's, which a token must pin.
	Key play.PublicKey
	// Address, if set, is where players reach this server, which a token must name.
	// Servers that share a key pair need it to tell their tokens apart.
	Address string
}

// Verify implements [lobby.Verifier]. Its error wraps one of this package's.
func (v Verifier) Verify(_ context.Context, credential []byte) (lobby.Account, error) {
	switch {
	case v.Issuer.IsZero():
		// That is a point of small order, for which anyone can sign.
		return lobby.Account{}, refuse(ErrAltered, ": this server was given no issuer's key")
	case len(credential) == 0:
		return lobby.Account{}, ErrMissing
	case len(credential) > maxSize:
		return lobby.Account{}, ErrMalformed
	}
	var c claims
	_, err := jwt.ParseWithClaims(string(credential), &c, func(*jwt.Token) (any, error) { return ed25519.PublicKey(v.Issuer[:]), nil },
		jwt.WithValidMethods([]string{jwt.SigningMethodEdDSA.Alg()}), jwt.WithExpirationRequired(), jwt.WithStrictDecoding())
	switch {
	case errors.Is(err, jwt.ErrTokenSignatureInvalid):
		err = ErrAltered
	case errors.Is(err, jwt.ErrTokenExpired):
		err = refuse(ErrExpired, ", %v ago; get a new one", time.Since(c.ExpiresAt.Time).Round(time.Second))
	case err != nil || c.Subject == "" || len(c.Audience) != 1:
		err = ErrMalformed
	case c.Key != v.Key || v.Address != "" && !strings.EqualFold(c.Audience[0], v.Address):
		err = refuse(ErrMisdirected, ": the one at %s with the key %.8s…", c.Audience[0], c.Key.String())
	default:
		return lobby.Account{ID: c.Subject, Name: c.Name}, nil
	}
	return lobby.Account{}, err
}

// A refusal is one of the reasons with its particulars, all of which the player may read.
type refusal struct {
	foretick.Rejection
	reason error
}

func refuse(reason error, format string, particulars ...any) error {
	return refusal{foretick.Rejection(reason.Error() + fmt.Sprintf(format, particulars...)), reason}
}

func (r refusal) Unwrap() []error { return []error{r.Rejection, r.reason} }
