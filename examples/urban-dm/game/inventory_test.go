package game_test

import (
	"slices"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/examples/urban-dm/game"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/net/nettest"
)

func TestTheInventorySendsItsOwnerOnlyWhatChanged(t *testing.T) {
	type note = components.ItemChange[game.Item]
	notes := map[*ecs.World][]note{}
	listen := func(g *foretick.Game) {
		foretick.OnChange(g, func(c *foretick.Context, change foretick.Change[game.Inventory]) {
			notes[c.World()] = slices.AppendSeq(notes[c.World()], change.New.Items.Changes(&change.Old.Items))
		})
	}
	c := town(0)
	c.Profiling = true
	nettest.Run(t, gameWith(listen), c, func(t *testing.T, m *nettest.Match) {
		both := start(m, far, avenue, avenue.Add(geom.Vec3{X: 5}))
		owner, other := both[0], both[1]
		bytes := func(c *nettest.Client) int { return c.Traffic().Components["game.Inventory"] }
		othersBytes := bytes(other)
		step := func(want note, do func()) {
			clear(notes)
			before := bytes(owner)
			do()
			m.Run(time.Second)
			cost := bytes(owner) - before
			// A change is repeated in each send until it is acked.
			if t.Logf("%+v took %d bytes", want, cost); !slices.Equal(notes[owner.World()], []note{want}) || cost == 0 || cost > 60 {
				t.Errorf("got %+v; want %+v in a few bytes", notes[owner.World()], want)
			}
		}
		drop := func() {
			m.InRules(func(c *foretick.Context) {
				e := c.Spawn(0)
				ecs.Set(c.World(), e, foretick.Transform{Pos: avenue})
				ecs.Set(c.World(), e, game.Loot{Item: game.Item{Kind: game.FuelCan, Count: 1}})
			})
		}
		one, two := game.Item{Kind: game.FuelCan, Count: 1}, game.Item{Kind: game.FuelCan, Count: 2}
		step(note{Kind: foretick.Added, Slot: 2, New: one}, drop)
		step(note{Kind: foretick.Changed, Slot: 2, Old: one, New: two}, drop)
		step(note{Kind: foretick.Removed, Old: game.Item{Kind: game.Medkit, Count: 1}}, func() {
			m.InRules(func(c *foretick.Context) { pawnOf[components.Health](c.World(), owner).Current = 10 })
			tap(m, owner, game.Heal)
		})
		if got := pawnOf[components.Health](owner.World(), owner).Current; got != 60 {
			t.Errorf("the medkit left health at %v; want 60", got)
		}
		if bytes(other) != othersBytes || ecs.NewFilter1[game.Inventory](other.World()).Count() != 1 {
			t.Error("the other player was sent some of it")
		}
	})
}
