package combat_test

import (
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/systems/combat"
	"github.com/foretick/foretick/systems/smoothing"
)

// predictEachOther joins two players whose pawns viewers predict.
func predictEachOther(m *nettest.Match) (a, b *nettest.Client) {
	link := nettest.Link{RTT: 150 * time.Millisecond, Loss: 0.02}
	a, b = m.Join(link), m.Join(link)
	m.Ready()
	m.InRules(func(c *foretick.Context) {
		for p := range foretick.PlayerID(2) {
			ecs.Set(c.World(), players.PawnOf(c.World(), p+1), foretick.PredictedByViewers{})
		}
	})
	m.Run(2 * time.Second)
	return a, b
}

func TestAnArmedWalkerIsPredictedByAViewerWhoHearsEachShotOnce(t *testing.T) {
	for name, weapon := range map[string]combat.WeaponID{"held": rifle, "per shot": stutter, "start and stop": hose, "launched": launcher} {
		t.Run(name, func(t *testing.T) {
			heard := map[*ecs.World]int{}
			game := setup{weapon: weapon, extra: func(g *foretick.Game) {
				foretick.OnEvent(g, func(c *foretick.Context, _ foretick.Event[combat.Fired]) { heard[c.World()]++ })
			}}.game
			nettest.Run(t, game, nettest.Config{}, func(t *testing.T, m *nettest.Match) {
				viewer, walker := predictEachOther(m)
				nettest.Script(walker, func(c *foretick.Context, _ foretick.PlayerID) players.MoveInput {
					in := players.MoveInput{Move: geom.Vec2{X: 1}}
					if c.Tick()%30 < 12 {
						in.Buttons = components.Fire
					}
					return in
				})
				m.Run(2 * time.Second)
				nettest.Hold(walker, players.MoveInput{Move: geom.Vec2{X: 1}})
				m.Run(time.Second)
				before := viewer.Report()
				m.Run(time.Second)

				fired, r := int(shooter(m.Authority(), walker.Player()).Last.Seq), viewer.Report()
				if got := heard[viewer.World()]; got != fired || fired < 3 || r.EventsCancelled != 0 {
					t.Errorf("the viewer heard %d of %d shots, and cancelled %d", got, fired, r.EventsCancelled)
				}
				guessed, actual := pawnsOwn[foretick.Transform](viewer.World(), 2).Pos, pawnsOwn[foretick.Transform](m.Authority(), 2).Pos
				if guessed.X <= actual.X || actual.X < 15 || r.Corrections != 0 || r.Resimulations != before.Resimulations {
					t.Errorf("the viewer has it at %v and the server at %v, with %+v", guessed, actual, r)
				}
				if slot := shooter(viewer.World(), 2).Slots[0]; slot != (combat.Slot{Weapon: weapon}) {
					t.Errorf("the viewer has the slot %+v", slot)
				}
			})
		})
	}
}

func TestShotsAtAPredictedWalkerAreJudgedWhereItIsDrawn(t *testing.T) {
	nettest.Run(t, setup{weapon: rifle}.game, nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		a, b := predictEachOther(m)
		nettest.Hold(b, players.MoveInput{Move: geom.Vec2{Y: 1}})
		m.Run(time.Second)
		nettest.Script(a, func(c *foretick.Context, _ foretick.PlayerID) (in players.MoveInput) {
			at, _ := smoothing.Drawn(c, players.PawnOf(c.World(), 2))
			in.Yaw = at.Pos.XY().Angle()
			if c.Tick()%8 == 0 {
				in.Buttons = components.Fire
			}
			return in
		})
		m.Run(3 * time.Second)
		r, fired := ceaseFire(m, a), spent(m.Authority(), a.Player())
		if r.Hits != fired || fired < 20 || !ecs.Has[foretick.Predicted](a.World(), players.PawnOf(a.World(), 2)) {
			t.Errorf("%d of %d shots hit", r.Hits, fired)
		}
	})
}

func TestATurretThatEveryonePredictsFiresAtOnce(t *testing.T) {
	plays := map[foretick.EventStatus]int{}
	listen := func(g *foretick.Game) {
		foretick.OnEvent(g, func(_ *foretick.Context, e foretick.Event[combat.Fired]) { plays[e.Status]++ })
	}
	nettest.Run(t, setup{weapon: rifle, extra: listen}.game, nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		viewer := m.Join(nettest.Link{RTT: 150 * time.Millisecond})
		m.Run(time.Second)
		m.InRules(func(c *foretick.Context) {
			e := c.Spawn(0)
			ecs.Set(c.World(), e, foretick.Transform{Pos: geom.Vec3{Y: 50}})
			ecs.Set(c.World(), e, foretick.AlwaysPredicted{})
			combat.Arm(c, e, combat.Slot{Weapon: rifle, Loaded: 5, Reserve: 200})
			ecs.Get[components.Intent](c.World(), e).Hold(components.Fire, c.Tick())
		})
		m.Run(4 * time.Second)
		if plays[foretick.EventPredicted] < 10 || plays[foretick.EventConfirmed] > 0 || viewer.Report().Corrections > 0 {
			t.Errorf("its shots played as %v, with %d corrections", plays, viewer.Report().Corrections)
		}
	})
}
