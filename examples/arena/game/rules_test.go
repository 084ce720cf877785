package game_test

import (
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/examples/arena/game"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/level"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/presets"
	"github.com/foretick/foretick/systems/abilities"
	"github.com/foretick/foretick/systems/combat"
	"github.com/foretick/foretick/systems/effects"
	"github.com/foretick/foretick/systems/match"
)

// seat joins players who press nothing. The odd ones are on team 1.
func seat(m *nettest.Match, n int) (all []*nettest.Client) {
	for range n {
		all = append(all, m.Join(lossy))
		if !m.Model().Peers() {
			m.Ready()
		}
	}
	m.Ready()
	m.Run(1500 * time.Millisecond)
	return all
}

func heroOf[T any](w *ecs.World, c *nettest.Client) T {
	value, _ := ecs.Read[T](w, players.PawnOf(w, c.Player()))
	return value
}

func send[C any](t *testing.T, m *nettest.Match, c *nettest.Client, command C) {
	t.Helper()
	if _, err := foretick.SendCommand(c.Context(), c.Player(), command); err != nil {
		t.Fatal(err)
	}
	m.Run(time.Second)
}

func put(m *nettest.Match, who *nettest.Client, at geom.Vec2) {
	m.InRules(func(c *foretick.Context) {
		ecs.Get[foretick.Transform](c.World(), players.PawnOf(c.World(), who.Player())).Teleport(at.WithZ(0))
	})
	m.Run(500 * time.Millisecond)
}

func TestAPickAndAnItemOutlastADeath(t *testing.T) {
	nettest.EveryModel(t, game.New, quick, func(t *testing.T, m *nettest.Match) {
		c := seat(m, 2)[0]
		send(t, m, c, game.Pick{Hero: game.Knight})
		send(t, m, c, game.Pick{Hero: game.Ranger}) // in a round there is one change
		send(t, m, c, game.Buy{Item: game.Heart})
		send(t, m, c, game.Buy{Item: game.Heart}) // it cannot pay for this one
		first := players.PawnOf(m.Authority(), c.Player())
		m.InRules(func(c *foretick.Context) { combat.Kill(c, combat.Blow{Target: first}) })
		m.Run(7 * time.Second)
		w, want := c.World(), game.Knight.Stats().Health+140
		if set := heroOf[presets.Combat](w, c); players.PawnOf(w, c.Player()) == first || set.MaxHealth != want || set.Health != want {
			t.Errorf("got a %s with %+v; want a new Knight with one Heart", heroOf[game.Unit](w, c).Kind.Stats().Name, set)
		}
		put(m, c, geom.Vec2{X: 40, Y: 8})
		if err := game.CanBuy(c.Context(), c.Player(), game.Potion); err == nil {
			t.Error("it can buy far from the shop")
		}
	})
}

func TestChatReachesTheTeamAloneUnlessItIsForAll(t *testing.T) {
	heard := map[foretick.PlayerID][]string{}
	listening := func() *foretick.Game {
		g := game.New()
		foretick.OnEvent(g, func(c *foretick.Context, e foretick.Event[game.Said]) {
			for p := range c.LocalPlayers() {
				heard[p] = append(heard[p], e.Value.Text)
			}
		})
		return g
	}
	for _, model := range []foretick.Model{foretick.Server, foretick.Rollback} {
		clear(heard)
		nettest.Run(t, listening, nettest.Config{Model: model}, func(t *testing.T, m *nettest.Match) {
			all := seat(m, 3)
			send(t, m, all[0], game.Say{Text: " top\x00 "})
			send(t, m, all[0], game.Say{Text: "good luck", ToAll: true})
			if !slices.Equal(heard[3], []string{"top", "good luck"}) || !slices.Equal(heard[2], []string{"good luck"}) {
				t.Errorf("under %s they heard %v", model, heard)
			}
		})
	}
}

func TestAHeroInBrushIsNeitherSentNorATarget(t *testing.T) {
	nettest.Run(t, game.New, nettest.Config{Mode: game.Practice}, func(t *testing.T, m *nettest.Match) {
		all := seat(m, 2)
		hunter, hidden := all[0], players.PawnOf(m.Authority(), 2)
		brush := level.Of(m.Authority()).Objects("brush")[0]
		put(m, all[1], brush.Center)
		put(m, hunter, brush.Center.Add(geom.Vec2{Y: 4}))
		attack := func(number uint32) {
			nettest.Forge(hunter, abilities.Request{Caster: players.PawnOf(hunter.World(), 1), Number: number, Aim: abilities.Aim{Entity: hidden}})
			m.Run(800 * time.Millisecond)
		}
		attack(1)
		if hunter.World().Alive(hidden) || hurt(m.Authority(), game.Mage) > 0 {
			t.Error("the hunter has been sent the one in the brush, or has hurt them")
		}
		put(m, all[1], brush.Center.Add(geom.Vec2{X: 2, Y: 4}))
		attack(2)
		if !hunter.World().Alive(hidden) || hurt(m.Authority(), game.Mage) != 1 {
			t.Error("the hunter cannot see or hurt the one in the open")
		}
	})
}

func TestACoreFallsOnlyAfterTwoTowers(t *testing.T) {
	nettest.Run(t, game.New, quick, func(t *testing.T, m *nettest.Match) {
		c := seat(m, 2)[0]
		buildings := map[game.Kind][]ecs.Entity{}
		for q := ecs.NewFilter2[game.Unit, foretick.OnTeam](c.World()).Read(); q.Next(); {
			if unit, on := q.Get(); on.Team == 2 {
				buildings[unit.Kind] = append(buildings[unit.Kind], q.Entity())
			}
		}
		core := buildings[game.Core][0]
		for fallen, tower := range buildings[game.Tower] {
			if fortified := effects.TagsOf(c.World(), core).Has(effects.Immune); fortified != (fallen < 2) {
				t.Errorf("with %d towers down, its being fortified is %t", fallen, fortified)
			}
			m.InRules(func(c *foretick.Context) { combat.Kill(c, combat.Blow{Target: tower, Attacker: 1}) })
			m.Run(300 * time.Millisecond)
		}
		m.InRules(func(c *foretick.Context) { combat.Kill(c, combat.Blow{Target: core, Attacker: 1}) })
		m.Run(300 * time.Millisecond)
		state, gold := match.State(c.World()), game.PurseOf(c.World(), 1).Gold
		if state.Phase != components.Over || state.Winner.Team != 1 || gold < 450+3*200 {
			t.Errorf("got %+v, and %d gold", state, gold)
		}
		if err := abilities.Check(c.Context(), players.PawnOf(c.World(), 1), 1, abilities.Aim{}); !errors.Is(err, abilities.Incapable) {
			t.Errorf("after the end a cast gets %v", err)
		}
	})
}
