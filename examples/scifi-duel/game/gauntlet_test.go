package game_test

import (
	"testing"

	"github.com/foretick/foretick/examples/scifi-duel/game"
	"github.com/foretick/foretick/net/nettest"
)

func TestGauntlet(t *testing.T) {
	nettest.Gauntlet(t, game.New, nettest.GauntletConfig{Sample: 4})
}
