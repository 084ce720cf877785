package foretick_test

import (
	"math"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/net/nettest"
)

func TestATagOnAListBoundsOnlyItsItems(t *testing.T) {
	type card struct {
		Suit uint8
		Rank uint8 `net:"max=13"`
		Name components.Text
	}
	type hand struct {
		Cards components.List[card, [8]card] `net:"enum=4"`
	}
	g := foretick.NewGame("cards")
	foretick.ReplicateResource[hand](g)
	g.AddSystem(foretick.Start, "deal", func(c *foretick.Context) {
		for range 5 {
			ecs.Resource[hand](c.World()).Cards.Add(card{9, 12, components.NewText("queen")})
		}
	})
	cards := &ecs.Resource[hand](ticks(g, foretick.Controls{}, 2).World()).Cards
	if got := *cards.At(0); cards.Len() != 5 || got.Suit != 3 || got.Rank != 12 || got.Name.String() != "queen" {
		t.Errorf("%d cards, the first %d, %d and %q; want 5, and 3, 12 and queen", cards.Len(), got.Suit, got.Rank, got.Name)
	}
}

func TestALongDurationOutlastsAnyMatch(t *testing.T) {
	c := ticks(foretick.NewGame("wait"), foretick.Controls{}, 2).Context()
	for _, d := range []time.Duration{829 * 24 * time.Hour, math.MaxInt64} {
		if got := c.Ticks(d); got != math.MaxInt32 {
			t.Errorf("%v is %d ticks, want %d", d, got, math.MaxInt32)
		}
	}
}

func TestOnChangeFollowsAPredictedSpawnToItsRealID(t *testing.T) {
	type mine struct{ Charge uint8 }
	type laying struct{ Now bool }
	shown := map[*ecs.World]map[ecs.Entity]bool{}
	newGame := func() *foretick.Game {
		g := foretick.NewGame("mines")
		foretick.Replicate[mine](g)
		foretick.UseInput[laying](g)
		g.AddSystem(foretick.Simulate, "lay", func(c *foretick.Context) {
			if foretick.InputOf[laying](c, 1).Now && c.Tick()%20 == 0 {
				ecs.Set(c.World(), c.Spawn(1), mine{3})
			}
		})
		foretick.OnChange(g, func(c *foretick.Context, change foretick.Change[mine]) {
			if shown[c.World()] == nil {
				shown[c.World()] = map[ecs.Entity]bool{}
			}
			shown[c.World()][change.Entity] = change.Kind != foretick.Removed
		})
		return g
	}
	nettest.Run(t, newGame, nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		client := m.Join(nettest.Link{RTT: 100 * time.Millisecond})
		m.Ready()
		nettest.Hold(client, laying{true})
		m.Run(time.Second)
		nettest.Hold(client, laying{})
		m.Run(time.Second)
		w, mines := client.World(), 0
		for q := ecs.NewFilter1[mine](w).Query(); q.Next(); mines++ {
			if !shown[w][q.Entity()] {
				t.Errorf("OnChange never added %v: %v", q.Entity(), shown[w])
			}
		}
		if mines != 3 {
			t.Errorf("%d mines, want 3", mines)
		}
	})
}

func TestSetScaleComesBeforeSettingsAndPayloads(t *testing.T) {
	type arena struct {
		Radius float64 `net:"step=1,max=50,length"`
	}
	for name, use := range map[string]func(*foretick.Game){
		"settings": func(g *foretick.Game) { foretick.UseSettings(g, arena{}) },
		"payload":  foretick.UsePayload[arena],
	} {
		t.Run(name, func(t *testing.T) {
			g := foretick.NewGame("pixels")
			use(g)
			defer func() {
				if recover() == nil {
					t.Error("its lengths were left in metres")
				}
			}()
			g.SetScale(32)
		})
	}
}
