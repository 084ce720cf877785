package save_test

import (
	"errors"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/save"
	"github.com/foretick/foretick/systems/clocks"
	"github.com/foretick/foretick/systems/combat"
)

// The game of testdata/format2.save, which must always open.
type (
	estate struct {
		Gold                     int32
		Due, Built, Unset, Never foretick.Tick
		Lease                    foretick.Tick `net:"duration"`
		Ripe                     foretick.Tick `net:"clock=growth"`
	}
	ledger = components.List[int32, [4]int32]
)

const growth clocks.Clock = "growth"

func town() *foretick.Game {
	g := foretick.NewGame("town")
	foretick.Replicate[estate](g)
	foretick.ReplicateResource[ledger](g)
	clocks.Declare(g, growth)
	combat.Install(g, combat.Config{Weapons: []combat.Weapon{{Interval: time.Second}}})
	players.Install(g, players.Config{OnSpawn: func(c *foretick.Context, _ foretick.PlayerID, pawn ecs.Entity) { combat.Arm(c, pawn) }})
	return g
}

// savedTown has an estate that a player owns, one that they possess, and one that they carry.
func savedTown(t *testing.T) (f *save.File) {
	nettest.Run(t, town, nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		m.Join(nettest.Link{})
		m.Ready()
		m.InRules(func(c *foretick.Context) { clocks.Hitstop(c, 3*time.Second, growth) })
		m.Run(10 * time.Second)
		m.InRules(func(c *foretick.Context) {
			w, now := c.World(), c.Tick()
			house, car, bag := c.Spawn(1), c.Spawn(0), c.Spawn(0)
			ecs.Set(w, house, estate{Gold: 500, Due: now + 120, Built: now - 60, Never: math.MaxUint32, Lease: 30, Ripe: growth.Now(c) + 240})
			ecs.Set(w, car, estate{Gold: 20})
			ecs.Set(w, bag, estate{Gold: 1})
			ecs.Set(w, bag, ecs.ChildOf{Parent: players.PawnOf(w, 1)})
			players.SpawnerOf(c.Game()).Possess(c, 1, car)
			ecs.Resource[ledger](w).Add(7)
			f = save.ExportWorld(c)
		})
	})
	return f
}

func estates(w *ecs.World) (list []estate) {
	for q := ecs.NewFilter1[estate](w).Query(); q.Next(); {
		list = append(list, *q.Get())
	}
	slices.SortFunc(list, func(a, b estate) int { return int(b.Gold - a.Gold) })
	return list
}

func TestAWorldsSaveKeepsWhatPlayersHoldAndEachTicksDistance(t *testing.T) {
	stored, err := save.Read("testdata/format2.save")
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range []*save.File{savedTown(t), stored} {
		for rate, house := range map[int]estate{
			60: {Gold: 500, Due: 120, Built: 1, Never: math.MaxUint32, Lease: 30, Ripe: 240},
			30: {Gold: 500, Due: 60, Built: 1, Never: math.MaxUint32, Lease: 30, Ripe: 120},
		} {
			s, err := play.Offline(town, play.Config{From: f, Tune: func(p *foretick.Profile) { p.TickRate = rate }})
			if err != nil {
				t.Fatal(err)
			}
			var w *ecs.World
			s.Time().Step()
			_ = s.Inspect(func(c *foretick.Context) { w = c.World() })
			if got, want := estates(w), []estate{house, {Gold: 20}, {Gold: 1}}; !slices.Equal(got, want) {
				t.Errorf("at %d Hz got %+v; want %+v", rate, got, want)
			}
			if owned := ecs.NewFilter1[foretick.Owner](w).Count(); w.Len() != 3 || owned != 0 || ecs.Resource[ledger](w).Len() != 1 {
				t.Errorf("it has %d entities, %d of them owned, and the ledger %v", w.Len(), owned, ecs.Resource[ledger](w))
			}
			_ = s.Close()
		}
	}
}

func TestAnImportInMidMatchKeepsAPastTickAsFarBack(t *testing.T) {
	f := savedTown(t)
	nettest.Run(t, town, nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		m.Run(5 * time.Second)
		m.InRules(func(c *foretick.Context) {
			if _, err := save.Import(c, f); err != nil {
				t.Fatal(err)
			}
			if got := estates(c.World())[0]; got.Built != c.Tick()-60 || got.Due != c.Tick()+120 {
				t.Errorf("on tick %d got %+v", c.Tick(), got)
			}
		})
	})
}

func TestAnImportThatWouldLoseSomethingFailsAndChangesNothing(t *testing.T) {
	f := exported(t, save.ExportWorld)
	wary := func() *foretick.Game {
		g := foretick.NewGame("dungeon")
		foretick.Replicate[Chest](g)
		foretick.ReplicateResource[Progress](g)
		save.Discard(g, "save_test.Chest.Gems", "save_test.Chest.Lev")
		return g
	}
	nettest.Run(t, wary, nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		m.InRules(func(c *foretick.Context) {
			before := c.World().Hash()
			_, err := save.Import(c, f)
			if !errors.Is(err, save.ErrLoss) || c.World().Hash() != before {
				t.Fatalf("got %v, or the world has changed", err)
			}
			for name, want := range map[string]bool{"Curse": true, "Chest.Rust": true, "Chest.Level": true, "Gems": false, "Thief": false} {
				if strings.Contains(err.Error(), name) != want {
					t.Errorf("%q: want %s named: %t", err, name, want)
				}
			}
		})
	})
}

func TestAResourceIsReadWholeOrNotAtAll(t *testing.T) {
	var f *save.File
	{
		type wallet struct{ Coins int64 }
		f = save.Of("town", wallet{1<<53 + 1})
	}
	type wallet struct{ Gems, Keys int64 }
	g := town()
	if got, ok := save.Resource[wallet](f); ok {
		t.Errorf("with a field lost it read %+v", got)
	}
	if _, err := save.ResourceOf[wallet](g, f); !errors.Is(err, save.ErrLoss) || !strings.Contains(err.Error(), "wallet.Coins") {
		t.Errorf("with no rename it gave %v", err)
	}
	if _, err := save.ResourceOf[Progress](g, f); !errors.Is(err, save.ErrNoResource) {
		t.Errorf("another resource gave %v", err)
	}
	type purse struct{ Gems int64 }
	type rough struct{ Gems float64 }
	foretick.StoreAs[purse](g, "save_test.wallet")
	foretick.StoreAs[rough](g, "save_test.wallet")
	save.Renamed(g, "save_test.wallet.Coins", "save_test.wallet.Gems")
	if got, err := save.ResourceOf[purse](g, f); err != nil || got.Gems != 1<<53+1 {
		t.Errorf("under its stored name it gave %+v and %v", got, err)
	}
	if got, err := save.ResourceOf[rough](g, save.OfGame(g, purse{5})); err != nil || got.Gems != 5 {
		t.Errorf("saved by one Go name and read by another, it gave %+v and %v", got, err)
	}
	if got, err := save.ResourceOf[rough](g, f); !errors.Is(err, save.ErrLoss) {
		t.Errorf("as a float, which cannot hold it, it gave %+v and %v", got, err)
	}
}

func TestARewriteKeepsTheFilesMode(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("files have no modes here")
	}
	path, f := filepath.Join(t.TempDir(), "world.save"), save.Of("town", Progress{})
	if err := errors.Join(f.Write(path), os.Chmod(path, 0o664), f.Write(path)); err != nil {
		t.Fatal(err)
	}
	if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o664 {
		t.Errorf("got %v and %v", info.Mode(), err)
	}
}

func TestAValueThatWasClampedToTheStepBeyondItsBoundIsNoLoss(t *testing.T) {
	type gauge struct {
		Level float64 `net:"step=1/64,min=-1.4,max=1.4"`
	}
	for saved, lost := range map[float64]bool{90.0 / 64: false, -90.0 / 64: false, 91.0 / 64: true} {
		got, err := save.ResourceOf[gauge](town(), save.Of("town", gauge{saved}))
		if errors.Is(err, save.ErrLoss) != lost || !lost && math.Abs(got.Level) != 89.0/64 {
			t.Errorf("%v was read as %v, with %v", saved, got.Level, err)
		}
	}
}
