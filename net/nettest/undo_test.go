package nettest_test

import (
	"errors"
	"testing"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/net/internal/fixture"
	"github.com/foretick/foretick/net/nettest"
)

type (
	// Cast is predicted, and makes a Spark unless the body has a score.
	Cast  struct{ Body ecs.Entity }
	Spark struct{}
)

func sparking(undo bool) func() *foretick.Game {
	return with(func(g *foretick.Game) {
		foretick.DeclareEvent[Spark](g, foretick.EventOptions{Reliable: true, Undo: undo})
		foretick.HandleCommand(g, foretick.CommandOptions{Predicted: true, PerSecond: 1, Burst: 2}, func(c *foretick.Context, _ foretick.Caller, cast Cast) (foretick.None, error) {
			if ecs.Get[fixture.Body](c.World(), cast.Body).Score == 0 {
				foretick.Emit(c, cast.Body, foretick.ToViewers(), Spark{})
			}
			return foretick.None{}, nil
		})
		foretick.OnEvent(g, func(c *foretick.Context, e foretick.Event[Spark]) {
			ecs.Set(c.World(), c.World().SpawnLocal(), foretick.EffectOf{Event: e.ID})
		})
	})
}

func TestACancelledEventTakesItsEffectsWithItOnlyIfAsked(t *testing.T) {
	for undo, left := range map[bool]int{true: 1, false: 2} {
		served(t, sparking(undo), func(t *testing.T, m *nettest.Match) {
			a := m.Join(far)
			m.Ready()
			m.Run(sec)
			body := bodyOf(m, a)
			send(t, a, Cast{body})
			m.Run(sec)
			m.InRules(func(c *foretick.Context) { ecs.Get[fixture.Body](c.World(), body).Score++ })
			send(t, a, Cast{body})
			m.RunUntil(sec, func() bool { return count[foretick.EffectOf](a.World()) == 2 })
			if m.Run(2 * sec); count[foretick.EffectOf](a.World()) != left || a.Report().EventsCancelled != 1 {
				t.Errorf("with Undo %v, %d effects are left after %d cancellations; want %d after 1", undo, count[foretick.EffectOf](a.World()), a.Report().EventsCancelled, left)
			}
		})
	}
}

func TestASenderOverTheRateIsToldAtOnceAndEarnsNoStrike(t *testing.T) {
	served(t, sparking(false), func(t *testing.T, m *nettest.Match) {
		a := m.Join(far)
		m.Ready()
		m.Run(sec)
		cast := Cast{bodyOf(m, a)}
		send(t, a, cast)
		send(t, a, cast)
		if _, err := foretick.SendCommand(a.Context(), a.Player(), cast); !errors.Is(err, foretick.ErrTooFast) {
			t.Errorf("the third of a burst of two got %v", err)
		}
		m.Run(2 * sec)
		send(t, a, cast)
		if m.Run(sec); a.Report().EventsConfirmed != 3 || m.Report().Server.Strikes != 0 {
			t.Errorf("got %d sparks and %d strikes; want 3 and none", a.Report().EventsConfirmed, m.Report().Server.Strikes)
		}
	})
}
