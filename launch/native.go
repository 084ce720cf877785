//go:build !js

package launch

import (
	"errors"

	"github.com/foretick/foretick/net/lobby"
	"github.com/foretick/foretick/net/lobby/lan"
	"github.com/foretick/foretick/net/lobby/token"
)

// This file has all that launch takes from packages that a browser must not link.

func lanSources() []lobby.Source { return []lobby.Source{lan.Source{}} }

func lanBoards() []lobby.Board { return []lobby.Board{new(lan.Board)} }

// keptToItself reports a room that was not announced because it is on loopback.
func keptToItself(err error) bool { return errors.Is(err, lan.ErrLoopback) }

func tokenVerifier(issuer, server lobby.PublicKey, address string) (lobby.Verifier, error) {
	return token.Verifier{Issuer: issuer, Key: server, Address: address}, nil
}
