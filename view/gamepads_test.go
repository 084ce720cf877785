package view

import (
	"slices"
	"testing"

	"github.com/hajimehoshi/ebiten/v2"
)

func TestGamepadsAreDealtAndStayWithTheirPlayers(t *testing.T) {
	type pads = []ebiten.GamepadID
	for name, c := range map[string]struct {
		plugged []pads // frame by frame
		want    padDeal
	}{
		"none":                              {[]pads{{}}, padDeal{noPad}},
		"a lone player's":                   {[]pads{{4}}, padDeal{4}},
		"too few for the keyboard's player": {[]pads{{0}}, padDeal{noPad, 0}},
		"too few for the others":            {[]pads{{0}}, padDeal{noPad, 0, noPad}},
		"one each":                          {[]pads{{0, 1}}, padDeal{0, 1}},
		"one after another":                 {[]pads{{0}, {0, 1}}, padDeal{1, 0}},
		"another's is unplugged":            {[]pads{{0, 1, 2}, {0, 2}}, padDeal{0, noPad, 2}},
		"the first is unplugged":            {[]pads{{0, 1}, {1}}, padDeal{noPad, noPad, 1}},
		"it comes back with a new id":       {[]pads{{0, 1, 2}, {0, 2}, {0, 2, 3}}, padDeal{0, 3, 2}},
		"one of two comes back":             {[]pads{{0, 1, 2}, {1}, {0, 1}}, padDeal{noPad, 1, 0}},
		"a spare takes over":                {[]pads{{0, 1, 2}, {0, 2}}, padDeal{0, 2}},
	} {
		deal := newPadDeal(len(c.want))
		for _, plugged := range c.plugged {
			deal.update(plugged)
		}
		if !slices.Equal(deal, c.want) {
			t.Errorf("%s: got %v; want %v", name, deal, c.want)
		}
	}
}
