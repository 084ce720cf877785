package docs_test

import (
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/players"
)

// A Spark is a component: a plain struct.
type Spark struct {
	Speed float64       `net:"step=1/64"`
	Dies  foretick.Tick `net:"snap"`
}

func installSparks(g *foretick.Game) {
	foretick.Replicate[Spark](g)
	g.AddSystem(foretick.Start, "light", func(c *foretick.Context) {
		e := c.Spawn(0) // owned by nobody
		ecs.Set(c.World(), e, Spark{Speed: 2, Dies: c.Ticks(3 * time.Second)})
		ecs.Set(c.World(), e, foretick.Transform{})
	})
	g.AddSystem(foretick.Rules, "drift", drift)
}

func drift(c *foretick.Context) {
	for q := ecs.NewFilter2[Spark, foretick.Transform](c.World()).Query(); q.Next(); {
		spark, at := q.Get()
		at.Pos.X += float64(spark.Speed * c.Dt())
		if c.Tick() >= spark.Dies {
			c.World().Despawn(q.Entity())
		}
	}
}

type Ship struct {
	Hull    float64       `net:"step=1/64,view=1,min=0,max=100"` // others get whole points
	Turret  float64       `net:"angle=12"`
	Stance  uint8         `net:"enum=3"`
	Ammo    uint8         `net:"owner"`
	ReadyAt foretick.Tick `net:"owner,snap"`
	Bounty  int32         `net:"-"` // only Rules read it
}

func TestASparkComesAndGoes(t *testing.T) {
	newGame := func() *foretick.Game {
		g := foretick.NewGame("sparks")
		installSparks(g)
		foretick.Replicate[Ship](g) // which checks its tags
		return g
	}
	nettest.Run(t, newGame, nettest.Config{}, func(_ *testing.T, m *nettest.Match) {
		a := m.Join(nettest.Link{})
		m.Ready()
		m.RunUntil(time.Second, func() bool { return ecs.NewFilter1[Spark](a.World()).Count() == 1 })
		m.RunUntil(4*time.Second, func() bool { return ecs.NewFilter1[Spark](a.World()).Count() == 0 })
	})
}

func TestOnlyItsOwnerReadsAPurse(t *testing.T) {
	nettest.Run(t, NewGame, nettest.Config{Model: foretick.Server}, func(t *testing.T, m *nettest.Match) {
		rich, nosy := m.Join(nettest.Link{}), m.Join(nettest.Link{})
		m.Ready()
		purse := func(w *ecs.World) *Purse { return ecs.Get[Purse](w, players.PawnOf(w, rich.Player())) }
		m.InRules(func(c *foretick.Context) { purse(c.World()).Coins = 7 }) // Coins is tagged owner
		m.Run(time.Second)
		if mine, theirs := purse(rich.World()).Coins, purse(nosy.World()).Coins; mine != 7 || theirs != 0 {
			t.Errorf("its owner reads %d, and the other %d; want 7 and 0", mine, theirs)
		}
	})
}
