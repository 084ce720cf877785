package compat

import (
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/save"
)

var recordStates = flag.String("record-states", "", "record the mine in this `directory`, for a new version's fixtures")

// The mine is the game of the fixtures states1-*.states. It is played in two builds, which store their types
// under the same names.
type (
	lever struct{ Pull int8 }
	cart  struct {
		Ore   uint8
		Speed float64 `net:"step=1/8"`
		Lamp  bool
		Towed ecs.Entity
	}
	seam    struct{ Left int32 }
	canary  struct{ Age uint16 } // on no entity
	sack    struct{ Kilos uint8 }
	weighed struct {
		By    string
		Sacks []sack
	}
	shout       struct{ Loud uint8 }
	mineRules   struct{ Depth uint16 }
	mineNumbers struct{ Yield, Slope int16 }
)

// In the patch fields are renamed, widened, reordered, added and gone, and so are types.
type (
	patchedLever struct {
		Brake bool
		Pull  int32
	}
	wagon struct {
		Towed ecs.Entity
		Rust  uint8
		Speed float32 `net:"step=1/64"`
		Load  float64
	}
	patchedSeam struct {
		Grade uint8
		Left  int64
	}
	patchedSack struct {
		Torn bool
		Mass float64
	}
	patchedWeighed struct {
		Bags []patchedSack
		By   string
	}
	patchedShout struct {
		Echo bool
		Loud uint32
	}
	patchedRules   struct{ Shifts, Depth uint32 }
	patchedNumbers struct {
		Bonus int16
		Ore   float64
	}
)

func newMine[Lever, Cart, Seam, Weighed, Shout, Rules, Numbers any](rules Rules, numbers Numbers, heard *[]string) *foretick.Game {
	g := foretick.NewGame("mine")
	foretick.UseInput[Lever](g)
	foretick.UseSettings(g, rules)
	foretick.UseTuning(g, numbers)
	foretick.Replicate[Cart](g)
	foretick.ReplicateResource[Seam](g)
	foretick.DeclareEvent[Weighed](g, foretick.EventOptions{Reliable: true})
	foretick.StoreAs[Seam](g, "mine.Seam")
	foretick.StoreAs[Weighed](g, "mine.Weighed")
	foretick.StoreAs[Shout](g, "mine.Shout")
	foretick.StoreAs[Numbers](g, "mine.Numbers")
	foretick.OnEvent(g, func(_ *foretick.Context, e foretick.Event[Weighed]) { *heard = append(*heard, fmt.Sprint(e.Value)) })
	return g
}

func mine() *foretick.Game {
	g := newMine[lever, cart, seam, weighed, shout](mineRules{Depth: 1}, mineNumbers{Yield: 1, Slope: 7}, new([]string))
	foretick.Replicate[canary](g)
	foretick.HandleCommand(g, foretick.CommandOptions{}, func(c *foretick.Context, _ foretick.Caller, s shout) (foretick.None, error) {
		ecs.Resource[seam](c.World()).Left += int32(s.Loud)
		return foretick.None{}, nil
	})
	g.AddSystem(foretick.Rules, "dig", func(c *foretick.Context) {
		for _, j := range c.Joins() {
			foretick.SpawnWith(c, j.Player, struct{ cart }{cart{Lamp: true, Towed: foretick.SpawnWith(c, 0, struct{ foretick.Transform }{})}})
		}
		for q := ecs.NewFilter2[cart, foretick.Owner](c.World()).Query(); q.Next(); {
			k, owner := q.Get()
			k.Speed += float64(foretick.InputOf[lever](c, owner.Player).Pull) / 8
			if c.Tick()%60 == 0 {
				k.Ore += uint8(foretick.TuningOf[mineNumbers](c).Yield)
				foretick.Emit(c, q.Entity(), foretick.ToAll(), weighed{"Ada", []sack{{k.Ore}, {9}}})
			}
		}
		ecs.Resource[seam](c.World()).Left--
	})
	return g
}

// patchedMine has the rules of the mine, over other types.
func patchedMine(heard *[]string, more ...func(*foretick.Game)) func() *foretick.Game {
	return func() *foretick.Game {
		g := newMine[patchedLever, wagon, patchedSeam, patchedWeighed, patchedShout](patchedRules{Shifts: 3}, patchedNumbers{Bonus: 5}, heard)
		foretick.HandleCommand(g, foretick.CommandOptions{}, func(c *foretick.Context, _ foretick.Caller, s patchedShout) (foretick.None, error) {
			ecs.Resource[patchedSeam](c.World()).Left += int64(s.Loud)
			return foretick.None{}, nil
		})
		g.AddSystem(foretick.Start, "survey", func(c *foretick.Context) { ecs.Resource[patchedSeam](c.World()).Grade = 4 })
		g.AddSystem(foretick.Rules, "dig", func(c *foretick.Context) {
			for _, j := range c.Joins() {
				foretick.SpawnWith(c, j.Player, struct{ wagon }{wagon{Towed: foretick.SpawnWith(c, 0, struct{ foretick.Transform }{})}})
			}
			for q := ecs.NewFilter2[wagon, foretick.Owner](c.World()).Query(); q.Next(); {
				k, owner := q.Get()
				k.Rust++
				k.Speed += float32(foretick.InputOf[patchedLever](c, owner.Player).Pull) / 8
				if c.Tick()%60 == 0 {
					k.Load += foretick.TuningOf[patchedNumbers](c).Ore
				}
			}
			ecs.Resource[patchedSeam](c.World()).Left--
		})
		for _, change := range more {
			change(g)
		}
		return g
	}
}

func renames(g *foretick.Game) {
	save.Renamed(g, "compat.cart", "compat.wagon")
	save.Renamed(g, "compat.wagon.Ore", "compat.wagon.Load")
	save.Renamed(g, "mine.Weighed.Sacks", "mine.Weighed.Bags")
	save.Renamed(g, "mine.Weighed.Bags[].Kilos", "mine.Weighed.Bags[].Mass")
	save.Renamed(g, "mine.Numbers.Yield", "mine.Numbers.Ore")
}

func discards(names ...string) func(*foretick.Game) {
	return func(g *foretick.Game) { save.Discard(g, names...) }
}

func recordMine(t *testing.T, dir string) {
	tuner, err := play.NewTuner(mine)
	if err != nil {
		t.Fatal(err)
	}
	config := nettest.Config{Settings: foretick.WithSettings(mineRules{Depth: 90}), Adjust: func(c *play.Config) {
		c.RecordState, c.Tuner = filepath.Join(dir, "states1-server.states"), tuner
	}}
	nettest.Run(t, mine, config, func(t *testing.T, m *nettest.Match) {
		miner := m.JoinWith(nettest.Link{}, func(c *play.Config) { c.RecordState = filepath.Join(dir, "states1-client.states") })
		m.Ready()
		nettest.Hold(miner, lever{Pull: 1})
		m.Run(2 * time.Second)
		_, err := foretick.SendCommand(miner.Context(), miner.Player(), shout{200})
		if err := errors.Join(err, tuner.Set(foretick.WithTuning(mineNumbers{Yield: 20, Slope: 8}))); err != nil {
			t.Fatal(err)
		}
		m.Run(2 * time.Second)
		nettest.Hold(miner, lever{})
		m.Run(2500 * time.Millisecond)
	})
}

// mines are the fixtures, and what this build records, if it can.
func mines(t *testing.T) []string {
	if runtime.GOOS == "js" {
		return []string{"testdata"}
	}
	fresh := t.TempDir()
	recordMine(t, fresh)
	if *recordStates != "" {
		recordMine(t, *recordStates)
	}
	return []string{"testdata", fresh}
}

func quiet() play.Config { return play.Config{Log: slog.New(slog.DiscardHandler)} }

func runToEnd(t *testing.T, s *play.Session, err error) *play.Session {
	t.Helper()
	if err == nil {
		err = errors.Join(s.Run(t.Context()), s.Close())
	}
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func only[T any](w *ecs.World) (value T) {
	for q := ecs.NewFilter1[T](w).Read(); q.Next(); {
		value = q.Get()
	}
	return value
}

func TestStatesPlayAndSeekInABuildWithOtherTypesAcrossPlatforms(t *testing.T) {
	for _, dir := range mines(t) {
		for _, name := range []string{"states1-server.states", "states1-client.states"} {
			var heard []string
			path := filepath.Join(dir, name)
			s, err := play.Replay(mine, path, quiet())
			was := runToEnd(t, s, err).World()
			patched := patchedMine(&heard, renames, discards("compat.wagon.Lamp", "mine.Numbers.Slope"))
			s, err = play.Replay(patched, path, quiet())
			c := runToEnd(t, s, err).Context()

			old, got := only[cart](was), only[wagon](c.World())
			if old.Ore != 82 || old.Speed < 29 || got != (wagon{Towed: old.Towed, Speed: float32(old.Speed), Load: 82}) || !c.World().Alive(got.Towed) {
				t.Errorf("%s: the cart %+v has become %+v", path, old, got)
			}
			if got := ecs.ReadResource[patchedSeam](c.World()); got.Left != int64(ecs.ReadResource[seam](was).Left) || got.Left > -100 || got.Grade != 4 {
				t.Errorf("%s: the seam is %+v", path, got)
			}
			rules, numbers := foretick.SettingsOf[patchedRules](c), foretick.TuningOf[patchedNumbers](c)
			if rules != (patchedRules{3, 90}) || numbers != (patchedNumbers{5, 20}) {
				t.Errorf("%s: got the settings %+v and the tuning %+v", path, rules, numbers)
			}
			if len(heard) != 6 || heard[5] != "{[{false 82} {false 9}] Ada}" {
				t.Errorf("%s: heard %q", path, heard)
			}
			requireSeeks(t, patched, path)
		}
	}
}

func requireSeeks(t *testing.T, patched func() *foretick.Game, path string) {
	s, err := play.Replay(patched, path, quiet())
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close() //nolint:errcheck // it was only read
	for _, c := range []struct{ tick, load float64 }{{390, 82}, {90, 1}, {330, 62}, {150, 2}, {210, 22}} {
		s.Playback().Seek(foretick.Tick(c.tick))
		if got := only[wagon](s.World()).Load; got != c.load || s.Playback().Tick() != foretick.Tick(c.tick) {
			t.Errorf("%s: a seek to %v reaches tick %d, with a load of %v", path, c.tick, s.Playback().Tick(), got)
		}
	}
}

func TestAWhatIfRunsOldFramesInABuildWithOtherTypesAcrossPlatforms(t *testing.T) {
	for _, dir := range mines(t) {
		patched := patchedMine(new([]string), renames, discards("compat.wagon.Lamp", "mine.Numbers.Slope"))
		s, err := play.WhatIf(patched, filepath.Join(dir, "states1-server.states"), quiet())
		if got := runToEnd(t, s, err).Report().WhatIf; got.Tick != 0 || got.TicksCompared < 390 || only[wagon](s.World()).Load != 82 {
			t.Errorf("%s: got %+v, and %+v", dir, got, only[wagon](s.World()))
		}
	}
}

func TestStatesThatWouldLoseAnythingAreRefusedByName(t *testing.T) {
	type narrow struct {
		Ore   uint8 `net:"max=50"`
		Speed float64
		Lamp  bool
		Towed ecs.Entity
	}
	narrowed := func() *foretick.Game {
		g := newMine[lever, narrow, seam, weighed, shout](mineRules{}, mineNumbers{}, new([]string))
		foretick.StoreAs[narrow](g, "compat.cart")
		return g
	}
	const path = "testdata/states1-server.states"
	var heard []string
	slope := discards("mine.Numbers.Slope", "mine.Numbers.Yield")
	for want, newGame := range map[string]func() *foretick.Game{
		"compat.cart: this build has no such type":          patchedMine(&heard, slope),
		"mine.Weighed.Sacks: this build has no such field":  patchedMine(&heard, slope, discards("compat.cart")),
		"compat.wagon.Lamp: this build has no such field":   patchedMine(&heard, renames, slope),
		"mine.Numbers.Slope: this build has no such field.": patchedMine(&heard, renames),
		"compat.cart.Ore: a value did not fit":              narrowed,
	} {
		_, err := play.Replay(newGame, path, quiet())
		if !errors.Is(err, save.ErrLoss) || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "canary") {
			t.Errorf("got %v; want %q", err, want)
		}
	}
	var log strings.Builder
	s, err := play.Replay(changed(narrowed, discards("compat.cart.Ore")), path, play.Config{Log: slog.New(slog.NewTextHandler(&log, nil))})
	if got := only[narrow](runToEnd(t, s, err).World()); got.Ore != 50 || !strings.Contains(log.String(), "compat.cart.Ore") {
		t.Errorf("got %+v, and the log %q", got, log.String())
	}
}

func TestStatesCutShortPlayUpToTheCut(t *testing.T) {
	whole, err := os.ReadFile("testdata/states1-server.states")
	if err != nil {
		t.Fatal(err)
	}
	var lasts []foretick.Tick
	path := filepath.Join(t.TempDir(), "cut.states")
	for size := 0; size < len(whole); size += 23 {
		if err := os.WriteFile(path, whole[:size], 0o600); err != nil {
			t.Fatal(err)
		}
		s, err := play.Replay(mine, path, quiet())
		if err != nil && len(lasts) == 0 && strings.Contains(err.Error(), "nothing to play") {
			continue
		}
		p := runToEnd(t, s, err).Playback()
		if !p.Cut() || p.Tick() != p.Last() || !strings.Contains(s.Status().Reason, "cut short") {
			t.Fatalf("%d bytes: it played %d ticks of %d, and ended with %q", size, p.Tick(), p.Last(), s.Status().Reason)
		}
		lasts = append(lasts, p.Last())
	}
	if lasts = slices.Compact(lasts); !slices.IsSorted(lasts) || len(lasts) < 7 {
		t.Errorf("got the last ticks %v; want one for each second", lasts)
	}
}
