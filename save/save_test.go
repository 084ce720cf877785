package save_test

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/save"
)

// Progress is the same in both builds.
type Progress struct {
	Wave uint16
	Big  uint64
	Debt int64
}

// firstBuild has two chests that refer to each other, one with a lid and a thief.
func firstBuild() *foretick.Game {
	type Chest struct {
		Gold, Rust, Level int32
		Twin, Thief       ecs.Entity
		Gems              [2]float32
	}
	type Curse struct{}
	g := foretick.NewGame("dungeon")
	foretick.Replicate[Chest](g)
	foretick.Replicate[Curse](g)
	foretick.ReplicateResource[Progress](g)
	g.AddSystem(foretick.Start, "furnish", func(c *foretick.Context) {
		w, thief := c.World(), c.Spawn(9)
		a, b, lid := c.Spawn(0), c.Spawn(0), c.Spawn(0)
		ecs.Set(w, a, Chest{Gold: 70, Rust: 1, Level: 300, Twin: b, Thief: thief, Gems: [2]float32{0, 1.5}})
		ecs.Set(w, b, Chest{Gold: -5, Twin: a})
		ecs.Set(w, a, Curse{})
		ecs.Set(w, lid, ecs.ChildOf{Parent: a})
		ecs.Set(w, lid, foretick.Transform{Pos: geom.Vec3{X: 2}})
		*ecs.Resource[Progress](w) = Progress{4, math.MaxUint64, math.MinInt64}
	})
	return g
}

// Chest is the second build's: reordered, with fields added, removed, renamed and resized.
type Chest struct {
	Twin, Thief ecs.Entity
	Locked      bool
	Level       uint8
	Gold        int64
	Jewels      [3]float64
}

func secondBuild() *foretick.Game {
	g := foretick.NewGame("dungeon")
	foretick.Replicate[Chest](g)
	foretick.ReplicateResource[Progress](g)
	save.Renamed(g, "save_test.Chest.Gems", "save_test.Chest.Jewels")
	save.Discard(g, "save_test.Curse", "save_test.Chest.Rust", "save_test.Chest.Level")
	g.AddSystem(foretick.Start, "welcome back", func(c *foretick.Context) {
		if c.Resumed() {
			ecs.Resource[Progress](c.World()).Wave++
		}
	})
	return g
}

func exported(t testing.TB, export func(*foretick.Context) *save.File) (f *save.File) {
	s, err := play.Offline(firstBuild, play.Config{})
	if err == nil {
		s.Update(time.Now())
		err = errors.Join(s.Inspect(func(c *foretick.Context) { f = export(c) }), s.Close())
	}
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func TestAMatchStartsFromAnotherBuildsSave(t *testing.T) {
	dir := t.TempDir()
	if err := exported(t, save.ExportWorld).Write(filepath.Join(dir, "world.save")); err != nil {
		t.Fatal(err)
	}
	// The second is a file from when the format was new, which must always open.
	for _, path := range []string{filepath.Join(dir, "world.save"), "testdata/format1.save"} {
		f, err := save.Read(path)
		if err != nil {
			t.Fatal(err)
		}
		nettest.EveryModel(t, secondBuild, nettest.Config{Adjust: func(c *play.Config) { c.From = f }}, func(t *testing.T, m *nettest.Match) {
			client := m.Join(nettest.Link{RTT: 100 * time.Millisecond, Loss: 0.05})
			m.Ready()
			m.RequireConverged()
			w, chests := client.World(), 0
			for q := ecs.NewFilter1[Chest](w).Query(); q.Next(); chests++ {
				got := *q.Get()
				want := Chest{Twin: got.Twin, Gold: -5}
				// The thief had an owner, for which format 1 left it out.
				if got.Gold > 0 && path != "testdata/format1.save" && w.Alive(got.Thief) {
					want.Thief = got.Thief
				}
				if got.Gold > 0 {
					want.Gold, want.Level, want.Jewels[1] = 70, 255, 1.5
				}
				if got != want || ecs.Get[Chest](w, got.Twin).Twin != q.Entity() || len(w.Children(q.Entity(), nil)) != int(want.Level/255) {
					t.Errorf("got %+v; want %+v", got, want)
				}
			}
			if got := *ecs.Resource[Progress](w); chests != 2 || got != (Progress{5, math.MaxUint64, math.MinInt64}) {
				t.Errorf("%d chests and %+v", chests, got)
			}
		})
	}
}

func TestAnImportSaysWhatItDropped(t *testing.T) {
	f := exported(t, func(c *foretick.Context) *save.File {
		q := ecs.NewFilter1[ecs.ChildOf](c.World()).Query()
		var chests []ecs.Entity
		for q.Next() {
			chests = append(chests, q.Get().Parent)
		}
		return save.Export(c, chests...)
	})
	nettest.Run(t, secondBuild, nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		m.InRules(func(c *foretick.Context) {
			r, err := save.Import(c, f)
			for _, want := range []string{"Curse: this build has no such component", "Chest.Rust: this build has no", "Chest.Level: a value did not fit", "Chest.Twin: it referred to"} {
				if !slices.ContainsFunc(r.Dropped, func(line string) bool { return strings.Contains(line, want) }) {
					t.Errorf("%q lacks %q", r.Dropped, want)
				}
			}
			if err != nil || len(r.Entities) != 2 || ecs.Get[ecs.ChildOf](c.World(), r.Entities[1]).Parent != r.Entities[0] {
				t.Errorf("got %+v and %v; want one chest and its lid", r, err)
			}
			before := c.World().Len()
			if _, err := save.Import(c, save.Of("chess", Progress{})); err == nil || !strings.Contains(err.Error(), `"chess"`) || c.World().Len() != before {
				t.Errorf("another game's save gave %v", err)
			}
		})
	})
}

func TestAReplayOfAResumedMatchPlays(t *testing.T) {
	path := filepath.Join(t.TempDir(), "match.replay")
	f := exported(t, save.ExportWorld)
	nettest.Run(t, secondBuild, nettest.Config{Record: path, Adjust: func(c *play.Config) { c.From = f }}, func(_ *testing.T, m *nettest.Match) { m.Run(time.Second) })
	s, err := play.Replay(secondBuild, path, play.Config{})
	if err != nil {
		t.Fatal(err)
	}
	if err := errors.Join(s.Run(t.Context()), s.Close()); err != nil || ecs.NewFilter1[Chest](s.World()).Count() != 2 {
		t.Errorf("got %v", err)
	}
}

func TestADamagedFileIsRefusedByName(t *testing.T) {
	good, path := exported(t, save.ExportWorld).Bytes(), filepath.Join(t.TempDir(), "slot1.save")
	if _, err := save.Read(path); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file gave %v", err)
	}
	for i := range good {
		flipped := slices.Clone(good)
		flipped[i] ^= 0x10
		for _, data := range [][]byte{good[:i], flipped} {
			if err := os.WriteFile(path, data, 0o600); err != nil {
				t.Fatal(err)
			}
			if f, err := save.Read(path); f != nil || !errors.Is(err, save.ErrDamaged) || !strings.Contains(err.Error(), "slot1.save") {
				t.Fatalf("damage at byte %d gave %v", i, err)
			}
		}
	}
}

// What a reader finds at any moment is what a kill at that moment would leave.
func TestAFileIsAlwaysWhole(t *testing.T) {
	type bulky struct{ Cells [4000]uint32 }
	path := filepath.Join(t.TempDir(), "slot1.save")
	write := func(n uint32) {
		var b bulky
		for i := range b.Cells {
			b.Cells[i] = n * uint32(i)
		}
		if err := save.Of("dungeon", b).Write(path); err != nil {
			t.Error(err)
		}
	}
	write(0)
	var writer sync.WaitGroup
	defer writer.Wait()
	writer.Go(func() {
		for n := range uint32(20) {
			write(n + 1)
		}
	})
	for last := uint32(0); last < 20 && !t.Failed(); {
		f, err := save.Read(path)
		if err != nil {
			t.Fatal(err)
		}
		b, _ := save.Resource[bulky](f)
		last = b.Cells[1]
	}
}

func Example() {
	stored := save.Of("dungeon", Progress{Wave: 7}).Bytes()

	f, err := save.Decode(stored)
	if err != nil {
		panic(err)
	}
	progress, _ := save.Resource[Progress](f)
	fmt.Println(progress.Wave)
	// Output: 7
}
