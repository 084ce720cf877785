package main

import (
	"testing"

	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/view"
)

func TestACardIsChosenByNumberClickTapOrGamepad(t *testing.T) {
	cards := []rect{{xy(0, 0), xy(10, 10)}, {xy(20, 0), xy(10, 10)}, {xy(40, 0), xy(10, 10)}}
	for name, c := range map[string]struct {
		press        func(*keys) []*key
		pointer, tap geom.Vec2
		want         int
	}{
		"a number":             {press: func(k *keys) []*key { return []*key{k.cards[1]} }, want: 1},
		"a number too high":    {press: func(k *keys) []*key { return []*key{k.cards[4]} }, want: -1},
		"a click":              {press: func(k *keys) []*key { return []*key{k.click} }, pointer: xy(45, 5), want: 2},
		"a click between":      {press: func(k *keys) []*key { return []*key{k.click} }, pointer: xy(15, 5), want: -1},
		"a tap":                {press: func(*keys) []*key { return nil }, tap: xy(25, 5), want: 1},
		"a tap between":        {press: func(*keys) []*key { return nil }, tap: xy(15, 5), want: -1},
		"left from the first":  {press: func(k *keys) []*key { return []*key{k.previous, k.confirm} }, want: 2},
		"right, not confirmed": {press: func(k *keys) []*key { return []*key{k.next} }, want: -1},
	} {
		s := seat{keys: bindKeys(view.NewDevice(0, 1)), pointer: c.pointer, tap: c.tap, tapped: c.tap != geom.Vec2{}}
		for _, k := range c.press(s.keys) {
			k.pressed = true
		}
		got, chosen := s.chosenCard(cards)
		if !chosen {
			got = -1
		}
		if got != c.want {
			t.Errorf("%s chose card %d; want %d", name, got, c.want)
		}
	}
}
