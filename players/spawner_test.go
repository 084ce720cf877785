package players_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/systems/smoothing"
)

func TestAClientFindsAPawnThatComesLateAfterADeathAndTwice(t *testing.T) {
	type camera struct{ Zoom uint8 }
	var bound []ecs.Entity
	game := newGame(players.Config{
		Wait:   true,
		OnJoin: func(c *foretick.Context, _ foretick.Join, e ecs.Entity) { ecs.Set(c.World(), e, camera{3}) },
		OnBind: func(_ *foretick.Context, _ foretick.PlayerID, pawn ecs.Entity) { bound = append(bound, pawn) },
	}, foretick.Replicate[camera])
	nettest.EveryModel(t, game, nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		bound = nil
		a := m.Join(far)
		nettest.Hold(a, players.MoveInput{Move: east.Move, Yaw: 1})
		m.Ready()
		m.Run(time.Second)
		p, want := a.Player(), []ecs.Entity{}
		controller := players.ControllerOf(a.World(), p)
		check := func(when string, change func(*foretick.Context, *players.Spawner)) {
			t.Helper()
			m.InRules(func(c *foretick.Context) { change(c, spawnerOf(c)) })
			m.Run(time.Second)
			pawn := players.PawnOf(m.Authority(), p)
			if want = slices.Compact(append(want, pawn)); players.LocalPawn(a.Context(), p) != pawn || !slices.Equal(bound, want) {
				t.Fatalf("%s: bound %v, want %v", when, bound, want)
			}
			if n := ecs.NewFilter1[foretick.Transform](a.World()).Count(); pawn != 0 && (n != 1 || pawnPos(a.World(), p).X < 3) {
				t.Errorf("%s: %d bodies, the pawn at %v", when, n, pawnPos(a.World(), p))
			}
		}
		check("late", func(c *foretick.Context, s *players.Spawner) { s.Respawn(c, p) })
		check("gone", func(c *foretick.Context, _ *players.Spawner) { c.World().Despawn(players.PawnOf(c.World(), p)) })
		check("after a death", func(c *foretick.Context, _ *players.Spawner) { ecs.Set(c.World(), controller, components.Respawn{}) })
		check("twice", func(c *foretick.Context, s *players.Spawner) { s.Respawn(c, p); s.Respawn(c, p) })
		check("joined again", func(c *foretick.Context, s *players.Spawner) { s.Join(c, foretick.Join{Player: p}) })
		kept, view := ecs.Get[camera](a.World(), controller), ecs.Get[players.Controller](a.World(), controller)
		if len(want) != 4 || kept == nil || kept.Zoom != 3 || view.Yaw < 0.99 || view.Pawn != want[3] {
			t.Errorf("pawns %v; the controller has %+v and %+v", want, kept, view)
		}
	})
}

func TestLeavingRemovesWhatThePlayerOwnsButNotWhatTheyBorrowed(t *testing.T) {
	nettest.EveryModel(t, newGame(players.Config{}), nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		a, b := m.Join(far), m.Join(far)
		m.Ready()
		ride, p := addCar(m), b.Player()
		m.InRules(func(c *foretick.Context) {
			ecs.Set(c.World(), c.Spawn(p), foretick.Transform{})
			spawnerOf(c).Possess(c, p, ride)
		})
		m.Run(time.Second)
		before := ecs.NewFilter1[foretick.Transform](a.World()).Count()
		b.Leave()
		m.Run(2 * time.Second)
		w := a.World()
		if n := ecs.NewFilter1[foretick.Transform](w).Count(); before != 4 || n != 2 || !w.Alive(ride) || ecs.Has[foretick.Owner](w, ride) {
			t.Errorf("%d bodies became %d; the car is there: %t", before, n, w.Alive(ride))
		}
		if components.StateOf(w, p) != nil || players.ControllerOf(m.Authority(), p) != 0 || components.StateOf(w, a.Player()) == nil {
			t.Error("the wrong player's state was removed")
		}
	})
}

func TestACarIsPredictedAndHandedOverWithoutAFlick(t *testing.T) {
	nettest.Run(t, newGame(players.Config{}), nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		a, b := m.Join(far), m.Join(far)
		m.Ready()
		ride := addCar(m)
		nettest.Hold(a, east)
		nettest.Hold(b, east)
		m.InRules(func(c *foretick.Context) { spawnerOf(c).Possess(c, a.Player(), ride) })
		m.Run(time.Second)
		settled := a.Report().Corrections
		m.Run(2 * time.Second)
		if a.Report().Corrections != settled || !ecs.Has[foretick.Predicted](a.World(), ride) || ecs.Has[foretick.Predicted](b.World(), ride) {
			t.Fatalf("driving: %v", a.Mispredictions())
		}
		watch := newWatch(m, ride, a, b)
		m.InRules(func(c *foretick.Context) { spawnerOf(c).Possess(c, b.Player(), ride) })
		nettest.Hold(a, west)
		watch.run(2 * time.Second)
		if speed := ecs.Get[car](m.Authority(), ride).Speed; speed < 9.9 || players.LocalPawn(a.Context(), a.Player()) != 0 {
			t.Errorf("the last driver still has a say: speed %v", speed)
		}
		m.InRules(func(c *foretick.Context) { spawnerOf(c).Unpossess(c, b.Player()) })
		watch.run(3 * time.Second)
		t.Logf("largest steps in a frame: %.3f m back, %.3f m on", watch.back, watch.on)
		if speed := ecs.Get[car](m.Authority(), ride).Speed; speed > 0.2 || watch.back > 1.0/64 || watch.on > 0.6 {
			t.Errorf("it coasted to %v m/s, and was drawn stepping %v m back and %v m on", speed, watch.back, watch.on)
		}
	})
}

func TestASpawnerInsideAQuerySaysWhatToDo(t *testing.T) {
	nettest.Run(t, newGame(players.Config{}), nettest.Config{Model: foretick.Offline}, func(t *testing.T, m *nettest.Match) {
		a := m.Join(far)
		m.Ready()
		var text string
		m.InRules(func(c *foretick.Context) {
			defer func() { text, _ = recover().(string) }()
			for q := ecs.NewFilter1[players.Pawn](c.World()).Query(); q.Next(); {
				spawnerOf(c).Respawn(c, a.Player())
			}
		})
		if !strings.Contains(text, "Spawner.Respawn was called inside a query") {
			t.Errorf("got %q", text)
		}
	})
}

// A watch keeps the largest steps along X that clients drew an entity taking.
type watch struct {
	m        *nettest.Match
	e        ecs.Entity
	clients  []*nettest.Client
	back, on float64
}

func newWatch(m *nettest.Match, e ecs.Entity, clients ...*nettest.Client) *watch {
	return &watch{m: m, e: e, clients: clients}
}

func (w *watch) run(d time.Duration) {
	drawn := func() (xs []float64) {
		for _, c := range w.clients {
			at, _ := smoothing.Drawn(c.Context(), w.e)
			xs = append(xs, at.Pos.X)
		}
		return xs
	}
	for range d / (8 * ms) {
		was := drawn()
		w.m.Run(8 * ms)
		for i, x := range drawn() {
			w.back, w.on = max(w.back, was[i]-x), max(w.on, x-was[i])
		}
	}
}
