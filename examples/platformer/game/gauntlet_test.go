package game

import (
	"testing"

	"github.com/foretick/foretick/net/nettest"
)

func TestGauntlet(t *testing.T) {
	nettest.Gauntlet(t, New, nettest.GauntletConfig{Sample: 6})
}
