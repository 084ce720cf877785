package sim

import (
	"reflect"
	"testing"

	"github.com/foretick/foretick/internal/engine"
)

func TestAnEndWinsOverATravelAndAKickStands(t *testing.T) {
	end := func(reason string) engine.Effect { return engine.Effect{Kind: engine.EndEffect, Reason: reason} }
	travel := func(to string) engine.Effect {
		return engine.Effect{Kind: engine.TravelEffect, To: engine.Destination{Map: to}}
	}
	kick, payload := engine.Effect{Kind: engine.KickEffect, Player: 1}, engine.Effect{Kind: engine.PayloadEffect, Player: 2}
	for _, c := range []struct {
		name          string
		effects, want Outcome
		final         bool
	}{
		{"nothing", nil, nil, false},
		{"a kick", Outcome{kick}, Outcome{kick}, false},
		{"the first end", Outcome{end("a"), end("b")}, Outcome{end("a")}, true},
		{"the last travel", Outcome{travel("a"), travel("b")}, Outcome{travel("b")}, true},
		{"an end between travels", Outcome{travel("a"), end("b"), travel("c")}, Outcome{end("b")}, true},
		{"players come first", Outcome{payload, travel("a"), kick}, Outcome{payload, kick, travel("a")}, true},
	} {
		got := Settle(c.effects)
		final, ok := got.Final()
		if !reflect.DeepEqual(got, c.want) || ok != c.final || ok && !IsFinal(final) {
			t.Errorf("%s: got %+v, final: %v", c.name, got, ok)
		}
	}
}
