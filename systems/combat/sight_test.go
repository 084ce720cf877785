package combat_test

import (
	"slices"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/systems/combat"
	"github.com/foretick/foretick/systems/internal/looptest"
)

// A fog is a firing range that hides some hitboxes from some players, and what each heard.
type fog struct {
	hides  func(viewer, owner foretick.PlayerID) bool
	hurt   map[foretick.PlayerID][]combat.Hurt
	killed map[foretick.PlayerID]int
}

func (f *fog) run(t *testing.T, body func(m *nettest.Match, first *nettest.Client)) {
	f.hurt, f.killed = map[foretick.PlayerID][]combat.Hurt{}, map[foretick.PlayerID]int{}
	newGame := setup{weapon: rifle, extra: func(g *foretick.Game) {
		g.SetInterestFilter(func(c *foretick.Context, viewer foretick.PlayerID, e ecs.Entity) bool {
			return !ecs.Has[components.Hitbox](c.World(), e) || !f.hides(viewer, c.OwnerOf(e))
		})
		foretick.OnEvent(g, func(c *foretick.Context, e foretick.Event[combat.Hurt]) {
			for p := range c.LocalPlayers() {
				f.hurt[p] = append(f.hurt[p], e.Value)
			}
		})
		foretick.OnEvent(g, func(c *foretick.Context, _ foretick.Event[combat.Killed]) {
			for p := range c.LocalPlayers() {
				f.killed[p]++
			}
		})
	}}.game
	nettest.Run(t, newGame, nettest.Config{}, func(_ *testing.T, m *nettest.Match) {
		link := nettest.Link{RTT: 60 * time.Millisecond, Loss: 0.02}
		first := m.Join(link)
		m.Join(link)
		m.Ready()
		m.Run(time.Second)
		body(m, first)
	})
}

func TestAShotTellsNeitherSideWhereAHiddenOtherIs(t *testing.T) {
	for _, hidden := range []bool{false, true} {
		f := fog{hides: func(_, _ foretick.PlayerID) bool { return hidden }}
		f.run(t, func(m *nettest.Match, shooter *nettest.Client) {
			for yaw, hits := range map[float64]bool{0: true, 0.15: false} {
				nettest.Hold(shooter, players.MoveInput{Yaw: yaw, Buttons: components.Fire})
				m.Run(time.Second)
				judged, _ := combat.LastRewound(m.Authority(), 1)
				told, known := combat.LastRewound(shooter.World(), 1)
				if judged.Target == 0 || judged.Hit != hits || known == hidden || known && told != judged {
					t.Errorf("hidden %t: the server judged %+v, and the shooter knows %+v", hidden, judged, told)
				}
			}
			if stream := streamOf(shooter.World(), 1); stream.Resolved == 0 || stream.Rewound != (combat.Rewound{}) {
				t.Errorf("the shooter's stream is %+v", stream)
			}
		})
		from := geom.Vec3{Z: 1.5}
		if hidden {
			from = geom.Vec3{X: 10}
		}
		wrong := func(h combat.Hurt) bool { return h.From != from || h.Unseen != hidden }
		if len(f.hurt[2]) < 5 || slices.ContainsFunc(f.hurt[2], wrong) || (len(f.hurt[1]) == 0) != hidden {
			t.Errorf("hidden %t: the victim heard %+v, and the attacker %d", hidden, f.hurt[2], len(f.hurt[1]))
		}
	}
}

func TestOnlyAPawnsDeathIsNewsToThoseWhoCannotSeeIt(t *testing.T) {
	f := fog{hides: func(_, _ foretick.PlayerID) bool { return true }}
	f.run(t, func(m *nettest.Match, _ *nettest.Client) {
		m.InRules(func(c *foretick.Context) {
			combat.Damage(c, combat.Blow{Target: addDummy(c, geom.Vec3{Y: 20}), Attacker: 1, Amount: 1000})
		})
		m.Run(time.Second)
		if f.killed[1] != 1 || f.killed[2] != 0 {
			t.Errorf("of an unseen NPC's death they heard %v; want its killer alone to", f.killed)
		}
		m.InRules(func(c *foretick.Context) {
			combat.Damage(c, combat.Blow{Target: players.PawnOf(c.World(), 1), Amount: 1e7, From: geom.Vec3{Y: 20}})
		})
		m.Run(time.Second)
		if f.killed[1] != 2 || f.killed[2] != 1 || !f.hurt[1][0].Unseen {
			t.Errorf("of a pawn's they heard %v, and its player %+v", f.killed, f.hurt[1])
		}
	})
}

func TestSkippingSequencesDoesNotChooseTheSpread(t *testing.T) {
	pattern := func(skip uint16) (ends []geom.Vec3) {
		g := foretick.NewGame("spread")
		players.Install(g, players.Config{OnSpawn: func(c *foretick.Context, _ foretick.PlayerID, pawn ecs.Entity) {
			combat.Arm(c, pawn, combat.Slot{Weapon: 1})
		}})
		combat.Install(g, combat.Config{Weapons: []combat.Weapon{{Protocol: combat.PerShot, Interval: 100 * time.Millisecond, Spread: 0.2}}})
		foretick.OnEvent(g, func(c *foretick.Context, e foretick.Event[combat.Fired]) {
			ends = append(ends, combat.Tracers(c, e, nil)[0].To)
		})
		l := looptest.New(g)
		l.Join(1)
		for range 5 {
			l.Step(10)
			r := nextRequest(l, 1)
			r.Key.Seq += skip
			ask(l, 1, r, 0)
			if skip > 0 && ask(l, 1, nextRequest(l, 1), 0) != combat.TooFast {
				t.Fatal("a request to be refused was not")
			}
		}
		return ends
	}
	honest, skipping := pattern(0), pattern(7)
	if len(honest) != 5 || honest[0] == honest[1] || !slices.Equal(honest, skipping) {
		t.Errorf("an honest client's shots went to %v, and a skipping one's to %v", honest, skipping)
	}
}
