package record_test

import (
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/internal/replay"
	"github.com/foretick/foretick/net/internal/fixture"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/save"
)

func lossy() nettest.Link {
	return nettest.Link{RTT: 80 * time.Millisecond, Jitter: 10 * time.Millisecond, Loss: 0.05}
}

func quiet() play.Config { return play.Config{Log: slog.New(slog.DiscardHandler)} }

func statesTo(path string) func(*play.Config) { return func(c *play.Config) { c.RecordState = path } }

// spell prints what a world has of the fixture's game.
func spell(w *ecs.World) string {
	lines := []string{fmt.Sprint(ecs.ReadResource[fixture.Tally](w))}
	for q := ecs.NewFilter1[foretick.Transform](w).Read(); q.Next(); {
		body, _ := ecs.Read[fixture.Body](w, q.Entity())
		bullet, _ := ecs.Read[fixture.Bullet](w, q.Entity())
		lines = append(lines, fmt.Sprint(q.Entity(), q.Get(), body, bullet))
	}
	slices.Sort(lines)
	return strings.Join(lines, "\n")
}

// A viewing is a recording that is open, and the shots that it has played.
type viewing struct {
	*play.Session
	shots []string
}

func view(t *testing.T, path string) *viewing {
	t.Helper()
	v := &viewing{}
	var err error
	v.Session, err = play.Replay(func() *foretick.Game {
		g := fixture.New()
		foretick.OnEvent(g, func(_ *foretick.Context, e foretick.Event[fixture.Shot]) {
			v.shots = append(v.shots, fmt.Sprint(e.Tick, e.Source, e.Value))
		})
		return g
	}, path, quiet())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = v.Close() })
	return v
}

func whatIf(t *testing.T, newGame func() *foretick.Game, path string, c play.Config) *foretick.WhatIf {
	t.Helper()
	s, err := play.WhatIf(newGame, path, c)
	if err == nil {
		err = errors.Join(s.Run(t.Context()), s.Close())
	}
	if err != nil {
		t.Fatal(err)
	}
	return s.Report().WhatIf
}

// requireWhole runs a file's frames again, which compares every field of every tick.
func requireWhole(t *testing.T, path string, ticks int) {
	t.Helper()
	if got := whatIf(t, fixture.New, path, quiet()); got.Tick != 0 || got.TicksCompared < ticks {
		t.Errorf("%s: got %+v; want %d ticks that agree", filepath.Base(path), got, ticks)
	}
}

func TestStatesShowWhatAReplayComputesUnderEveryModel(t *testing.T) {
	for _, model := range foretick.Models() {
		for _, hosted := range []bool{false, true} {
			dir := t.TempDir()
			replayed, states := filepath.Join(dir, "a.replay"), filepath.Join(dir, "a.states")
			config := nettest.Config{Model: model, Hosted: hosted, Record: replayed, Adjust: statesTo(states)}
			nettest.Run(t, fixture.New, config, func(_ *testing.T, m *nettest.Match) {
				m.Join(lossy()).Bot(foretick.Fight)
				m.Join(lossy()).Bot(foretick.Fight)
				m.Ready()
				m.Run(6 * time.Second)
			})
			t.Run(fmt.Sprint(model, " ", hosted), func(t *testing.T) {
				requireWhole(t, states, 330)
				requireAlike(t, view(t, replayed), view(t, states))
			})
		}
	}
}

func requireAlike(t *testing.T, replayed, shown *viewing) {
	for _, tick := range []foretick.Tick{100, 330, 301, 300, 7, 8, 299} {
		replayed.Playback().Seek(tick)
		shown.Playback().Seek(tick)
		if want, got := spell(replayed.World()), spell(shown.World()); got != want || len(shown.shots) > 0 {
			t.Fatalf("tick %d has\n%s\nand played %v; want\n%s", tick, got, shown.shots, want)
		}
	}
	// They are drawn alike too, at half speed and then paused.
	now := time.Now()
	for frame := range 100 {
		var drawn []string
		for _, v := range []*viewing{replayed, shown} {
			if frame == 0 {
				v.Playback().Seek(100)
			}
			v.Playback().SetSpeed([]float64{1, 0.5, 0}[frame/40])
			v.Update(now.Add(time.Duration(frame) * 50 * time.Millisecond))
			at, _ := foretick.Drawn[foretick.Transform](v.Context(), fixture.BodyOf(v.World(), 2))
			drawn = append(drawn, fmt.Sprint(v.Playback().Tick(), at, v.shots))
		}
		if frame > 0 && drawn[0] != drawn[1] {
			t.Fatalf("frame %d has %s; want %s", frame, drawn[1], drawn[0])
		}
	}
	if tick := shown.Playback().Tick(); len(shown.shots) < 2 || tick < 275 || tick > 279 {
		t.Errorf("it came to tick %d, and played %v", tick, shown.shots)
	}
}

func TestAGuestRecordsThroughALateJoinATravelAndAMigration(t *testing.T) {
	for _, model := range []foretick.Model{foretick.Server, foretick.Rollback} {
		dir := t.TempDir()
		newGame := func() *foretick.Game {
			g := fixture.New()
			g.AddSystem(foretick.Rules, "travel", func(c *foretick.Context) {
				if c.Tick() == 400 && foretick.SettingsOf[fixture.Settings](c).BulletLife == 40 {
					c.Travel(foretick.Destination{Settings: foretick.WithSettings(fixture.Settings{BulletLife: 41})})
				}
			})
			return g
		}
		nettest.Run(t, newGame, nettest.Config{Model: model, Hosted: true, Seats: 4}, func(t *testing.T, m *nettest.Match) {
			m.Join(lossy()).Bot(foretick.Fight)
			m.Ready()
			m.Run(2 * time.Second)
			late := m.JoinWith(lossy(), statesTo(filepath.Join(dir, "a.states")))
			late.Bot(foretick.Fight)
			m.Ready()
			m.Run(8 * time.Second)
			m.Host().HandOver()
			m.Run(4 * time.Second)
			if late.Report().Migrations != 1 {
				t.Errorf("got %+v", late.Report())
			}
		})
		paths, _ := filepath.Glob(filepath.Join(dir, "*"))
		samples := 0
		for _, path := range paths {
			s, err := replay.OpenStates(path)
			if err != nil || s.Cut || s.Drawn != (model == foretick.Server) || filepath.Base(path) == "a.states" && s.First < 100 {
				t.Fatalf("%s, %s: got %v, and %+v", model, path, err, s)
			}
			if v := view(t, path); v.Run(t.Context()) != nil || len(v.shots) == 0 {
				t.Errorf("%s, %s: it played %v, and ended as %+v", model, path, v.shots, v.Status())
			}
			if samples += s.Len; !s.Drawn {
				requireWhole(t, path, s.Len)
			}
		}
		// A peer's world outlasts its host, and a client's is built again.
		if want := map[foretick.Model]int{foretick.Server: 3, foretick.Rollback: 2}[model]; len(paths) != want || samples < 600 {
			t.Errorf("%s: got %d samples in %v", model, samples, paths)
		}
	}
}

func TestAClientRecordsWhatItDrewAndNothingElse(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.states")
	drawn, shots := map[foretick.Tick]geom.Vec3{}, 0
	var hidden ecs.Entity
	nettest.Run(t, fixture.New, nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		other, own := m.Join(lossy()), m.JoinWith(lossy(), statesTo(path))
		other.Bot(foretick.Fight)
		own.Bot(foretick.Fight)
		m.Ready()
		m.InRules(func(c *foretick.Context) {
			hidden = fixture.Drift(c, geom.Vec3{}, geom.Vec2{X: 1})
			ecs.Set(c.World(), hidden, foretick.OwnerOnly{})
			ecs.Get[fixture.Body](c.World(), fixture.BodyOf(c.World(), 1)).Secret = 99
		})
		for range 240 {
			m.Run(time.Second / 60)
			c := own.Context()
			at, _ := foretick.Drawn[foretick.Transform](c, fixture.BodyOf(c.World(), 1))
			if _, again := drawn[c.Tick()]; !again {
				drawn[c.Tick()] = at.Pos
			}
		}
		own.Leave()
		shots = own.Report().EventsPlayed
	})
	v := view(t, path)
	ticks := slices.Sorted(maps.Keys(drawn))
	for _, tick := range ticks[1:] {
		v.Playback().Seek(tick)
		w, body := v.World(), fixture.BodyOf(v.World(), 1)
		at, _ := ecs.Read[foretick.Transform](w, body)
		if b, _ := ecs.Read[fixture.Body](w, body); at.Pos.Dist(drawn[tick]) > 1e-4 || w.Alive(hidden) || b.Secret != 0 {
			t.Fatalf("tick %d has the other at %v, as %+v; it was drawn at %v", tick, at.Pos, b, drawn[tick])
		}
	}
	if v = view(t, path); v.Run(t.Context()) != nil || len(v.shots) != shots || shots < 4 || v.Playback().Player() != 2 || drawn[ticks[0]] == drawn[ticks[200]] {
		t.Errorf("it played %d shots of %d, and ended as %+v", len(v.shots), shots, v.Status())
	}
	if _, err := play.WhatIf(fixture.New, path, quiet()); err == nil || !strings.Contains(err.Error(), "record on the server") {
		t.Errorf("a what-if got %v", err)
	}
}

type bounty struct{ Points int32 }

// hunt gives each body its bounty on tick 70, and a cheat's extra on tick 100.
func hunt(extra int32) func() *foretick.Game {
	return func() *foretick.Game {
		g := fixture.New()
		foretick.UseTuning(g, bounty{1})
		g.AddSystem(foretick.Rules, "reward", func(c *foretick.Context) {
			for q := ecs.NewFilter1[fixture.Body](c.World()).Query(); q.Next(); {
				q.Get().Score += map[foretick.Tick]int32{70: foretick.TuningOf[bounty](c).Points, 100: extra}[c.Tick()]
			}
		})
		return g
	}
}

func TestAWhatIfNamesTheFirstTickAndFieldThatDiffer(t *testing.T) {
	dir := t.TempDir()
	replayed, states := filepath.Join(dir, "a.replay"), filepath.Join(dir, "a.states")
	tuned := func(points int32) play.Config {
		c := quiet()
		c.Tuner, _ = play.NewTuner(hunt(0))
		if err := c.Tuner.Set(foretick.WithTuning(bounty{points})); err != nil {
			t.Fatal(err)
		}
		return c
	}
	host := tuned(2)
	config := nettest.Config{Record: replayed, Adjust: func(c *play.Config) { c.RecordState, c.Tuner = states, host.Tuner }}
	var body ecs.Entity
	nettest.Run(t, hunt(0), config, func(t *testing.T, m *nettest.Match) {
		m.Join(lossy()).Bot(foretick.Fight)
		m.Ready()
		if err := host.Tuner.Set(foretick.WithTuning(bounty{3})); err != nil {
			t.Fatal(err)
		}
		m.Run(9 * time.Second)
		body = fixture.BodyOf(m.Authority(), 1)
		m.Run(2 * time.Second)
	})
	score := func(tick foretick.Tick, now string) []foretick.Difference {
		return []foretick.Difference{{Tick: tick, Entity: body, Component: "fixture.Body", Field: "Score", Recorded: "3", Now: now}}
	}
	for _, c := range []struct {
		path   string
		extra  int32
		config play.Config
		tick   foretick.Tick
		want   []foretick.Difference
	}{
		{replayed, 0, quiet(), 0, nil}, {states, 0, quiet(), 0, nil},
		{replayed, 0, tuned(3), 0, nil}, {states, 0, tuned(3), 0, nil},
		{replayed, 0, tuned(8), 70, score(70, "8")}, {states, 0, tuned(8), 70, score(70, "8")},
		{replayed, 2, quiet(), 100, score(600, "5")}, {states, 2, quiet(), 100, score(100, "5")},
	} {
		var log strings.Builder
		c.config.Log = slog.New(slog.NewTextHandler(&log, nil))
		got := whatIf(t, hunt(c.extra), c.path, c.config)
		if got.Tick != c.tick || !slices.Equal(got.Differences, c.want) || got.TicksCompared < 660 || (got.Note != "") != (c.path == replayed && c.extra > 0) {
			t.Errorf("%s with %d extra: got %+v; want tick %d and %v", c.path, c.extra, got, c.tick, c.want)
		}
		if len(c.want) > 0 && !strings.Contains(log.String(), c.want[0].String()) {
			t.Errorf("the log has %q", log.String())
		}
	}

	s, err := play.WhatIf(hunt(0), states, tuned(8))
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range [][2]int32{{650, 8}, {69, 0}, {620, 8}, {70, 8}} {
		s.Playback().Seek(foretick.Tick(c[0]))
		if b, _ := ecs.Read[fixture.Body](s.World(), body); b.Score != c[1] {
			t.Errorf("a seek to tick %d has %+v", c[0], b)
		}
	}
	if got := s.Report().WhatIf; s.Close() != nil || got.TicksCompared != 650 || len(got.Differences) != 1 {
		t.Errorf("after seeks got %+v", got)
	}
}

func TestOneFileCannotTakeBothKinds(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a")
	if _, err := play.Offline(fixture.New, play.Config{Record: path, RecordState: path}); err == nil || !strings.Contains(err.Error(), "name two files") {
		t.Errorf("got %v", err)
	}
}

// vault has some tuning, and one entity with one component.
func vault[T, Held any](tuning T, held Held) func() *foretick.Game {
	return func() *foretick.Game {
		g := foretick.NewGame("vault")
		foretick.UseTuning(g, tuning)
		foretick.Replicate[Held](g)
		foretick.StoreAs[Held](g, "vault.Held")
		g.AddSystem(foretick.Start, "fill", func(c *foretick.Context) { ecs.Set(c.World(), c.Spawn(0), held) })
		return g
	}
}

func TestWhatAClientWasNotSentFitsAnyRange(t *testing.T) {
	type (
		positive struct {
			Points int32 `net:"min=1"`
		}
		purse struct {
			Gold  float64 `net:"owner,step=0.5,min=1,max=99"`
			Shown int32
		}
		richPurse struct {
			Gold  float64 `net:"owner,step=0.5,min=2,max=99"`
			Shown int32
		}
		showyPurse struct {
			Gold  float64 `net:"owner,step=0.5,min=1,max=99"`
			Shown int32   `net:"min=1"`
		}
	)
	path, recorded := filepath.Join(t.TempDir(), "a.states"), vault(bounty{5}, purse{Gold: 5})
	nettest.Run(t, recorded, nettest.Config{}, func(_ *testing.T, m *nettest.Match) {
		m.JoinWith(lossy(), statesTo(path))
		m.Ready()
		m.Run(time.Second)
	})
	s, err := play.Replay(vault(positive{9}, richPurse{Gold: 9}), path, quiet())
	if err != nil {
		t.Fatal(err)
	}
	s.Playback().Seek(s.Playback().Last())
	var purses []richPurse
	for q := ecs.NewFilter1[richPurse](s.World()).Read(); q.Next(); {
		purses = append(purses, q.Get())
	}
	if tuning := foretick.TuningOf[positive](s.Context()); s.Close() != nil || tuning.Points != 5 || !slices.Equal(purses, []richPurse{{Gold: 2}}) {
		t.Errorf("it showed %v and %v", tuning, purses)
	}
	if _, err := play.Replay(vault(bounty{}, showyPurse{1, 1}), path, quiet()); !errors.Is(err, save.ErrLoss) {
		t.Errorf("a zero that was sent got %v", err)
	}
}
