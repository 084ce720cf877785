package nettest_test

import (
	"slices"
	"testing"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/net/internal/fixture"
	"github.com/foretick/foretick/net/nettest"
)

// inAndOutOfAQuery runs a test twice. Its rules are called with a query open the second time.
func inAndOutOfAQuery(t *testing.T, test func(t *testing.T, m *nettest.Match, rules func(func(*foretick.Context)))) {
	for _, open := range []bool{false, true} {
		nettest.Run(t, with(sided), seeing(100), func(t *testing.T, m *nettest.Match) {
			test(t, m, func(f func(*foretick.Context)) {
				m.InRules(func(c *foretick.Context) {
					if open {
						q := ecs.NewFilter1[Side](c.World()).Query()
						defer q.Close()
					}
					f(c)
				})
			})
		})
	}
}

func TestWhatIsSaidInAQueryHoldsAsItWouldOutside(t *testing.T) {
	inAndOutOfAQuery(t, func(t *testing.T, m *nettest.Match, rules func(func(*foretick.Context))) {
		owner, enemy, mate := m.Join(near), m.Join(near), m.Join(near)
		m.Ready()
		var spy ecs.Entity
		m.InRules(func(c *foretick.Context) {
			spy = tagged[foretick.OwnerOnly](c, troop(c, owner.Player(), 5))
			_ = c.Reveal(spy, foretick.ToPlayers(enemy.Player()))
		})
		m.Run(sec)
		rules(func(c *foretick.Context) {
			ecs.Remove[foretick.Visibility](c.World(), spy)
			_ = c.Reveal(spy, foretick.ToOwnersTeam())
			_ = c.Hide(troop(c, owner.Player(), 6), foretick.ToOwnersTeam())
		})
		m.Run(2 * sec)
		if enemy.World().Alive(spy) || !mate.World().Alive(spy) || troops(mate) != 1 || troops(enemy) != 1 {
			t.Errorf("the enemy sees %d, the spy %t; the teammate %d, the spy %t", troops(enemy), enemy.World().Alive(spy), troops(mate), mate.World().Alive(spy))
		}
		rules(func(c *foretick.Context) { ecs.Set(c.World(), spy, foretick.OnTeam{Team: teamOf(enemy.Player())}) })
		m.Run(2 * sec)
		if !enemy.World().Alive(spy) || mate.World().Alive(spy) {
			t.Error("what is revealed to its own team is still seen by the team that it has left")
		}
	})
}

func troops(c *nettest.Client) (n int) {
	for q := ecs.NewFilter1[Troop](c.World()).Read(); q.Next(); {
		n++
	}
	return n
}

func TestWhatHasJustGoneStillHasItsOwnerAndTeam(t *testing.T) {
	inAndOutOfAQuery(t, func(t *testing.T, m *nettest.Match, rules func(func(*foretick.Context))) {
		owner, enemy, mate := m.Join(near), m.Join(near), m.Join(near)
		m.Ready()
		var ward ecs.Entity
		m.InRules(func(c *foretick.Context) {
			ward = troop(c, owner.Player(), 900)
			ecs.Set(c.World(), ward, foretick.Vision{Radius: 10, Shared: true})
		})
		m.Run(sec)
		rules(func(c *foretick.Context) {
			flare := troop(c, owner.Player(), 5)
			foretick.Emit(c, flare, foretick.ToOwnersTeam(), Cry{1, 2, 3})
			c.World().Despawn(flare)
			c.World().Despawn(ward)
			foretick.Emit(c, ward, foretick.ToViewers(), Cry{2, 2, 3})
			foretick.Emit(c, ward, foretick.ToOwner(), Cry{3, 2, 3})
		})
		m.Run(2 * sec)
		for c, want := range map[*nettest.Client][]Cry{owner: {{1, 2, 3}, {2, 2, 3}, {3, 2, 3}}, mate: {{1, 2, 0}, {2, 2, 0}}, enemy: nil} {
			if !slices.Equal(heard(c), want) {
				t.Errorf("player %d heard %v; want %v", c.Player(), heard(c), want)
			}
		}
	})
}

func TestTheFilterIsAskedAboutAChildBeforeItsParentGoes(t *testing.T) {
	newGame := with(func(g *foretick.Game) {
		sided(g)
		g.SetInterestFilter(func(c *foretick.Context, _ foretick.PlayerID, e ecs.Entity) bool {
			if link, ok := ecs.Read[ecs.ChildOf](c.World(), e); ok && !c.World().Alive(link.Parent) {
				t.Error("the filter was asked about a child whose parent is gone")
			}
			return true
		})
	})
	nettest.Run(t, newGame, seeing(100), func(t *testing.T, m *nettest.Match) {
		a := m.Join(near)
		m.Ready()
		m.InRules(func(c *foretick.Context) {
			tank, gun := troop(c, 0, 3), c.Spawn(0)
			ecs.Set(c.World(), gun, ecs.ChildOf{Parent: tank})
			foretick.Emit(c, gun, foretick.ToViewers(), Cry{N: 1})
			c.World().Despawn(tank)
		})
		m.Run(2 * sec)
		if len(heard(a)) != 1 {
			t.Errorf("heard %v", heard(a))
		}
	})
}

func TestAMatchEndsWholeWhileSomethingFarIsStillDrawn(t *testing.T) {
	nettest.Run(t, with(sided), seeing(500), func(t *testing.T, m *nettest.Match) {
		a := m.Join(nettest.Link{RTT: 150 * ms})
		m.Ready()
		var distant, score ecs.Entity
		m.InRules(func(c *foretick.Context) {
			distant, score = fixture.Drift(c, geom.Vec3{X: 300}, geom.Vec2{Y: 2}), troop(c, 0, 1)
		})
		m.Run(3100 * ms)
		m.InRules(func(c *foretick.Context) { c.World().Despawn(distant) })
		m.Run(50 * ms)
		m.InRules(func(c *foretick.Context) {
			ecs.Set(c.World(), score, Troop{For: 2})
			c.EndMatch("won")
		})
		m.Run(3 * sec)
		if got, _ := ecs.Read[Troop](a.World(), score); got.For != 2 || a.World().Alive(distant) {
			t.Errorf("the client ends with %+v, and what has gone: %t", got, a.World().Alive(distant))
		}
	})
}

func TestWhatIsFarAndBriefIsNotDrawnForLongerThanItLasted(t *testing.T) {
	nettest.Run(t, with(sided), seeing(500), func(t *testing.T, m *nettest.Match) {
		a := m.Join(nettest.Link{RTT: 100 * ms, Loss: 0.2})
		m.Ready()
		m.Run(3 * sec)
		frames := map[ecs.Entity]int{}
		var shell ecs.Entity
		for frame := range 600 {
			if frame%6 == 0 && frame < 400 {
				m.InRules(func(c *foretick.Context) {
					c.World().Despawn(shell)
					shell = fixture.Drift(c, geom.Vec3{X: 300}, geom.Vec2{Y: 20})
				})
			}
			m.Run(sec / 60)
			for q := ecs.NewFilter1[fixture.Drifter](a.World()).Read(); q.Next(); {
				frames[q.Entity()]++
			}
		}
		delete(frames, shell)
		for e, n := range frames {
			if n > 20 {
				t.Errorf("%v was there for %d frames", e, n)
			}
		}
		if len(frames) < 50 {
			t.Errorf("only %d were drawn", len(frames))
		}
	})
}
