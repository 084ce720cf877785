package game

import (
	"testing"

	"github.com/foretick/foretick"
)

func TestNoTwoPlayersShareACallSign(t *testing.T) {
	holders := map[string]foretick.PlayerID{}
	for p := foretick.PlayerID(1); p <= 3*MeleeSeats; p++ {
		sign := callSign(p)
		if sign == "" || holders[sign] != 0 {
			t.Errorf("player %d is %q, as is player %d", p, sign, holders[sign])
		}
		holders[sign] = p
	}
}
