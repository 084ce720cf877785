//go:build js

package launch

import (
	"errors"

	"github.com/foretick/foretick/net/lobby"
)

func lanSources() []lobby.Source { return nil }

func lanBoards() []lobby.Board { return nil }

func keptToItself(error) bool { return false }

func tokenVerifier(_, _ lobby.PublicKey, _ string) (lobby.Verifier, error) {
	return nil, errors.New("a browser cannot check connect tokens")
}
