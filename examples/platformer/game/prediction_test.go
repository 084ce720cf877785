package game

import (
	"math"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/players"
)

func pawn(w *ecs.World, c *nettest.Client) *foretick.Transform {
	return ecs.Get[foretick.Transform](w, players.PawnOf(w, c.Player()))
}

func put(m *nettest.Match, c *nettest.Client, x, y float64) {
	m.InRules(func(ctx *foretick.Context) { pawn(ctx.World(), c).Teleport(geom.Vec3{X: x, Y: y}) })
	m.Run(time.Second)
}

func TestRidingTheLiftAndFiringNeedNoCorrection(t *testing.T) {
	nettest.EveryModel(t, New, nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		a := m.Join(far)
		m.Ready()
		m.InRules(func(c *foretick.Context) {
			for q := ecs.NewFilter2[Lift, foretick.Transform](c.World()).Query(); q.Next(); {
				_, top := q.Get()
				pawn(c.World(), a).Teleport(top.Pos)
			}
		})
		m.Run(2 * time.Second)
		from, before := pawn(m.Authority(), a).Pos, a.Report()
		nettest.Hold(a, Input{Fire: true})
		m.RunUntil(time.Second, func() bool { return ecs.NewFilter1[Dart](a.World()).Count() > 0 })
		if m.Model() == foretick.Server && ecs.NewFilter1[Dart](m.Authority()).Count() > 0 {
			t.Error("the dart waited for the server")
		}
		m.Run(5 * time.Second)
		if to := pawn(m.Authority(), a).Pos; to.Y != from.Y || math.Abs(to.X-from.X) < 3 {
			t.Errorf("went from %v to %v; want a level ride", from, to)
		}
		if a.Report().Corrections != before.Corrections {
			t.Errorf("mispredicted %v", a.Mispredictions())
		}
	})
}

func TestTheCarrierPredictsTheCrateAndLeavesItBehind(t *testing.T) {
	nettest.EveryModel(t, New, nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		a, b := m.Join(far), m.Join(far)
		m.Ready()
		nettest.Hold(a, Input{Grab: true})
		put(m, a, 0, Level[0].Y)
		before := a.Report()
		nettest.Hold(a, Input{Run: 1, Jump: true})
		m.Run(2 * time.Second)
		if crate := ecs.Get[foretick.Transform](a.World(), TheCrate(a.World())); crate.Pos.X < 5 || crate.Pos.X != pawn(a.World(), a).Pos.X {
			t.Errorf("the crate is at %v, and its carrier at %v", crate.Pos, pawn(a.World(), a).Pos)
		}
		if a.Report().Corrections != before.Corrections {
			t.Errorf("mispredicted %v", a.Mispredictions())
		}
		a.Leave()
		m.RunUntil(2*time.Second, func() bool { return TheCrate(b.World()) != 0 && carrier(b.World()) == 0 })
	})
}

func TestOnlyARunnerWithNoCrateGoesHome(t *testing.T) {
	nettest.EveryModel(t, New, nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		a, b := m.Join(far), m.Join(far)
		m.Ready()
		nettest.Hold(a, Input{Grab: true})
		put(m, a, 0, Level[0].Y)
		put(m, b, 10, Level[0].Y)
		for _, c := range []*nettest.Client{a, b} {
			if _, err := foretick.SendCommand(c.Context(), c.Player(), GoHome{}); err != nil {
				t.Fatal(err)
			}
		}
		m.Run(time.Second)
		if carrierAt, otherAt := pawn(m.Authority(), a).Pos.X, pawn(m.Authority(), b).Pos.X; carrierAt != 0 || otherAt > -7 {
			t.Errorf("the carrier is at %v and the other at %v; want 0, and at most -7", carrierAt, otherAt)
		}
	})
}
