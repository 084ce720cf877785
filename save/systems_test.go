package save_test

import (
	"errors"
	"math"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/save"
	"github.com/foretick/foretick/systems/combat"
	"github.com/foretick/foretick/systems/sequence"
)

const intro sequence.ID = 1

func outpost() *foretick.Game {
	g := foretick.NewGame("outpost")
	players.Install(g, players.Config{OnSpawn: func(c *foretick.Context, _ foretick.PlayerID, pawn ecs.Entity) {
		combat.Arm(c, pawn, combat.Slot{Weapon: 1, Loaded: 1000})
	}})
	combat.Install(g, combat.Config{Weapons: []combat.Weapon{{Automatic: true, Interval: 100 * time.Millisecond, Magazine: 1000}}})
	sequence.Install(g, sequence.Config{})
	return g
}

// resume plays a match, exports it, and starts another from that.
func resume(t *testing.T, first func(*nettest.Match, *nettest.Client), export func(*foretick.Context) *save.File, second func(*testing.T, *nettest.Match)) {
	var f *save.File
	nettest.Run(t, outpost, nettest.Config{Model: foretick.Offline}, func(t *testing.T, m *nettest.Match) {
		client := m.Join(nettest.Link{})
		m.Ready()
		m.Run(10 * time.Second)
		first(m, client)
		if err := m.Session().Inspect(func(c *foretick.Context) { f = export(c) }); err != nil {
			t.Fatal(err)
		}
	})
	nettest.Run(t, outpost, nettest.Config{Model: foretick.Offline, Adjust: func(c *play.Config) { c.From = f }}, func(t *testing.T, m *nettest.Match) {
		m.Join(nettest.Link{})
		m.Ready()
		second(t, m)
	})
}

func TestASavedWorldHasNoGhostsOfItsPlayers(t *testing.T) {
	resume(t, func(m *nettest.Match, _ *nettest.Client) {
		m.InRules(func(c *foretick.Context) { players.SpawnerOf(c.Game()).Unpossess(c, 1) })
	}, save.ExportWorld, func(t *testing.T, m *nettest.Match) {
		w := m.Authority()
		if states, bodies := ecs.NewFilter1[components.PlayerState](w).Count(), ecs.NewFilter1[components.Body](w).Count(); states != 1 || bodies != 1 {
			t.Errorf("one player has %d states and %d bodies", states, bodies)
		}
	})
}

func TestASavedSentryAndSequenceCarryOnAtOnce(t *testing.T) {
	resume(t, func(m *nettest.Match, _ *nettest.Client) {
		m.InRules(func(c *foretick.Context) {
			sentry := c.Spawn(0)
			ecs.Set(c.World(), sentry, foretick.Transform{})
			combat.Arm(c, sentry, combat.Slot{Weapon: 1, Loaded: 100})
			ecs.Set(c.World(), sentry, components.Intent{Held: components.Fire})
			if err := intro.Play(c, sequence.Options{}); err != nil {
				t.Error(err)
			}
		})
		m.Run(time.Second)
	}, save.ExportWorld, func(t *testing.T, m *nettest.Match) {
		m.Run(time.Second)
		m.InRules(func(c *foretick.Context) {
			if got, want := intro.State(c).Frame, float64(60+c.Tick()); got < want-3 || got > want+3 {
				t.Errorf("the sequence is at frame %v, want %v", got, want)
			}
		})
		sentries := 0
		for q := ecs.NewFilter1[combat.Shooter](m.Authority()).Without(ecs.Type[foretick.Owner]()).Query(); q.Next(); sentries++ {
			if s := q.Get(); s.Slots[0].Loaded > 81 {
				t.Errorf("the sentry has not fired on: %+v", *s)
			}
		}
		if sentries != 1 {
			t.Errorf("%d sentries", sentries)
		}
	})
}

func TestASavedPawnIsLetGo(t *testing.T) {
	resume(t, func(m *nettest.Match, client *nettest.Client) {
		nettest.Hold(client, players.MoveInput{Move: geom.Vec2{X: 1}, Buttons: components.Fire})
		m.Run(time.Second)
		m.InRules(func(c *foretick.Context) {
			ecs.Set(c.World(), players.PawnOf(c.World(), 1), components.Frozen{})
			ecs.Set(c.World(), players.PawnOf(c.World(), 1), components.Respawn{At: 5000})
		})
	}, func(c *foretick.Context) *save.File { return save.Export(c, players.PawnOf(c.World(), 1)) }, func(t *testing.T, m *nettest.Match) {
		w, bodies := m.Authority(), 0
		for q := ecs.NewFilter1[components.Intent](w).Without(ecs.Type[foretick.Owner]()).Query(); q.Next(); bodies++ {
			if e := q.Entity(); *q.Get() != (components.Intent{}) || ecs.Has[players.Pawn](w, e) || ecs.Has[components.Frozen](w, e) || ecs.Has[components.Respawn](w, e) {
				t.Errorf("it is still a pawn, with the intent %+v", *q.Get())
			}
		}
		if bodies != 1 {
			t.Errorf("%d bodies", bodies)
		}
	})
}

// imported gives a build the file in its Start phase, and returns the T that it then has.
func imported[T any](t *testing.T, f *save.File, renames ...string) (got T, report save.Imported) {
	var failed error
	s, err := play.Offline(func() *foretick.Game {
		g := foretick.NewGame("patched")
		foretick.RegisterResource[T](g)
		save.Discard(g, "save_test.New")
		for i := 0; i < len(renames); i += 2 {
			save.Renamed(g, renames[i], renames[i+1])
		}
		g.AddSystem(foretick.Start, "import", func(c *foretick.Context) {
			report, failed = save.Import(c, f)
			got = *ecs.Resource[T](c.World())
		})
		return g
	}, play.Config{})
	if err == nil {
		s.Update(time.Now())
		err = errors.Join(failed, s.Close())
	}
	if err != nil {
		t.Fatal(err)
	}
	return got, report
}

func TestAnImportKeepsToTheNewRangeAndSaysSo(t *testing.T) {
	type Old struct {
		Class       uint8
		Fame, Karma float64
	}
	type New struct {
		Class uint8 `net:"enum=3"`
		Fame  float32
		Karma float64 `net:"step=1/4,max=10"`
	}
	got, report := imported[New](t, save.Of("patched", Old{7, 1e300, 11}), "save_test.Old", "save_test.New")
	if got.Class != 2 || got.Fame != math.MaxFloat32 || got.Karma != 10 || len(report.Dropped) != 3 {
		t.Errorf("got %+v and %q; want three values clamped", got, report.Dropped)
	}
}

func TestRenamesAddUpOverPatches(t *testing.T) {
	type Bag struct{ Gold int32 }
	type Wallet struct{ Credits, Gold int32 } // this Gold is new
	renames := []string{
		"save_test.Bag", "save_test.Purse", "save_test.Purse", "save_test.Wallet",
		"save_test.Wallet.Gold", "save_test.Wallet.Coins", "save_test.Wallet.Coins", "save_test.Wallet.Credits",
	}
	if got, report := imported[Wallet](t, save.Of("patched", Bag{5}), renames...); got != (Wallet{5, 0}) {
		t.Errorf("the oldest save gave %+v and %q", got, report.Dropped)
	}
	if got, report := imported[Wallet](t, save.Of("patched", Wallet{5, 6}), renames...); got != (Wallet{5, 6}) {
		t.Errorf("the newest save gave %+v and %q", got, report.Dropped)
	}
}
