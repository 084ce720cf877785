package main

import (
	"testing"
	"time"

	"github.com/foretick/foretick/systems/effects"
)

func TestAnEffectIsPutInWords(t *testing.T) {
	drain := []effects.Modifier{{Attribute: health, Value: -9}}
	for want, effect := range map[string]effects.Effect{
		"85 damage":          {Damage: 85},
		"70 health":          {Changes: []effects.Modifier{{Attribute: health, Value: 70}}},
		"36 damage over 4 s": {Duration: 4 * time.Second, Period: time.Second, Changes: drain},
		"slowed for 1.5 s":   {Name: "Slowed", Duration: 1500 * time.Millisecond},
	} {
		if got := effectInWords(effect); got != want {
			t.Errorf("got %q; want %q", got, want)
		}
	}
}
