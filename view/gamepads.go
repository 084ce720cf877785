package view

import (
	"slices"

	"github.com/hajimehoshi/ebiten/v2"
)

// noPad stands for the gamepad of a player who has none.
const noPad ebiten.GamepadID = -1

// A padDeal is each seat's gamepad. Every Device keeps the whole deal, and they agree because they
// see the same gamepads come and go.
type padDeal []ebiten.GamepadID

func newPadDeal(seats int) padDeal { return slices.Repeat(padDeal{noPad}, seats) }

// update leaves each gamepad with its player, and deals the others to those who have none. The
// first seat has the keyboard, so it gets one only if that leaves nobody without.
func (deal padDeal) update(plugged []ebiten.GamepadID) {
	lacking, spare := 0, len(plugged)
	for seat, id := range deal {
		if slices.Contains(plugged, id) {
			spare--
			continue
		}
		deal[seat] = noPad
		lacking++
	}
	first := 0
	if spare < lacking {
		first = 1
	}
	for _, id := range plugged {
		seat := slices.Index(deal[first:], noPad)
		if seat >= 0 && !slices.Contains(deal, id) {
			deal[first+seat] = id
		}
	}
}
