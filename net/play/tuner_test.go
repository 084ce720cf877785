package play_test

import (
	"context"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/systems/effects"
	"github.com/foretick/foretick/systems/motion"
)

type knobs struct {
	Speed float64 `net:"step=0.01,min=0,max=50"`
	// Wide makes a change take several commands.
	Wide [150]float64
}

// firstTicks has, for each game, the first tick that it ever stepped at each speed.
type firstTicks struct {
	sync.Mutex
	of map[*foretick.Game]map[float64]foretick.Tick
}

func (f *firstTicks) note(c *foretick.Context) {
	values := foretick.TuningOf[knobs](c)
	f.Lock()
	defer f.Unlock()
	if f.of[c.Game()] == nil {
		f.of[c.Game()] = map[float64]foretick.Tick{}
	}
	if _, known := f.of[c.Game()][values.Speed]; !known {
		f.of[c.Game()][values.Speed] = c.Tick()
	}
}

func tunedGame(speed float64, watch func(*foretick.Context)) func() *foretick.Game {
	return func() *foretick.Game {
		g := foretick.NewGame("tuned")
		foretick.UseTuning(g, knobs{Speed: speed})
		players.Install(g, players.Config{Tuned: foretick.Tune(func(k knobs) motion.Params {
			p := motion.DefaultParams()
			p.WalkSpeed, p.Radius = k.Speed, p.Radius+k.Wide[149]
			return p
		})})
		if watch != nil {
			g.AddSystem(foretick.Simulate, "watch", watch)
		}
		return g
	}
}

func newTuner(t *testing.T, newGame func() *foretick.Game) *play.Tuner {
	t.Helper()
	tuner, err := play.NewTuner(newGame)
	if err != nil {
		t.Fatal(err)
	}
	return tuner
}

func retune(t *testing.T, tuner *play.Tuner, speed float64) {
	t.Helper()
	if err := tuner.Set(foretick.WithTuning(knobs{Speed: speed, Wide: [150]float64{149: 0.125}})); err != nil {
		t.Fatal(err)
	}
}

func requireSpeed(t *testing.T, want float64, clients ...*nettest.Client) {
	t.Helper()
	for _, c := range clients {
		walker, _ := ecs.Read[motion.Walker](c.World(), players.LocalPawn(c.Context(), c.Player()))
		if got := foretick.TuningOf[knobs](c.Context()); got.Speed != want || walker.WalkSpeed != want || walker.Radius != 0.4+got.Wide[149] {
			t.Fatalf("player %d has a speed of %v, and a walker of %+v; want %v", c.Player(), got.Speed, walker, want)
		}
	}
}

var tunedLink = nettest.Link{RTT: 120 * time.Millisecond, Jitter: 10 * time.Millisecond, Loss: 0.05}

func TestNewTuningComesIntoForceOnOneTickEverywhere(t *testing.T) {
	for _, model := range foretick.Models() {
		t.Run(string(model), func(t *testing.T) {
			firsts := firstTicks{of: map[*foretick.Game]map[float64]foretick.Tick{}}
			newGame := tunedGame(5, firsts.note)
			tuner := newTuner(t, newGame)
			config := nettest.Config{Model: model, Adjust: func(c *play.Config) { c.Tuner = tuner }}
			nettest.Run(t, newGame, config, func(t *testing.T, m *nettest.Match) {
				a, b := m.Join(tunedLink), m.Join(tunedLink)
				nettest.Hold(a, players.MoveInput{Move: geom.Vec2{X: 1}})
				m.Ready()
				m.Run(3 * time.Second)
				before := a.Report()
				retune(t, tuner, 9)
				m.Run(200 * time.Millisecond)
				retune(t, tuner, 2) // while the first is still to come
				m.Run(3 * time.Second)
				requireSpeed(t, 2, a, b)
				after := a.Report()
				if after.Corrections != before.Corrections || after.MetresMoved < before.MetresMoved+8 {
					t.Errorf("the change took %d corrections, and the pawn went %v m", after.Corrections-before.Corrections, after.MetresMoved-before.MetresMoved)
				}
				m.RequireConverged()
			})
			for _, speed := range []float64{9, 2} {
				ticks := map[foretick.Tick]int{}
				for _, of := range firsts.of {
					ticks[of[speed]]++
				}
				if len(ticks) != 1 || ticks[0] > 0 || model != foretick.Offline && len(firsts.of) < 3 {
					t.Errorf("%d worlds first had a speed of %v on ticks %v", len(firsts.of), speed, ticks)
				}
			}
		})
	}
}

func TestTuningOutlastsALateJoinAReconnectATravelAndAMigration(t *testing.T) {
	for _, model := range foretick.Models()[1:] {
		t.Run(string(model), func(t *testing.T) {
			newGame := tunedGame(5, nil)
			first, second := newTuner(t, newGame), newTuner(t, newGame)
			retune(t, first, 6)
			retune(t, second, 1) // a guest's counts for nothing
			config := nettest.Config{Model: model, Hosted: true, Adjust: func(c *play.Config) { c.Tuner = first }}
			nettest.Run(t, newGame, config, func(t *testing.T, m *nettest.Match) {
				join := func() *nettest.Client { return m.JoinWith(tunedLink, func(c *play.Config) { c.Tuner = second }) }
				a := join()
				m.Ready()
				m.Run(time.Second)
				requireSpeed(t, 6, a)

				a.Partition(true)
				retune(t, first, 7)
				m.Run(12 * time.Second)
				a.Partition(false)
				b := join()
				m.Ready()
				m.Run(8 * time.Second)
				requireSpeed(t, 7, a, b)
				if a.Report().Reconnects == 0 {
					t.Error("nobody reconnected")
				}

				retune(t, first, 8)
				m.InRules(func(c *foretick.Context) { c.Travel(foretick.Destination{}) })
				m.Run(4 * time.Second)
				requireSpeed(t, 8, a, b)

				m.Host().HandOver()
				m.Run(4 * time.Second)
				requireSpeed(t, 8, a, b)
				retune(t, second, 3)
				m.Run(3 * time.Second)
				requireSpeed(t, 3, a, b)
				m.RequireConverged()
			})
		})
	}
}

func TestAReplayHoldsItsTuningAndPlaysInABuildWithOtherDefaults(t *testing.T) {
	path, newGame := filepath.Join(t.TempDir(), "match.replay"), tunedGame(5, nil)
	tuner := newTuner(t, newGame)
	nettest.Run(t, newGame, nettest.Config{Record: path, Adjust: func(c *play.Config) { c.Tuner = tuner }}, func(t *testing.T, m *nettest.Match) {
		nettest.Hold(m.Join(tunedLink), players.MoveInput{Move: geom.Vec2{X: 1}})
		m.Ready()
		m.Run(time.Second)
		retune(t, tuner, 9)
		m.Run(2 * time.Second)
	})
	firsts := firstTicks{of: map[*foretick.Game]map[float64]foretick.Tick{}}
	s, err := play.Replay(tunedGame(1, firsts.note), path, play.Config{})
	if err != nil {
		t.Fatal(err)
	}
	err = s.Run(context.Background())
	speeds := firsts.of[s.Context().Game()]
	if closing := s.Close(); err != nil || closing != nil || len(speeds) != 2 || speeds[5] != 1 || speeds[9] < 60 {
		t.Errorf("the replay had speeds from ticks %v, and ended with %v and %v", speeds, err, closing)
	}
}

func TestATunerRefusesUnfitValues(t *testing.T) {
	tuner := newTuner(t, tunedGame(5, nil))
	for want, values := range map[string]foretick.Tuning{
		"field Speed is 51, outside 0 to 50": foretick.WithTuning(knobs{Speed: 51}),
		"Radius, Height and CrouchHeight":    foretick.WithTuning(knobs{Wide: [150]float64{149: -1}}),
		"is tuned by a play_test.knobs":      foretick.WithTuning(7),
	} {
		if err := tuner.Set(values); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v; want %q", err, want)
		}
	}
	if _, err := play.NewTuner(func() *foretick.Game { return foretick.NewGame("fixed") }); err == nil {
		t.Error("a game with no tuning was given a tuner")
	}
}

func TestATunerRefusesDamageInAGameThatHasNone(t *testing.T) {
	tuner := newTuner(t, func() *foretick.Game {
		g := foretick.NewGame("harmless")
		foretick.UseTuning(g, knobs{})
		effects.Install(g, effects.Config{Tuned: foretick.Tune(func(k knobs) map[effects.ID]effects.Effect {
			return map[effects.ID]effects.Effect{1: {Name: "Sting", Damage: k.Speed}}
		})})
		return g
	})
	if err := tuner.Set(foretick.WithTuning(knobs{Speed: 1})); err == nil || !strings.Contains(err.Error(), "InstallDamage") {
		t.Errorf("got %v", err)
	}
}
